#include "table/reading.h"

#include <inttypes.h>

#include "base/limits.h"
#include "table/numbers.h"
#include "table/trials.h"

/* ---- The column of outcomes, where no field names it ---- */

static bool names_no_outcome(const table_source *source) {
    const settings *asked = source->asked;
    return !(asked->given & FIELD(SAMPLES)) && (!asked->outcome || !*asked->outcome);
}

static bool refuse_lack_of_outcome(const table_source *source) {
    if (source->plain_count == 0)
        return refuse(source->fault, PROBLEM_NO_DATA, source->pointer,
                      "data has no values; a column of outcomes is needed");
    problem_settled_by(source->fault, "outcome");
    return refuse(source->fault, PROBLEM_MISSING_FIELD, "/outcome",
                  "outcome must name the column of outcomes: one of %s",
                  quoted_list(source->memory, source->names, source->name_count));
}

static bool has_lone_column(const table_source *source) { return source->plain_count == 1 && !source->asked->outcome; }

static bool add_lone_outcome(table_reading *self) {
    static const found_column not_yet = {.name = "", .slot = NO_SLOT};
    table_column **only = arena_alloc(self->source.memory, sizeof(table_column *));
    if (!only) return false;
    *only = column_new(&self->source, &not_yet, "outcome", "/outcome");
    self->roles.of[ROLE_OUTCOME] = (column_list){only, 1};
    return *only != NULL;
}

/* The first plain column with a name, which must turn out to be the only one. Records may not have brought it yet. */
static bool bind_lone_outcome(table_reading *self) {
    const table_source *source = &self->source;
    if (!role_column(&self->roles, ROLE_OUTCOME) && !add_lone_outcome(self)) return false;
    size_t place = 0;
    while (place < source->plain_kept && source->plain[place]->unnamed) place++;
    if (place < source->plain_kept) role_column(&self->roles, ROLE_OUTCOME)->found = source->plain[place];
    return true;
}

/* With no header, a column whose first cell is empty could be the outcome as well as any, unless it stays empty. This
 * is refused at the table's end, so that the same fault comes first wherever the blocks begin. */
static bool has_rival_outcome(const table_source *source, const row_block *block) {
    if (!names_no_outcome(source) || !source_is_csv(source) || source->sink.layout.has_header) return false;
    for (size_t i = 0; i < source->plain_kept; i++) {
        const found_column *column = source->plain[i];
        for (size_t row = 0; column->unnamed && row < block->rows; row++)
            if (cell_trimmed(block->columns[column->slot][row]).length > 0) return true;
    }
    return false;
}

/* ---- The first row ---- */

static bool watch_totals(table_reading *self) {
    table_source *source = &self->source;
    const column_list *groups = &self->roles.of[ROLE_GROUP];
    self->watches_totals = source_is_csv(source) && source->asked->totals && source->column_count > 1;
    self->totals = (totals_watch){0};
    if (!self->watches_totals) return true;
    table_column **labels =
        arena_alloc(source->memory, (groups->count + source->leading_count) * sizeof(table_column *));
    if (!labels) return false;
    size_t count = 0;
    for (; count < groups->count; count++) labels[count] = groups->items[count];
    for (size_t i = 0; i < source->leading_count; i++)
        if (role_place_of(&self->roles, ROLE_GROUP, &source->leading[i]) == groups->count)
            labels[count++] = column_new(source, &source->leading[i], NULL, NULL);
    self->totals.labels = (column_list){labels, count};
    self->totals.group_count = groups->count;
    return !arena_exhausted(source->memory);
}

/* The header of a CSV file has all its columns. Those of records are known only at the end. */
static bool check_columns(table_reading *self) {
    if (names_no_outcome(&self->source) && (!has_lone_column(&self->source) || self->has_rival_outcome))
        return refuse_lack_of_outcome(&self->source);
    return roles_check(&self->source, &self->roles);
}

static bool start_outcomes(table_reading *self) {
    table_column *column = role_column(&self->roles, ROLE_OUTCOME);
    if (!column || self->source.asked->trials_column) return true;
    self->outcomes = outcomes_new(column);
    return self->outcomes != NULL;
}

static bool start_filter(table_reading *self) {
    column_list conditions = self->roles.of[ROLE_FILTER];
    const table_column *frequency = role_column(&self->roles, ROLE_FREQUENCY);
    if (self->filter || (conditions.count == 0 && !frequency)) return true;
    self->filter = filter_new(&self->source, conditions, frequency);
    return self->filter != NULL;
}

/* At the first row, and again if the filter starts over. */
static bool start_rows(table_reading *self) {
    table_source *source = &self->source;
    source->first_in_use = NULL;
    source->last_in_use = &source->first_in_use;
    self->rows_kept = 0;
    self->trials = 0;
    if (!roles_bind(source, &self->roles) || (names_no_outcome(source) && !bind_lone_outcome(self))) return false;
    if (source_is_csv(source) && !check_columns(self)) return false;
    self->lacks_outcome = names_no_outcome(source) && source->plain_kept > 1 && source->plain[1]->first_row == 0 &&
                          !source_is_csv(source);
    if (!start_outcomes(self) || !start_filter(self)) return false;
    self->sink = self->make_sink(self);
    return self->sink && watch_totals(self);
}

/* ---- A block of rows ---- */

static bool has_stray_outcome(const table_reading *self) {
    return self->outcomes && outcomes_have_stray(self->outcomes);
}

/* The refusal of a stray outcome is put off, so that it can list the column's labels. */
static bool survey_outcomes(table_reading *self, const kept_rows *kept) {
    return outcomes_survey(self->outcomes, &kept->block) && (!kept->refused || outcomes_check(self->outcomes));
}

static bool fault_may_be_heading(const table_reading *self) {
    const table_source *source = &self->source;
    const problem *fault = source->fault;
    return source_may_be_heading(source, self->rows_kept, fault->value) ||
           source_repeats_heading(source, fault->column, fault->value);
}

/* For a batch that was cut short at a row. Gives false, unless the refusal can wait. */
static bool explain_stop(table_reading *self, const kept_rows *kept, const row_batch *batch) {
    const table_source *source = &self->source;
    uint64_t line = row_position(batch->block, batch->count);
    bool says_total = self->watches_totals && totals_row_says_total(&self->totals, batch, batch->count);
    if (source->fault->code == PROBLEM_NONE && has_stray_outcome(self)) {
        if (!says_total && !self->is_tentative) return survey_outcomes(self, kept);
        outcomes_refuse_stray(self->outcomes, !says_total);
    } else if (!says_total && fault_may_be_heading(self)) {
        source_suggest_skip(source, phrase(source->memory, "%" PRIu64, line));
    }
    if (says_total) totals_explain(source, line);
    return false;
}

static bool take_kept(table_reading *self, const kept_rows *kept) {
    problem *fault = self->source.fault;
    if (has_stray_outcome(self)) return survey_outcomes(self, kept);
    if (kept->starts_over && !start_rows(self)) return false;
    problem later_fault = *fault; /* the filter's, which lies after all these rows */
    problem_withdraw(fault);
    row_batch batch;
    batch_start(&batch, &kept->block, self->rows_kept);
    trials_read(self, &batch, kept->origins);
    self->rows_kept += batch.count;
    if (batch.refused) return explain_stop(self, kept, &batch);
    *fault = later_fault;
    return !kept->refused;
}

/* A record of two bytes may lack hundreds of keys, each of which costs as much as a cell that is there. */
static bool check_density(table_reading *self, const row_block *block) {
    if (block->width <= MOST_ABSENT_A_CELL || source_is_csv(&self->source)) return true;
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

static bool take_block(row_sink *sink, const row_block *block) {
    table_reading *self = (table_reading *)sink;
    if (block->rows == 0) return true;
    if (!check_density(self, block) || (!self->sink && !start_rows(self))) return false;
    if (names_no_outcome(&self->source) && !bind_lone_outcome(self)) return false;
    if (!self->lacks_outcome) { /* else the rest is read only for the names of its columns */
        kept_rows kept = {.block = *block};
        if (self->filter) filter_apply(self->filter, block, &kept);
        if (!take_kept(self, &kept)) return false;
    }
    if (has_rival_outcome(&self->source, block)) self->has_rival_outcome = true;
    self->rows += block->rows;
    return true;
}

/* ---- The table as a whole ---- */

table_reading *reading_new(arena *memory, problem *fault, const settings *asked, trial_sink_maker *make_sink,
                           size_t most_features) {
    enum { FOR_A_LONE_OUTCOME = 8 }; /* of which some may be unnamed */
    table_reading *self = arena_zeroed(memory, 1, sizeof *self);
    if (!self || !source_start(&self->source, memory, fault, asked, "data") || !roles_want(&self->source)) return NULL;
    table_source *source = &self->source;
    source->sink.take = take_block;
    source->lists_paths = names_no_outcome(source);
    /* Among single outcomes, a total seldom passes for one, so it is not worth the time to look far for its title. */
    if (asked->totals) source->most_leading = asked->trials_column || asked->frequency ? MOST_LEADING : 1;
    if (all_others_fail(asked) && source->most_leading < HEADINGS_COMPARED) source->most_leading = HEADINGS_COMPARED;
    if (names_no_outcome(source)) source->most_plain = FOR_A_LONE_OUTCOME;
    if (most_features > 0) source->most_plain = most_features + source->by_name.names.count;
    self->make_sink = make_sink;
    return self;
}

static bool check_marks(const table_source *source) {
    for (const table_column *column = source->first_in_use; column; column = column->next_in_use)
        if (!column_check_marks(column)) return false;
    return true;
}

bool reading_finish(table_reading *self) {
    const table_source *source = &self->source;
    if (self->rows == 0)
        return refuse(source->fault, PROBLEM_NO_DATA, source->pointer, "data has no rows%s; at least one is needed",
                      source_is_csv(source) && source->sink.layout.has_header ? " below its header" : "");
    if (!check_columns(self) || (self->outcomes && !outcomes_check(self->outcomes))) return false;
    if (self->rows_kept == 0) return filter_refuse_all(self->filter);
    if (self->watches_totals && !totals_check(&self->totals, source)) return false;
    return check_marks(source) && source_check_markers(source) && self->sink->finish(self->sink);
}
