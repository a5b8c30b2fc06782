#include "api/regression/design.h"

#include "api/frame/fields.h"

static size_t term_count(const typed_column *feature) { return feature->is_factor ? feature->level_count - 1 : 1; }

bern_design design_shape(const request *req) {
    const typed_table *table = table_columns(req);
    bern_design shape = {.rows = table->rows, .intercept = req->settings.intercept};
    for (size_t i = 0; i < table->feature_count; i++) shape.column_count += term_count(&table->features[i]);
    return shape;
}

static bool refuse_term_count(request *req, size_t terms, const char *cause) {
    return refuse(&req->fault, *cause ? PROBLEM_INVALID_VALUE : PROBLEM_TOO_LARGE, "/features",
                  "the model would have %zu terms, and the limit is %d; name fewer columns in features%s", terms,
                  BERN_MAX_TERMS, cause);
}

static bool add_up_outcomes(request *req, design *self) {
    bern_design *matrix = &self->matrix;
    matrix->successes = self->table->successes;
    matrix->trials = self->table->trials;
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
    const typed_column *widest = NULL;
    for (const typed_column *each = self->table->features; each < self->table->features + self->table->feature_count;
         each++)
        if (each->level_count > (widest ? widest->level_count : 2)) widest = each;
    if (!widest) return "";
    return phrase(req->memory,
                  ". Column \"%s\" is text, such as \"%s\", so its %zu levels make %zu terms: merge levels or, "
                  "if it holds identifiers, leave it out",
                  widest->name, widest->levels[0], widest->level_count, widest->level_count - 1);
}

static bool count_terms(request *req, design *self) {
    enum { MANY_LEVELS = 100, FEW_TRIALS_A_LEVEL = 4 };
    for (const typed_column *each = self->table->features; each < self->table->features + self->table->feature_count;
         each++) {
        if (each->level_count >= MANY_LEVELS && (double)(each->level_count * FEW_TRIALS_A_LEVEL) > self->trials)
            return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/features",
                          "column \"%s\" looks like identifiers: it has %zu different texts in %zu rows, such as "
                          "\"%s\", and each would make a term; leave it out, by naming the other columns in features",
                          each->name, each->level_count, self->matrix.rows, each->levels[0]);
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
    for (const typed_column *each = self->table->features; each < self->table->features + self->table->feature_count;
         each++) {
        if (!each->is_factor) *name++ = each->name;
        for (size_t level = 1; level < each->level_count; level++)
            *name++ = arena_format(req->memory, "%s=%s", each->name, each->levels[level]);
    }
    return !arena_exhausted(req->memory);
}

bool design_read(request *req, design *found) {
    if (is_given(req, FIELD(FREQUENCY))) return refuse_given(req, FIELD(FREQUENCY), "does not apply to a regression");
    *found = (design){.matrix = design_shape(req), .table = table_columns(req), .missing = table_columns(req)->missing};
    return add_up_outcomes(req, found) && count_terms(req, found) && name_terms(req, found);
}

const double **design_expand(request *req, const design *self, const typed_column *features, size_t rows) {
    const double **columns = arena_alloc(req->memory, self->matrix.column_count * sizeof *columns), **next = columns;
    for (const typed_column *each = features; columns && each < features + self->table->feature_count; each++) {
        if (!each->is_factor) {
            *next++ = each->numbers;
            continue;
        }
        double *indicators = arena_zeroed(req->memory, term_count(each) * rows, sizeof *indicators);
        if (!indicators) return NULL;
        for (size_t term = 0; term < term_count(each); term++) *next++ = indicators + term * rows;
        for (size_t i = 0; i < rows; i++)
            if (each->codes[i] > 0) indicators[(each->codes[i] - 1) * rows + i] = 1;
    }
    return columns;
}
