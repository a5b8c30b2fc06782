#include "table/trials.h"

#include "table/numbers.h"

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
            self->trials += trials_at(rows, row) * frequency_at(rows, row);
        else if (rows->frequencies)
            self->trials += rows->frequencies[row];
        if (self->trials > (double)BERN_MAX_TRIALS)
            column_refuse(column, batch, row, PROBLEM_INVALID_VALUE,
                          "takes all trials together past 2^53 - 1, the most that they may come to");
    }
}

static summed_columns columns_to_sum(const trial_rows *rows) {
    if (rows->frequencies) return (summed_columns){{rows->frequencies}};
    return rows->trials ? (summed_columns){{rows->successes, rows->trials}} : (summed_columns){0};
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

void trials_read(table_reading *self, row_batch *batch, const uint16_t *origins) {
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
