/* A short Newton step proves that a maximum exists. With d the step, the sum over rows of (r - w z'd) z is zero, for
 * residuals r and weights w. Where every |z'd| < 1, each factor r - w z'd has the sign of its row's outcome. No
 * direction can then raise the likelihood of one row without lowering that of another. So only a fit that is slow to
 * settle needs the search of separation.c. */
#include "logistic/newton.h"

#include <math.h>

#include "logistic/basis.h"
#include "logistic/pass.h"
#include "logistic/separation.h"
#include "logistic/work.h"
#include "numeric/roots.h"

enum {
    QUICK_STEPS = 14,
    PATIENT_STEPS = 2 * BERN_SATURATED_LOGIT, /* a far outlier holds each step to one unit of its own logit */
    STRETCHING_ROWS = 12000,                  /* in the sample, at most */
    STRETCHING_STEPS = 5,
    LONGEST_STRETCH = 10,
    CHORD_STEPS = 8,
    CHORD_SAVING = 3 /* the least ratio of a full pass to one for the score, at which those steps pay */
};

#define COSTLY_PASS 3e4 /* a pass that costs less is not worth saving */

/* A Newton step that moves no logit by this much changes the weights by under e, so it must gain. */
#define SAFE_MOVE 1.0
#define CHORD_DRIFT 0.5

/* ---- Along a line ---- */

/* The likelihood of the logits base + shift + length change, which needs no block of the design. A NULL is zeros. */
typedef struct {
    bern_model *m;
    const double *base, *changes;
    size_t stride; /* from one block that is used to the next */
} line;

typedef struct {
    double value;
    double by_shift, by_length;                      /* its slopes */
    double shift_shift, shift_length, length_length; /* minus its second derivatives */
} line_point;

static line_point measure_line(const line *along, double shift, double length) {
    bern_model *m = along->m;
    const bern_kernel *kernel = m->space.kernel;
    bern_link_rows *link = m->block.link;
    bern_link_sums sums = {0};
    line_point at = {0};
    double ones[BERN_BLOCK_ROWS], weighted[BERN_BLOCK_ROWS];
    kernel->fill(ones, BERN_BLOCK_ROWS, 1);
    for (size_t first = 0; first < m->design.rows && !bern_should_stop(m); first += along->stride) {
        size_t count = bern_block_count(m->design.rows, first), padded = bern_round_up(count, BERN_ROW_MULTIPLE);
        kernel->fill(link->change, padded, 0);
        if (along->changes) memcpy(link->change, along->changes + first, count * sizeof(double));
        for (size_t i = 0; i < count; i++) link->logit[i] = along->base[first + i] + shift + length * link->change[i];
        bern_link(m, first, count, &sums);
        for (size_t i = 0; i < padded; i++) weighted[i] = link->root_weight[i] * link->change[i];
        at.by_shift += kernel->dot(link->residual, ones, padded);
        at.by_length += kernel->dot(link->residual, link->change, padded);
        at.shift_shift += kernel->dot(link->root_weight, link->root_weight, padded);
        at.shift_length += kernel->dot(link->root_weight, weighted, padded);
        at.length_length += kernel->dot(weighted, weighted, padded);
    }
    at.value = -sums.half_deviance;
    return at;
}

static bern_slope excess_of_successes(double intercept, const void *along) {
    line_point at = measure_line(along, intercept, 0);
    return (bern_slope){.value = -at.by_shift, .slope = at.shift_shift};
}

void bern_move_to_null(bern_model *m) {
    bern_clear(m->space, m->at.beta);
    bern_clear(m->space, m->step);
    bern_clear_rotation(m);
    if (!m->design.intercept) return;
    double successes = m->totals.weighted_successes, failures = m->totals.weighted_failures;
    if (successes == 0 || failures == 0) {
        m->at.beta[0] = log(fmax(m->totals.successes, 0.5) / fmax(m->totals.failures, 0.5));
        return;
    }
    m->at.beta[0] = log(successes / failures);
    if (!m->design.offsets) return;
    line offsets = {.m = m, .base = m->design.offsets, .stride = BERN_BLOCK_ROWS};
    m->at.beta[0] = bern_root_until(excess_of_successes, &offsets, -INFINITY, INFINITY, m->at.beta[0], 1e-7);
}

/* The first step from the null model points the right way but falls short, and Newton's method would spend one or two
 * more passes on its length. Newton's method on that length and the intercept alone finds it from a sample of the
 * blocks. The sample's likelihood is tilted to have the slopes at the null model that all the rows have, and then no
 * longer depends on its own outcomes, which would make it far noisier. */
static void stretch_step(bern_model *m) {
    double *changes = m->scratch.stretch.changes, block[BERN_BLOCK_ROWS];
    line along = {m, m->logits, changes, BERN_BLOCK_ROWS * (1 + m->totals.rows / STRETCHING_ROWS)};
    for (size_t first = 0; first < m->design.rows && !bern_should_stop(m); first += along.stride) {
        bern_rows rows = bern_working_rows(m, &m->source, first);
        bern_rows_times(m, &rows, m->step, block);
        memcpy(changes + first, block, rows.count * sizeof(double));
    }
    line_point null = measure_line(&along, 0, 0);
    double shift_tilt = null.shift_length - null.by_shift, length_tilt = null.length_length - null.by_length;
    double shift = 0, length = 1, value = null.value;
    for (int steps = 0; steps < STRETCHING_STEPS; steps++) {
        line_point at = measure_line(&along, shift, length);
        at.value += shift * shift_tilt + length * length_tilt;
        if (!(at.value > value)) return;
        value = at.value;
        double by_shift = at.by_shift + shift_tilt, by_length = at.by_length + length_tilt;
        double coupling = m->design.intercept ? at.shift_length / at.shift_shift : 0;
        double longer = (by_length - coupling * by_shift) / (at.length_length - coupling * at.shift_length);
        if (m->design.intercept) shift += by_shift / at.shift_shift - coupling * longer;
        length += longer;
        if (fabs(longer) < 0.03 * length) break;
    }
    if (!(length > 0 && length < LONGEST_STRETCH && isfinite(shift))) return;
    bern_scale(m->space, m->step, length);
    m->step[0] += shift / m->at.rotation[0];
}

/* ---- Newton's method ---- */

/* Convergence is quadratic: after a step that moves no logit by more than this, the weights are right to well under its
 * square. Among many rows the largest move overstates the typical one, and a pass is costly. */
static double settled_move(const bern_model *m) { return m->totals.rows > 10000 ? 1e-4 : 1e-5; }

static void find_newton_step(bern_model *m) {
    double whitened[BERN_MAX_STRIDE];
    bern_lower_times(m->space, m->whitener, m->score, whitened);
    bern_upper_times(m->space, m->whitener, whitened, m->step);
}

/* The chord method: Newton's steps with the information kept as it is, which spares most of a pass over many terms.
 * While no logit has moved by more than d, no weight has changed by more than e^d, so each step cuts the error by
 * e^d - 1 or better. It stops one step short of where Newton's method would end, or else takes all its steps back. */
static void take_chord_steps(bern_model *m) {
    bern_space s = m->space;
    double start[BERN_MAX_STRIDE], start_score[BERN_MAX_STRIDE], drift = 0, last_move = 0;
    bern_copy(s, start, m->at.beta);
    bern_copy(s, start_score, m->score);
    for (int steps = 0; steps < CHORD_STEPS && !m->stopped; steps++) {
        find_newton_step(m);
        bern_add(s, m->at.beta, 1, m->step);
        bern_accumulate_score(m);
        double move = m->sums.moved;
        drift += move;
        if (!(drift < CHORD_DRIFT)) break;
        /* With the rate move / last_move, the next step leaves an error of move times its square. */
        if (move * sqrt(move) <= settled_move(m) * last_move) return;
        last_move = move;
    }
    bern_copy(s, m->at.beta, start);
    bern_copy(s, m->score, start_score);
}

/* Until overlap is known, weights that leave the basis ill-conditioned end the iteration: rounding could then pass for
 * a short step. */
static bern_status iterate(bern_model *m, bool overlap_known) {
    bool is_costly = bern_pass_work(m) > COSTLY_PASS;
    bool chord_pays = is_costly && bern_pass_work(m) > CHORD_SAVING * bern_score_pass_work(m);
    for (int steps = 0; steps < (overlap_known ? PATIENT_STEPS : QUICK_STEPS); steps++) {
        if (overlap_known && bern_rebase(m, &bern_plain_likelihood, m->safe_inflation) != BERN_OK) break;
        if (m->iterations > 0 && chord_pays) take_chord_steps(m);
        find_newton_step(m);
        if (m->iterations == 0 && is_costly) stretch_step(m);
        double share = bern_advance(m, &bern_plain_likelihood, m->value, SAFE_MOVE);
        bool well_conditioned = m->inflation <= m->safe_inflation;
        m->iterations++;
        if (m->stopped || share == 0 || (!overlap_known && !well_conditioned)) break;
        if (share == 1 && m->sums.moved <= settled_move(m) && well_conditioned) {
            find_newton_step(m); /* the last digits of the coefficients need no further pass */
            bern_add(m->space, m->at.beta, 1, m->step);
            return BERN_OK;
        }
    }
    return m->stopped ? BERN_ESTOPPED : BERN_ENOCONVERGE;
}

bern_status bern_maximize(bern_model *m) {
    bern_status status = iterate(m, false);
    if (status != BERN_ENOCONVERGE) return status;
    status = bern_check_separation(m);
    if (status != BERN_OK) return status;
    bern_measure(m, &bern_plain_likelihood);
    return iterate(m, true);
}
