#include "table/time_cells.h"

#include "base/sizes.h"
#include "table/numbers.h"

static problem *fault_of(const time_cells *self) { return self->column->source->fault; }
static const table_spec *spec_of(const time_cells *self) { return self->column->source->spec; }

/* ---- The fields ---- */

/* A query string turns the + of +01:00 into a space. */
static bool read_utc_offset(const char *text, int32_t *seconds) {
    char with_sign[sizeof "+00:00"] = {*text == '-' ? '-' : '+'};
    if (strcmp(text, "Z") == 0 || strcmp(text, "UTC") == 0) return true;
    const char *digits = text + (*text == '-' || *text == '+' || *text == ' ');
    if (strlen(digits) > strlen("00:00")) return false;
    const char *end = stpcpy(with_sign + 1, digits);
    return zone_offset_read(with_sign, end, seconds) == end;
}

/* As 1970-01-01 may be. A date in a usual format has at least five digits, and in any other two. */
static bool na_may_be_date(const table_spec *spec) {
    for (size_t i = 0; i < spec->na.count; i++) {
        int digits = 0;
        for (const char *at = spec->na.items[i]; *at; at++) digits += *at >= '0' && *at <= '9';
        if (digits >= (spec->time_format ? 2 : 5)) return true;
    }
    return false;
}

bool time_cells_start(time_cells *self, table_column *column) {
    const table_spec *spec = column->source->spec;
    const char *format = spec->time_format;
    *self = (time_cells){.column = column, .unit = spec->period, .reader.memory = column->source->memory};
    self->na_may_be_date = na_may_be_date(spec);
    if (spec->utc_offset && !read_utc_offset(spec->utc_offset, &self->reader.utc_offset))
        return refuse(fault_of(self), PROBLEM_INVALID_VALUE, "/utc_offset",
                      "utc_offset is \"%s\"; it must be hours and minutes from UTC, such as +01:00 or -08:00",
                      spec->utc_offset);
    if (!format) return true;
    self->units_a_second = time_units_a_second(format);
    self->kind = self->units_a_second > 0 ? TIMES_SINCE_1970 : TIMES_DATES;
    return self->kind == TIMES_SINCE_1970 || time_reader_state_format(&self->reader, format, fault_of(self));
}

const char *time_cells_format(const time_cells *self) {
    if (spec_of(self)->time_format) return spec_of(self)->time_format;
    return self->kind == TIMES_DATES ? self->reader.formats[self->reader.first].text : NULL;
}

/* ---- Any cell ---- */

/* False after refusing the cell, or leaving out its row. No time is spelled as a marker is, so quotes change nothing.
 */
static bool look_unless_missing(const time_cells *self, row_batch *batch, size_t row, cell_text *seen) {
    if (!column_look(self->column, batch, row, seen)) return false;
    if (seen->marker == NOT_MISSING) return true;
    int32_t meaning = column_missing_meaning(self->column, seen->marker, seen->text, seen->length);
    if (meaning == MEANING_REFUSED) return batch_stop_at(batch, row);
    column_leave_out(self->column, batch, row, meaning);
    return false;
}

static bool refuse_cell(const time_cells *self, row_batch *batch, size_t row, const cell_text *seen, const char *flaw) {
    return column_refuse(self->column, batch, row, PROBLEM_INVALID_VALUE,
                         phrase(self->reader.memory, "is %s, %s", cell_shown(self->column, seen), flaw));
}

/* ---- Numbers ---- */

static void suggest_format_for(const time_cells *self, double number) {
    const char *format = time_format_for_number(number);
    if (format) problem_remedy(fault_of(self), SET_TEXT("time_format", format));
    problem_settled_by(fault_of(self), "time_format");
}

void time_cells_suggest_format(const time_cells *self) { suggest_format_for(self, self->largest); }

/* Excel saves any number of twelve digits or more as 1.77345E+12, which is hours or days off. */
static bool was_rounded(const cell_text *seen) {
    return seen->length > strlen("E+12") && memcmp(seen->text + seen->length - strlen("E+12"), "E+", 2) == 0;
}

static const char *flaw_of_number(const time_cells *self, const cell_text *seen, numeral *found) {
    if (!numeral_read(seen->text, seen->length, found) || found->percent || found->currency)
        return self->kind == TIMES_NUMBERS ? "but other rows have plain numbers; write all in one time_format"
                                           : "but the time_format asks for a number";
    if (was_rounded(seen)) return "which was saved as a rounded number; export it with all its digits";
    if (!(fabs(found->value) < 0x1p53)) return "but a number here must be under 2^53";
    return NULL;
}

/* For a cell that is no plain decimal. False if it is missing or refused. */
static __attribute__((noinline)) bool read_odd_number(time_cells *self, row_batch *batch, size_t row, double *number) {
    cell_text seen;
    numeral found;
    if (!look_unless_missing(self, batch, row, &seen)) return false;
    const char *flaw = flaw_of_number(self, &seen, &found);
    if (flaw) return refuse_cell(self, batch, row, &seen, flaw);
    decimal_mark stated = spec_of(self)->decimal;
    bool is_ambiguous = found.ambiguous && seen.form != CELL_NUMBER;
    *number = is_ambiguous && stated != found.mark ? found.as_thousands : found.value;
    if (!is_ambiguous || stated != MARK_NONE) return true;
    refuse_cell(self, batch, row, &seen, "whose mark could set off decimals or thousands; name the decimal mark");
    problem_remedy(fault_of(self), SET_TEXT("decimal", "point"));
    problem_remedy(fault_of(self), SET_TEXT("decimal", "comma"));
    return false;
}

static void tick_since_1970(const time_cells *self, row_batch *batch, size_t row, double number, row_ticks *ticks) {
    double seconds = floor(number / self->units_a_second);
    if (seconds >= (double)FIRST_TIME && seconds < (double)END_OF_TIME) {
        int64_t tick = period_tick(self->unit, (int64_t)seconds + self->reader.utc_offset);
        *ticks = (row_ticks){{tick, tick}};
        return;
    }
    column_refuse(self->column, batch, row, PROBLEM_INVALID_VALUE,
                  phrase(self->reader.memory, "is %s, which as %s since 1970 is not in the years 1000 to 9999",
                         number_text(number).text, spec_of(self)->time_format));
    suggest_format_for(self, number);
}

static void read_numbers(time_cells *self, row_batch *batch, row_ticks *ticks) {
    const cell *cells = column_cells(self->column, batch);
    const missing_markers *markers = &self->column->source->markers;
    for (size_t row = 0; row < batch->count; row++) {
        double number = 0;
        bool may_be_ambiguous = cells[row].length <= strlen("-123.456");
        bool is_read = column_plain_number(&cells[row], may_be_ambiguous ? '\0' : '.', &number) &&
                       fabs(number) < 0x1p53 && !may_be_marker(markers, number);
        if (!is_read && !read_odd_number(self, batch, row, &number)) continue;
        if (self->kind == TIMES_SINCE_1970) {
            tick_since_1970(self, batch, row, number, &ticks[row]);
            continue;
        }
        if (number > self->largest) self->largest = number;
        ticks[row] = (row_ticks){{0, 0}};
        ticks[row].number = number + 0.0; /* -0 + 0 is 0 */
    }
}

/* ---- Dates ---- */

static const char *complaint_about(const time_cells *self, const cell_text *seen, time_verdict verdict) {
    const char *format = self->reader.count > 0 ? time_cells_format(self) : NULL;
    if (verdict == TIME_DOES_NOT_EXIST) return "a date that does not exist";
    if (spec_of(self)->time_format)
        return phrase(self->reader.memory, "which is no time from the year 1000 on in the time_format \"%s\"", format);
    if (format)
        return phrase(self->reader.memory,
                      is_time(seen->text, seen->length)
                          ? "but other rows have the format %s; write all in one time_format"
                          : "which is no date or time in the other rows' time_format, %s; if it means that there is "
                            "none, list it in na",
                      format);
    return "which is no date or time in a usual format, such as 2026-03-14 09:30; if it is one, give its time_format, "
           "and otherwise list it in na";
}

/* As NaT, 0000-00-00 and 0001-01-01 do. */
static bool stands_for_no_time(const cell_text *seen) {
    size_t digit = 0;
    while (digit < seen->length && (seen->text[digit] < '0' || seen->text[digit] > '9')) digit++;
    return digit == seen->length || (seen->length >= 3 && memcmp(seen->text, "000", 3) == 0);
}

static bool refuse_date(const time_cells *self, row_batch *batch, size_t row, const cell_text *seen,
                        time_verdict verdict) {
    refuse_cell(self, batch, row, seen, complaint_about(self, seen, verdict));
    if (verdict == TIME_DOES_NOT_EXIST) return false;
    const char *formats[3];
    bool may_be_other = self->reader.count == 0 || spec_of(self)->time_format;
    size_t count = may_be_other ? time_formats_for(seen->text, seen->length, formats, COUNT_OF(formats)) : 0;
    for (size_t i = 0; i < count; i++) problem_remedy(fault_of(self), SET_TEXT("time_format", formats[i]));
    if (stands_for_no_time(seen))
        source_remedy_na(self->column->source, phrase(self->reader.memory, "%.*s", (int)seen->length, seen->text));
    problem_settled_by(fault_of(self), "time_format");
    return false;
}

/* For a cell that does not read as it stands. False if it is missing or refused. */
static __attribute__((noinline)) bool read_odd_date(time_cells *self, row_batch *batch, size_t row, int64_t *seconds) {
    cell_text seen;
    if (!look_unless_missing(self, batch, row, &seen)) return false;
    char readable[MAX_TIME_TEXT + CELL_READABLE] = "";
    memcpy(readable, seen.text, seen.length <= MAX_TIME_TEXT ? seen.length : 0);
    time_verdict verdict = time_read(&self->reader, readable, seen.length, seconds);
    return verdict == TIME_READ || refuse_date(self, batch, row, &seen, verdict);
}

static void note_ambiguous(time_cells *self, row_batch *batch, size_t row) {
    cell_text seen;
    if (column_look(self->column, batch, row, &seen)) self->first_ambiguous = cell_shown(self->column, &seen);
    self->ambiguous_place = source_place(self->column->source, row_position(batch->block, row));
}

static __attribute__((noinline)) void read_date(time_cells *self, row_batch *batch, size_t row, row_ticks *ticks) {
    const cell *value = &column_cells(self->column, batch)[row];
    int64_t seconds[MOST_READINGS];
    bool may_be_missing = self->na_may_be_date || value->length <= strlen("<NA>"); /* the longest usual marker */
    bool is_read = !may_be_missing && time_read(&self->reader, value->text, value->length, seconds) == TIME_READ;
    if (!is_read && !read_odd_date(self, batch, row, seconds)) return;
    int64_t tick = period_tick(self->unit, seconds[0]);
    *ticks = (row_ticks){{tick, tick}};
    if (seconds[1] == seconds[0]) return;
    ticks->by_reading[1] = period_tick(self->unit, seconds[1]);
    if (!self->first_ambiguous) note_ambiguous(self, batch, row);
}

static void read_dates(time_cells *self, row_batch *batch, row_ticks *ticks) {
    const cell *cells = column_cells(self->column, batch);
    for (size_t row = 0; row < batch->count; row++) {
        int64_t seconds;
        if (self->na_may_be_date || !time_recall_iso(&self->reader, cells[row].text, cells[row].length, &seconds)) {
            read_date(self, batch, row, &ticks[row]);
            continue;
        }
        int64_t tick = period_tick(self->unit, seconds);
        ticks[row] = (row_ticks){{tick, tick}};
    }
}

/* ---- The column ---- */

static time_kind kind_of(time_cells *self, row_batch *batch) {
    cell_text seen;
    numeral number;
    for (size_t row = 0; row < batch->count && column_look(self->column, batch, row, &seen); row++)
        if (seen.marker == NOT_MISSING)
            return numeral_read(seen.text, seen.length, &number) ? TIMES_NUMBERS : TIMES_DATES;
    return TIMES_UNSEEN;
}

void time_cells_read(time_cells *self, row_batch *batch, row_ticks *ticks) {
    if (self->kind == TIMES_UNSEEN) self->kind = kind_of(self, batch);
    if (self->kind == TIMES_NUMBERS || self->kind == TIMES_SINCE_1970)
        read_numbers(self, batch, ticks);
    else
        read_dates(self, batch, ticks);
}

static bool refuse_ambiguous(const time_cells *self) {
    column_refuse_in(self->column, self->ambiguous_place, PROBLEM_INVALID_VALUE,
                     phrase(self->reader.memory,
                            "is %s, and no row shows whether the day or the month comes first; give the time_format, "
                            "%s or %s, with each %% as %%25 in a query string",
                            self->first_ambiguous, self->reader.formats[0].text, self->reader.formats[1].text));
    for (size_t i = 0; i < MOST_READINGS; i++)
        problem_remedy(fault_of(self), SET_TEXT("time_format", self->reader.formats[i].text));
    return false;
}

bool time_cells_finish(const time_cells *self) {
    if (self->reader.ambiguous) return refuse_ambiguous(self);
    if (self->kind != TIMES_NUMBERS || (self->unit == PERIOD_DAY && self->reader.utc_offset == 0)) return true;
    const char *field = self->unit == PERIOD_DAY ? "utc_offset" : "period";
    time_cells_suggest_format(self);
    return refuse(
        fault_of(self), PROBLEM_INVALID_VALUE, phrase(self->reader.memory, "/%s", field),
        "%s does not apply to the plain numbers of column \"%s\", which are each a period. For times since 1970, "
        "give the time_format, seconds or milliseconds; a spreadsheet's numbers of days must be saved as dates",
        field, column_name(self->column));
}
