#include "api/logistic.h"

#include "api/fields.h"
#include "api/reply_members.h"
#include "api/table/design.h"
#include "api/table/input.h"
#include "wire/limits.h"
#include "wire/number.h"

/* ---- What both forms share ---- */

/* Until the columns are read there is only a bound on the terms. That is enough to choose a thread, but the refusal of
 * too much work has to wait for the true count. */
static double bounded_seconds(const request *req, double seconds) {
    return fmin(table_seconds(req->bulk.data) + seconds, MAX_WORK_SECONDS / 2.0);
}

static void write_names(writer *out, const char *key, const char *const *names, size_t count) {
    write_array(out, key);
    for (size_t i = 0; i < count; i++) write_text(out, NULL, names[i]);
    write_array_end(out);
}

static void write_vector(writer *out, const char *key, const double *values, size_t count) {
    write_array(out, key);
    for (size_t i = 0; i < count; i++) write_number(out, NULL, values[i]);
    write_array_end(out);
}

static void write_square(writer *out, const char *key, const double *values, size_t side) {
    write_array(out, key);
    for (size_t i = 0; i < side; i++) write_vector(out, NULL, values + i * side, side);
    write_array_end(out);
}

static void write_design(request *req, const design *model) {
    writer *out = &req->out;
    if (model->missing > 0) warn(&req->warnings, WARNING_MISSING_VALUES);
    write_text(out, "model", "logistic");
    write_count(out, "rows", model->matrix.rows);
    write_count(out, "missing", model->missing);
    write_number(out, "trials", model->trials);
    write_number(out, "successes", model->successes);
    write_bool(out, "intercept", model->matrix.intercept);
}

/* ---- The fit ---- */

static bool check_estimable(request *req, const design *model) {
    const table_column *column = model->outcomes.outcome_column;
    size_t terms = bern_design_terms(&model->matrix);
    if (model->successes == 0 || model->successes == model->trials)
        return reject(
            &req->fault, PROBLEM_INVALID_VALUE, column ? "/outcome" : "/samples",
            "the outcome is constant: %s has no %s in the rows in use (%zu, with %zu left out for missing values), and "
            "a regression needs both 0 and 1. Add rows, or leave out model to bound the one probability",
            column ? problem_text(&req->fault, "column \"%s\"", column->name) : "samples",
            model->successes == 0 ? "successes" : "failures", model->matrix.rows, model->missing);
    return terms <= model->matrix.rows ||
           reject(&req->fault, PROBLEM_INVALID_VALUE, "/features",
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

/* Whether a column is the outcome in other units: `values` are its value for a failure and that for a success. */
static bool repeats_outcome(const bern_design *matrix, const double *column, double values[2]) {
    values[0] = values[1] = NAN;
    for (size_t i = 0; i < matrix->rows; i++) {
        double counts[2] = {(matrix->trials ? matrix->trials[i] : 1) - matrix->successes[i], matrix->successes[i]};
        for (size_t kind = 0; kind < 2; kind++) {
            if (counts[kind] == 0) continue;
            if (isnan(values[kind])) values[kind] = column[i];
            if (values[kind] != column[i]) return false;
        }
    }
    return values[0] != values[1];
}

/* Complete separation leaves every term undetermined. But where one repeats the outcome, the likelihood climbs along
 * that term alone, with the intercept midway between its two values, and the others never move. */
static void narrow_to_repeated_outcome(const design *model, const char **names, size_t *count) {
    const bern_design *matrix = &model->matrix;
    double values[2];
    for (size_t j = 0; matrix->intercept && j < matrix->column_count; j++) {
        if (!repeats_outcome(matrix, matrix->columns[j], values)) continue;
        *count = 0;
        if (values[0] != -values[1]) names[(*count)++] = model->terms[0];
        names[(*count)++] = model->terms[j + 1];
        return;
    }
}

static bool refuse_separation(request *req, const design *model, const bern_logistic_result *fit) {
    problem *fault = &req->fault;
    const char **names = flagged_terms(req, model, fit, true, &fault->term_count);
    if (!names) return false;
    narrow_to_repeated_outcome(model, names, &fault->term_count);
    fault->terms = names;
    return reject(fault, PROBLEM_SEPARATION, "/data",
                  "the likelihood has no maximum: some outcomes are predicted perfectly, so the estimate runs off to "
                  "infinity for %s. Use \"penalty\": \"firth\" for finite estimates, or leave out or merge such terms",
                  quoted_list(fault, fault->terms, fault->term_count));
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
        return reject(&req->fault, PROBLEM_NO_CONVERGENCE, "/data",
                      "column \"%s\" holds %s, so far from its other values that the fit is beyond double precision; "
                      "if it marks a missing value, write null or an empty cell, and otherwise take logarithms",
                      model->terms[j], number_text(value).text);
    }
    if (req->settings.penalty != BERN_PENALTY_FIRTH) return request_check(req, BERN_ENOCONVERGE);
    return reject(&req->fault, PROBLEM_NO_CONVERGENCE, "/penalty",
                  "the penalised likelihood or its profile could not be resolved in double precision; use fewer terms, "
                  "merge rare levels, or leave out penalty");
}

static bool refuse_fit(request *req, const design *model, const bern_logistic_result *fit, bern_status status) {
    if (status == BERN_ESEPARATION) return refuse_separation(req, model, fit);
    if (status == BERN_ENOCONVERGE) return refuse_unsettled(req, model, fit);
    return (status != BERN_ESTOPPED ||
            request_afford(req, fit->forecast_seconds,
                           "Firth's method is slow on many rows that are completely separated: leave out the term that "
                           "separates them, or use fewer rows or terms")) &&
           request_check(req, status);
}

static void warn_of_collinear(request *req, const design *model, const bern_logistic_result *fit) {
    size_t count;
    const char **names = flagged_terms(req, model, fit, false, &count);
    if (count > 0) warn_about(&req->warnings, WARNING_COLLINEAR, quoted_list(&req->fault, names, count));
}

static void write_coefficient(writer *out, const char *name, const bern_coefficient *term) {
    write_object(out, NULL);
    write_text(out, "name", name);
    write_number(out, "estimate", term->estimate);
    write_number(out, "std_error", term->std_error);
    write_number(out, "z", term->z);
    write_p_value(out, term->p_value);
    write_bounds(out, term->interval);
    write_object(out, "odds_ratio");
    write_number(out, "estimate", term->odds_ratio);
    write_bounds(out, term->odds_ratio_interval);
    write_object_end(out);
    write_object_end(out);
}

static void write_fit(request *req, const design *model, const bern_logistic_result *fit) {
    writer *out = &req->out;
    write_design(req, model);
    write_number(out, "level", req->settings.level);
    write_text(out, "penalty", fields[FIELD_PENALTY].choice(req->settings.penalty));
    write_array(out, "coefficients");
    for (size_t i = 0; i < fit->terms; i++) write_coefficient(out, model->terms[i], &fit->coefficients[i]);
    write_array_end(out);
    write_square(out, "covariance", fit->covariance, fit->terms);
    write_number(out, "log_likelihood", fit->log_likelihood);
    if (req->settings.penalty == BERN_PENALTY_FIRTH)
        write_number(out, "penalized_log_likelihood", fit->penalized_log_likelihood);
    write_number(out, "cross_entropy", fit->cross_entropy);
    write_number(out, "deviance", fit->deviance);
    write_number(out, "null_deviance", fit->null_deviance);
    write_number(out, "aic", fit->aic);
    write_object(out, "diagnostics");
    write_count(out, "iterations", fit->iterations);
    write_number(out, "max_abs_score", fit->max_abs_score);
    write_number(out, "condition_number", fit->condition_number);
    write_number(out, "auc", fit->auc);
    write_number(out, "brier", fit->brier);
    write_object_end(out);
}

typedef struct {
    const bern_prediction *next;
    const bool *left_out;
    size_t written;
} prediction_stream;

static bool write_more_predictions(request *req) {
    enum { ROWS_A_PIECE = 512 };
    static const bern_prediction unknown = {NAN, {NAN, NAN}};
    prediction_stream *stream = req->stream;
    writer *out = &req->out;
    for (size_t end = stream->written + ROWS_A_PIECE; stream->written < req->bulk.predict->rows; stream->written++) {
        if (stream->written == end) return true;
        const bern_prediction *prediction = stream->left_out[stream->written] ? &unknown : stream->next++;
        write_object(out, NULL);
        write_number(out, "p_hat", prediction->p_hat);
        write_bounds(out, prediction->interval);
        write_object_end(out);
    }
    write_array_end(out);
    return false;
}

static bool write_predictions(request *req, const bern_logistic_result *fit, const new_rows *rows) {
    bern_prediction *made = arena_alloc(req->memory, rows->rows * sizeof *made);
    prediction_stream *stream = req->stream = arena_alloc(req->memory, sizeof *stream);
    if (!made || !stream) return false;
    if (rows->rows > 0 && !request_check(req, bern_logistic_predict(fit, rows->columns, rows->rows, req->stop, made)))
        return false;
    if (rows->rows < req->bulk.predict->rows) warn(&req->warnings, WARNING_MISSING_VALUES);
    *stream = (prediction_stream){.next = made, .left_out = rows->left_out};
    write_array(&req->out, "predictions");
    if (write_more_predictions(req)) req->write_more = write_more_predictions;
    return true;
}

static double fit_seconds(const request *req, const bern_design *matrix) {
    const double seconds_per_number = 5e-8; /* to print it */
    size_t terms = bern_design_terms(matrix), new_row_count = req->bulk.predict ? req->bulk.predict->rows : 0;
    return bern_logistic_seconds(matrix, req->settings.penalty) + bern_logistic_predict_seconds(terms, new_row_count) +
           (double)(terms * terms) * seconds_per_number;
}

static bool answer_fit(request *req) {
    design model;
    new_rows rows = {0};
    if (!design_read(req, &model) || !check_estimable(req, &model) ||
        !request_afford(req, fit_seconds(req, &model.matrix),
                        "use fewer rows or terms, or merge equal rows into counts with trials_column") ||
        !design_expand(req, &model) || (req->bulk.predict && !design_read_new_rows(req, &model, &rows)))
        return false;
    bern_logistic_options options = {req->settings.penalty, req->settings.level, req->stop, MAX_WORK_SECONDS};
    void *workspace = arena_alloc(req->memory, bern_logistic_workspace(&model.matrix));
    if (!workspace) return false;
    bern_logistic_result fit;
    bern_status status = bern_logistic_fit(&model.matrix, &options, workspace, &fit);
    if (status != BERN_OK) return refuse_fit(req, &model, &fit, status);
    warn_of_collinear(req, &model, &fit);
    write_fit(req, &model, &fit);
    return !req->bulk.predict || write_predictions(req, &fit, &rows);
}

static double estimate_fit(const request *req) {
    bern_design bound = design_bound(req);
    return bounded_seconds(req, fit_seconds(req, &bound));
}

const form logistic_fit_form = {
    .description = "logistic regression",
    .model = MODEL_LOGISTIC,
    .allowed = DESIGN_FIELDS | FIELD(LEVEL) | FIELD(PENALTY) | FIELD(PREDICT),
    .required = FIELD(DATA),
    .estimate_seconds = estimate_fit,
    .answer = answer_fit,
};

/* ---- The likelihood at given coefficients ---- */

static bool answer_loglik(request *req) {
    const number_list *given = &req->settings.coefficients;
    design model;
    if (!design_read(req, &model)) return false;
    size_t terms = bern_design_terms(&model.matrix);
    if (given->count != terms)
        return reject(&req->fault, PROBLEM_INVALID_VALUE, "/coefficients",
                      "coefficients has length %zu; give one for each of the %zu terms, in this order: %s",
                      given->count, terms, quoted_list(&req->fault, model.terms, terms));
    if (!request_afford(req, bern_logistic_evaluate_seconds(&model.matrix),
                        "send the rows in shards, whose results add up") ||
        !design_expand(req, &model))
        return false;
    void *workspace = arena_alloc(req->memory, bern_logistic_evaluate_workspace(&model.matrix));
    bern_logistic_point point;
    if (!workspace) return false;
    bern_status status = bern_logistic_evaluate(&model.matrix, given->items, req->stop, workspace, &point);
    if (status == BERN_EDOMAIN)
        return reject(&req->fault, PROBLEM_INVALID_VALUE, "/coefficients",
                      "coefficients times the values of some row overflow a double, so its logit is unknown; the "
                      "largest is %s. If an iteration led here, it has diverged: shorten its steps",
                      number_text(largest_in_size(given->items, terms)).text);
    if (!request_check(req, status)) return false;
    write_design(req, &model);
    write_names(&req->out, "terms", model.terms, terms);
    write_vector(&req->out, "coefficients", given->items, terms);
    write_scores(&req->out, &point.scores);
    write_vector(&req->out, "score", point.score, terms);
    write_square(&req->out, "hessian", point.hessian, terms);
    return true;
}

static double estimate_loglik(const request *req) {
    bern_design bound = design_bound(req);
    return bounded_seconds(req, bern_logistic_evaluate_seconds(&bound));
}

const form logistic_loglik_form = {
    .description = "the likelihood of a logistic model",
    .model = MODEL_LOGISTIC,
    .allowed = DESIGN_FIELDS,
    .required = FIELD(DATA) | FIELD(COEFFICIENTS),
    .estimate_seconds = estimate_loglik,
    .answer = answer_loglik,
};
