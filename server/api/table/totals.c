#include "api/table/totals.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <strings.h>

static bool says_total(const cell *value) {
    static const char *const words[] = {"total", "totals", "total:", "grand total"};
    cell text = cell_trimmed(*value);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strlen(words[i]) == text.length && strncasecmp(text.text, words[i], text.length) == 0) return true;
    return false;
}

/* Looks at the first four bytes alone, so that it costs no missed branch on a label such as "treatment". */
static inline bool may_say_total(const cell *value) {
    /* The first bytes of the spaces that cell_trimmed drops. */
    static const bool may_start_space[UCHAR_MAX + 1] = {[' '] = true, ['\t'] = true, [0xc2] = true, [0xe2] = true};
    if (value->length == 0) return false;
    uint32_t word;
    memcpy(&word, value->text, sizeof word);
    word |= 0x20202020; /* to lower case */
    return memcmp(&word, "tota", sizeof word) == 0 || memcmp(&word, "gran", sizeof word) == 0 ||
           may_start_space[(unsigned char)*value->text];
}

bool totals_row_says_total(const totals_watch *self, const row_batch *batch, size_t row) {
    for (size_t i = 0; i < self->labels.count; i++)
        if (says_total(&column_cells(self->labels.items[i], batch)[row])) return true;
    return false;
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

static bool has_counts(const double *successes, const double *trials, size_t row) {
    return trials && !isnan(successes[row] + trials[row]);
}

static end_row end_row_at(const totals_watch *self, const row_batch *batch, size_t row, const double *successes,
                          const double *trials) {
    end_row end = {.line = row_position(batch->block, row), .says_total = totals_row_says_total(self, batch, row)};
    if (!has_counts(successes, trials, row)) return end;
    end.successes = successes[row];
    end.trials = trials[row];
    return end;
}

void totals_take(totals_watch *self, const row_batch *batch, const double *successes, const double *trials) {
    if (batch->count == 0) return;
    if (self->rows == 0) self->first = end_row_at(self, batch, 0, successes, trials);
    self->last = end_row_at(self, batch, batch->count - 1, successes, trials);
    self->rows += batch->count;
    if (self->rows_saying_total <= 2) self->rows_saying_total += count_totals(self, batch);
    for (size_t row = 0; trials && row < batch->count; row++) {
        if (!has_counts(successes, trials, row)) continue;
        self->successes += successes[row];
        self->trials += trials[row];
    }
}

static const char *remedy_for(const table_source *source, uint64_t line) {
    problem_settled_by(source->fault, "skip");
    return phrase(source->memory, "add skip=%" PRIu64 " to pass over it", line);
}

static bool check_end(const totals_watch *self, const table_source *source, const end_row *end) {
    uint64_t at_ends = self->first.says_total + self->last.says_total;
    bool by_label = end->says_total && self->rows_saying_total <= at_ends && self->rows > at_ends;
    bool by_sum =
        self->rows >= 3 && end->trials > 0 && 2 * end->trials == self->trials && 2 * end->successes == self->successes;
    if (!by_label && !by_sum) return true;
    problem *fault = source->fault;
    fault->position_unit = "line";
    fault->position = end->line;
    const char *remedy = remedy_for(source, end->line);
    problem_settled_by(fault, "totals");
    return refuse(
        fault, PROBLEM_INVALID_VALUE, source->pointer,
        "line %" PRIu64
        " looks like a row of totals, since %s, and would count everything twice; %s, or totals=false if it is data",
        end->line, by_sum ? "its counts are the sums of the others" : "it alone is called so", remedy);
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
