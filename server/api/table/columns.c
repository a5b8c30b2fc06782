#include "api/table/columns.h"

#include "api/frame/endpoint.h"
#include "api/table/numbers.h"
#include "bernoulli/logistic.h"

/* What each row has besides its features. */
enum { SUCCESSES, TRIALS, FREQUENCIES, WEIGHTS, OFFSETS, CLUSTERS, SERIES_COUNT };

typedef struct {
    feature_cells read;
    bool dormant; /* a column that is a feature by default, until its first value: one with no name may have none */
} feature;

typedef struct {
    trial_sink base;
    table_reading *reading;
    table_source *source;
    table_column *offset;
    key_reader clusters;
    double *series[SERIES_COUNT];
    bool has_series[SERIES_COUNT];
    feature *features;
    size_t feature_count, feature_capacity, plain_seen;
    size_t rows, capacity;
    double occurrences; /* of all rows so far, by their frequencies */
    typed_table typed;
} columns;

/* ---- The stored rows ---- */

/* The arrays in turn, of which those not in use are NULL. */
static double **array_at(columns *self, size_t index) {
    if (index < SERIES_COUNT) return self->has_series[index] ? &self->series[index] : NULL;
    feature *each = &self->features[index - SERIES_COUNT];
    return each->dormant ? NULL : &each->read.cells;
}

static bool resize(columns *self, double **array) {
    double *resized = arena_resize(self->source->memory, *array, self->capacity * sizeof *resized);
    if (resized) *array = resized;
    return resized != NULL;
}

/* Each growth copies the columns and leaves holes in the heap. So once an eighth of the body has shown how many rows
 * it will have, they get that room at once. */
static size_t capacity_for(const columns *self, size_t rows) {
    const double believable = 8, spare = 1.02;
    const body_progress *body = self->reading->progress;
    if (rows < self->reading->expected_rows) return self->reading->expected_rows;
    double growth = (double)body->expected / fmax((double)body->read, 1);
    if (growth > 1 && growth <= believable) return (size_t)((double)rows * growth * spare);
    return rows + self->capacity / 2;
}

static bool make_room(columns *self, size_t rows) {
    if (rows <= self->capacity) return true;
    self->capacity = capacity_for(self, rows);
    for (size_t i = 0; i < SERIES_COUNT + self->feature_count; i++)
        if (array_at(self, i) && !resize(self, array_at(self, i))) return false;
    return true;
}

/* Of `count` rows from `first` on, keeps those that are not left out, and makes them the last. */
static void close_up(columns *self, size_t first, size_t count, const bool *left_out) {
    size_t kept = 0;
    for (size_t i = 0; i < SERIES_COUNT + self->feature_count; i++) {
        if (!array_at(self, i)) continue;
        double *values = *array_at(self, i) + first;
        kept = 0;
        for (size_t row = 0; row < count; row++) {
            values[kept] = values[row];
            kept += !left_out[row];
        }
    }
    self->rows = first + kept;
}

/* ---- Which columns are features ---- */

static bool add_feature(columns *self, table_column *column, bool dormant) {
    feature *features = arena_reserve(self->source->memory, self->features, &self->feature_capacity,
                                      self->feature_count + 1, sizeof *features);
    if (!features || !column) return false;
    self->features = features;
    features[self->feature_count++] = (feature){.read.column = column, .dormant = dormant};
    return true;
}

static bool has_another_role(const role_columns *roles, const found_column *column) {
    for (column_role role = ROLE_NONE; role < ROLE_COUNT; role++)
        if (role != ROLE_FACTOR && role_place_of(roles, role, column) < roles->of[role].count) return true;
    return false;
}

static bool add_default_features(columns *self) {
    for (; self->plain_seen < self->source->plain_kept; self->plain_seen++) {
        const found_column *plain = self->source->plain[self->plain_seen];
        if (!has_another_role(&self->reading->roles, plain) &&
            !add_feature(self, column_new(self->source, plain, "features", "/features"), true))
            return false;
    }
    return true;
}

static bool has_value(const table_column *column, const row_batch *batch) {
    const cell *cells = column_cells(column, batch);
    for (size_t row = 0; row < batch->count; row++)
        if (cells[row].form > CELL_FLAG || cell_trimmed(cells[row]).length > 0) return true;
    return false;
}

/* All the rows before its first value lack this feature, so they are left out. */
static bool wake(columns *self, feature *each, uint64_t rows_before) {
    each->dormant = false;
    self->rows = 0;
    int32_t absent = rows_before > 0 ? column_missing_meaning(each->read.column, MARKER_EMPTY, "", 0) : 0;
    if (absent == MEANING_REFUSED) return false;
    if (rows_before > 0) column_count_missing(each->read.column, absent, rows_before);
    return resize(self, &each->read.cells);
}

static bool find_features(columns *self, const row_batch *batch) {
    if (!make_room(self, self->rows + batch->count + 1)) return false;
    if (self->source->asked->given & FIELD(FEATURES)) return true;
    if (!add_default_features(self)) return false;
    for (size_t i = 0; i < self->feature_count; i++) {
        feature *each = &self->features[i];
        const table_column *column = each->read.column;
        if (each->dormant && (!column->found->unnamed || has_value(column, batch)) &&
            !wake(self, each, batch->rows_before))
            return false;
    }
    return true;
}

/* ---- A batch ---- */

static void take(trial_sink *sink, const trial_rows *rows) {
    static const number_rule of_offsets = {-1e100, 1e100,
                                           .remedy = "an offset is a number, which is added to the log odds"};
    columns *self = (columns *)sink;
    row_batch *batch = rows->batch;
    if (!find_features(self, batch)) {
        batch_stop_at(batch, 0);
        return;
    }
    double offsets[BLOCK_ROWS], clusters[BLOCK_ROWS];
    if (self->offset) column_read_numbers(self->offset, batch, &of_offsets, offsets, NULL);
    if (self->has_series[CLUSTERS]) {
        int32_t keys[BLOCK_ROWS];
        keys_read(&self->clusters, batch, keys);
        for (size_t row = 0; row < batch->count; row++) clusters[row] = keys[row];
    }
    for (size_t i = 0; i < self->feature_count; i++)
        if (!self->features[i].dormant) feature_cells_read(&self->features[i].read, batch, self->rows);
    const double *series[SERIES_COUNT] = {rows->successes, rows->trials, rows->frequencies,
                                          rows->weights,   offsets,      clusters};
    for (size_t i = 0; i < SERIES_COUNT; i++)
        if (self->has_series[i]) memcpy(self->series[i] + self->rows, series[i], batch->count * sizeof(double));
    for (size_t row = 0; row < batch->count; row++) self->occurrences += frequency_at(rows, row);
    if (batch->any_left_out)
        close_up(self, self->rows, batch->count, batch->left_out);
    else
        self->rows += batch->count;
    self->base.stored_cells = self->rows * (self->feature_count + 1);
}

static void forget_successes(trial_sink *sink) {
    columns *self = (columns *)sink;
    for (size_t row = 0; row < self->rows; row++) self->series[SUCCESSES][row] = 0;
}

/* ---- The table's end ---- */

static bool check_default_feature(const table_source *source, const found_column *column, name_set *names) {
    size_t known = names->count, number = names_add(names, source->memory, column->name, strlen(column->name));
    if (column->miscoded) {
        problem_settled_by(source->fault, "charset");
        return refuse(source->fault, PROBLEM_MALFORMED_BODY, source->pointer,
                      "the name of column \"%s\" is not UTF-8; give the file's charset, such as charset=windows-1252 "
                      "for Excel's plain CSV",
                      column->name);
    }
    return number == known || refuse(source->fault, PROBLEM_INVALID_VALUE, source->pointer,
                                     "the header has two columns named \"%s\"; rename or remove one", column->name);
}

static bool check_features(columns *self) {
    const table_source *source = self->source;
    size_t count = 0;
    for (size_t i = 0; i < self->feature_count; i++)
        if (!self->features[i].dormant) self->features[count++] = self->features[i];
    self->feature_count = count;
    bool by_default = !(source->asked->given & FIELD(FEATURES));
    size_t unread =
        by_default && source->plain_count > source->plain_kept ? source->plain_count - source->plain_kept : 0;
    if (count + unread > BERN_MAX_TERMS)
        return refuse(source->fault, PROBLEM_TOO_LARGE, "/features",
                      "the model would have %zu terms, and the limit is %d; name fewer columns in features",
                      count + unread + source->asked->intercept, BERN_MAX_TERMS);
    name_set names = {0};
    for (size_t i = 0; by_default && i < count; i++)
        if (!check_default_feature(source, self->features[i].read.column->found, &names)) return false;
    return true;
}

static bool check_factors(const columns *self) {
    const column_list *factors = &self->reading->roles.of[ROLE_FACTOR];
    for (size_t i = 0; i < factors->count; i++) {
        const table_column *factor = factors->items[i];
        size_t place = 0;
        while (place < self->feature_count && self->features[place].read.column->found->slot != factor->found->slot)
            place++;
        if (place == self->feature_count)
            return refuse(
                self->source->fault, PROBLEM_INVALID_VALUE, factor->pointer,
                "column \"%s\" is in factors, but is no feature; name it in features too, or take it out of factors",
                column_name(factor));
    }
    return true;
}

static bool refuse_no_rows(const table_source *source) {
    const table_column *worst = source_most_missing(source);
    if (worst) source->fault->column = column_name(worst);
    return refuse(source->fault, PROBLEM_NO_DATA, source->pointer,
                  "every row has a missing value%s; fill some in, or name other columns in features",
                  worst ? phrase(source->memory, ", most often in column \"%s\"", column_name(worst))
                        : " as its outcome");
}

/* A row with no trials or no weight must change nothing in a fit, so its labels make no levels. For the likelihood at
 * given coefficients they do: that is how each shard gets the same terms. */
static bool drop_empty_rows(columns *self) {
    const table_source *source = self->source;
    const double *trials = self->series[TRIALS], *weights = self->series[WEIGHTS];
    bool has_trials = self->has_series[TRIALS], has_weights = self->has_series[WEIGHTS];
    if (self->rows == 0 || (!has_trials && !has_weights)) return true;
    bool *is_empty = arena_alloc(source->memory, self->rows * sizeof *is_empty);
    if (!is_empty) return false;
    size_t count = 0, without_trials = 0;
    double occurrences = 0;
    for (size_t row = 0; row < self->rows; row++) {
        bool has_no_trials = has_trials && trials[row] == 0;
        is_empty[row] = has_no_trials || (has_weights && weights[row] == 0);
        without_trials += has_no_trials;
        count += is_empty[row];
        if (is_empty[row]) occurrences += self->has_series[FREQUENCIES] ? self->series[FREQUENCIES][row] : 1;
    }
    if (without_trials == self->rows)
        return refuse(source->fault, PROBLEM_NO_DATA, "/trials_column",
                      "every row in use has 0 trials; at least one trial is needed");
    if (count == self->rows)
        return refuse(source->fault, PROBLEM_NO_DATA, "/weight",
                      "every trial in use has weight 0; at least one needs more");
    if (count == 0 || source->asked->given & FIELD(COEFFICIENTS)) return true;
    close_up(self, 0, self->rows, is_empty);
    self->typed.empty_rows = count;
    self->occurrences -= occurrences;
    return true;
}

static bool type_features(columns *self) {
    const role_columns *roles = &self->reading->roles;
    typed_column *typed = arena_alloc(self->source->memory, self->feature_count * sizeof *typed);
    bool *left_out = arena_zeroed(self->source->memory, self->rows + 1, sizeof *left_out);
    if (!typed || !left_out) return false;
    for (size_t i = 0; i < self->feature_count; i++) {
        feature_cells *cells = &self->features[i].read;
        bool named_as_factor = role_place_of(roles, ROLE_FACTOR, cells->column->found) < roles->of[ROLE_FACTOR].count;
        if (!feature_decide(cells, self->rows, named_as_factor, left_out, &typed[i])) return false;
    }
    if (memchr(left_out, true, self->rows)) close_up(self, 0, self->rows, left_out);
    if (self->rows == 0) return refuse_no_rows(self->source);
    for (size_t i = 0; i < self->feature_count; i++)
        if (!feature_complete(&self->features[i].read, self->rows, &typed[i])) return false;
    self->typed.features = typed;
    self->typed.feature_count = self->feature_count;
    return true;
}

static void add_up_rows(columns *self) {
    typed_table *typed = &self->typed;
    const double *trials = self->series[TRIALS], *frequencies = self->series[FREQUENCIES];
    double occurrences = 0, all_trials = 0, all_successes = 0;
    for (size_t row = 0; row < self->rows; row++) {
        double frequency = frequencies ? frequencies[row] : 1;
        occurrences += frequency;
        all_trials += frequency * (trials ? trials[row] : 1);
        all_successes += frequency * self->series[SUCCESSES][row];
    }
    typed->occurrences = occurrences;
    typed->all_trials = all_trials;
    typed->all_successes = all_successes;
    typed->missing = (uint64_t)(self->occurrences - occurrences);
}

/* Some units may have lost all their rows. */
static bool number_clusters(columns *self) {
    arena *memory = self->source->memory;
    uint32_t *codes = arena_alloc(memory, self->rows * sizeof *codes);
    uint32_t *numbers = arena_zeroed(memory, self->clusters.names.count, sizeof *numbers); /* from 1 */
    if (!codes || !numbers) return false;
    for (size_t row = 0; row < self->rows; row++) {
        uint32_t *number = &numbers[(size_t)self->series[CLUSTERS][row]];
        if (*number == 0) *number = (uint32_t)++self->typed.cluster_count;
        codes[row] = *number - 1;
    }
    self->typed.clusters = codes;
    return true;
}

static bool finish(trial_sink *sink) {
    columns *self = (columns *)sink;
    if (!check_features(self) || !check_factors(self) || !drop_empty_rows(self) || !type_features(self)) return false;
    if (self->has_series[CLUSTERS] && !number_clusters(self)) return false;
    typed_table *typed = &self->typed;
    const table_column *outcomes = role_column(&self->reading->roles, ROLE_OUTCOME);
    add_up_rows(self);
    typed->rows = self->rows;
    self->base.rows_used = self->rows + typed->empty_rows;
    typed->outcome_name = outcomes ? column_name(outcomes) : NULL;
    typed->offset_name = self->offset ? column_name(self->offset) : NULL;
    typed->successes = self->series[SUCCESSES];
    typed->trials = self->series[TRIALS];
    typed->frequencies = self->series[FREQUENCIES];
    typed->weights = self->series[WEIGHTS];
    typed->offsets = self->series[OFFSETS];
    return true;
}

trial_sink *columns_new(table_reading *reading) {
    const role_columns *roles = &reading->roles;
    const table_column *cluster = role_column(roles, ROLE_CLUSTER);
    columns *self = arena_alloc(reading->source.memory, sizeof *self);
    if (!self) return NULL;
    *self = (columns){.base = {.take = take, .forget_successes = forget_successes, .finish = finish},
                      .reading = reading,
                      .source = &reading->source,
                      .offset = role_column(roles, ROLE_OFFSET),
                      .clusters = {.columns = roles->of[ROLE_CLUSTER], .most = INT32_MAX, .what = "clusters"},
                      .has_series = {[SUCCESSES] = true,
                                     [TRIALS] = roles->of[ROLE_TRIALS].count > 0,
                                     [FREQUENCIES] = roles->of[ROLE_FREQUENCY].count > 0,
                                     [WEIGHTS] = roles->of[ROLE_WEIGHT].count > 0,
                                     [OFFSETS] = roles->of[ROLE_OFFSET].count > 0,
                                     [CLUSTERS] = cluster && !is_row_as_unit(cluster)}};
    for (size_t i = 0; i < roles->of[ROLE_FEATURE].count; i++)
        if (!add_feature(self, roles->of[ROLE_FEATURE].items[i], false)) return NULL;
    return &self->base;
}

const typed_table *columns_table(const trial_sink *sink) { return &((const columns *)sink)->typed; }
