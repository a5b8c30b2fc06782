/* The dates and times of a column. Its first cell picks the formats that could be meant, and each later one rules out
 * those that it does not fit. Only 3/4/2026 fits two, so whatever the order of the rows, the same one is left. */
#ifndef FORMATS_TIMES_TIMES_H
#define FORMATS_TIMES_TIMES_H

#include "base/problem.h"
#include "formats/times/clock.h"
#include "formats/times/time_format.h"

enum { MOST_READINGS = 2 };

/* Set `memory` and `utc_offset`, and zero the rest. */
typedef struct {
    arena *memory;
    int32_t utc_offset; /* in seconds */
    time_format formats[MOST_READINGS];
    size_t first, count; /* of the formats that are left */
    bool ambiguous;      /* those have given some cell two meanings */
} time_reader;

/* Of a `time_format` that counts from 1970, such as "milliseconds"; 0 for any other. */
double time_units_a_second(const char *format);
/* For a format of strptime, before the first cell. False after refusing it. */
bool time_reader_state_format(time_reader *self, const char *format, problem *fault);

/* Gives the time by each of `formats`; one that is ruled out gets that of the other. The text is trimmed, and
 * CELL_READABLE bytes may be read from its start. */
time_verdict time_read(time_reader *self, const char *text, size_t length, int64_t seconds[MOST_READINGS]);

/* The fast path, for 2026-03-14T09:30:15 on a date that time_read has seen, with any fraction and Z. False for any
 * other text, which is then for time_read. */
static inline bool time_recall_iso(const time_reader *self, const char *text, size_t length, int64_t *seconds) {
    enum { DATE = sizeof "2026-03-14" - 1, WITH_CLOCK = sizeof "2026-03-14T09:30:15" - 1 };
    if (length < WITH_CLOCK || self->count != 1 || (text[DATE] != 'T' && text[DATE] != ' ')) return false;
    const time_format *format = &self->formats[self->first];
    size_t end = WITH_CLOCK;
    if (length > end + 1 && text[end] == '.' && (unsigned)(text[end + 1] - '0') < 10)
        for (end += 2; end < length && (unsigned)(text[end] - '0') < 10;) end++;
    bool has_zone = end < length && text[end] == 'Z';
    int32_t day, clock = clock_of_eight(text + DATE + 1);
    if (end + has_zone != length || clock < 0 || length > MAX_TIME_TEXT || format->date_has_time ||
        format->date_follows_clock ||
        !spelling_recall(&format->days, &(cell){.text = text, .length = DATE, .form = CELL_BARE}, &day))
        return false;
    *seconds = (int64_t)day * DAY_SECONDS + clock + (has_zone ? self->utc_offset : 0);
    return true;
}

/* Whether the trimmed text is a date, with or without a time of day, in a format that need not be stated. A plain
 * number is not. It takes up to a few microseconds. */
bool is_time(const char *text, size_t length);

/* Common formats that read the text, likeliest first, to suggest as `time_format`. Gives how many. */
size_t time_formats_for(const char *text, size_t length, const char **formats, size_t most);
/* The unit since 1970 that makes this number a date near the present, or NULL. */
const char *time_format_for_number(double number);

#endif
