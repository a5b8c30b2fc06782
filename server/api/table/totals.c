#include "api/table/totals.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <strings.h>

/* ---- What a row is called ---- */

static row_title title_in(const cell *value) {
    static const struct {
        const char *words;
        row_title title;
    } titles[] = {{"total", TITLE_TOTAL},     {"totals", TITLE_TOTAL}, {"grand total", TITLE_TOTAL},
                  {"total:", TITLE_TOTAL_OF}, {"all", TITLE_SUM},      {"sum", TITLE_SUM},
                  {"overall", TITLE_SUM}};
    cell text = cell_trimmed(*value);
    for (size_t i = 0; i < sizeof titles / sizeof *titles; i++) {
        size_t length = strlen(titles[i].words);
        bool fits = titles[i].title == TITLE_TOTAL_OF ? text.length >= length : text.length == length;
        if (fits && strncasecmp(text.text, titles[i].words, length) == 0) return titles[i].title;
    }
    return TITLE_NONE;
}

static row_title title_of_row(const totals_watch *self, const row_batch *batch, size_t row) {
    row_title strongest = TITLE_NONE;
    for (size_t i = 0; i < self->labels.count; i++) {
        row_title title = title_in(&column_cells(self->labels.items[i], batch)[row]);
        if (title > strongest) strongest = title;
    }
    return strongest;
}

/* Looks at the first four bytes alone, so that it costs no missed branch on a label such as "treatment". */
static inline bool may_say_total(const cell *value) {
    /* The first bytes of the spaces that cell_trimmed drops. */
    static const bool may_start_space[UCHAR_MAX + 1] = {
        [' '] = true, ['\t'] = true, [0xc2] = true, [0xe2] = true, [0xef] = true};
    if (value->length == 0) return false;
    uint32_t word;
    memcpy(&word, value->text, sizeof word);
    word |= 0x20202020; /* to lower case */
    return memcmp(&word, "tota", sizeof word) == 0 || memcmp(&word, "gran", sizeof word) == 0 ||
           may_start_space[(unsigned char)*value->text];
}

bool totals_row_says_total(const totals_watch *self, const row_batch *batch, size_t row) {
    return title_of_row(self, batch, row) >= TITLE_TOTAL;
}

static bool any_may_say_total(const cell *cells, size_t count) {
    for (size_t row = 0; row < count; row++)
        if (may_say_total(&cells[row])) return true;
    return false;
}

static uint64_t count_totals(const totals_watch *self, const row_batch *batch) {
    bool may = false;
    for (size_t i = 0; i < self->labels.count && !may; i++)
        may = any_may_say_total(column_cells(self->labels.items[i], batch), batch->count);
    uint64_t count = 0;
    for (size_t row = 0; may && row < batch->count; row++) count += totals_row_says_total(self, batch, row);
    return count;
}

/* ---- The rows ---- */

/* Two counts seldom match their sums by chance, but one does, as in 50, 30 and 20. So a frequency needs a second sign:
 * a row with no outcome or group, or with a title. */
static end_row end_row_at(const totals_watch *self, const row_batch *batch, size_t row, summed_columns counts) {
    end_row end = {.line = row_position(batch->block, row), .title = title_of_row(self, batch, row)};
    end.may_be_sum = counts.count > 1 || batch->left_out[row] || end.title != TITLE_NONE;
    for (size_t i = 0; i < counts.count; i++) end.counts[i] = counts.columns[i][row];
    return end;
}

void totals_take(totals_watch *self, const row_batch *batch, summed_columns counts) {
    if (batch->count == 0) return;
    if (self->rows == 0) self->first = end_row_at(self, batch, 0, counts);
    self->last = end_row_at(self, batch, batch->count - 1, counts);
    self->rows += batch->count;
    if (self->rows_saying_total <= 2) self->rows_saying_total += count_totals(self, batch);
    for (size_t i = 0; i < counts.count; i++)
        for (size_t row = 0; row < batch->count; row++)
            if (!isnan(counts.columns[i][row])) self->sums[i] += counts.columns[i][row];
}

/* ---- The verdict ---- */

static bool is_sum_of_others(const totals_watch *self, const end_row *end) {
    bool any_count = false;
    for (size_t i = 0; i < MOST_SUMMED; i++) {
        if (2 * end->counts[i] != self->sums[i]) return false;
        if (end->counts[i] > 0) any_count = true;
    }
    return self->rows >= 3 && end->may_be_sum && any_count;
}

static bool is_called_total(const totals_watch *self, const end_row *end) {
    if (end->title == TITLE_TOTAL_OF) return self->first.title != TITLE_TOTAL_OF || self->last.title != TITLE_TOTAL_OF;
    uint64_t at_ends = (self->first.title >= TITLE_TOTAL) + (self->last.title >= TITLE_TOTAL);
    return end->title == TITLE_TOTAL && self->rows_saying_total <= at_ends && self->rows > at_ends;
}

static const char *remedy_for(const table_source *source, uint64_t line) {
    problem_settled_by(source->fault, "skip");
    return phrase(source->memory, "add skip=%" PRIu64 " to pass over it", line);
}

static bool check_end(const totals_watch *self, const table_source *source, const end_row *end) {
    bool by_sum = is_sum_of_others(self, end);
    if (!by_sum && !is_called_total(self, end)) return true;
    problem *fault = source->fault;
    fault->position_unit = "line";
    fault->position = end->line;
    const char *remedy = remedy_for(source, end->line);
    problem_settled_by(fault, "totals");
    return refuse(
        fault, PROBLEM_INVALID_VALUE, source->pointer,
        "line %" PRIu64
        " looks like a row of totals, since %s, and would count everything twice; %s, or totals=false if it is data",
        end->line, by_sum ? "its counts are the sums of the others" : "it is called so", remedy);
}

bool totals_check(const totals_watch *self, const table_source *source) {
    return self->rows < 2 || (check_end(self, source, &self->first) && check_end(self, source, &self->last));
}

void totals_explain(const table_source *source, uint64_t line) {
    if (source->fault->code == PROBLEM_NONE) return;
    source->fault->field_count = 0;
    source->fault->detail = phrase(source->memory, "%s. The line looks like a row of totals: %s", source->fault->detail,
                                   remedy_for(source, line));
}
