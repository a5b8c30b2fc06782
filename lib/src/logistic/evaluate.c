/* The likelihood at coefficients that the caller gives. */
#include <math.h>

#include "logistic/pass.h"
#include "logistic/workspace.h"

size_t bern_logistic_evaluate_workspace(const bern_design *design) { return bern_model_bytes(design, false); }

/* A column of zeros has no scale, and any unit will do for it. */
static double unit_of(const bern_model *m, size_t term) {
    double scale = m->terms[term].scaling.scale;
    return scale > 0 ? scale : 1;
}

bern_status bern_logistic_evaluate(const bern_design *design, const double *coefficients, bern_stop stop,
                                   void *workspace, bern_logistic_point *out) {
    bern_model *m = bern_model_open(design, false, bern_best_kernel(), stop, workspace);
    if (!m) return BERN_EDOMAIN;
    size_t terms = m->space.size;
    for (size_t j = 0; j < terms; j++) {
        if (!isfinite(coefficients[j])) return BERN_EDOMAIN;
        m->at.beta[j] = coefficients[j] / unit_of(m, j);
    }
    bern_accumulate(m);
    if (m->stopped) return BERN_ESTOPPED;
    if (isnan(m->sums.loss)) return BERN_EDOMAIN;

    double *hessian = m->covariance, mass = m->totals.weighted_successes + m->totals.weighted_failures;
    for (size_t j = 0; j < terms; j++) {
        m->score[j] /= unit_of(m, j);
        for (size_t k = 0; k <= j; k++) {
            double information = m->gram[j * m->space.stride + k] / unit_of(m, j) / unit_of(m, k);
            hessian[j * terms + k] = hessian[k * terms + j] = information == 0 ? 0 : -information;
        }
    }
    bern_scores scores = {.trials = m->totals.successes + m->totals.failures,
                          .successes = m->totals.successes,
                          .log_likelihood = bern_saturated_log_likelihood(design) - m->sums.half_deviance,
                          .cross_entropy = m->sums.loss / mass,
                          .brier = m->sums.squared_error / mass};
    *out = (bern_logistic_point){scores, m->score, hessian};
    return BERN_OK;
}
