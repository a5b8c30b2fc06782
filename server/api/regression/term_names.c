#include "api/regression/term_names.h"

#include <string.h>

#include "api/regression/formula.h"

/* Such as age:smoke=yes, for the term at that index among the feature's own. */
static const char *term_name(arena *memory, const regression *self, size_t feature, size_t index) {
    bern_interaction parts = bern_feature_columns(&self->design, feature);
    const char *name = NULL;
    for (size_t k = 0; k < parts.count; k++) {
        const typed_column *column = &self->table->features[parts.columns[k]];
        const char *part = column->name;
        if (column->is_factor) {
            size_t level = index % (column->level_count - 1);
            index /= column->level_count - 1;
            if (level >= self->design.factors[parts.columns[k]].reference) level++;
            part = phrase(memory, "%s=%s", column->name, column->levels[level]);
        }
        name = name ? phrase(memory, "%s:%s", name, part) : part;
    }
    return name;
}

static bool refuse_second_name(request *req, const char *feature, const char *term) {
    req->fault.column = feature;
    remedy_without(req, &req->fault, feature);
    if (req->settings.intercept && strcmp(term, "intercept") == 0) {
        problem_remedy(&req->fault, SET_FLAG("intercept", false));
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/features",
                      "column \"intercept\" has the name of the model's own intercept. If it is all ones, name it in "
                      "exclude or send intercept=false; otherwise rename it");
    }
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/features",
                  "feature \"%s\" makes a term named \"%s\", and so does an earlier one; rename a column, or name it "
                  "in exclude",
                  feature, term);
}

bool model_name_terms(request *req, regression *self) {
    arena *memory = req->memory;
    size_t features = bern_design_features(&self->design);
    name_set names = {0};
    self->feature_names = arena_alloc(memory, features * sizeof *self->feature_names);
    if (!self->feature_names) return false;
    if (self->design.intercept) names_add(&names, memory, "intercept", strlen("intercept"));
    for (size_t f = 0; f < features; f++) {
        self->feature_names[f] = formula_name(memory, self->table, bern_feature_columns(&self->design, f));
        for (size_t index = 0, count = bern_feature_terms(&self->design, f); index < count; index++) {
            const char *name = term_name(memory, self, f, index);
            size_t known = names.count, number = names_add(&names, memory, name, strlen(name));
            if (arena_exhausted(memory)) return false;
            if (number != known) return refuse_second_name(req, self->feature_names[f], name);
        }
    }
    self->term_names = names.names;
    return !arena_exhausted(memory);
}
