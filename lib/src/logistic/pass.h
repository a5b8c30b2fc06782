/* Passes over the rows at the coefficients `at`. */
#ifndef BERNOULLI_LOGISTIC_PASS_H
#define BERNOULLI_LOGISTIC_PASS_H

#include "logistic/block.h"
#include "logistic/objective.h"

static inline double bern_logistic(double logit) {
    double e = exp(-fabs(logit));
    return (logit > 0 ? 1 : e) / (1 + e);
}

/* Each row's logit, with the offsets of the source that the rows came from. */
void bern_row_logits(bern_model *m, const bern_rows *rows, const double *beta, const double *offsets, double *out);

/* Fills in `m->block.link` for `count` rows from `first`, whose `logit` and `change` it holds, and adds to `sums`. Its
 * successes and trials are multiplied by each row's frequency and weight. */
void bern_link(bern_model *m, size_t first, size_t count, bern_link_sums *sums);

/* The probabilities, residuals and weights of a block of the design. They last until the next block is linked. */
bern_link_rows *bern_residuals(bern_model *m, const bern_rows *rows);

/* One pass, for the sums and the score. */
void bern_accumulate_score(bern_model *m);

/* One pass, for those and the Gram matrix Z'WZ. */
void bern_accumulate(bern_model *m);

/* That pass, the whitener, and the value and score of the objective. */
void bern_measure(bern_model *m, const bern_objective *objective);

/* Takes `step`, shortened until the value is at least `floor` up to rounding, and measures there. A step that moves no
 * logit by as much as `safe_move` is known to gain. Returns the share of it that was taken, or 0 if none would do. */
double bern_advance(bern_model *m, const bern_objective *objective, double floor, double safe_move);

#endif
