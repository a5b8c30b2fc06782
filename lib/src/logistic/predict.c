/* The model at coefficients that are already known: on new rows, or as the caller gives them. */
#include <math.h>

#include "logistic/model.h"

static double logistic(double logit) {
    double e = exp(-fabs(logit));
    return (logit > 0 ? 1 : e) / (1 + e);
}

/* The variance of a logit is |M z|^2, a sum of squares in the working basis. As x'Cx in the caller's terms it would
 * cancel to nothing for a column of timestamps. */
bern_status bern_logistic_predict(const bern_logistic_result *fit, const double *const *columns, size_t rows,
                                  bern_stop stop, bern_prediction *out) {
    bern_model m = *fit->model;
    const bern_kernel *kernel = m.space.kernel;
    double logits[BERN_BLOCK_ROWS], variances[BERN_BLOCK_ROWS];
    m.stop = stop;
    for (size_t first = 0; first < rows; first += BERN_BLOCK_ROWS) {
        if (bern_should_stop(&m, 0)) return BERN_ESTOPPED;
        size_t count = bern_block_count(rows, first);
        bern_block block = bern_working_block(&m, columns, rows, first);
        kernel->combine(block, m.at.beta, logits);
        kernel->transform(block, m.whitener, m.space.stride);
        kernel->squares(block, variances);
        for (size_t j = m.design.intercept; j < fit->terms; j++) /* the block leaves out collinear terms */
            for (size_t i = 0; fit->coefficients[j].collinear && i < count; i++)
                if (isnan(columns[j - m.design.intercept][first + i])) logits[i] = NAN;
        for (size_t i = 0; i < count; i++) {
            double logit = logits[i], margin = m.critical_z * sqrt(variances[i]);
            out[first + i] = (bern_prediction){logistic(logit), {logistic(logit - margin), logistic(logit + margin)}};
        }
    }
    return BERN_OK;
}

size_t bern_logistic_evaluate_workspace(const bern_design *design) { return bern_model_bytes(design, false); }

bern_status bern_logistic_evaluate(const bern_design *design, const double *coefficients, bern_stop stop,
                                   void *workspace, bern_logistic_point *out) {
    bern_model *m = bern_model_open(design, false, bern_best_kernel(), stop, workspace);
    if (!m) return BERN_EDOMAIN;
    size_t terms = m->space.size;
    for (size_t j = 0; j < terms; j++) {
        if (!isfinite(coefficients[j])) return BERN_EDOMAIN;
        if (m->terms[j].scale > 0) m->at.beta[j] = coefficients[j] / m->terms[j].scale;
    }
    bern_accumulate(m);
    if (m->stopped) return BERN_ESTOPPED;
    if (isnan(m->sums.loss)) return BERN_EDOMAIN;

    double units[BERN_MAX_STRIDE], *hessian = m->covariance, trials = m->successes + m->failures;
    for (size_t j = 0; j < terms; j++) {
        units[j] = m->terms[j].scale > 0 ? m->terms[j].scale : 1;
        m->score[j] /= units[j];
        for (size_t k = 0; k <= j; k++)
            hessian[j * terms + k] = hessian[k * terms + j] =
                0 - m->gram[j * m->space.stride + k] / units[j] / units[k];
    }
    bern_scores scores = {.trials = trials,
                          .successes = m->successes,
                          .log_likelihood = bern_saturated_log_likelihood(design) - m->sums.half_deviance,
                          .cross_entropy = m->sums.loss / trials,
                          .brier = m->sums.squared_error / trials};
    *out = (bern_logistic_point){scores, m->score, hessian};
    return BERN_OK;
}
