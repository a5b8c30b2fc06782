#include "api/regression/design.h"

/* ---- Leaving out rows ---- */

static void mark_missing(const table_column *column, bool *left_out, size_t rows) {
    size_t row = 0;
    for (size_t i = 0; i < column->count; i++, row++) {
        if (column->sparse.numbers)
            for (; row < column->sparse.numbers[i]; row++) left_out[row] = true;
        left_out[row] |= isnan(column->cells[i]);
    }
    for (; row < rows; row++) left_out[row] = true;
}

static size_t count_kept(const bool *left_out, size_t rows) {
    size_t kept = 0;
    for (size_t i = 0; i < rows; i++) kept += !left_out[i];
    return kept;
}

/* Moves the cells of the rows that are kept to the front. */
static void close_up(double *cells, size_t count, const row_numbers *rows, const bool *left_out) {
    for (size_t i = 0, kept = 0; i < count; i++) {
        cells[kept] = cells[i];
        kept += !left_out[row_number_at(rows, i)];
    }
}

static void close_up_column(table_column *column, const bool *left_out) {
    close_up(column->cells, column->count, &column->sparse, left_out);
}

/* ---- Choosing the features ---- */

static bool refuse_term_count(request *req, size_t terms, const char *cause) {
    return refuse(&req->fault, *cause ? PROBLEM_INVALID_VALUE : PROBLEM_TOO_LARGE, "/features",
                  "the model would have %zu terms, and the limit is %d; name fewer columns in features%s", terms,
                  BERN_MAX_TERMS, cause);
}

static bool is_feature(const feature *features, size_t count, const table_column *column) {
    for (size_t i = 0; i < count; i++)
        if (features[i].column == column) return true;
    return false;
}

static table_column *named_feature(request *req, const design *self, size_t index) {
    const char *pointer = pointer_to_index(req->memory, "/features", index);
    table_column *column = column_named(req->bulk.data, req->settings.features.items[index],
                                        phrase(req->memory, "features[%zu]", index), pointer);
    if (!column || !row_outcomes_check_apart(req, &self->outcomes, column, pointer)) return NULL;
    const char *complaint = *column->name ? NULL : "holds row labels";
    if (is_feature(self->features, index, column)) complaint = "is named twice";
    if (complaint)
        problem_record(&req->fault, PROBLEM_INVALID_VALUE, pointer, "column \"%s\" %s; take it out of features",
                       column->name, complaint);
    return complaint ? NULL : column;
}

static bool is_default_feature(const design *self, const table_column *column) {
    return !column->ignored && column != self->outcomes.outcome_column && column != self->outcomes.trials_column;
}

static bool is_column(const void *data, const char *name) { return table_find((table *)data, name) != NO_NAME; }

static bool read_features(request *req, design *self) {
    table *data = req->bulk.data;
    req->settings.features = text_list_split(req->memory, req->settings.features, is_column, data);
    bool named = is_given(req, FIELD(FEATURES));
    size_t count = req->settings.features.count;
    for (size_t i = 0; !named && i < data->names.count; i++) count += is_default_feature(self, &data->columns[i]);
    if (count > BERN_MAX_TERMS) return refuse_term_count(req, count + req->settings.intercept, "");
    self->features = arena_alloc(req->memory, count * sizeof *self->features);
    if (!self->features) return false;
    for (table_column *next = data->columns; self->feature_count < count; self->feature_count++) {
        while (!named && !is_default_feature(self, next)) next++;
        table_column *column = named ? named_feature(req, self, self->feature_count) : next++;
        if (!column || !column_check(data, column) || !feature_read(data, column, &self->features[self->feature_count]))
            return false;
    }
    return true;
}

/* ---- The rows in use ---- */

static bool refuse_no_rows(request *req, const char *culprit) {
    return refuse(&req->fault, PROBLEM_NO_DATA, "/data",
                  "every row has a missing value%s; fill some in, or name other columns in features", culprit);
}

static bool keep_complete_rows(request *req, design *self) {
    size_t rows = req->bulk.data->rows;
    row_outcomes *outcomes = &self->outcomes;
    bool *left_out = arena_alloc(req->memory, rows * sizeof *left_out);
    if (!left_out) return false;
    for (size_t i = 0; i < rows; i++) left_out[i] = isnan(outcomes->successes[i]);
    size_t kept = count_kept(left_out, rows);
    if (kept == 0) return refuse_no_rows(req, " as its outcome");
    for (const feature *each = self->features; each < self->features + self->feature_count; each++) {
        if (each->complete) continue;
        mark_missing(each->column, left_out, rows);
        kept = count_kept(left_out, rows);
        if (kept == 0)
            return refuse_no_rows(req, phrase(req->memory, " once column \"%s\" is in use", each->column->name));
    }
    self->matrix.rows = kept;
    self->missing = rows - kept;
    if (kept == rows) return true;
    for (size_t i = 0; i < self->feature_count; i++) close_up_column(self->features[i].column, left_out);
    close_up(outcomes->successes, rows, &(row_numbers){0}, left_out);
    if (outcomes->trials) close_up(outcomes->trials, rows, &(row_numbers){0}, left_out);
    return true;
}

static bool add_up_outcomes(request *req, design *self) {
    bern_design *matrix = &self->matrix;
    matrix->successes = self->outcomes.successes;
    matrix->trials = self->outcomes.trials;
    int64_t successes = 0, trials = 0;
    for (size_t i = 0; i < matrix->rows; i++) {
        successes += (int64_t)matrix->successes[i];
        trials += matrix->trials ? (int64_t)matrix->trials[i] : 1;
    }
    self->successes = (double)successes;
    self->trials = (double)trials;
    return trials > 0 || refuse(&req->fault, PROBLEM_NO_DATA, "/trials_column",
                                "every row in use has 0 trials; at least one trial is needed");
}

/* ---- Terms ---- */

const char *design_widest_factor(request *req, const design *self) {
    const feature *widest = NULL;
    for (const feature *each = self->features; each < self->features + self->feature_count; each++)
        if (each->level_count > (widest ? widest->level_count : 2)) widest = each;
    if (!widest) return "";
    return phrase(req->memory,
                  ". Column \"%s\" is text, such as \"%s\", so its %zu levels make %zu terms: merge levels or, "
                  "if it holds identifiers, leave it out",
                  widest->column->name, widest->levels[0], widest->level_count, widest->level_count - 1);
}

static bool count_terms(request *req, design *self) {
    enum { MANY_LEVELS = 100, FEW_TRIALS_A_LEVEL = 4 };
    for (feature *each = self->features; each < self->features + self->feature_count; each++) {
        if (each->is_factor && !feature_find_levels(req->bulk.data, each, self->matrix.rows)) return false;
        if (each->level_count >= MANY_LEVELS && (double)(each->level_count * FEW_TRIALS_A_LEVEL) > self->trials)
            return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/features",
                          "column \"%s\" looks like identifiers: it has %zu different texts in %zu rows, such as "
                          "\"%s\", and each would make a term; leave it out, by naming the other columns in features",
                          each->column->name, each->level_count, self->matrix.rows, each->levels[0]);
        self->matrix.column_count += feature_term_count(each);
    }
    size_t terms = bern_design_terms(&self->matrix);
    if (terms > BERN_MAX_TERMS) return refuse_term_count(req, terms, design_widest_factor(req, self));
    return terms > 0 || refuse(&req->fault, PROBLEM_INVALID_VALUE, "/intercept",
                               "intercept is false and no feature makes a term, so there is nothing to estimate; keep "
                               "the intercept, or give features");
}

static bool name_terms(request *req, design *self) {
    const char **name = self->terms = arena_alloc(req->memory, bern_design_terms(&self->matrix) * sizeof *self->terms);
    if (!name) return false;
    if (self->matrix.intercept) *name++ = "intercept";
    for (const feature *each = self->features; each < self->features + self->feature_count; each++) {
        if (!each->is_factor) *name++ = each->column->name;
        for (size_t level = 1; level < each->level_count; level++)
            *name++ = arena_format(req->memory, "%s=%s", each->column->name, each->levels[level]);
    }
    return !arena_exhausted(req->memory);
}

bool design_read(request *req, design *found) {
    *found = (design){.matrix.intercept = req->settings.intercept};
    return row_outcomes_read(req, &found->outcomes) && read_features(req, found) && keep_complete_rows(req, found) &&
           add_up_outcomes(req, found) && count_terms(req, found) && name_terms(req, found);
}

/* NULL when out of memory. */
static const double **expand_features(request *req, const design *self, size_t rows) {
    const double **columns = arena_alloc(req->memory, self->matrix.column_count * sizeof *columns);
    size_t term = 0;
    for (const feature *each = self->features; columns && each < self->features + self->feature_count; each++) {
        if (!feature_expand(each, req->memory, each->column->cells, rows, columns + term)) return NULL;
        term += feature_term_count(each);
    }
    return columns;
}

bool design_expand(request *req, design *self) {
    self->matrix.columns = expand_features(req, self, self->matrix.rows);
    return self->matrix.columns != NULL;
}

bern_design design_bound(const request *req) {
    const table *data = req->bulk.data;
    double features = (double)(is_given(req, FIELD(FEATURES)) ? req->settings.features.count : data->names.count);
    double levels = 2.0 * (double)data->texts.count; /* a factor has more texts than numbers among its levels */
    return (bern_design){.rows = data->rows > 0 ? data->rows : 1,
                         .column_count = (size_t)fmin(features * (1 + levels), BERN_MAX_TERMS - 1),
                         .intercept = true};
}

/* ---- New rows ---- */

/* Points the feature at its column of `predict`. */
static bool read_new_column(request *req, design *self, feature *each, bool *left_out) {
    table *rows = req->bulk.predict;
    table_column *column = column_named(rows, each->column->name, "one of the features", "/predict");
    if (!column) return false;
    if (is_feature(self->features, (size_t)(each - self->features), column))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/predict",
                      "column \"%s\" of predict could be either of two features; name each exactly", column->name);
    if (!feature_read_again(rows, column, each)) return false;
    mark_missing(column, left_out, rows->rows);
    each->column = column;
    return true;
}

bool design_read_new_rows(request *req, design *self, new_rows *found) {
    const table *data = req->bulk.data, *rows = req->bulk.predict;
    *found = (new_rows){0};
    if (rows->rows == 0) return true;
    if (rows->shape == SHAPE_MATRIX && data->shape == SHAPE_MATRIX && rows->names.count > data->names.count)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/predict",
                      "the rows of predict have %zu values and those of data have %zu; give the same columns",
                      rows->names.count, data->names.count);
    bool *left_out = arena_zeroed(req->memory, rows->rows, sizeof *left_out);
    if (!left_out) return false;
    for (size_t i = 0; i < self->feature_count; i++)
        if (!read_new_column(req, self, &self->features[i], left_out)) return false;
    for (size_t i = 0; i < self->feature_count; i++) close_up_column(self->features[i].column, left_out);
    found->left_out = left_out;
    found->rows = count_kept(left_out, rows->rows);
    found->columns = expand_features(req, self, found->rows);
    return found->columns != NULL;
}
