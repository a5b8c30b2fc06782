#include "formats/times/times.h"

#include "base/sizes.h"

/* Each may have a time of day after it. The last five are ISO 8601's shorter forms. */
static const char *const usual_formats[] = {
    "%Y-%m-%d",  "%m/%d/%Y", "%d/%m/%Y",    "%Y/%m/%d",      "%d.%m.%Y",      "%d %b %Y",
    "%b %d, %Y", "%Y-%m",    "%Y-%m-%dT%H", "%Y-%m-%dT%H%z", "%Y%m%dT%H%M%S", "%Y%m%dT%H%M%S%z",
};

/* These formats are never guessed, only suggested in a refusal. */
// clang-format off
static const char *const other_formats[] = {
    "%m/%d/%y", "%d/%m/%y", "%d.%m.%y", "%d-%m-%Y", "%m-%d-%Y", "%m.%d.%Y", "%Y.%m.%d", "%d-%b-%Y", "%d-%b-%y",
    "%d %b %y", "%b %d %Y", "%d/%b/%Y", "%b %Y", "%m/%Y", "%Y/%m", "%Y-%j", "%Y%m%d", "%Y%m%dT%H%M", "%d-%m-%y",
    "%y-%m-%d", "%a, %d %b %Y", "%a, %b %d, %Y", "%a %b %d %Y", "%a %b %d %H:%M:%S %Y", "%b %d, %Y at %I:%M %p",
    "%b %d, %Y @ %H:%M:%S", "%d%b%Y:%H:%M:%S", "%d/%b/%Y:%H:%M:%S %z", "[%d/%b/%Y:%H:%M:%S %z]",
    "%Y-%m-%d %H:%M:%S %Z", "%a %b %d %H:%M:%S %Z %Y", "%a %b %d %Y %H:%M:%S %z (%Z)",
};
// clang-format on

double time_units_a_second(const char *format) {
    static const struct {
        const char *name;
        double units;
    } since_1970[] = {{"seconds", 1}, {"%s", 1}, {"milliseconds", 1e3}, {"microseconds", 1e6}};
    for (size_t i = 0; i < COUNT_OF(since_1970); i++)
        if (strcmp(format, since_1970[i].name) == 0) return since_1970[i].units;
    return 0;
}

bool time_reader_state_format(time_reader *self, const char *format, problem *fault) {
    self->count = 1;
    const char *flaw = time_format_compile(format, &self->formats[0]);
    return !flaw || refuse(fault, PROBLEM_INVALID_VALUE, "/time_format",
                           "time_format is \"%s\", which %s. In a query string, write each %% as %%25", format, flaw);
}

static time_verdict try_format(const char *format, const char *text, size_t length, time_format *compiled) {
    int64_t seconds;
    time_format_compile(format, compiled);
    return time_format_read(compiled, NULL, text, length, 0, &seconds);
}

static time_verdict pick_formats(time_reader *self, const char *text, size_t length) {
    time_verdict failure = TIME_OTHER_FORMAT;
    for (size_t i = 0; i < COUNT_OF(usual_formats) && self->count < MOST_READINGS; i++) {
        time_verdict verdict = try_format(usual_formats[i], text, length, &self->formats[self->count]);
        if (verdict == TIME_READ) self->count++;
        if (verdict == TIME_DOES_NOT_EXIST) failure = verdict;
    }
    return self->count > 0 ? TIME_READ : failure;
}

static time_verdict read_by(time_reader *self, size_t format, const char *text, size_t length, int64_t *seconds) {
    return time_format_read(&self->formats[format], self->memory, text, length, self->utc_offset, seconds);
}

static time_verdict read_both_ways(time_reader *self, const char *text, size_t length, int64_t *seconds) {
    time_verdict first = read_by(self, 0, text, length, &seconds[0]);
    time_verdict second = read_by(self, 1, text, length, &seconds[1]);
    if (first != TIME_READ && second != TIME_READ) return first == TIME_DOES_NOT_EXIST ? first : second;
    if (first == second) {
        self->ambiguous |= seconds[0] != seconds[1];
        return TIME_READ;
    }
    self->first = first == TIME_READ ? 0 : 1;
    self->count = 1;
    self->ambiguous = false;
    seconds[1 - self->first] = seconds[self->first];
    return TIME_READ;
}

time_verdict time_read(time_reader *self, const char *text, size_t length, int64_t seconds[MOST_READINGS]) {
    time_verdict verdict = self->count > 0 ? TIME_READ : pick_formats(self, text, length);
    if (verdict != TIME_READ) return verdict;
    if (self->count > 1) return read_both_ways(self, text, length, seconds);
    verdict = read_by(self, self->first, text, length, &seconds[0]);
    if (verdict == TIME_READ) seconds[1] = seconds[0];
    return verdict;
}

bool is_time(const char *text, size_t length) {
    time_format compiled;
    for (size_t i = 0; i < COUNT_OF(usual_formats); i++)
        if (try_format(usual_formats[i], text, length, &compiled) == TIME_READ) return true;
    return false;
}

size_t time_formats_for(const char *text, size_t length, const char **formats, size_t most) {
    time_format compiled;
    size_t usual = COUNT_OF(usual_formats), count = 0;
    for (size_t i = 0; i < usual + COUNT_OF(other_formats) && count < most; i++) {
        formats[count] = i < usual ? usual_formats[i] : other_formats[i - usual];
        if (count > 0 && strstr(formats[count], "%Z")) break; /* those come last, and read texts with no zone too */
        if (try_format(formats[count], text, length, &compiled) == TIME_READ) count++;
    }
    return count;
}

const char *time_format_for_number(double number) {
    static const struct {
        double from, to;
        const char *format;
    } ranges[] = {{19e6, 22e6, "%Y%m%d"},       {1e8, 1e10, "seconds"},         {19e10, 22e10, "%Y%m%d%H%M"},
                  {1e11, 1e13, "milliseconds"}, {19e12, 22e12, "%Y%m%d%H%M%S"}, {1e14, 1e16, "microseconds"}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (number >= ranges[i].from && number < ranges[i].to) return ranges[i].format;
    return NULL;
}
