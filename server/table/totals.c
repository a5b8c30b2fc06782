#include "table/totals.h"

#include <inttypes.h>
#include <math.h>

/* ---- What a row is called ---- */

static row_title title_of_row(const totals_watch *self, const row_batch *batch, size_t row) {
    row_title strongest = TITLE_NONE;
    for (size_t i = 0; i < self->labels.count; i++) {
        row_title title = title_in(&column_cells(self->labels.items[i], batch)[row]);
        if (title > strongest) strongest = title;
    }
    return strongest;
}

bool totals_row_says_total(const totals_watch *self, const row_batch *batch, size_t row) {
    return title_of_row(self, batch, row) >= TITLE_TOTAL;
}

static bool any_may_say_total(const cell *cells, size_t count) {
    for (size_t row = 0; row < count; row++)
        if (may_say_total(&cells[row])) return true;
    return false;
}

/* For single outcomes, where only the strongest titles matter. */
static uint64_t count_totals(const totals_watch *self, const row_batch *batch) {
    bool may = false;
    for (size_t i = 0; i < self->labels.count && !may; i++)
        may = any_may_say_total(column_cells(self->labels.items[i], batch), batch->count);
    uint64_t count = 0;
    for (size_t row = 0; may && row < batch->count; row++) count += totals_row_says_total(self, batch, row);
    return count;
}

/* `titles` start as none. */
static void find_titles(const totals_watch *self, const row_batch *batch, row_titles *titles) {
    for (size_t i = 0; i < self->labels.count; i++) {
        const cell *cells = column_cells(self->labels.items[i], batch);
        for (size_t row = 0; row < batch->count; row++) {
            if (!may_have_title(&cells[row])) continue;
            row_title title = title_in(&cells[row]);
            if (title > titles[row].of_row) titles[row].of_row = title;
            if (title > titles[row].of_group && i < self->group_count) titles[row].of_group = title;
        }
    }
}

/* ---- The rows ---- */

/* Two counts seldom match their sums by chance, but one does, as in 50, 30 and 20. So a frequency needs a second sign:
 * a row with no outcome or group, or with a title. */
static end_row end_row_at(const totals_watch *self, const row_batch *batch, size_t row, summed_columns counts) {
    end_row end = {.line = row_position(batch->block, row), .title = title_of_row(self, batch, row)};
    end.may_be_sum = counts.columns[1] || batch->left_out[row] || end.title >= TITLE_ALL;
    for (size_t i = 0; i < MOST_SUMMED && counts.columns[i]; i++) end.counts[i] = counts.columns[i][row];
    return end;
}

static bool is_note(summed_columns counts, size_t row) {
    return counts.columns[0] && counts.columns[1] && isnan(counts.columns[0][row]) && isnan(counts.columns[1][row]);
}

static void add_rows(double sums[MOST_SUMMED], summed_columns counts, size_t rows) {
    for (size_t i = 0; i < MOST_SUMMED && counts.columns[i]; i++) {
        double sum = sums[i];
        for (size_t row = 0; row < rows; row++)
            if (!isnan(counts.columns[i][row])) sum += counts.columns[i][row];
        sums[i] = sum;
    }
}

static void note_ends(totals_watch *self, const row_batch *batch, summed_columns counts) {
    size_t first = 0, end = batch->count;
    while (first < end && is_note(counts, first)) first++;
    while (first < end && is_note(counts, end - 1)) end--;
    if (first == end) return;
    if (self->first.line == 0) self->first = end_row_at(self, batch, first, counts);
    self->last = end_row_at(self, batch, end - 1, counts);
}

static void take_counts(totals_watch *self, const row_batch *batch, summed_columns counts) {
    row_titles titles[BLOCK_ROWS] = {0};
    find_titles(self, batch, titles);
    for (size_t row = 0; row < batch->count; row++) self->rows_saying_total += titles[row].of_row >= TITLE_TOTAL;
    subtotals_take(&self->inner, batch, counts, titles);
    add_rows(self->sums, counts, batch->count);
}

void totals_take(totals_watch *self, const row_batch *batch, summed_columns counts) {
    if (counts.columns[0])
        take_counts(self, batch, counts);
    else if (self->rows_saying_total <= 2)
        self->rows_saying_total += count_totals(self, batch);
    note_ends(self, batch, counts);
    self->rows += batch->count;
    for (size_t row = 0; batch->any_left_out && row < batch->count; row++) self->notes += is_note(counts, row);
}

/* ---- The verdict ---- */

static bool is_sum_of_others(const totals_watch *self, const end_row *end) {
    bool any_count = false;
    for (size_t i = 0; i < MOST_SUMMED; i++) {
        if (2 * end->counts[i] != self->sums[i]) return false;
        if (end->counts[i] > 0) any_count = true;
    }
    return self->rows - self->notes >= 3 && end->may_be_sum && any_count;
}

static bool is_called_total(const totals_watch *self, const end_row *end) {
    if (end->title == TITLE_TOTAL_OF) return self->first.title != TITLE_TOTAL_OF || self->last.title != TITLE_TOTAL_OF;
    uint64_t at_ends = (self->first.title >= TITLE_TOTAL) + (self->last.title >= TITLE_TOTAL);
    return end->title == TITLE_TOTAL && self->rows_saying_total <= at_ends && self->rows - self->notes > at_ends;
}

static const char *remedy_for(const table_source *source, uint64_t line) {
    problem_settled_by(source->fault, "skip");
    return phrase(source->memory, "add skip=%" PRIu64 " to pass over it", line);
}

static bool refuse_total(const table_source *source, uint64_t line, const char *reason) {
    problem *fault = source->fault;
    problem_at_line(fault, line);
    const char *remedy = remedy_for(source, line);
    problem_settled_by(fault, "totals");
    return refuse(
        fault, PROBLEM_INVALID_VALUE, source->pointer,
        "line %" PRIu64
        " looks like a row of totals, since %s, and would count everything twice; %s, or totals=false if it is data",
        line, reason, remedy);
}

static bool check_end(const totals_watch *self, const table_source *source, const end_row *end) {
    if (is_sum_of_others(self, end)) return refuse_total(source, end->line, "its counts are the sums of the others");
    return !is_called_total(self, end) || refuse_total(source, end->line, "it is called so");
}

static const char *remedy_for_all(const subtotal_rows *found, const table_source *source) {
    if (found->count > MOST_LISTED_SUBTOTALS) {
        problem_settled_by(source->fault, "where");
        return "keep only the other rows with where";
    }
    const char *lines = "";
    for (size_t i = 0; i < found->count; i++)
        lines = phrase(source->memory, "%s%s%" PRIu64, lines, i > 0 ? "," : "", found->lines[i]);
    problem_settled_by(source->fault, "skip");
    return phrase(source->memory, "add skip=%s to pass over them", lines);
}

static bool refuse_subtotals(const subtotal_rows *found, const table_source *source) {
    problem *fault = source->fault;
    problem_at_line(fault, found->lines[0]);
    const char *remedy = remedy_for_all(found, source);
    problem_settled_by(fault, "totals");
    return refuse(fault, PROBLEM_INVALID_VALUE, source->pointer,
                  "%" PRIu64 " rows, from line %" PRIu64
                  " on, look like totals, since they sum up other rows, and would count those twice; %s, or "
                  "totals=false if they are data",
                  found->count, found->lines[0], remedy);
}

bool totals_check(totals_watch *self, const table_source *source) {
    if (self->rows < 2) return true;
    const subtotal_rows *inner = subtotals_found(&self->inner);
    if (inner && inner->count > 1) return refuse_subtotals(inner, source);
    if (!check_end(self, source, &self->first) || !check_end(self, source, &self->last)) return false;
    return !inner || refuse_total(source, inner->lines[0], "it is called so and sums up the rows beside it");
}

void totals_explain(const table_source *source, uint64_t line) {
    if (source->fault->code == PROBLEM_NONE) return;
    source->fault->field_count = 0;
    source->fault->detail = phrase(source->memory, "%s. The line looks like a row of totals: %s", source->fault->detail,
                                   remedy_for(source, line));
}
