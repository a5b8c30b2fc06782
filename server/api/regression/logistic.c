#include "api/regression/logistic.h"

#include "api/frame/work.h"
#include "api/regression/cross_table.h"
#include "api/regression/estimable.h"
#include "api/regression/failed_fit.h"
#include "api/regression/logistic_reply.h"
#include "api/regression/predictions.h"
#include "api/regression/term_names.h"
#include "base/limits.h"
#include "bernoulli/interval.h"

/* ---- The fit ---- */

static bern_inference inference_asked(const request *req) {
    if (!is_given(req, FIELD(METHOD))) return BERN_INFERENCE_DEFAULT;
    return req->settings.method == BERN_WALD ? BERN_INFERENCE_WALD : BERN_INFERENCE_LIKELIHOOD;
}

static bern_logistic_options options_of(const request *req) {
    return (bern_logistic_options){.penalty = req->settings.penalty,
                                   .level = req->settings.level,
                                   .stop = req->stop,
                                   .inference = inference_asked(req),
                                   .effects = req->settings.include & INCLUDE_EFFECTS,
                                   .most_work = MAX_WORK_SECONDS / work_seconds(WORK_STEP, 1)};
}

static bool check_options(const request *req, problem *fault) {
    return (req->settings.include & ~(unsigned)INCLUDE_EFFECTS) == 0 ||
           refuse(fault, PROBLEM_INVALID_VALUE, "/include",
                  "a regression can include only \"effects\"; the other choices belong to /simulate");
}

/* All that can be settled without reading a row. */
static bool plan_fit(const request *req, problem *fault, regression *model) {
    return check_options(req, fault) && check_factors_are_categories(req, fault) && model_read(req, fault, model) &&
           check_estimable(req, fault, model);
}

/* A request that will be refused takes no time, and the answer then says why. */
static double estimate_fit(const request *req) {
    problem ignored = {.memory = req->memory};
    regression model;
    if (!plan_fit(req, &ignored, &model)) return 0;
    bern_logistic_options options = options_of(req);
    size_t new_row_count = req->bulk.predict ? held_table_size(req->bulk.predict).rows : 0;
    double steps =
        bern_logistic_work(&model.design, &options) + bern_logistic_predict_work(&model.design, new_row_count);
    return work_seconds(WORK_STEP, steps) + work_seconds(WORK_NUMBER, (double)(model.term_count * model.term_count)) +
           work_seconds(WORK_HELD_CELL, (double)(new_row_count * model.table->feature_count));
}

static bool answer_fit(request *req) {
    regression model;
    new_rows rows = {0};
    if (!plan_fit(req, &req->fault, &model) || !model_name_terms(req, &model) || !check_cells_are_filled(req, &model))
        return false;
    if (req->bulk.predict && !new_rows_read(req, model.table, &rows)) return false;
    void *workspace = arena_alloc(req->memory, bern_logistic_workspace(&model.design));
    if (!workspace) return false;
    bern_logistic_options options = options_of(req);
    bern_logistic_result fit = {0};
    bern_status status = bern_logistic_fit(&model.design, &options, workspace, &fit);
    if (status != BERN_OK) return refuse_fit(req, &model, &fit, status);
    if (!check_cells_span_units(req, &model)) return false;
    write_logistic_fit(req, &model, &fit);
    return !req->bulk.predict || write_predictions(req, &model, &fit, &rows);
}

const form logistic_fit_form = {
    .description = "logistic regression",
    .model = MODEL_LOGISTIC,
    .allowed = REGRESSION_FIELDS | FIELD(LEVEL) | FIELD(METHOD) | FIELD(PENALTY) | FIELD(INCLUDE) | FIELD(PREDICT),
    .required = FIELD(DATA),
    .estimate_seconds = estimate_fit,
    .remedy = "send method=wald, use fewer rows or terms, or merge equal rows into counts with trials_column",
    .answer = answer_fit,
};

/* ---- The likelihood at given coefficients ---- */

static double estimate_loglik(const request *req) {
    problem ignored = {.memory = req->memory};
    regression model;
    if (!model_read(req, &ignored, &model)) return 0;
    return work_seconds(WORK_STEP, bern_logistic_evaluate_work(&model.design)) +
           work_seconds(WORK_NUMBER, (double)(model.term_count * model.term_count));
}

static bool answer_loglik(request *req) {
    const number_list *given = &req->settings.coefficients;
    regression model;
    if (!model_read(req, &req->fault, &model) || !model_name_terms(req, &model)) return false;
    if (given->count != model.term_count)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/coefficients",
                      "coefficients has length %zu; give one for each of the %zu terms, in this order: %s",
                      given->count, model.term_count, quoted_list(req->memory, model.term_names, model.term_count));
    void *workspace = arena_alloc(req->memory, bern_logistic_evaluate_workspace(&model.design));
    if (!workspace) return false;
    bern_logistic_point point;
    bern_status status = bern_logistic_evaluate(&model.design, given->items, req->stop, workspace, &point);
    if (status == BERN_EDOMAIN) return refuse_evaluation(req, &model);
    if (!request_check(req, status)) return false;
    write_logistic_point(req, &model, &point);
    return true;
}

const form logistic_loglik_form = {
    .description = "the likelihood of a logistic model",
    .model = MODEL_LOGISTIC,
    .allowed = REGRESSION_FIELDS,
    .required = FIELD(DATA) | FIELD(COEFFICIENTS),
    .estimate_seconds = estimate_loglik,
    .remedy = "send the rows in shards, whose results add up",
    .answer = answer_loglik,
};
