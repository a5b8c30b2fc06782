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
    MAX_SHORTENINGS = 50,
    STRETCHING_TERMS = 12, /* with fewer, a pass over one column saves too little */
    STRETCHING_STEPS = 4
};

/* Convergence is quadratic: after a step that moves no logit by more than this, the weights are right to well under
 * its square. Among many rows the largest move overstates the typical one, and a pass is dear. */
static double settled_move(const bern_model *m) { return m->design.rows > 10000 ? 1e-4 : 1e-5; }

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

/* The first step from the null model points the right way but falls short, and Newton's method would spend two more
 * passes on its length. A regression on that step's logits alone finds the length for the price of one column. */
static void stretch_step(bern_model *m) {
    const bern_design *design = &m->design;
    const double *logits = m->row_values;
    double beta[BERN_MAX_LANES] = {0}, step[BERN_MAX_LANES] = {0};
    for (size_t first = 0; first < design->rows && !bern_should_stop(m, 0); first += BERN_BLOCK_ROWS) {
        m->space.kernel->combine(bern_working_block(m, design->columns, design->rows, first), m->step, m->rows->change);
        memcpy(m->row_values + first, m->rows->change, bern_block_count(design->rows, first) * sizeof(double));
    }
    bern_term terms[] = {{.index = 0, .scale = 1}, {.index = 1, .scale = 1}};
    size_t slope = design->intercept;
    double unit = m->at.rotation[0]; /* what the intercept's column holds */
    bern_model line = *m;
    line.design.columns = &logits, line.design.column_count = 1;
    line.space.size = slope + 1, line.space.stride = BERN_MAX_LANES;
    line.terms = terms, line.at = (bern_position){.beta = beta}, line.step = step;
    line.whitener = m->spare[0], line.row_values = NULL;
    beta[0] = m->at.beta[0] * unit;
    step[slope] = 1;
    bool close = false;
    for (int steps = 0; steps < STRETCHING_STEPS && !close; steps++) {
        double share = bern_advance(&line, BERN_PENALTY_NONE, line.value);
        m->stopped = line.stopped;
        if (share == 0) return;
        close = line.sums.moved < 1;
        find_newton_step(&line);
    }
    if (close) bern_add(line.space, beta, 1, step);
    bern_scale(m->space, m->step, beta[slope]);
    if (design->intercept) m->step[0] += beta[0] / unit - m->at.beta[0];
}

/* Until overlap is known, weights that leave the basis ill-conditioned end the climb: rounding could then pass for a
 * short step. */
static bern_status climb(bern_model *m, bool overlap_known) {
    for (int steps = 0; steps < (overlap_known ? PATIENT_STEPS : QUICK_STEPS); steps++) {
        if (overlap_known && bern_rebase(m, BERN_PENALTY_NONE, BERN_SAFE_INFLATION) != BERN_OK) break;
        find_newton_step(m);
        if (m->iterations == 0 && m->space.size >= STRETCHING_TERMS) stretch_step(m);
        double share = bern_advance(m, BERN_PENALTY_NONE, m->value);
        m->iterations++;
        if (m->stopped || share == 0 || (!overlap_known && m->inflation > BERN_SAFE_INFLATION)) break;
        if (share == 1 && m->sums.moved <= settled_move(m) && m->inflation <= BERN_SAFE_INFLATION) {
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
