#include "api/regression/logistic_faults.h"

#include <math.h>

#include "api/frame/work.h"
#include "wire/number.h"

bool logistic_check_estimable(request *req, const design *model) {
    const char *column = model->table->outcome_name;
    size_t terms = bern_design_terms(&model->matrix);
    if (model->successes == 0 || model->successes == model->trials)
        return refuse(
            &req->fault, PROBLEM_INVALID_VALUE, column ? "/outcome" : "/samples",
            "the outcome is constant: %s has no %s in the rows in use (%zu, with %zu left out for missing values), and "
            "a regression needs both 0 and 1. Add rows, or leave out model to bound the one probability",
            column ? phrase(req->memory, "column \"%s\"", column) : "samples",
            model->successes == 0 ? "successes" : "failures", model->matrix.rows, model->missing);
    return terms <= model->matrix.rows ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/features",
                  "there are more terms (%zu) than rows in use (%zu); add rows, or name fewer columns in features%s",
                  terms, model->matrix.rows, design_widest_factor(req, model));
}

/* The names of the terms that are infinite or, if not that, collinear. NULL when out of memory. */
static const char **flagged_terms(request *req, const design *model, const bern_logistic_result *fit, bool infinite,
                                  size_t *count) {
    const char **names = arena_alloc(req->memory, fit->terms * sizeof *names);
    *count = 0;
    for (size_t i = 0; names && i < fit->terms; i++)
        if (infinite ? fit->coefficients[i].infinite : fit->coefficients[i].collinear)
            names[(*count)++] = model->terms[i];
    return names;
}

static bool refuse_separation(request *req, const design *model, const bern_logistic_result *fit) {
    problem *fault = &req->fault;
    const char **names = flagged_terms(req, model, fit, true, &fault->term_count);
    if (!names) return false;
    fault->terms = names;
    return refuse(fault, PROBLEM_SEPARATION, "/data",
                  "the likelihood has no maximum: some outcomes are predicted perfectly, so the estimate runs off to "
                  "infinity for %s. Use \"penalty\": \"firth\" for finite estimates, or leave out or merge such terms",
                  quoted_list(fault->memory, fault->terms, fault->term_count));
}

static double largest_in_size(const double *values, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        if (fabs(values[i]) > fabs(largest)) largest = values[i];
    return largest;
}

static bool refuse_unsettled(request *req, const design *model, const bern_logistic_result *fit) {
    const bern_design *matrix = &model->matrix;
    for (size_t j = matrix->intercept; j < fit->terms; j++) {
        if (!fit->coefficients[j].far_out) continue;
        double value = largest_in_size(matrix->columns[j - matrix->intercept], matrix->rows);
        return refuse(&req->fault, PROBLEM_NO_CONVERGENCE, "/data",
                      "column \"%s\" holds %s, so far from its other values that the fit is beyond double precision; "
                      "if it marks a missing value, write null or an empty cell, and otherwise take logarithms",
                      model->terms[j], number_text(value).text);
    }
    if (req->settings.penalty != BERN_PENALTY_FIRTH) return request_check(req, BERN_ENOCONVERGE);
    return refuse(&req->fault, PROBLEM_NO_CONVERGENCE, "/penalty",
                  "the penalised likelihood or its profile could not be resolved in double precision; use fewer terms, "
                  "merge rare levels, or leave out penalty");
}

bool logistic_refuse_fit(request *req, const design *model, const bern_logistic_result *fit, bern_status status) {
    if (status == BERN_ESEPARATION) return refuse_separation(req, model, fit);
    if (status == BERN_ENOCONVERGE) return refuse_unsettled(req, model, fit);
    return (status != BERN_ESTOPPED ||
            request_afford(req, work_seconds(WORK_STEP, fit->work),
                           "Firth's method is slow on many rows that are completely separated: leave out the term that "
                           "separates them, or use fewer rows or terms")) &&
           request_check(req, status);
}

void logistic_warn_of_collinear(request *req, const design *model, const bern_logistic_result *fit) {
    size_t count;
    const char **names = flagged_terms(req, model, fit, false, &count);
    if (count > 0) warn_about(&req->warnings, WARNING_COLLINEAR, quoted_list(req->memory, names, count));
}

bool logistic_refuse_overflow(request *req) {
    const number_list *given = &req->settings.coefficients;
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/coefficients",
                  "coefficients times the values of some row overflow a double, so its logit is unknown; the "
                  "largest is %s. If an iteration led here, it has diverged: shorten its steps",
                  number_text(largest_in_size(given->items, given->count)).text);
}
