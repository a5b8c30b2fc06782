#include "aggregate/columns.h"

#include "aggregate/row_store.h"
#include "aggregate/unit_keys.h"
#include "table/numbers.h"

typedef struct {
    trial_sink base;
    table_source *source;
    const role_columns *roles;
    table_column *offset;
    column_list unit_columns;
    unit_index units;
    row_store store;
    double occurrences; /* of all rows so far, by their frequencies */
    typed_table typed;
} columns;

/* ---- A batch ---- */

/* A row that is left out gets no unit. */
static void read_units(columns *self, row_batch *batch, double *units) {
    unit_key keys[BLOCK_ROWS];
    uint32_t numbers[BLOCK_ROWS];
    unit_keys_as_spelled(self->unit_columns, batch, keys);
    entries_find(&self->units, keys, batch->count, numbers);
    for (size_t row = 0; row < batch->count; row++) {
        if (numbers[row] == NO_ENTRY && unit_key_decoded(self->unit_columns, batch, row, &keys[row])) {
            numbers[row] = entry_find(&self->units, &keys[row]);
            if (numbers[row] == NO_ENTRY && !entry_add(&self->units, self->source->memory, &keys[row], 0, 0))
                batch_stop_at(batch, row);
            if (numbers[row] == NO_ENTRY) numbers[row] = (uint32_t)self->units.count - 1;
        }
        units[row] = numbers[row];
    }
}

static void take(trial_sink *sink, const trial_rows *rows) {
    static const number_rule of_offsets = {-1e100, 1e100,
                                           .remedy = "an offset is a number, which is added to the log odds"};
    columns *self = (columns *)sink;
    row_store *store = &self->store;
    row_batch *batch = rows->batch;
    if (!row_store_prepare(store, batch)) {
        batch_stop_at(batch, 0);
        return;
    }
    double offsets[BLOCK_ROWS], clusters[BLOCK_ROWS];
    if (self->offset) column_read_numbers(self->offset, batch, &of_offsets, offsets, NULL);
    if (store->has_series[CLUSTERS]) read_units(self, batch, clusters);
    for (size_t i = 0; i < store->features.count; i++)
        if (!store->features.items[i].is_pending)
            feature_cells_read(&store->features.items[i].read, batch, store->rows);
    const double *series[SERIES_COUNT] = {rows->successes, rows->trials, rows->frequencies,
                                          rows->weights,   offsets,      clusters};
    for (size_t i = 0; i < SERIES_COUNT; i++)
        if (store->has_series[i]) memcpy(store->series[i] + store->rows, series[i], batch->count * sizeof(double));
    for (size_t row = 0; row < batch->count; row++) self->occurrences += frequency_at(rows, row);
    if (batch->any_left_out)
        row_store_close_up(store, store->rows, batch->count, batch->left_out);
    else
        store->rows += batch->count;
    self->base.stored_cells = store->rows * (store->features.count + 1);
}

/* ---- The table's end ---- */

static bool refuse_no_rows(const table_source *source) {
    const table_column *worst = source_most_missing(source);
    if (worst) source->fault->column = column_name(worst);
    return refuse(source->fault, PROBLEM_NO_DATA, source->pointer,
                  "every row has a missing value%s; fill some in, or name other columns in features",
                  worst ? phrase(source->memory, ", most often in column \"%s\"", column_name(worst))
                        : " as its outcome");
}

/* A row with no trials or no weight must change nothing in a fit, so its labels make no levels. In /loglik they do make
 * levels, so that a client can give each shard the same terms. */
static bool drop_empty_rows(columns *self) {
    row_store *store = &self->store;
    const table_source *source = self->source;
    const double *trials = store->series[TRIALS], *weights = store->series[WEIGHTS];
    bool has_trials = store->has_series[TRIALS], has_weights = store->has_series[WEIGHTS];
    if (store->rows == 0 || (!has_trials && !has_weights)) return true;
    bool *is_empty = arena_alloc(source->memory, store->rows * sizeof *is_empty);
    if (!is_empty) return false;
    size_t count = 0, without_trials = 0;
    double occurrences = 0;
    for (size_t row = 0; row < store->rows; row++) {
        bool has_no_trials = has_trials && trials[row] == 0;
        is_empty[row] = has_no_trials || (has_weights && weights[row] == 0);
        without_trials += has_no_trials;
        count += is_empty[row];
        if (is_empty[row]) occurrences += store->has_series[FREQUENCIES] ? store->series[FREQUENCIES][row] : 1;
    }
    if (without_trials == store->rows)
        return refuse(source->fault, PROBLEM_NO_DATA, "/trials_column",
                      "every row in use has 0 trials; at least one trial is needed");
    if (count == store->rows)
        return refuse(source->fault, PROBLEM_NO_DATA, "/weight",
                      "every trial in use has weight 0; at least one needs more");
    if (count == 0 || source->spec->keeps_empty_rows) return true;
    row_store_close_up(store, 0, store->rows, is_empty);
    self->typed.empty_rows = count;
    self->occurrences -= occurrences;
    return true;
}

static bool type_features(columns *self) {
    row_store *store = &self->store;
    typed_column *typed = arena_alloc(self->source->memory, store->features.count * sizeof *typed);
    bool *left_out = arena_zeroed(self->source->memory, store->rows + 1, sizeof *left_out);
    if (!typed || !left_out) return false;
    for (size_t i = 0; i < store->features.count; i++) {
        feature_cells *cells = &store->features.items[i].read;
        bool named_as_factor = feature_has_role(&store->features, &store->features.items[i], ROLE_FACTOR);
        if (!feature_decide(cells, store->rows, named_as_factor, left_out, &typed[i])) return false;
    }
    if (memchr(left_out, true, store->rows)) row_store_close_up(store, 0, store->rows, left_out);
    if (store->rows == 0) return refuse_no_rows(self->source);
    if (store->has_series[CLUSTERS] && !row_store_sort_by_cluster(store, self->units.count)) return false;
    for (size_t i = 0; i < store->features.count; i++)
        if (!feature_complete(&store->features.items[i].read, store->rows, &typed[i])) return false;
    self->typed.features = typed;
    self->typed.feature_count = store->features.count;
    return true;
}

static void add_up_rows(columns *self) {
    const row_store *store = &self->store;
    typed_table *typed = &self->typed;
    const double *trials = store->series[TRIALS], *frequencies = store->series[FREQUENCIES];
    double occurrences = 0, all_trials = 0, all_successes = 0;
    for (size_t row = 0; row < store->rows; row++) {
        double frequency = frequencies ? frequencies[row] : 1;
        occurrences += frequency;
        all_trials += frequency * (trials ? trials[row] : 1);
        all_successes += frequency * store->series[SUCCESSES][row];
    }
    typed->occurrences = occurrences;
    typed->all_trials = all_trials;
    typed->all_successes = all_successes;
    typed->missing = (uint64_t)(self->occurrences - occurrences);
}

/* Some units may have lost all their rows. */
static bool number_clusters(columns *self) {
    const row_store *store = &self->store;
    arena *memory = self->source->memory;
    unit_index_close(&self->units, memory);
    unit_index_release(&self->units, memory);
    uint32_t *codes = arena_alloc(memory, store->rows * sizeof *codes);
    uint32_t *numbers = arena_zeroed(memory, self->units.count, sizeof *numbers); /* from 1 */
    if (!codes || !numbers) return false;
    for (size_t row = 0; row < store->rows; row++) {
        uint32_t *number = &numbers[(size_t)store->series[CLUSTERS][row]];
        if (*number == 0) *number = (uint32_t)++self->typed.cluster_count;
        codes[row] = *number - 1;
    }
    self->typed.clusters = codes;
    return true;
}

static bool finish(trial_sink *sink) {
    columns *self = (columns *)sink;
    row_store *store = &self->store;
    if (!feature_list_finish(&store->features) || !drop_empty_rows(self) || !type_features(self)) return false;
    if (store->has_series[CLUSTERS] && !number_clusters(self)) return false;
    typed_table *typed = &self->typed;
    const table_column *outcomes = role_column(self->roles, ROLE_OUTCOME);
    add_up_rows(self);
    typed->rows = store->rows;
    self->base.rows_used = store->rows + typed->empty_rows;
    typed->outcome_name = outcomes ? column_name(outcomes) : NULL;
    typed->offset_name = self->offset ? column_name(self->offset) : NULL;
    typed->successes = store->series[SUCCESSES];
    typed->trials = store->series[TRIALS];
    typed->frequencies = store->series[FREQUENCIES];
    typed->weights = store->series[WEIGHTS];
    typed->offsets = store->series[OFFSETS];
    return true;
}

trial_sink *columns_new(table_reading *reading) {
    const role_columns *roles = &reading->roles;
    columns *self = arena_alloc(reading->source.memory, sizeof *self);
    if (!self) return NULL;
    *self = (columns){.base = {.take = take, .finish = finish},
                      .source = &reading->source,
                      .roles = roles,
                      .offset = role_column(roles, ROLE_OFFSET),
                      .unit_columns = unit_columns(roles)};
    self->store = (row_store){.reading = reading,
                              .has_series = {[SUCCESSES] = true,
                                             [TRIALS] = roles->of[ROLE_TRIALS].count > 0,
                                             [FREQUENCIES] = roles->of[ROLE_FREQUENCY].count > 0,
                                             [WEIGHTS] = roles->of[ROLE_WEIGHT].count > 0,
                                             [OFFSETS] = roles->of[ROLE_OFFSET].count > 0,
                                             [CLUSTERS] = self->unit_columns.count > 0}};
    return feature_list_start(&self->store.features, reading) ? &self->base : NULL;
}

const typed_table *columns_table(const trial_sink *sink) { return &((const columns *)sink)->typed; }
