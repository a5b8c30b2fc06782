#include "api/regression/design.h"

#include "api/regression/formula.h"

bool design_rows(arena *memory, const design *self, const typed_column *features, bern_new_rows *rows) {
    size_t count = self->table->feature_count;
    const double **columns = arena_alloc(memory, count * sizeof *columns);
    bern_factor *factors = arena_alloc(memory, count * sizeof *factors);
    if (!columns || !factors) return false;
    for (size_t j = 0; j < count; j++) {
        columns[j] = features[j].numbers;
        factors[j] = (bern_factor){.codes = features[j].codes, .levels = (uint32_t)features[j].level_count};
    }
    rows->columns = columns;
    rows->factors = factors;
    return true;
}

const char *design_widest_factor(arena *memory, const design *self) {
    const typed_column *features = self->table->features, *widest = NULL;
    for (const typed_column *each = features; each < features + self->table->feature_count; each++)
        if (each->level_count > (widest ? widest->level_count : 2)) widest = each;
    if (!widest) return "";
    return phrase(memory,
                  ". Column \"%s\" is %s, such as \"%s\", so its %zu levels make %zu terms: merge levels or, if it "
                  "holds identifiers or dates, name it in exclude",
                  widest->name, widest->named_as_factor ? "in factors" : "text", widest->levels[0], widest->level_count,
                  widest->level_count - 1);
}

static bool refuse_too_many_terms(arena *memory, problem *fault, const design *self) {
    const bern_design *matrix = &self->matrix;
    bern_design main_features = *matrix;
    main_features.interaction_count = 0;
    if (bern_design_terms(&main_features) > BERN_MAX_TERMS) {
        const char *cause = design_widest_factor(memory, self);
        problem_settled_by(fault, "exclude");
        return refuse(fault, *cause ? PROBLEM_INVALID_VALUE : PROBLEM_TOO_LARGE, "/features",
                      "the model would have %zu terms, and the limit is %d; name fewer columns in features%s",
                      self->term_count, BERN_MAX_TERMS, cause);
    }
    size_t widest = matrix->column_count;
    for (size_t f = widest; f < bern_design_features(matrix); f++)
        if (bern_feature_terms(matrix, f) > bern_feature_terms(matrix, widest)) widest = f;
    return refuse(fault, PROBLEM_INVALID_VALUE, "/interactions",
                  "the model would have %zu terms, and the limit is %d. Interaction \"%s\" makes %zu of them: leave "
                  "it out, or merge levels",
                  self->term_count, BERN_MAX_TERMS,
                  formula_name(memory, self->table, bern_feature_columns(matrix, widest)),
                  bern_feature_terms(matrix, widest));
}

bool design_read(const request *req, problem *fault, design *found) {
    const typed_table *table = table_columns(req);
    *found = (design){.table = table};
    bern_new_rows rows;
    if (!design_rows(req->memory, found, table->features, &rows)) return false;
    found->matrix = (bern_design){.rows = table->rows,
                                  .column_count = table->feature_count,
                                  .columns = rows.columns,
                                  .intercept = req->settings.intercept,
                                  .successes = table->successes,
                                  .trials = table->trials,
                                  .factors = rows.factors,
                                  .offsets = table->offsets,
                                  .frequencies = table->frequencies,
                                  .weights = table->weights,
                                  .clusters = table->clusters,
                                  .cluster_count = table->cluster_count,
                                  .rows_are_clusters = req->settings.cluster && !table->clusters};
    if (!formula_read_references(req->memory, fault, table, req->settings.reference, &found->matrix) ||
        !formula_read_interactions(req->memory, fault, table, req->settings.interactions, &found->matrix))
        return false;
    found->term_count = bern_design_terms(&found->matrix);
    if (found->term_count > BERN_MAX_TERMS) return refuse_too_many_terms(req->memory, fault, found);
    return found->term_count > 0 ||
           refuse(fault, PROBLEM_INVALID_VALUE, "/intercept",
                  "intercept is false and no feature makes a term, so there is nothing to estimate; keep the "
                  "intercept, or give features");
}
