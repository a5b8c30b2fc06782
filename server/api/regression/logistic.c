#include "api/regression/logistic.h"

#include "api/frame/fields.h"
#include "api/frame/reply_members.h"
#include "api/frame/work.h"
#include "api/regression/design.h"
#include "api/regression/logistic_faults.h"
#include "api/table/input.h"
#include "wire/limits.h"

/* ---- What both forms share ---- */

/* Until the columns are read there is only a bound on the terms. That is enough to choose a thread, but the refusal of
 * too much work has to wait for the true count. */
static double bounded_seconds(const request *req, double seconds) {
    return fmin(work_seconds(WORK_STORED_CELL, (double)table_columns(req)->rows) + seconds, MAX_WORK_SECONDS / 2.0);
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
    size_t written, rows;
} prediction_stream;

static bool write_more_predictions(request *req) {
    enum { ROWS_A_PIECE = 512 };
    static const bern_prediction unknown = {NAN, {NAN, NAN}};
    prediction_stream *stream = req->stream;
    writer *out = &req->out;
    for (size_t end = stream->written + ROWS_A_PIECE; stream->written < stream->rows; stream->written++) {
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

static bool write_predictions(request *req, const design *model, const bern_logistic_result *fit,
                              const new_rows *rows) {
    const double **columns = design_expand(req, model, rows->features, rows->rows_used);
    bern_prediction *made = arena_alloc(req->memory, rows->rows * sizeof *made);
    prediction_stream *stream = req->stream = arena_alloc(req->memory, sizeof *stream);
    if (!columns || !made || !stream) return false;
    if (rows->rows_used > 0 &&
        !request_check(req, bern_logistic_predict(fit, columns, rows->rows_used, req->stop, made)))
        return false;
    if (rows->rows_used < rows->rows) warn(&req->warnings, WARNING_MISSING_VALUES);
    *stream = (prediction_stream){.next = made, .left_out = rows->left_out, .rows = rows->rows};
    write_array(&req->out, "predictions");
    if (write_more_predictions(req)) req->write_more = write_more_predictions;
    return true;
}

static bern_logistic_options options_of(const request *req) {
    return (bern_logistic_options){.penalty = req->settings.penalty,
                                   .level = req->settings.level,
                                   .stop = req->stop,
                                   .most_work = MAX_WORK_SECONDS / work_seconds(WORK_STEP, 1)};
}

static double fit_seconds(const request *req, const bern_design *matrix) {
    bern_logistic_options options = options_of(req);
    size_t terms = bern_design_terms(matrix),
           new_row_count = req->bulk.predict ? held_table_size(req->bulk.predict).rows : 0;
    double steps = bern_logistic_work(matrix, &options) + bern_logistic_predict_work(matrix, new_row_count);
    return work_seconds(WORK_STEP, steps) + work_seconds(WORK_NUMBER, (double)(terms * terms));
}

static bool answer_fit(request *req) {
    design model;
    new_rows rows = {0};
    if (!design_read(req, &model) || !logistic_check_estimable(req, &model) ||
        !request_afford(req, fit_seconds(req, &model.matrix),
                        "use fewer rows or terms, or merge equal rows into counts with trials_column") ||
        !(model.matrix.columns = design_expand(req, &model, model.table->features, model.matrix.rows)) ||
        (req->bulk.predict && !new_rows_read(req, model.table, &rows)))
        return false;
    bern_logistic_options options = options_of(req);
    void *workspace = arena_alloc(req->memory, bern_logistic_workspace(&model.matrix));
    if (!workspace) return false;
    bern_logistic_result fit;
    bern_status status = bern_logistic_fit(&model.matrix, &options, workspace, &fit);
    if (status != BERN_OK) return logistic_refuse_fit(req, &model, &fit, status);
    logistic_warn_of_collinear(req, &model, &fit);
    write_fit(req, &model, &fit);
    return !req->bulk.predict || write_predictions(req, &model, &fit, &rows);
}

static double estimate_fit(const request *req) {
    bern_design bound = design_shape(req);
    if (bern_design_terms(&bound) > BERN_MAX_TERMS) return 0;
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
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/coefficients",
                      "coefficients has length %zu; give one for each of the %zu terms, in this order: %s",
                      given->count, terms, quoted_list(req->memory, model.terms, terms));
    if (!request_afford(req, work_seconds(WORK_STEP, bern_logistic_evaluate_work(&model.matrix)),
                        "send the rows in shards, whose results add up") ||
        !(model.matrix.columns = design_expand(req, &model, model.table->features, model.matrix.rows)))
        return false;
    void *workspace = arena_alloc(req->memory, bern_logistic_evaluate_workspace(&model.matrix));
    bern_logistic_point point;
    if (!workspace) return false;
    bern_status status = bern_logistic_evaluate(&model.matrix, given->items, req->stop, workspace, &point);
    if (status == BERN_EDOMAIN) return logistic_refuse_overflow(req);
    if (!request_check(req, status)) return false;
    write_design(req, &model);
    write_texts(&req->out, "terms", model.terms, terms);
    write_vector(&req->out, "coefficients", given->items, terms);
    write_scores(&req->out, &point.scores);
    write_vector(&req->out, "score", point.score, terms);
    write_square(&req->out, "hessian", point.hessian, terms);
    return true;
}

static double estimate_loglik(const request *req) {
    bern_design bound = design_shape(req);
    if (bern_design_terms(&bound) > BERN_MAX_TERMS) return 0;
    return bounded_seconds(req, work_seconds(WORK_STEP, bern_logistic_evaluate_work(&bound)));
}

const form logistic_loglik_form = {
    .description = "the likelihood of a logistic model",
    .model = MODEL_LOGISTIC,
    .allowed = DESIGN_FIELDS,
    .required = FIELD(DATA) | FIELD(COEFFICIENTS),
    .estimate_seconds = estimate_loglik,
    .answer = answer_loglik,
};
