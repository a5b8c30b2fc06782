/* From the maximum in the working basis to the Wald table in the caller's terms. */
#include <math.h>

#include "logistic/model.h"
#include "numeric/distributions.h"

/* `factor` is F = M T, the whitener of the standardised terms, and L = F^-1 is the Cholesky factor of their
 * information. Dropping the intercept's column from L centres the terms on their weighted means; rows of unit length
 * then give each unit information. Spoils `factor`. */
static void diagnose(bern_model *m, double *factor, bern_logistic_result *out) {
    bern_space s = m->space;
    double *unit = m->spare[1], whitened[BERN_MAX_STRIDE], score[BERN_MAX_STRIDE];
    bern_lower_inverse(s, factor, unit);
    for (size_t j = 0; j < s.size; j++) {
        double *row = unit + j * s.stride;
        if (m->design.intercept && j > 0) row[0] = 0;
        bern_scale(s, row, 1 / sqrt(bern_dot(s, row, row)));
    }
    bern_lower_times(s, m->whitener, m->score, whitened);
    bern_lower_times(s, unit, whitened, score);
    out->max_abs_score = 0;
    for (size_t j = 0; j < s.size; j++) out->max_abs_score = fmax(out->max_abs_score, fabs(score[j]));
    bern_lower_inverse(s, unit, factor);
    out->condition_number = s.size ? fmax(1, bern_lower_norm(s, unit) * bern_lower_norm(s, factor)) : NAN;
}

/* The covariance of the standardised terms is F'F. The scales come last, so that a standard error survives units in
 * which its square underflows. */
static void fill_table(bern_model *m, const double *factor) {
    bern_space s = m->space;
    size_t terms = bern_design_terms(&m->design);
    double *covariance = m->spare[1], estimates[BERN_MAX_STRIDE], intercept[BERN_MAX_STRIDE] = {0};
    bern_upper_times(s, m->at.rotation, m->at.beta, estimates);
    estimates[0] = bern_uncentred(m, estimates);
    bern_lower_square(s, factor, covariance);
    for (size_t i = 0; i < s.size; i++) intercept[i] = bern_uncentred(m, factor + i * s.stride);
    bern_upper_times(s, factor, intercept, covariance);
    covariance[0] = bern_dot(s, intercept, intercept);

    for (size_t i = 0; i < terms * terms; i++) m->covariance[i] = NAN;
    for (size_t j = 0; j < s.size; j++) {
        bern_term a = m->terms[j];
        for (size_t k = j; k < s.size; k++) {
            bern_term b = m->terms[k];
            m->covariance[a.index * terms + b.index] = m->covariance[b.index * terms + a.index] =
                covariance[j * s.stride + k] * a.scale * b.scale;
        }
        double estimate = estimates[j], error = sqrt(covariance[j * s.stride + j]), margin = m->critical_z * error;
        m->coefficients[a.index] = (bern_coefficient){
            .far_out = a.reach > BERN_FAR_SPREADS,
            .estimate = estimate * a.scale,
            .std_error = error * a.scale,
            .z = estimate / error,
            .p_value = bern_normal_p_value(estimate / error, BERN_TWO_SIDED),
            .interval = {(estimate - margin) * a.scale, (estimate + margin) * a.scale},
        };
    }
}

void bern_summarize(bern_model *m, bern_logistic_result *out) {
    bern_space s = m->space;
    double *factor = m->spare[0], trials = m->successes + m->failures;
    bern_clear_matrix(s, factor);
    for (size_t j = 0; j < s.size; j++)
        bern_upper_times(s, m->at.rotation, m->whitener + j * s.stride, factor + j * s.stride);
    fill_table(m, factor);
    diagnose(m, factor, out);
    out->covariance = m->covariance;
    out->deviance = fmax(0, 2 * m->sums.half_deviance);
    out->log_likelihood = bern_saturated_log_likelihood(&m->design) - out->deviance / 2;
    out->aic = 2 * ((double)s.size - out->log_likelihood);
    out->cross_entropy = m->sums.loss / trials;
    out->brier = m->sums.squared_error / trials;
    out->auc = bern_auc(m);
    out->iterations = m->iterations;
    out->model = m;
}
