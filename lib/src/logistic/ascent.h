/* Maximising any objective by a quasi-Newton method, freely or with some of the caller's coefficients held.
 *
 * The second derivatives of a penalty would cost rows x terms^3. Where it is nearly flat beside the likelihood, as in
 * large samples, the information Z'WZ stands in for the curvature; elsewhere BFGS updates learn it. H is the inverse of
 * that curvature. */
#ifndef BERNOULLI_LOGISTIC_ASCENT_H
#define BERNOULLI_LOGISTIC_ASCENT_H

#include "logistic/objective.h"

/* A coefficient is a'beta, in the units of bern_contrast. For each that is held, the model's scratch has two rows. That
 * of `contrasts` is a, made orthogonal to the earlier contrasts. That of `paths` is H a / a'H a, the direction in which
 * the constrained maximum moves with the coefficient. */
typedef struct {
    bern_model *m;
    const bern_objective *objective;
    bern_term_span held;       /* places */
    uint64_t last_measurement; /* unless 0, a search gives up once the model has made this many */

    /* The next step, which is in the model. */
    double slope;                       /* of the profile in the last coefficient held: its Lagrange multiplier */
    double free_score[BERN_MAX_STRIDE]; /* the score less its parts along the contrasts; the step is H times this */
    double gain;                        /* that the step should bring */

    /* What was measured at the position `maximum`, whose H is `maximum_inverse`. */
    struct {
        double value, inflation, score[BERN_MAX_STRIDE], penalty_score[BERN_MAX_STRIDE];
    } maximum;
} bern_ascent;

/* The value that the present search would end at. */
static inline double bern_final_value(const bern_ascent *self) { return self->m->value + self->gain; }

/* out = H x. */
void bern_times_inverse(const bern_ascent *self, const double *x, double *out);

/* Moves to a position, learns the curvature anew, and plans a step. */
bern_status bern_return_to(bern_ascent *self, const bern_position *position);

/* Goes from `at` to a local maximum, to the last digits, with nothing held. */
bern_status bern_maximize_freely(bern_ascent *self);

/* Makes `at`, which has been measured, the maximum. */
void bern_mark_maximum(bern_ascent *self);

/* Returns to the maximum, holds the coefficients at those places, and plans a step. */
void bern_hold(bern_ascent *self, bern_term_span places);

/* The first coefficient that is held. */
double bern_held_value(const bern_ascent *self);

/* Takes the planned step, bent so that the first coefficient held moves to `value` and the others to 0, and maximises
 * over the rest. Unless `target` is NaN, it may end once it is clear on which side of that their maximum lies. */
bern_status bern_maximize_at(bern_ascent *self, double value, double target);

#endif
