#include "table/totals.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/growth.h"
#include "base/sizes.h"
#include "base/text.h"
#include "table/subtotals.h"
#include "table/total_words.h"

enum { MOST_LINES = 100 };

typedef struct {
    double successes, trials;
} counts;

/* The sums of a set of rows. Rows that are left out cannot be miscounted, but a total may still include their
 * counts. */
typedef struct {
    counts used, left_out;
    uint64_t rows; /* that are used, and have trials */
    row_place first;
    uint64_t lines[MOST_LINES];
} row_set;

/* How a cell marks its row as a possible total. */
enum { SAYS_BLANK, SAYS_SUM, SAYS_TOTAL, SAYINGS, SAYS_NOTHING = SAYINGS };

typedef struct {
    const found_column *found;
    bool is_outcome; /* whose totals count as failures, and whose blanks are left out or are meant as failures */
    spelling_map spellings;
    row_set saying[SAYINGS];
} watched_column;

/* The row with the most trials. */
typedef struct {
    counts own;
    row_place place;
    size_t group;
    bool is_tied;
} largest_row;

struct totals_watch {
    table_source *source;
    const role_columns *roles;
    bool has_counts;
    watched_column *columns;
    size_t column_count, column_capacity, leading_seen;
    row_set all;
    largest_row largest;
    subtotals_watch subtotals;
    uint64_t *rows_in_group;
    size_t group_count, group_capacity;
    totals_watch *of_all_files; /* of those that have ended; NULL for a table of one */
};

/* ---- The columns ---- */

static bool watch(totals_watch *self, const found_column *found, const row_set *blank) {
    watched_column *columns = arena_reserve(self->source->memory, self->columns, &self->column_capacity,
                                            self->column_count + 1, sizeof *columns);
    if (!columns) return false;
    self->columns = columns;
    watched_column *column = &columns[self->column_count++];
    *column = (watched_column){.found = found, .is_outcome = column_has_role(self->roles, found, ROLE_OUTCOME)};
    if (!column->is_outcome) column->saying[SAYS_BLANK] = *blank;
    return true;
}

static bool holds_labels(const totals_watch *self, const found_column *column) {
    const role_columns *roles = self->roles;
    if (roles->of[ROLE_TRIALS].count > 0 && column_has_role(roles, column, ROLE_OUTCOME)) return false;
    return !column_has_role(roles, column, ROLE_TRIALS) && !column_has_role(roles, column, ROLE_FREQUENCY) &&
           !column_has_role(roles, column, ROLE_WEIGHT);
}

/* The rows before a column's first are blank in it. */
static bool watch_new_columns(totals_watch *self) {
    const table_source *source = self->source;
    size_t most = lesser(source->leading_count, self->has_counts ? WATCHED_AMONG_COUNTS : WATCHED_AMONG_OUTCOMES);
    for (; self->leading_seen < most; self->leading_seen++) {
        const found_column *column = source->leading[self->leading_seen];
        if (holds_labels(self, column) && !column_has_role(self->roles, column, ROLE_GROUP) &&
            !watch(self, column, &self->all))
            return false;
    }
    return true;
}

totals_watch *totals_new(table_source *source, const role_columns *roles) {
    totals_watch *self = arena_zeroed(source->memory, 1, sizeof *self);
    if (!self) return NULL;
    self->source = source;
    self->roles = roles;
    self->has_counts = spec_has_counts(source->spec);
    for (size_t i = 0; i < roles->of[ROLE_GROUP].count; i++)
        if (!watch(self, roles->of[ROLE_GROUP].items[i]->found, &self->all)) return NULL;
    return watch_new_columns(self) ? self : NULL;
}

/* ---- The rows ---- */

static int32_t saying_of(const totals_watch *self, const watched_column *column, const cell *value) {
    cell text = cell_trimmed(*value);
    total_word word = total_word_in(&text);
    if (word == WORD_TOTAL) return SAYS_TOTAL;
    if (column->is_outcome) return word == WORD_SUM ? SAYS_SUM : SAYS_NOTHING;
    if (word != WORD_NONE) return SAYS_SUM;
    bool is_blank = usual_marker_of(text.text, text.length) != NOT_MISSING ||
                    (is_plain_text(text.text, text.length) &&
                     marker_of(&self->source->markers, text.text, text.length, false) != NOT_MISSING);
    return is_blank ? SAYS_BLANK : SAYS_NOTHING;
}

static int32_t recalled_saying_of(const totals_watch *self, watched_column *column, const cell *value) {
    if (!cell_has_text(*value)) return value->form == CELL_ABSENT && !column->is_outcome ? SAYS_BLANK : SAYS_NOTHING;
    int32_t saying;
    if (spelling_recall(&column->spellings, value, &saying)) return saying;
    saying = saying_of(self, column, value);
    spelling_note(&column->spellings, self->source->memory, value, saying);
    return saying;
}

static inline counts counts_of(const trial_rows *rows, size_t row) {
    double frequency = frequency_at(rows, row), successes = rows->successes[row], trials = trials_at(rows, row);
    return (counts){isnan(successes) ? 0 : frequency * successes, isnan(trials) ? 0 : frequency * trials};
}

static counts plus(counts one, counts other, double times) {
    return (counts){one.successes + times * other.successes, one.trials + times * other.trials};
}

static inline void add_counts(const totals_watch *self, row_set *set, const row_batch *batch, size_t row, counts own) {
    counts *sum = batch->left_out[row] ? &set->left_out : &set->used;
    *sum = plus(*sum, own, 1);
    if (batch->left_out[row] || own.trials == 0) return;
    if (set->rows < MOST_LINES) set->lines[set->rows] = row_position(batch->block, row);
    if (set->rows++ == 0) set->first = source_place(self->source, set->lines[0]);
}

static void add_row(const totals_watch *self, row_set *set, const trial_rows *rows, size_t row) {
    add_counts(self, set, rows->batch, row, counts_of(rows, row));
}

static void note_largest(totals_watch *self, const trial_rows *rows, size_t row, counts own) {
    if (own.trials == self->largest.own.trials)
        self->largest.is_tied = true;
    else
        self->largest = (largest_row){own, source_place(self->source, row_position(rows->batch->block, row)),
                                      .group = (size_t)rows->groups[row]};
}

static bool add_to_all(totals_watch *self, const trial_rows *rows, size_t group_count) {
    const row_batch *batch = rows->batch;
    uint64_t *rows_in_group = grown_with_zeros(self->source->memory, self->rows_in_group, &self->group_count,
                                               &self->group_capacity, group_count + 1, sizeof *rows_in_group);
    if (!rows_in_group) return false;
    self->rows_in_group = rows_in_group;
    for (size_t row = 0; row < batch->count; row++) {
        counts own = counts_of(rows, row);
        add_counts(self, &self->all, batch, row, own);
        if (batch->left_out[row] || own.trials == 0) continue;
        rows_in_group[rows->groups[row]]++;
        if (own.trials > self->largest.own.trials || (own.trials == self->largest.own.trials && !self->largest.is_tied))
            note_largest(self, rows, row, own);
    }
    return true;
}

static void take_sayings(totals_watch *self, watched_column *column, const trial_rows *rows) {
    const cell *cells = found_cells(column->found, rows->batch->block);
    bool looks_at_all = self->source->markers.stated;
    uint16_t passed[BLOCK_ROWS];
    size_t count =
        looks_at_all ? rows->batch->count : rows_that_may_be_total_or_blank(cells, rows->batch->count, passed);
    for (size_t i = 0; i < count; i++) {
        size_t row = looks_at_all ? i : passed[i];
        int32_t saying = recalled_saying_of(self, column, &cells[row]);
        if (saying != SAYS_NOTHING) add_row(self, &column->saying[saying], rows, row);
    }
}

/* For rows of single outcomes. A total can pass for an outcome only while the table has at most two successes, so the
 * sum of all rows stops there. */
static void take_outcomes(totals_watch *self, const trial_rows *rows) {
    const row_batch *batch = rows->batch;
    for (watched_column *column = self->columns; column && column < self->columns + self->column_count; column++) {
        const cell *cells = found_cells(column->found, batch->block);
        row_set *totals = &column->saying[SAYS_TOTAL];
        uint16_t passed[BLOCK_ROWS];
        size_t count = totals->rows < 2 ? rows_that_may_say_total(cells, batch->count, passed) : 0;
        for (size_t i = 0; i < count; i++)
            if (total_word_in(&cells[passed[i]]) == WORD_TOTAL) add_row(self, totals, rows, passed[i]);
    }
    for (size_t row = 0; self->all.used.successes <= 2 && row < batch->count; row++)
        add_row(self, &self->all, rows, row);
}

/* One count matches a sum by chance too often, so frequencies alone are not looked at. Nor are the groups' columns,
 * which come first. */
static bool take_subtotals(totals_watch *self, const trial_rows *rows) {
    if (!rows->trials) return true;
    const cell *labels[WATCHED_AMONG_COUNTS];
    size_t count = 0;
    for (size_t i = self->roles->of[ROLE_GROUP].count; i < self->column_count; i++)
        labels[count++] = found_cells(self->columns[i].found, rows->batch->block);
    return subtotals_take(&self->subtotals, self->source->memory, rows, labels, count);
}

bool totals_take(totals_watch *self, const trial_rows *rows, size_t group_count) {
    if (!watch_new_columns(self)) return false;
    if (!self->has_counts) {
        if (source_is_text(self->source)) take_outcomes(self, rows);
        return true;
    }
    for (size_t i = 0; i < self->column_count; i++) take_sayings(self, &self->columns[i], rows);
    return add_to_all(self, rows, group_count) && take_subtotals(self, rows);
}

/* ---- The verdict ---- */

/* The rows that the rules have found. */
typedef struct {
    uint64_t lines[2 * MOST_LINES];
    size_t count;
    bool are_partial; /* there are others, so that skipping these would not do */
    row_place first;
} found_totals;

static void add_found(found_totals *found, const row_set *set) {
    if (set->rows == 0) return;
    if (found->count == 0 || (set->first.file == found->first.file && set->first.position < found->first.position))
        found->first = set->first;
    size_t listed = lesser(set->rows, MOST_LINES), count = found->count + listed;
    memcpy(found->lines + found->count, set->lines, listed * sizeof *set->lines);
    qsort(found->lines, count, sizeof *found->lines, compare_counts);
    found->count = 0;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || found->lines[i] != found->lines[found->count - 1]) found->lines[found->count++] = found->lines[i];
    found->are_partial |= set->rows > MOST_LINES || found->count > MOST_LINES;
    found->count = lesser(found->count, MOST_LINES);
}

static bool is_labelled_total(const totals_watch *self, const row_set *set) {
    if (set->rows == 0 || set->rows >= self->all.rows) return false;
    if (self->has_counts) return true;
    bool is_sum = 2 * set->used.successes == self->all.used.successes;
    return set->rows == 1 && (is_sum || spec_fails_all_others(self->source->spec));
}

/* Each layer of totals counts every other row once more, and each column can add a layer. */
static bool is_whole_multiple(const totals_watch *self, counts marked, counts others, bool by_trials_alone) {
    enum { LAYERS_OF_ONE_COLUMN = 4 };
    if (others.trials == 0) return false;
    double layers = round(marked.trials / others.trials);
    return layers >= 1 && layers <= fmax(LAYERS_OF_ONE_COLUMN, (double)self->column_count) &&
           marked.trials == layers * others.trials &&
           (by_trials_alone || marked.successes == layers * others.successes);
}

/* Whether the rows whose cells in this column are of the kinds `first` to `last` add up to the rest. */
static bool sum_up_the_rest(const totals_watch *self, const watched_column *column, int first, int last) {
    counts marked = {0}, left_out = self->all.left_out;
    for (int saying = first; saying <= last; saying++) {
        marked = plus(marked, column->saying[saying].used, 1);
        left_out = plus(left_out, column->saying[saying].left_out, -1);
    }
    counts others = plus(self->all.used, marked, -1);
    return others.trials > 0 && (is_whole_multiple(self, marked, others, column->is_outcome) ||
                                 is_whole_multiple(self, marked, plus(others, left_out, 1), column->is_outcome));
}

/* As in a pivot table that lists each heading above its own rows, in one column. */
static bool rest_has_subtotals(const totals_watch *self, const row_set *total) {
    return self->has_counts && total->rows == 1 &&
           is_whole_multiple(self, plus(self->all.used, total->used, -2), total->used, false);
}

static bool is_within_tolerance(counts sum, counts total) {
    const double tolerance = 0.001;
    return fabs(sum.successes - total.successes) <= tolerance * total.successes &&
           fabs(sum.trials - total.trials) <= tolerance * total.trials;
}

static bool largest_is_sum(const totals_watch *self) {
    if (!self->has_counts || self->all.rows < 3 || self->largest.is_tied || self->largest.own.successes == 0)
        return false;
    return self->rows_in_group[self->largest.group] > 1 &&
           is_within_tolerance(plus(self->all.used, self->largest.own, -1), self->largest.own);
}

/* Lines can be skipped only in one file that has them. */
static bool can_skip(const table_source *source, row_place place) {
    return shape_has_lines(place.shape) && !source->file;
}

static bool refuse_totals(const table_source *source, const found_totals *found, const char *reason) {
    problem *fault = source->fault;
    arena *memory = source->memory;
    row_place first = found->first;
    bool has_lines = shape_has_lines(first.shape), is_one = found->count == 1 && !found->are_partial;
    const char *remedy =
        is_one ? "take it out of the table" : "take them out of the table, keep only the other rows with where";
    if (can_skip(source, first) && !found->are_partial)
        remedy = phrase(memory, "add skip=%s to pass over %s",
                        source_remedy_skip(source, (count_list){found->lines, found->count}), is_one ? "it" : "them");
    else
        problem_settled_by(fault, "where");
    problem_remedy(fault, SET_FLAG("totals", false));
    if (has_lines) problem_at_line(fault, first.position);
    fault->file = first.file;
    return refuse(fault, PROBLEM_INVALID_VALUE, source->pointer,
                  "%s %" PRIu64 " %s, since %s, and would count other rows twice; %s, or add totals=false if %s data",
                  has_lines ? "line" : "row", first.position,
                  is_one ? "looks like a row of totals" : "and others look like rows of totals", reason, remedy,
                  is_one ? "it is" : "they are");
}

static bool check_rows(const totals_watch *self) {
    static const int kinds[][2] = {{SAYS_BLANK, SAYS_TOTAL}, {SAYS_SUM, SAYS_TOTAL}, {SAYS_BLANK, SAYS_BLANK}};
    found_totals found = {0};
    const char *reason = NULL;
    bool has_subtotals = false, are_found = false;
    for (size_t i = 0; i < self->column_count; i++) {
        const watched_column *column = &self->columns[i];
        if (is_labelled_total(self, &column->saying[SAYS_TOTAL])) {
            add_found(&found, &column->saying[SAYS_TOTAL]);
            if (!reason) reason = phrase(self->source->memory, "column \"%s\" says so", column->found->name);
            has_subtotals |= rest_has_subtotals(self, &column->saying[SAYS_TOTAL]);
        }
        for (size_t kind = 0; self->has_counts && kind < COUNT_OF(kinds); kind++) {
            if (!sum_up_the_rest(self, column, kinds[kind][0], kinds[kind][1])) continue;
            for (int saying = kinds[kind][0]; saying <= kinds[kind][1]; saying++)
                add_found(&found, &column->saying[saying]);
            reason = phrase(self->source->memory, "the rows that are blank or a total in column \"%s\" sum up the rest",
                            column->found->name);
            are_found = true;
            break;
        }
    }
    if (has_subtotals && !are_found) {
        found.are_partial = true;
        reason = phrase(self->source->memory, "%s and the rest add up to a multiple of it", reason);
    }
    if (reason) return refuse_totals(self->source, &found, reason);
    found = (found_totals){.lines = {self->largest.place.position}, .count = 1, .first = self->largest.place};
    return !largest_is_sum(self) || refuse_totals(self->source, &found, "its counts are the sums of the others");
}

static bool check_subtotals(totals_watch *self) {
    count_list lines = subtotals_find(&self->subtotals, self->source->memory);
    if (lines.count == 0) return !arena_exhausted(self->source->memory);
    found_totals found = {.count = lesser(lines.count, MOST_LINES), .are_partial = lines.count > MOST_LINES};
    memcpy(found.lines, lines.items, found.count * sizeof *found.lines);
    qsort(found.lines, found.count, sizeof *found.lines, compare_counts);
    found.first = source_place(self->source, found.lines[0]);
    return refuse_totals(self->source, &found, "each is the sum of the rows that share its other labels");
}

/* ---- Several files ---- */

static void move_rows(row_set *to, row_set *from) {
    if (to->rows == 0) to->first = from->first;
    for (size_t i = 0; i < from->rows && to->rows + i < MOST_LINES; i++) to->lines[to->rows + i] = from->lines[i];
    to->used = plus(to->used, from->used, 1);
    to->left_out = plus(to->left_out, from->left_out, 1);
    to->rows += from->rows;
    *from = (row_set){0};
}

static bool move_file(totals_watch *all, totals_watch *file) {
    uint64_t *rows_in_group = grown_with_zeros(all->source->memory, all->rows_in_group, &all->group_count,
                                               &all->group_capacity, file->group_count + 1, sizeof *rows_in_group);
    if (!rows_in_group) return false;
    all->rows_in_group = rows_in_group;
    for (size_t group = 0; group < file->group_count; group++) rows_in_group[group] += file->rows_in_group[group];
    for (size_t i = 0; i < file->column_count; i++) {
        const found_column *found = file->columns[i].found;
        if (i == all->column_count && !watch(all, found, &(row_set){0})) return false;
        /* A file that lacks a column is not blank in it. */
        if (found->slot == NO_SLOT) file->columns[i].saying[SAYS_BLANK] = (row_set){0};
        for (int saying = 0; saying < SAYINGS; saying++)
            move_rows(&all->columns[i].saying[saying], &file->columns[i].saying[saying]);
    }
    move_rows(&all->all, &file->all);
    if (file->largest.own.trials > all->largest.own.trials)
        all->largest = file->largest;
    else if (file->largest.own.trials == all->largest.own.trials)
        all->largest.is_tied = true;
    file->largest = (largest_row){0};
    file->group_count = 0;
    return true;
}

bool totals_check_file(totals_watch *self) {
    if (!check_rows(self) || !check_subtotals(self)) return false;
    if (!self->source->file) return true;
    if (!self->of_all_files) {
        self->of_all_files = arena_alloc(self->source->memory, sizeof *self);
        if (!self->of_all_files) return false;
        *self->of_all_files = (totals_watch){self->source, self->roles, .has_counts = self->has_counts};
    }
    return move_file(self->of_all_files, self);
}

/* Single outcomes are judged by their own file alone. */
bool totals_check(const totals_watch *self) {
    return !self->of_all_files || !self->has_counts || check_rows(self->of_all_files);
}

/* ---- Other refusals of such a row ---- */

static bool explain(const table_source *source, uint64_t line) {
    problem *fault = source->fault;
    if (fault->code == PROBLEM_NONE || !can_skip(source, source_place(source, line))) return false;
    fault->field_count = fault->remedies.count = 0;
    fault->detail = phrase(source->memory, "%s. The line looks like a row of totals: add skip=%s to pass over it",
                           fault->detail, source_remedy_skip(source, (count_list){&line, 1}));
    return true;
}

bool totals_explain_row(const totals_watch *self, const row_batch *batch, size_t row) {
    for (size_t i = 0; i < self->column_count; i++)
        if (total_word_in(&found_cells(self->columns[i].found, batch->block)[row]) == WORD_TOTAL)
            return explain(self->source, row_position(batch->block, row));
    return false;
}

bool totals_explain_line(const totals_watch *self, uint64_t line) {
    for (size_t i = 0; i < self->column_count; i++) {
        const row_set *set = &self->columns[i].saying[SAYS_TOTAL];
        if (set->rows > 0 && set->first.position == line) return explain(self->source, line);
    }
    return false;
}
