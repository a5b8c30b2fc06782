#include "api/regression/logistic_reply.h"

#include "api/frame/fields.h"
#include "api/frame/reply_members.h"
#include "bernoulli/clusters.h"
#include "bernoulli/interval.h"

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

static void write_model(request *req, const regression *model) {
    writer *out = &req->out;
    const typed_table *table = model->table;
    if (table->missing > 0) warn(&req->warnings, WARNING_MISSING_VALUES);
    write_text(out, "model", "logistic");
    write_count(out, "rows", table->rows + table->empty_rows);
    write_count(out, "missing", table->missing);
    write_number(out, "trials", table->all_trials);
    write_number(out, "successes", table->all_successes);
    write_bool(out, "intercept", model->design.intercept);
}

void write_logistic_point(request *req, const regression *model, const bern_logistic_point *point) {
    writer *out = &req->out;
    write_model(req, model);
    write_texts(out, "terms", model->term_names, model->term_count);
    write_vector(out, "coefficients", req->settings.coefficients.items, model->term_count);
    write_scores(out, &point->scores);
    write_vector(out, "score", point->score, model->term_count);
    write_square(out, "hessian", point->hessian, model->term_count);
}

/* ---- The fit ---- */

static void write_method(writer *out, bern_inference inference) {
    write_text(out, "method", bern_method_name(inference == BERN_INFERENCE_WALD ? BERN_WALD : BERN_LIKELIHOOD));
}

void write_df(request *req, double df) {
    if (!is_given(req, FIELD(CLUSTER)) && !is_given(req, FIELD(WEIGHT))) return;
    if (df < BERN_FEW_DF) warn(&req->warnings, WARNING_FEW_CLUSTERS);
    write_number(&req->out, "df", df);
}

static void write_coefficient(request *req, const char *name, const bern_coefficient *term) {
    writer *out = &req->out;
    write_object(out, NULL);
    write_text(out, "name", name);
    write_number(out, "estimate", term->estimate);
    write_number(out, "std_error", term->std_error);
    write_number(out, "z", term->z);
    write_df(req, term->df);
    write_p_value(out, term->p_value);
    write_bounds(out, term->interval);
    write_object(out, "odds_ratio");
    write_number(out, "estimate", term->odds_ratio);
    write_bounds(out, term->odds_ratio_interval);
    write_object_end(out);
    write_object_end(out);
}

static void write_test(writer *out, const bern_joint_test *test) {
    if (test->df == 0) {
        write_null(out, "test");
        return;
    }
    write_object(out, "test");
    write_method(out, test->inference);
    write_number(out, "statistic", test->statistic);
    write_count(out, "df", test->df);
    if (isfinite(test->denominator_df)) write_number(out, "denominator_df", test->denominator_df);
    write_p_value(out, test->p_value);
    write_object_end(out);
}

static void write_range(writer *out, const double *numbers, size_t rows) {
    bern_bounds range = {numbers[0], numbers[0]};
    for (size_t row = 1; row < rows; row++) {
        range.lower = numbers[row] < range.lower ? numbers[row] : range.lower;
        range.upper = numbers[row] > range.upper ? numbers[row] : range.upper;
    }
    write_number(out, "minimum", range.lower);
    write_number(out, "maximum", range.upper);
}

static void write_columns(writer *out, const regression *model, bern_interaction parts) {
    write_array(out, "columns");
    for (size_t k = 0; k < parts.count; k++) write_text(out, NULL, model->feature_names[parts.columns[k]]);
    write_array_end(out);
}

static void write_features(writer *out, const regression *model, const bern_logistic_result *fit) {
    const bern_design *design = &model->design;
    write_array(out, "features");
    for (size_t f = 0; f < bern_design_features(design); f++) {
        const bern_feature *feature = &fit->features[f];
        write_object(out, NULL);
        write_text(out, "name", model->feature_names[f]);
        write_texts(out, "terms", model->term_names + feature->terms.first, feature->terms.count);
        if (f >= design->column_count)
            write_columns(out, model, bern_feature_columns(design, f));
        else if (model->table->features[f].is_factor)
            write_text(out, "reference", model->table->features[f].levels[design->factors[f].reference]);
        else if (fit->effects)
            write_range(out, design->columns[f], design->rows);
        write_test(out, &feature->test);
        write_object_end(out);
    }
    write_array_end(out);
}

static void write_effect(request *req, const char *name, const bern_marginal_effect *effect) {
    writer *out = &req->out;
    write_object(out, NULL);
    write_text(out, "name", name);
    write_number(out, "estimate", effect->estimate);
    write_number(out, "std_error", effect->std_error);
    write_df(req, effect->df);
    write_bounds(out, effect->interval);
    write_p_value(out, effect->p_value);
    if (!isnan(effect->ratio.estimate)) {
        write_object(out, "ratio");
        write_number(out, "estimate", effect->ratio.estimate);
        write_df(req, effect->ratio.df);
        write_bounds(out, effect->ratio.interval);
        write_object_end(out);
    }
    write_object_end(out);
}

static void write_effects(request *req, const regression *model, const bern_logistic_result *fit) {
    writer *out = &req->out;
    write_array(out, "effects");
    for (size_t column = 0; column < model->design.column_count; column++) {
        bern_term_span terms = fit->features[column].terms;
        for (size_t j = terms.first; j < terms.first + terms.count; j++)
            write_effect(req, model->term_names[j], &fit->effects[j]);
    }
    write_array_end(out);
}

static void write_units(writer *out, double units) {
    write_object(out, "clusters");
    write_number(out, "count", units);
    write_number(out, "df", units - 1);
    write_object_end(out);
}

static void write_diagnostics(writer *out, const bern_logistic_result *fit) {
    write_object(out, "diagnostics");
    write_count(out, "iterations", fit->iterations);
    write_number(out, "max_abs_score", fit->max_abs_score);
    write_number(out, "condition_number", fit->condition_number);
    write_number(out, "auc", fit->auc);
    write_number(out, "brier", fit->brier);
    write_object_end(out);
}

static void raise_warnings(request *req, const regression *model, const bern_logistic_result *fit) {
    const double overdispersed_below = 0.001;
    const char *collinear[BERN_MAX_TERMS];
    size_t count = 0;
    for (size_t j = 0; j < fit->terms; j++)
        if (fit->coefficients[j].collinear) collinear[count++] = model->term_names[j];
    if (count > 0) warn_about(&req->warnings, WARNING_COLLINEAR, quoted_list(req->memory, collinear, count));
    if (fit->dispersion.value < overdispersed_below) warn(&req->warnings, WARNING_OVERDISPERSED);
    if (fit->search_was_cut) warn(&req->warnings, WARNING_SEARCH_CUT);
    if (fit->few_events && fit->inference == BERN_INFERENCE_WALD) warn(&req->warnings, WARNING_FEW_EVENTS);
}

void write_logistic_fit(request *req, const regression *model, const bern_logistic_result *fit) {
    writer *out = &req->out;
    raise_warnings(req, model, fit);
    write_model(req, model);
    write_number(out, "level", req->settings.level);
    write_text(out, "penalty", fields[FIELD_PENALTY].choice(req->settings.penalty));
    write_method(out, fit->inference);
    if (fit->units > 0) write_units(out, fit->units);
    write_array(out, "coefficients");
    for (size_t j = 0; j < fit->terms; j++) write_coefficient(req, model->term_names[j], &fit->coefficients[j]);
    write_array_end(out);
    write_features(out, model, fit);
    write_test(out, &fit->test);
    if (fit->effects) write_effects(req, model, fit);
    write_square(out, "covariance", fit->covariance, fit->terms);
    write_number(out, "log_likelihood", fit->log_likelihood);
    if (req->settings.penalty == BERN_PENALTY_FIRTH)
        write_number(out, "penalized_log_likelihood", fit->penalized_log_likelihood);
    write_number(out, "cross_entropy", fit->cross_entropy);
    write_number(out, "deviance", fit->deviance);
    write_number(out, "null_deviance", fit->null_deviance);
    write_number(out, "aic", fit->aic);
    write_diagnostics(out, fit);
}
