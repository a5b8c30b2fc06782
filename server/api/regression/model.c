#include "api/regression/model.h"

#include <string.h>

#include "api/regression/formula.h"

bool model_rows(arena *memory, const regression *self, const typed_column *features, bern_new_rows *rows) {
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

void remedy_without(const request *req, problem *fault, const char *column) {
    if (!is_given(req, FIELD(FEATURES))) {
        problem_remedy(fault, SET_TEXTS("exclude", text_list_plus(req->memory, req->settings.exclude, column)));
        return;
    }
    const typed_table *table = table_columns(req);
    const char **others = arena_alloc(req->memory, table->feature_count * sizeof *others);
    size_t count = 0;
    for (size_t j = 0; others && j < table->feature_count; j++)
        if (strcmp(table->features[j].name, column) != 0) others[count++] = table->features[j].name;
    if (count > 0) problem_remedy(fault, SET_TEXTS("features", ((text_list){.items = others, .count = count})));
}

void remedy_as_factor(const request *req, problem *fault, const char *column) {
    problem_remedy(fault, SET_TEXTS("factors", text_list_plus(req->memory, req->settings.factors, column)));
}

/* NULL if none has over two levels. */
static const typed_column *widest_factor(const regression *self) {
    const typed_column *features = self->table->features, *widest = NULL;
    for (const typed_column *each = features; each < features + self->table->feature_count; each++)
        if (each->level_count > (widest ? widest->level_count : 2)) widest = each;
    return widest;
}

void remedy_widest_factor(const request *req, problem *fault, const regression *self) {
    const typed_column *widest = widest_factor(self);
    if (!widest) return;
    fault->column = widest->name;
    remedy_without(req, fault, widest->name);
}

const char *describe_widest_factor(arena *memory, const regression *self) {
    const typed_column *widest = widest_factor(self);
    if (!widest) return "";
    return phrase(memory,
                  ". Column \"%s\" is %s, such as \"%s\", so its %zu levels make %zu terms: merge levels or, if it "
                  "holds identifiers or dates, name it in exclude",
                  widest->name, widest->named_as_factor ? "in factors" : "text", widest->levels[0], widest->level_count,
                  widest->level_count - 1);
}

static bool refuse_too_many_terms(const request *req, problem *fault, const regression *self) {
    arena *memory = req->memory;
    const bern_design *design = &self->design;
    bern_design main_features = *design;
    main_features.interaction_count = 0;
    if (bern_design_terms(&main_features) > BERN_MAX_TERMS) {
        const char *cause = describe_widest_factor(memory, self);
        remedy_widest_factor(req, fault, self);
        if (!*cause) problem_settled_by(fault, "exclude");
        return refuse(fault, *cause ? PROBLEM_INVALID_VALUE : PROBLEM_TOO_LARGE, "/features",
                      "the model would have %zu terms, and the limit is %d; name fewer columns in features%s",
                      self->term_count, BERN_MAX_TERMS, cause);
    }
    size_t widest = design->column_count;
    for (size_t f = widest; f < bern_design_features(design); f++)
        if (bern_feature_terms(design, f) > bern_feature_terms(design, widest)) widest = f;
    return refuse(fault, PROBLEM_INVALID_VALUE, "/interactions",
                  "the model would have %zu terms, and the limit is %d. Interaction \"%s\" makes %zu of them: leave "
                  "it out, or merge levels",
                  self->term_count, BERN_MAX_TERMS,
                  formula_name(memory, self->table, bern_feature_columns(design, widest)),
                  bern_feature_terms(design, widest));
}

bool model_read(const request *req, problem *fault, regression *found) {
    const typed_table *table = table_columns(req);
    *found = (regression){.table = table};
    bern_new_rows rows;
    if (!model_rows(req->memory, found, table->features, &rows)) return false;
    found->design = (bern_design){.rows = table->rows,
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
                                  .rows_are_clusters = is_given(req, FIELD(CLUSTER)) && !table->clusters};
    if (!formula_read_references(req->memory, fault, table, req->settings.reference, &found->design) ||
        !formula_read_interactions(req->memory, fault, table, req->settings.interactions, &found->design))
        return false;
    found->term_count = bern_design_terms(&found->design);
    if (found->term_count > BERN_MAX_TERMS) return refuse_too_many_terms(req, fault, found);
    return found->term_count > 0 ||
           refuse(fault, PROBLEM_INVALID_VALUE, "/intercept",
                  "intercept is false and no feature makes a term, so there is nothing to estimate; keep the "
                  "intercept, or give features");
}
