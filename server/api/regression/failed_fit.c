#include "api/regression/failed_fit.h"

#include <math.h>

#include "api/frame/work.h"
#include "base/number.h"

/* ---- Separation ---- */

typedef struct {
    const char **items;
    size_t count;
} name_list;

static void add_infinite_terms(name_list *list, const regression *model, const bern_logistic_result *fit,
                               bern_term_span span) {
    for (size_t j = span.first; j < span.first + span.count; j++)
        if (fit->coefficients[j].infinite) list->items[list->count++] = model->term_names[j];
}

/* Lists the features that separate so much on their own, and their infinite terms. */
static void add_features(name_list *features, name_list *terms, const regression *model,
                         const bern_logistic_result *fit, bern_separates extent) {
    for (size_t f = 0; f < bern_design_features(&model->design); f++) {
        if (fit->features[f].separates != extent) continue;
        size_t before = terms->count;
        add_infinite_terms(terms, model, fit, fit->features[f].terms);
        if (terms->count > before) features->items[features->count++] = model->feature_names[f];
    }
}

/* Those that separate most on their own come first. The intercept is listed first only in a model with a single
 * feature. */
static const char *list_separating_terms(arena *memory, const regression *model, const bern_logistic_result *fit,
                                         name_list *terms) {
    const char *names[BERN_MAX_TERMS];
    name_list features = {.items = names};
    bern_term_span intercept = {0, model->design.intercept};
    add_features(&features, terms, model, fit, BERN_SEPARATES_ALL);
    size_t complete = features.count;
    add_features(&features, terms, model, fit, BERN_SEPARATES_SOME);
    size_t alone = features.count;
    add_infinite_terms(terms, model, fit, intercept);
    add_features(&features, terms, model, fit, BERN_SEPARATES_NONE);
    if (features.count == 1) {
        terms->count = 0;
        add_infinite_terms(terms, model, fit, (bern_term_span){0, fit->terms});
    }
    if (alone == 0) return "some outcomes are predicted perfectly";
    size_t named = complete > 0 ? complete : alone;
    return phrase(memory, "%s%s alone predicts %s perfectly", named > 1 ? "each of " : "",
                  quoted_list(memory, names, named), complete > 0 ? "every outcome" : "some outcomes");
}

/* The column that separates most on its own, or NULL. */
static const char *separating_column(const regression *model, const bern_logistic_result *fit) {
    size_t worst = 0;
    for (size_t f = 1; f < model->design.column_count; f++)
        if (fit->features[f].separates > fit->features[worst].separates) worst = f;
    bool found = model->design.column_count > 0 && fit->features[worst].separates != BERN_SEPARATES_NONE;
    return found ? model->feature_names[worst] : NULL;
}

static bool refuse_separation(request *req, const regression *model, const bern_logistic_result *fit) {
    problem *fault = &req->fault;
    name_list terms = {.items = arena_alloc(req->memory, fit->terms * sizeof *terms.items)};
    if (!terms.items) return false;
    const char *cause = list_separating_terms(req->memory, model, fit, &terms);
    bool takes_penalty = !bern_design_is_sampled(&model->design);
    fault->terms = terms.items;
    fault->term_count = terms.count;
    if (takes_penalty) problem_remedy(fault, SET_TEXT("penalty", "firth"));
    fault->column = separating_column(model, fit);
    if (fault->column)
        remedy_without(req, fault, fault->column);
    else
        problem_settled_by(fault, "exclude");
    return refuse(fault, PROBLEM_SEPARATION, "/data",
                  "the likelihood has no maximum: %s, so the estimate runs off to infinity for %s. %s out or merge "
                  "such terms",
                  cause, quoted_list(req->memory, terms.items, terms.count),
                  takes_penalty ? "Use \"penalty\": \"firth\" for finite estimates, or leave" : "Leave");
}

/* ---- Values beyond double precision ---- */

/* The value that is largest in size, of the product of a feature's columns of numbers. */
static double farthest_value(const regression *model, size_t feature) {
    bern_interaction parts = bern_feature_columns(&model->design, feature);
    double farthest = 0;
    for (size_t row = 0; row < model->design.rows; row++) {
        double product = 1;
        for (size_t k = 0; k < parts.count; k++) {
            const double *numbers = model->design.columns[parts.columns[k]];
            if (numbers) product *= numbers[row];
        }
        if (isnan(product)) return INFINITY; /* an overflow, times 0 */
        if (fabs(product) > fabs(farthest)) farthest = product;
    }
    return farthest;
}

static bool check_products(request *req, const regression *model) {
    for (size_t f = model->design.column_count; f < bern_design_features(&model->design); f++)
        if (isinf(farthest_value(model, f)))
            return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/interactions",
                          "the product of interaction \"%s\" overflows a double in some row; send its columns in "
                          "larger units",
                          model->feature_names[f]);
    return true;
}

static bool refuse_unsettled(request *req, const regression *model, const bern_logistic_result *fit) {
    for (size_t f = 0; f < bern_design_features(&model->design); f++) {
        bern_term_span terms = fit->features[f].terms;
        if (terms.count == 0 || !fit->coefficients[terms.first].far_out) continue;
        if (f < model->design.column_count) req->fault.column = model->feature_names[f];
        problem_settled_by(&req->fault, "na");
        return refuse(&req->fault, PROBLEM_NO_CONVERGENCE, "/data",
                      "%s \"%s\" holds %s, so far from its other values that the fit is beyond double precision; if it "
                      "marks a missing value, list it in na, and otherwise take logarithms",
                      f < model->design.column_count ? "column" : "interaction", model->feature_names[f],
                      number_text(farthest_value(model, f)).text);
    }
    if (fit->covariance) problem_remedy(&req->fault, SET_TEXT("method", "wald"));
    if (req->settings.penalty == BERN_PENALTY_FIRTH)
        return refuse(&req->fault, PROBLEM_NO_CONVERGENCE, "/penalty",
                      "the penalised likelihood or its profile could not be resolved in double precision; use fewer "
                      "terms, merge rare levels, or leave out penalty");
    if (fit->covariance)
        return refuse(&req->fault, PROBLEM_NO_CONVERGENCE, "/method",
                      "the profile of the likelihood could not be resolved in double precision; use fewer terms, or "
                      "leave out method");
    if (model->design.offsets)
        return refuse(&req->fault, PROBLEM_NO_CONVERGENCE, "/offset",
                      "the iteration did not settle. Column \"%s\" is added to the log odds, so it should seldom pass "
                      "20 in size; if it is an exposure, send its logarithm",
                      model->table->offset_name);
    if (model->design.weights)
        return refuse(&req->fault, PROBLEM_NO_CONVERGENCE, "/weight",
                      "the iteration did not settle. Where a few rows hold nearly all the weight, the others are lost "
                      "in rounding: cap the weights, or use fewer terms");
    return request_check(req, BERN_ENOCONVERGE);
}

/* ---- The rest ---- */

static bool refuse_few_units(request *req, const bern_logistic_result *fit) {
    text_list columns = req->settings.cluster;
    const char *cluster = columns.count > 0 ? quoted_list(req->memory, columns.items, columns.count) : NULL;
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, cluster ? "/cluster" : "/weight",
                  "the errors come from the differences among %s, and there are %.0f of those for %zu terms; they must "
                  "outnumber the terms, so name fewer columns in features, or add units",
                  cluster ? phrase(req->memory, "the clusters of %s", cluster) : "the rows", fit->units, fit->rank);
}

bool refuse_fit(request *req, const regression *model, const bern_logistic_result *fit, bern_status status) {
    if (status == BERN_ESEPARATION) return refuse_separation(req, model, fit);
    if (status == BERN_ENOCONVERGE) return refuse_unsettled(req, model, fit);
    if (status == BERN_EDOMAIN && fit->units > 0) return refuse_few_units(req, fit);
    if (status == BERN_EDOMAIN) return check_products(req, model) && request_check(req, status);
    return request_afford(req, work_seconds(WORK_STEP, fit->work),
                          "profiles are slow on many rows, most of all on separated ones: send method=wald, leave out "
                          "a term that separates, or use fewer rows or terms") &&
           request_check(req, status);
}

bool refuse_evaluation(request *req, const regression *model) {
    const number_list *given = &req->settings.coefficients;
    double largest = 0;
    for (size_t j = 0; j < given->count; j++)
        if (fabs(given->items[j]) > fabs(largest)) largest = given->items[j];
    return check_products(req, model) &&
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/coefficients",
                  "coefficients times the values of some row overflow a double, so its logit is unknown; the "
                  "largest is %s. If an iteration led here, it has diverged: shorten its steps",
                  number_text(largest).text);
}
