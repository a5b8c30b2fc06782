#include "api/table/reading.h"

#include <inttypes.h>

#include "api/table/numbers.h"
#include "wire/limits.h"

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

/* The first plain column that has a name, which must turn out to be the only one. Records may not have brought it yet.
 */
static bool bind_lone_outcome(table_reading *self) {
    static const found_column not_yet = {.name = "", .slot = NO_SLOT};
    table_source *source = &self->source;
    size_t place = 0;
    while (place < source->plain_kept && source->plain[place]->unnamed) place++;
    column_list *columns = &self->roles.of[ROLE_OUTCOME];
    if (!columns->items) {
        columns->items = arena_alloc(source->memory, sizeof(table_column *));
        if (!columns->items) return false;
        columns->items[0] = column_new(source, &not_yet, "outcome", "/outcome");
        columns->count = 1;
    }
    if (columns->items[0] && place < source->plain_kept) columns->items[0]->found = source->plain[place];
    return columns->items[0] != NULL;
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
    return !arena_exhausted(source->memory);
}

/* The header of a CSV file has all its columns. Those of records are known only at the end. */
static bool check_columns(table_reading *self) {
    if (names_no_outcome(&self->source) && !has_lone_column(&self->source))
        return refuse_lack_of_outcome(&self->source);
    return roles_check(&self->source, &self->roles);
}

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
    table_column *outcomes = role_column(&self->roles, ROLE_OUTCOME),
                 *frequency = role_column(&self->roles, ROLE_FREQUENCY);
    if (outcomes && !source->asked->trials_column && !(self->outcomes = outcomes_new(outcomes))) return false;
    bool filters = self->roles.of[ROLE_FILTER].count > 0 || frequency;
    if (filters && !self->filter && !(self->filter = filter_new(source, self->roles.of[ROLE_FILTER], frequency)))
        return false;
    self->sink = self->make_sink(self);
    return self->sink && watch_totals(self);
}

/* ---- The trials of a batch ---- */

static void read_samples(const table_reading *self, row_batch *batch, const uint16_t *origins, double *successes) {
    for (size_t row = 0; row < batch->count; row++) {
        uint64_t index = self->rows + (origins ? origins[row] : row);
        successes[row] = (double)(self->samples->ones[index / 64] >> index % 64 & 1);
        if (self->samples->gaps[index / 64] >> index % 64 & 1) batch->left_out[row] = batch->any_left_out = true;
    }
}

static void refuse_word_as_count(table_column *outcomes, row_batch *batch, size_t row, double trials) {
    cell_text seen;
    column_look(outcomes, batch, row, &seen);
    column_refuse(outcomes, batch, row, PROBLEM_INVALID_VALUE,
                  phrase(outcomes->source->memory,
                         "is %s, which is no count of successes out of %s trials. If that column says how many times "
                         "the row occurred, name it as frequency, and not as trials_column",
                         cell_shown(outcomes, &seen), number_text(trials).text));
    problem_settled_by(outcomes->source->fault, "frequency");
}

static void refuse_excess(table_column *outcomes, table_column *trials_column, row_batch *batch, size_t row,
                          double successes, double trials) {
    cell_text seen;
    numeral number;
    bool in_doubt = column_look(trials_column, batch, row, &seen) && numeral_read(seen.text, seen.length, &number) &&
                    seen.form != CELL_NUMBER && number.doubtful && number.value == trials;
    column_refuse(outcomes, batch, row, PROBLEM_INVALID_VALUE,
                  phrase(outcomes->source->memory,
                         "is %s; that is more than its %s trials, which count successes and failures together%s",
                         number_text(successes).text, number_text(trials).text,
                         in_doubt ? ". If their mark sets off thousands, name the other mark as decimal" : ""));
    if (in_doubt) problem_settled_by(outcomes->source->fault, "decimal");
}

static void read_counts(const table_reading *self, row_batch *batch, double *successes, double *trials) {
    static const number_rule of_successes = {
        0, BERN_MAX_TRIALS, .whole = true, .flags = true,
        .remedy = "with trials_column, this column holds counts of successes: whole numbers from 0 to 2^53 - 1. Where "
                  "a row has one outcome and how many times that occurred, give frequency instead"};
    static const number_rule of_trials = {0, BERN_MAX_TRIALS, .whole = true,
                                          .remedy = "trials_column holds counts: whole numbers from 0 to 2^53 - 1"};
    table_column *outcomes = role_column(&self->roles, ROLE_OUTCOME);
    table_column *trials_column = role_column(&self->roles, ROLE_TRIALS);
    bool from_word[BLOCK_ROWS];
    column_read_numbers(outcomes, batch, &of_successes, successes, from_word);
    column_read_numbers(trials_column, batch, &of_trials, trials, NULL);
    for (size_t row = 0; row < batch->count; row++) {
        if (from_word[row] && trials[row] > 1)
            refuse_word_as_count(outcomes, batch, row, trials[row]);
        else if (successes[row] > trials[row])
            refuse_excess(outcomes, trials_column, batch, row, successes[row], trials[row]);
    }
}

static void read_frequencies(table_column *column, row_batch *batch, double *frequencies) {
    static const number_rule rule = {
        0, BERN_MAX_TRIALS, .whole = true,
        .remedy = "frequency holds counts: whole numbers from 0 to 2^53 - 1. For sampling weights, give weight"};
    column_read_numbers(column, batch, &rule, frequencies, NULL);
    for (size_t row = 0; row < batch->count; row++)
        if (isnan(frequencies[row])) frequencies[row] = 1;
}

/* The occurrences of a row that is left out count too, since `missing` must not overflow either. */
static void add_up_trials(table_reading *self, const trial_rows *rows) {
    row_batch *batch = rows->batch;
    const table_column *column = role_column(&self->roles, rows->frequencies ? ROLE_FREQUENCY : ROLE_TRIALS);
    for (size_t row = 0; row < batch->count; row++) {
        if (!batch->left_out[row])
            self->trials += (rows->trials ? rows->trials[row] : 1) * frequency_at(rows, row);
        else if (rows->frequencies)
            self->trials += rows->frequencies[row];
        if (self->trials > (double)BERN_MAX_TRIALS)
            column_refuse(column, batch, row, PROBLEM_INVALID_VALUE,
                          "takes all trials together past 2^53 - 1, the most that they may come to");
    }
}

static summed_columns columns_to_sum(const trial_rows *rows) {
    if (rows->frequencies) return (summed_columns){{rows->frequencies}, 1};
    return rows->trials ? (summed_columns){{rows->successes, rows->trials}, 2} : (summed_columns){0};
}

/* Only the first block of CSV will do, since it alone is the same however the body is cut. */
static void preview_counts(const table_reading *self, const row_batch *batch) {
    if (self->rows > 0 || !source_is_csv(&self->source)) return;
    table_column *counts[3];
    size_t count = 0;
    if (self->source.asked->trials_column) {
        counts[count++] = role_column(&self->roles, ROLE_OUTCOME);
        counts[count++] = role_column(&self->roles, ROLE_TRIALS);
    }
    if (self->source.asked->frequency) counts[count++] = role_column(&self->roles, ROLE_FREQUENCY);
    counts_preview(counts, count, batch);
}

static void read_trials(table_reading *self, row_batch *batch, const uint16_t *origins) {
    static const number_rule of_weights = {0, 1e100, .remedy = "a weight is a number from 0 to 1e100"};
    table_column *frequency = role_column(&self->roles, ROLE_FREQUENCY),
                 *weight = role_column(&self->roles, ROLE_WEIGHT);
    double successes[BLOCK_ROWS], trials[BLOCK_ROWS], frequencies[BLOCK_ROWS], weights[BLOCK_ROWS];
    trial_rows rows = {batch, successes, self->source.asked->trials_column ? trials : NULL,
                       frequency ? frequencies : NULL, weight ? weights : NULL};
    preview_counts(self, batch);
    if (self->samples)
        read_samples(self, batch, origins, successes);
    else if (rows.trials)
        read_counts(self, batch, successes, trials);
    else if (outcomes_read(self->outcomes, batch, successes))
        self->sink->forget_successes(self->sink);
    if (frequency) read_frequencies(frequency, batch, frequencies);
    if (weight) column_read_numbers(weight, batch, &of_weights, weights, NULL);
    if (rows.trials || frequency) add_up_trials(self, &rows);
    self->sink->take(self->sink, &rows);
    if (self->watches_totals) totals_take(&self->totals, batch, columns_to_sum(&rows));
}

static bool has_stray_outcome(const table_reading *self) {
    return self->outcomes && outcomes_have_stray(self->outcomes);
}

/* The refusal of a stray outcome is put off, so that it can list the column's labels. */
static bool survey_outcomes(table_reading *self, const kept_rows *kept) {
    return outcomes_survey(self->outcomes, &kept->block) && (!kept->refused || outcomes_check(self->outcomes));
}

/* For a batch that was cut short at a row. Gives false, unless the refusal can wait. */
static bool explain_stop(table_reading *self, const kept_rows *kept, const row_batch *batch) {
    const table_source *source = &self->source;
    uint64_t line = row_position(batch->block, batch->count);
    bool says_total = self->watches_totals && totals_row_says_total(&self->totals, batch, batch->count);
    if (source->fault->code == PROBLEM_NONE && has_stray_outcome(self)) {
        if (!says_total && !self->is_tentative) return survey_outcomes(self, kept);
        outcomes_refuse_stray(self->outcomes, !says_total);
    } else if (!says_total && source_may_be_heading(source, self->rows_kept, source->fault->value)) {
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
    read_trials(self, &batch, kept->origins);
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
    kept_rows kept = {.block = *block};
    if (self->filter && !self->lacks_outcome) filter_apply(self->filter, block, &kept);
    bool taken = self->lacks_outcome || take_kept(self, &kept);
    self->rows += block->rows;
    return taken;
}

/* ---- The table as a whole ---- */

table_reading *reading_new(arena *memory, problem *fault, const settings *asked, trial_sink_maker *make_sink,
                           size_t most_features) {
    enum { FOR_A_LONE_OUTCOME = 8 }; /* of which some may be unnamed */
    table_reading *self = arena_zeroed(memory, 1, sizeof *self);
    if (!self || !source_start(&self->source, memory, fault, asked, "data") || !roles_want(&self->source, &self->named))
        return NULL;
    table_source *source = &self->source;
    source->sink.take = take_block;
    source->lists_paths = names_no_outcome(source);
    /* Among single outcomes, a total seldom passes for one, so it is not worth the time to look far for its title. */
    if (asked->totals) source->most_leading = asked->trials_column || asked->frequency ? MOST_LEADING : 1;
    if (names_no_outcome(source)) source->most_plain = FOR_A_LONE_OUTCOME;
    if (most_features > 0) source->most_plain = most_features + self->named.count;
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
