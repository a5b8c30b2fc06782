/* Errors that allow for sampling weights and for clusters: Bell and McCaffrey's CR2.
 *
 * Here the terms z are whitened, so that the information, the sum over rows of w n v z z', is I. Unit i has the part
 * G of that sum, whose eigenvalues are its leverages, and the score u, its sum of w (y - n p) z. The fit shrinks a
 * score along its leverages, and (I - G)^(-1/2) u undoes that. The covariance is the sum of the squares of those. */
#ifndef BERNOULLI_LOGISTIC_SANDWICH_H
#define BERNOULLI_LOGISTIC_SANDWICH_H

#include "logistic/model.h"

/* A leverage this close to 1 has no residual to adjust, and is left out. */
#define BERN_LEAST_RESIDUAL_SHARE 1e-9

/* (1 - leverage)^(-1/2), or 0 where it is left out. */
static inline double bern_cr2_factor(double leverage) {
    return 1 - leverage > BERN_LEAST_RESIDUAL_SHARE ? 1 / sqrt(1 - leverage) : 0;
}

/* Finds the units' correlation and leverages, and leaves the adjusted residuals in their `factors`.
 * It keeps those above `floor`, or a lower one in a unit with a large design effect. */
void bern_find_leverages(bern_model *m, double floor);

/* Does that, and sets `errors.factor`. */
void bern_find_sandwich(bern_model *m);

#endif
