/* Newton's method for the plain likelihood.
 *
 * A short Newton step proves that a maximum exists. With d the step, the rows' residuals r - w z'd weigh the rows z to
 * a sum of zero, and where every |z'd| < 1 each keeps the sign of its outcome. No direction can then gain on one row
 * without losing on another. So only a fit that is slow to settle needs the search of separation.c. */
#include <math.h>

#include "logistic/model.h"

enum {
    QUICK_STEPS = 14,
    PATIENT_STEPS = 2 * BERN_SATURATED_LOGIT, /* a far outlier holds each step to one unit of its own logit */
    MAX_SHORTENINGS = 50
};

/* Convergence is quadratic: after a step that moves no logit by more than this, they are right to about its square. */
#define SETTLED 1e-5

void bern_move_to_null(bern_model *m) {
    bern_clear(m->space, m->at.beta);
    bern_clear(m->space, m->step);
    bern_identity(m->space, m->at.rotation);
    m->at.rotated = false;
    if (m->design.intercept) m->at.beta[0] = log(fmax(m->successes, 0.5) / fmax(m->failures, 0.5));
}

double bern_advance(bern_model *m, bern_penalty penalty, double floor) {
    bern_space s = m->space;
    double start[BERN_MAX_STRIDE], share = 1;
    double rounding = 1e-13 * (fabs(floor) + sqrt(m->successes + m->failures)) + 1e-15 * m->inflation;
    bern_copy(s, start, m->at.beta);
    for (int attempt = 0; attempt < MAX_SHORTENINGS && !m->stopped; attempt++) {
        bern_copy(s, m->at.beta, start);
        bern_add(s, m->at.beta, 1, m->step);
        bern_measure(m, penalty);
        bool must_rise = penalty == BERN_PENALTY_NONE && m->sums.moved < 1; /* as the weights change by under e */
        if (m->inflation <= BERN_WEAK_INFLATION && (must_rise || m->value >= floor - rounding)) return share;
        double factor = fmin(0.5, sqrt(8 / m->sums.moved)); /* halving, and faster after a wild step */
        bern_scale(s, m->step, factor);
        share *= factor;
    }
    return 0;
}

static void find_newton_step(bern_model *m) {
    double whitened[BERN_MAX_STRIDE];
    bern_lower_times(m->space, m->whitener, m->score, whitened);
    bern_upper_times(m->space, m->whitener, whitened, m->step);
}

/* Until overlap is known, weights that leave the basis ill-conditioned end the climb: rounding could then pass for a
 * short step. */
static bern_status climb(bern_model *m, bool overlap_known) {
    for (int steps = 0; steps < (overlap_known ? PATIENT_STEPS : QUICK_STEPS); steps++) {
        if (overlap_known && bern_rebase(m, BERN_PENALTY_NONE, BERN_SAFE_INFLATION) != BERN_OK) break;
        find_newton_step(m);
        double share = bern_advance(m, BERN_PENALTY_NONE, m->value);
        m->iterations++;
        if (m->stopped || share == 0 || (!overlap_known && m->inflation > BERN_SAFE_INFLATION)) break;
        if (share == 1 && m->sums.moved <= SETTLED && m->inflation <= BERN_SAFE_INFLATION) {
            find_newton_step(m); /* the last digits of the coefficients need no further pass */
            bern_add(m->space, m->at.beta, 1, m->step);
            return BERN_OK;
        }
    }
    return m->stopped ? BERN_ESTOPPED : BERN_ENOCONVERGE;
}

bern_status bern_maximize(bern_model *m) {
    bern_status status = climb(m, false);
    if (status != BERN_ENOCONVERGE) return status;
    status = bern_check_separation(m);
    if (status != BERN_OK) return status;
    bern_measure(m, BERN_PENALTY_NONE);
    return climb(m, true);
}
