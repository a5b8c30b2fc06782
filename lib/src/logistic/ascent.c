#include "logistic/ascent.h"

#include <math.h>

#include "logistic/basis.h"
#include "logistic/pass.h"
#include "logistic/work.h"

enum { MAX_STEPS = 2000, MAX_STAGES = 200 };

static double *contrast_of(const bern_ascent *self, size_t held) {
    return self->m->scratch.ascent.contrasts + held * self->m->space.stride;
}

static double *path_of(const bern_ascent *self, size_t held) {
    return self->m->scratch.ascent.paths + held * self->m->space.stride;
}

void bern_times_inverse(const bern_ascent *self, const double *x, double *out) {
    bern_space s = self->m->space;
    bern_clear(s, out);
    for (size_t j = 0; j < s.size; j++) out[j] = bern_dot(s, self->m->scratch.ascent.inverse + j * s.stride, x);
    self->m->work += (double)s.size * (4 + 0.1 * (double)s.size);
}

/* ---- Steps ---- */

/* Takes out of the step whatever would move a held coefficient. */
static void keep_held(const bern_ascent *self) {
    bern_model *m = self->m;
    for (size_t i = 0; i < self->held.count; i++)
        bern_add(m->space, m->step, -bern_dot(m->space, contrast_of(self, i), m->step), path_of(self, i));
}

static void plan_step(bern_ascent *self) {
    bern_model *m = self->m;
    bern_space s = m->space;
    bern_copy(s, self->free_score, m->score);
    for (size_t i = 0; i < self->held.count; i++) {
        double *contrast = contrast_of(self, i), *path = path_of(self, i);
        bern_contrast(m, self->held.first + i, contrast);
        for (size_t k = 0; k < i; k++)
            bern_add(s, contrast, -bern_dot(s, contrast, path_of(self, k)), contrast_of(self, k));
        bern_times_inverse(self, contrast, path);
        bern_scale(s, path, 1 / bern_dot(s, contrast, path));
        self->slope = bern_dot(s, path, self->free_score);
        bern_add(s, self->free_score, -self->slope, contrast);
    }
    bern_times_inverse(self, self->free_score, m->step);
    keep_held(self); /* against rounding */
    self->gain = bern_dot(s, self->free_score, m->step) / 2;
}

/* Makes H the inverse of the information, in a basis that can hold it. */
static bern_status reset_curvature(const bern_ascent *self) {
    bern_model *m = self->m;
    bern_status status = bern_rebase(m, self->objective, m->safe_inflation);
    bern_lower_square(m->space, m->whitener, m->scratch.ascent.inverse);
    m->work += bern_algebra_work((double)m->space.size);
    return status;
}

/* The BFGS update, after which H fall = step. */
static void learn_curvature(const bern_ascent *self, const double *fall) {
    bern_model *m = self->m;
    bern_space s = m->space;
    double image[BERN_MAX_STRIDE], curvature = bern_dot(s, m->step, fall);
    bern_times_inverse(self, fall, image);
    double stretch = 1 + bern_dot(s, fall, image) / curvature;
    for (size_t j = 0; j < s.size; j++) {
        double *row = m->scratch.ascent.inverse + j * s.stride;
        bern_add(s, row, (stretch * m->step[j] - image[j]) / curvature, m->step);
        bern_add(s, row, -m->step[j] / curvature, image);
    }
}

/* Whether the information can stand in for the curvature of the penalised likelihood. Over the last step, the penalty's
 * gradient must have changed by under a twentieth of what the information accounts for. And the gain that it promises
 * must be one that the data can give: far from them, the information vanishes while the penalty keeps its slope. */
static bool information_will_do(const bern_model *m, const double *penalty_fall) {
    bern_space s = m->space;
    double fall[BERN_MAX_STRIDE], step[BERN_MAX_STRIDE], score[BERN_MAX_STRIDE];
    bern_lower_times(s, m->whitener, penalty_fall, fall);
    bern_lower_times(s, m->whitener, m->score, score);
    bern_copy(s, step, m->step);
    bern_upper_solve(s, m->whitener, step);
    return 400 * bern_dot(s, fall, fall) <= bern_dot(s, step, step) &&
           bern_dot(s, score, score) <= 10 * (m->sums.half_deviance + (double)s.size);
}

/* Takes `step`, which is H free_score, and brings H up to date. Without that the value may fall. `taken` is the share
 * of the step that could be taken. */
static bern_status take_step(const bern_ascent *self, const double *free_score, double *taken) {
    bern_model *m = self->m;
    bern_space s = m->space;
    double fall[BERN_MAX_STRIDE], penalty_fall[BERN_MAX_STRIDE];
    bern_copy(s, fall, m->score);
    bern_copy(s, penalty_fall, m->penalty_score);
    double share = bern_advance(m, self->objective, free_score ? m->value : -INFINITY, 0);
    *taken = share;
    if (m->stopped) return BERN_ESTOPPED;
    if (share == 0) return BERN_ENOCONVERGE;
    bern_add(s, fall, -1, m->score);
    bern_add(s, penalty_fall, -1, m->penalty_score);
    if (m->inflation > m->safe_inflation || information_will_do(m, penalty_fall)) return reset_curvature(self);
    if (!free_score) return BERN_OK;
    /* Powell's damping: a penalised likelihood is not concave everywhere, and H must stay positive definite. */
    double expected = share * bern_dot(s, m->step, free_score), found = bern_dot(s, m->step, fall);
    if (found < 0.2 * expected) {
        double kept = 0.8 * expected / (expected - found);
        bern_scale(s, fall, kept);
        bern_add(s, fall, (1 - kept) * share, free_score);
    }
    if (expected > 0) learn_curvature(self, fall);
    return BERN_OK;
}

/* ---- Searches ---- */

/* Steps until the gain to come is under `tolerance`, or too small to change on which side of `target` it ends. */
static bern_status iterate(bern_ascent *self, double tolerance, double target) {
    double least_gain = INFINITY;
    for (int steps = 0, idle = 0; steps < MAX_STEPS; steps++) {
        plan_step(self);
        double gap = isnan(target) ? 0 : fabs(bern_final_value(self) - target);
        if (fabs(self->gain) <= tolerance + 1e-5 * gap * fmin(gap, 1)) return BERN_OK;
        idle = self->gain < least_gain ? 0 : idle + 1;
        least_gain = fmin(least_gain, self->gain);
        if (idle >= 5 && fabs(self->gain) < 1e-12) return BERN_OK; /* what is left is rounding */
        if (self->last_measurement > 0 && self->m->measurements > self->last_measurement) break;
        double taken;
        /* Rounding in a long run of updates can cost H its definiteness. */
        bern_status status = self->gain > 0 ? take_step(self, self->free_score, &taken) : reset_curvature(self);
        if (status != BERN_OK) return status;
        self->m->iterations++;
    }
    return BERN_ENOCONVERGE;
}

static bern_status start_here(bern_ascent *self) {
    bern_measure(self->m, self->objective);
    bern_status status = reset_curvature(self);
    plan_step(self);
    return status;
}

bern_status bern_return_to(bern_ascent *self, const bern_position *position) {
    bern_copy_position(self->m, &self->m->at, position);
    return start_here(self);
}

bern_status bern_maximize_freely(bern_ascent *self) {
    self->held = (bern_term_span){0};
    bern_status status = start_here(self);
    return status == BERN_OK ? iterate(self, 1e-22, NAN) : status;
}

void bern_mark_maximum(bern_ascent *self) {
    bern_model *m = self->m;
    self->maximum.value = m->value;
    self->maximum.inflation = m->inflation;
    bern_copy(m->space, self->maximum.score, m->score);
    bern_copy(m->space, self->maximum.penalty_score, m->penalty_score);
    bern_copy_position(m, &m->scratch.ascent.maximum, &m->at);
    bern_lower_square(m->space, m->whitener, m->scratch.ascent.maximum_inverse);
}

void bern_hold(bern_ascent *self, bern_term_span places) {
    bern_model *m = self->m;
    m->value = self->maximum.value;
    m->inflation = self->maximum.inflation;
    bern_copy(m->space, m->score, self->maximum.score);
    bern_copy(m->space, m->penalty_score, self->maximum.penalty_score);
    bern_copy_position(m, &m->at, &m->scratch.ascent.maximum);
    bern_copy_matrix(m->space, m->scratch.ascent.inverse, m->scratch.ascent.maximum_inverse);
    self->held = places;
    plan_step(self);
}

double bern_held_value(const bern_ascent *self) {
    return bern_dot(self->m->space, contrast_of(self, 0), self->m->at.beta);
}

/* A move that must be shortened is made in stages. */
bern_status bern_maximize_at(bern_ascent *self, double value, double target) {
    bern_model *m = self->m;
    bern_space s = m->space;
    for (int stage = 0; stage < MAX_STAGES; stage++) {
        keep_held(self);
        for (size_t i = 0; i < self->held.count; i++) {
            double from = bern_dot(s, contrast_of(self, i), m->at.beta);
            bern_add(s, m->step, (i == 0 ? value : 0) - from, path_of(self, i));
        }
        double taken;
        bern_status status = take_step(self, NULL, &taken);
        if (status == BERN_OK) status = iterate(self, 1e-12 + 1e-16 * fabs(m->value), target);
        if (status != BERN_OK || taken == 1) return status;
    }
    return BERN_ENOCONVERGE;
}
