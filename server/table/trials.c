#include "table/trials.h"

#include "table/numbers.h"

static void read_samples(const table_reading *self, row_batch *batch, const kept_rows *kept, double *successes) {
    for (size_t row = 0; row < batch->count; row++) {
        uint64_t index = kept_row_index(kept, row);
        successes[row] = (double)(self->samples->ones[index / 64] >> index % 64 & 1);
        bool is_gap = self->samples->gaps[index / 64] >> index % 64 & 1;
        if (is_gap && !self->source.spec->missing_is_failure) batch->left_out[row] = batch->any_left_out = true;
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
    bool is_ambiguous = column_look(trials_column, batch, row, &seen) &&
                        numeral_read(seen.text, seen.length, &number) && seen.form != CELL_NUMBER && number.ambiguous &&
                        number.value == trials;
    column_refuse(outcomes, batch, row, PROBLEM_INVALID_VALUE,
                  phrase(outcomes->source->memory,
                         "is %s; that is more than its %s trials, which count successes and failures together%s",
                         number_text(successes).text, number_text(trials).text,
                         is_ambiguous ? ". If their mark sets off thousands, name the other mark as decimal" : ""));
    if (is_ambiguous)
        problem_remedy(outcomes->source->fault, SET_TEXT("decimal", number.mark == MARK_POINT ? "comma" : "point"));
}

static void read_counts(const table_reading *self, row_batch *batch, double *successes, double *trials) {
    const number_rule of_successes = {
        0,
        BERN_MAX_TRIALS,
        .whole = true,
        .flags = true,
        .missing_is_zero = self->source.spec->missing_is_failure,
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
            self->trials += trials_at(rows, row) * frequency_at(rows, row);
        else if (rows->frequencies)
            self->trials += rows->frequencies[row];
        if (self->trials > (double)BERN_MAX_TRIALS)
            column_refuse(column, batch, row, PROBLEM_INVALID_VALUE,
                          "takes all trials together past 2^53 - 1, the most that they may come to");
    }
}

void trials_read(table_reading *self, row_batch *batch, const kept_rows *kept) {
    static const number_rule of_weights = {0, 1e100, .remedy = "a weight is a number from 0 to 1e100"};
    table_column *frequency = role_column(&self->roles, ROLE_FREQUENCY),
                 *weight = role_column(&self->roles, ROLE_WEIGHT);
    double successes[BLOCK_ROWS], trials[BLOCK_ROWS], frequencies[BLOCK_ROWS], weights[BLOCK_ROWS];
    int32_t groups[BLOCK_ROWS];
    bool has_trials = spec_has(self->source.spec, ROLE_TRIALS) && !self->samples;
    trial_rows rows = {
        batch, successes, has_trials ? trials : NULL, frequency ? frequencies : NULL, weight ? weights : NULL, groups};
    if (self->samples)
        read_samples(self, batch, kept, successes);
    else if (rows.trials)
        read_counts(self, batch, successes, trials);
    else
        outcomes_read(self->outcomes, batch, successes);
    if (frequency) read_frequencies(frequency, batch, frequencies);
    if (weight) column_read_numbers(weight, batch, &of_weights, weights, NULL);
    if (rows.trials || frequency) add_up_trials(self, &rows);
    keys_read(&self->groups, batch, groups);
    self->sink->take(self->sink, &rows);
    if (self->totals && !totals_take(self->totals, &rows, self->groups.count)) batch_stop_at(batch, 0);
}
