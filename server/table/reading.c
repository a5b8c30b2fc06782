#include "table/reading.h"

#include "base/limits.h"
#include "base/sizes.h"
#include "table/numbers.h"
#include "table/trials.h"

/* ---- The column of outcomes, where no field names it ---- */

static bool names_no_outcome(const table_spec *spec) {
    const char *name = spec->roles[ROLE_OUTCOME].name;
    return !spec->has_samples && (!name || !*name);
}

static bool refuse_lack_of_outcome(const table_source *source) {
    source->fault->file = source->file;
    if (source->plain_count == 0)
        return refuse(source->fault, PROBLEM_NO_DATA, source->pointer,
                      "data has no values; a column of outcomes is needed");
    for (size_t i = 0; i < source->name_count && source->name_count <= MAX_REMEDIES; i++)
        problem_remedy(source->fault, SET_TEXT("outcome", source->names[i]));
    problem_settled_by(source->fault, "outcome");
    return refuse(source->fault, PROBLEM_MISSING_FIELD, "/outcome",
                  "outcome must name the column of outcomes: one of %s",
                  quoted_list(source->memory, source->names, source->name_count));
}

/* The file's first column with a name, which must turn out to be its only one. Records may not have brought it yet. */
static const found_column *lone_column(const table_source *source) {
    static const found_column not_yet = {.name = "", .slot = NO_SLOT};
    for (size_t i = 0; i < source->leading_count; i++) {
        const found_column *column = source->leading[i];
        if (column->slot != NO_SLOT && !column->unnamed && !column->holds_row_labels) return column;
    }
    return &not_yet;
}

static bool bind_lone_outcome(table_reading *self) {
    table_column **only = arena_alloc(self->source.memory, sizeof(table_column *));
    if (!only) return false;
    *only = column_new(&self->source, lone_column(&self->source), "outcome", "/outcome");
    self->roles.of[ROLE_OUTCOME] = (column_list){only, 1};
    return *only != NULL;
}

/* With no header, a column whose first cell is empty may still be the outcome. This says whether such a column has a
 * value in the block. */
static bool has_rival_outcome(const table_source *source, const row_block *block) {
    for (size_t i = 0; source_is_text(source) && !source->sink.layout.has_header && i < source->leading_count; i++)
        for (size_t row = 0; source->leading[i]->unnamed && row < block->rows; row++)
            if (cell_trimmed(found_cells(source->leading[i], block)[row]).length > 0) return true;
    return false;
}

/* ---- The first row ---- */

static void choose_numeric_columns(const role_columns *roles) {
    static const column_role numeric[] = {ROLE_OUTCOME, ROLE_TRIALS, ROLE_FREQUENCY, ROLE_WEIGHT, ROLE_OFFSET};
    for (size_t i = roles->of[ROLE_TRIALS].count > 0 ? 0 : 1; i < COUNT_OF(numeric); i++) {
        table_column *column = role_column(roles, numeric[i]);
        if (!column) continue;
        column->is_read_at_once = true;
        column->holds_counts = numeric[i] != ROLE_WEIGHT && numeric[i] != ROLE_OFFSET;
    }
}

static bool bind_roles(table_reading *self) {
    table_source *source = &self->source;
    if (!roles_bind(source, &self->roles) || (names_no_outcome(source->spec) && !bind_lone_outcome(self))) return false;
    choose_numeric_columns(&self->roles);
    self->groups = (key_reader){.columns = self->roles.of[ROLE_GROUP], .most = MAX_GROUPS, .what = "groups"};
    self->layout = source->sink.layout;
    return roles_choose_case(source, &self->roles);
}

static bool start_steps(table_reading *self) {
    table_source *source = &self->source;
    const table_spec *spec = source->spec;
    table_column *outcomes = role_column(&self->roles, ROLE_OUTCOME);
    if (outcomes && !spec_has(spec, ROLE_TRIALS)) {
        self->outcomes = outcomes_new(outcomes);
        if (!self->outcomes) return false;
    }
    if (spec_has(spec, ROLE_FILTER) || spec_has(spec, ROLE_FREQUENCY)) self->filter = filter_new(source, &self->roles);
    bool may_have_totals =
        spec_has_counts(spec) || source->file || (source_is_text(source) && source->column_count > 1);
    if (spec->refuses_totals && may_have_totals) self->totals = totals_new(source, &self->roles);
    self->sink = arena_exhausted(source->memory) ? NULL : self->make_sink(self);
    return self->sink != NULL;
}

/* Every file must have the columns in use, among them the features that an earlier file brought. */
static bool check_columns(table_reading *self) {
    table_source *source = &self->source;
    bool has_lone_column =
        source->plain_count == 1 && !spec_has(source->spec, ROLE_OUTCOME) && !self->has_rival_outcome;
    if (names_no_outcome(source->spec) && !has_lone_column) return refuse_lack_of_outcome(source);
    if (!roles_check(source, &self->roles)) return false;
    for (const table_column *column = source->first_in_use; source->file && column; column = column->next_in_use)
        if (!column->found->unnamed && !column_has_role(&self->roles, column->found, ROLE_EXCLUDED) &&
            !source_check_found(source, column->found, column->role, column->pointer))
            return false;
    return true;
}

/* A header has all the columns of its file. Those of records are known only at its end. */
static bool start_file(table_reading *self) {
    table_source *source = &self->source;
    source->has_text_file |= source_is_text(source);
    source->delimiters_seen |= 1U << (source_is_text(source) ? source->sink.layout.delimiter : DELIMITER_TAB);
    return (self->sink || bind_roles(self)) && (!source_is_text(source) || check_columns(self)) &&
           (self->sink || start_steps(self));
}

/* ---- A block of rows ---- */

static void number_rows(const table_reading *self, const kept_rows *rows) {
    for (size_t row = 0; self->row_numbers && row < rows->block.rows; row++)
        self->row_numbers[row] = (cell){.number = (double)(kept_row_index(rows, row) + 1), .form = CELL_NUMBER};
}

/* A text with digits in the column of times is a date that was not read, and no heading. */
static bool may_be_date(const table_reading *self, const problem *fault) {
    const table_column *time = role_column(&self->roles, ROLE_TIME);
    return time && fault->column == column_name(time) && fault->value && strpbrk(fault->value, "0123456789");
}

static void explain_refused_row(const table_reading *self, const row_batch *batch) {
    const table_source *source = &self->source;
    const problem *fault = source->fault;
    uint64_t line = row_position(batch->block, batch->count);
    if (fault->position != line || (self->totals && totals_explain_row(self->totals, batch, batch->count))) return;
    if ((source_may_be_heading(source, self->rows_decoded, fault->value) && !may_be_date(self, fault)) ||
        source_repeats_heading(source, fault->column, fault->value))
        source_suggest_skip(source, (count_list){&line, 1});
}

static bool decode(table_reading *self, const kept_rows *rows) {
    row_batch batch;
    batch_start(&batch, &rows->block, self->rows_decoded);
    number_rows(self, rows);
    trials_read(self, &batch, rows);
    self->rows_decoded += batch.count;
    if (batch.refused) explain_refused_row(self, &batch);
    return !batch.refused;
}

static bool decode_waiting(table_reading *self) {
    for (; waiting_first(&self->waiting); waiting_drop_first(&self->waiting, self->source.memory))
        if (!decode(self, waiting_first(&self->waiting))) return false;
    return true;
}

static bool must_wait(const table_reading *self, const row_block *block) {
    bool may = waiting_first(&self->waiting) != NULL, must = false;
    for (const table_column *column = self->source.first_in_use; column && !may; column = column->next_in_use)
        may = column->is_read_at_once && column_may_wait(column, block);
    for (table_column *column = self->source.first_in_use; may && column; column = column->next_in_use) {
        if (!column->is_read_at_once) continue;
        column_preview_marks(column, block);
        must |= column_must_wait(column);
    }
    return must;
}

static bool take_rows(table_reading *self, const row_block *block) {
    kept_rows rows = {.block = *block, .first_row = self->rows};
    if (self->filter) number_rows(self, &rows);
    bool filtered = !self->filter || filter_apply(self->filter, &rows);
    if (rows.block.rows == 0) return filtered;
    if (must_wait(self, &rows.block)) return waiting_add(&self->waiting, self->source.memory, &rows) && filtered;
    return decode_waiting(self) && decode(self, &rows) && filtered;
}

/* A record of two bytes may lack hundreds of keys, each of which costs as much as a cell that is there. */
static bool check_density(table_reading *self, const row_block *block) {
    size_t watched = self->totals ? WATCHED_AMONG_COUNTS : 0;
    if (block->width <= MOST_ABSENT_A_CELL + watched || source_is_text(&self->source)) return true;
    for (size_t slot = 0; slot < block->width; slot++)
        for (size_t row = 0; row < block->rows; row++)
            self->cells_present += block->columns[slot][row].form != CELL_ABSENT;
    self->cells += block->width * block->rows;
    return self->cells - self->cells_present <= FREE_ABSENT_CELLS + MOST_ABSENT_A_CELL * self->cells_present ||
           refuse(self->source.fault, PROBLEM_TOO_LARGE, self->source.pointer,
                  "the rows lack over %d values of the columns in use for each that they have, and a row that lacks "
                  "one is left out; use fewer columns, or write 0 where that is meant",
                  MOST_ABSENT_A_CELL);
}

static bool read_block(table_reading *self, const row_block *block) {
    const table_source *source = &self->source;
    bool is_lone = names_no_outcome(source->spec);
    if (is_lone && self->sink) role_column(&self->roles, ROLE_OUTCOME)->found = lone_column(source);
    if ((self->rows == self->rows_before_file && !start_file(self)) || !check_density(self, block)) return false;
    source_watch_rivals(source, block);
    /* Without an outcome, the rest is read only for the names of its columns. */
    if (!(is_lone && source->plain_count > 1) && !take_rows(self, block)) return false;
    self->has_rival_outcome |= is_lone && has_rival_outcome(source, block);
    self->rows += block->rows;
    return true;
}

static bool take_block(row_sink *sink, const row_block *block) {
    table_reading *self = (table_reading *)sink;
    if (block->rows > 0 && !self->has_refused) self->has_refused = !read_block(self, block);
    sink->has_fault = self->has_refused || (self->outcomes && outcomes_have_stray(self->outcomes));
    return !self->has_refused || (self->outlasts_refusal && !arena_exhausted(self->source.memory));
}

/* ---- Files ---- */

static bool check_outcomes(const table_reading *self) {
    if (!self->outcomes || outcomes_check_file(self->outcomes)) return true;
    if (self->totals && self->source.fault->position_unit)
        totals_explain_line(self->totals, self->source.fault->position);
    return false;
}

static bool end_file(table_reading *self) {
    table_source *source = &self->source;
    if (self->rows == self->rows_before_file) return true;
    self->has_unordered_file |= source->sink.layout.unordered;
    if (!check_columns(self) || !decode_waiting(self) || !check_outcomes(self)) return false;
    for (table_column *column = source->first_in_use; column; column = column->next_in_use)
        if (column->is_read_at_once && !column_check_marks(column)) return false;
    return !self->totals || totals_check_file(self->totals);
}

/* Room for the cells of a column that the table need not have, if a field names it. */
static cell *supply(table_source *source, const char *name) {
    found_column *column = source_wanted(source, name);
    cell *cells = column ? arena_zeroed(source->memory, BLOCK_ROWS, sizeof *cells) : NULL;
    if (cells) column->supplied = cells;
    return cells;
}

static bool supply_file_name(table_reading *self, const char *name) {
    if (!self->file_names) self->file_names = supply(&self->source, "_file");
    char *text = self->file_names ? arena_zeroed(self->source.memory, strlen(name) + CELL_READABLE, 1) : NULL;
    if (text) stpcpy(text, name);
    for (size_t row = 0; text && row < BLOCK_ROWS; row++)
        self->file_names[row] = (cell){.text = text, .length = (uint32_t)strlen(name), .form = CELL_QUOTED};
    return !arena_exhausted(self->source.memory);
}

static bool next_file(row_sink *sink, const char *name) {
    table_reading *self = (table_reading *)sink;
    table_source *source = &self->source;
    if (!end_file(self)) {
        if (!source->fault->file) source->fault->file = source->file;
        return false;
    }
    for (table_column *column = source->first_in_use; column; column = column->next_in_use)
        if (column->is_read_at_once && source->spec->decimal == MARK_NONE) column->marks = (number_marks){0};
    source_next_file(source, name, self->rows > self->rows_before_file);
    self->rows_before_file = self->rows;
    return supply_file_name(self, name);
}

/* ---- The table as a whole ---- */

table_reading *reading_new(arena *memory, problem *fault, const table_spec *spec, trial_sink_maker *make_sink,
                           size_t most_features) {
    enum { FOR_A_LONE_OUTCOME = 8, FOR_ROW_LABELS = 4 }; /* columns, of which some may be unnamed */
    table_reading *self = arena_zeroed(memory, 1, sizeof *self);
    if (!self || !source_start(&self->source, memory, fault, spec, "data") || !roles_want(&self->source)) return NULL;
    table_source *source = &self->source;
    source->sink.take = take_block;
    source->sink.next_file = next_file;
    source->lists_paths = names_no_outcome(spec);
    if (spec->refuses_totals) source->most_leading_of_text = WATCHED_AMONG_OUTCOMES;
    if (spec_fails_all_others(spec)) source->most_leading_of_text = HEADINGS_COMPARED;
    if (names_no_outcome(spec)) source->most_leading = FOR_A_LONE_OUTCOME;
    if (spec->refuses_totals && spec_has_counts(spec)) source->most_leading = WATCHED_AMONG_COUNTS;
    if (most_features > 0) source->most_leading = most_features + source->by_name.names.count + FOR_ROW_LABELS;
    self->make_sink = make_sink;
    self->row_numbers = supply(source, "_row");
    return arena_exhausted(memory) ? NULL : self;
}

static bool check_whole_columns(table_reading *self) {
    table_source *source = &self->source;
    for (const table_column *column = source->first_in_use; column; column = column->next_in_use) {
        if (!column->found->was_found && !source_check_found(source, column->found, column->role, column->pointer))
            return false;
        if (column->is_read_at_once && !column_check_signs(column)) return false;
    }
    return label_list_check(&source->markers.lists[false], source->fault, "na", "na[]") &&
           label_list_check(&source->markers.lists[true], source->fault, "na", "na[]");
}

bool reading_finish(table_reading *self) {
    const table_source *source = &self->source;
    if (self->has_refused) return false;
    if (self->rows == 0)
        return refuse(source->fault, PROBLEM_NO_DATA, source->pointer, "data has no rows%s; at least one is needed",
                      source_is_text(source) && source->sink.layout.has_header ? " below its header" : "");
    return end_file(self) && (!self->outcomes || outcomes_check(self->outcomes)) &&
           (!self->filter || filter_check(self->filter)) && check_whole_columns(self) &&
           (!self->totals || totals_check(self->totals)) && keys_finish(&self->groups) &&
           self->sink->finish(self->sink);
}
