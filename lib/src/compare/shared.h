/* What the comparisons have in common. */
#ifndef BERNOULLI_COMPARE_SHARED_H
#define BERNOULLI_COMPARE_SHARED_H

#include "bernoulli/compare.h"
#include "interval/methods.h"
#include "numeric/integers.h"

#include <math.h>

/* x1 n0 - x0 n1, rounded once. The two products can agree in more digits than a double has. */
static inline double bern_cross_product(bern_counts group, bern_counts baseline) {
    return (double)((bern_wide)group.successes * baseline.trials - (bern_wide)baseline.successes * group.trials);
}

/* The counts with successes and failures exchanged. */
static inline bern_counts bern_flipped(bern_counts counts) {
    return (bern_counts){counts.trials - counts.successes, counts.trials};
}

/* The square of the critical z; positive even at a level so small that the square would underflow. */
static inline double bern_score_target(const bern_confidence *confidence) {
    return fmax(confidence->z * confidence->z, 1e-100);
}

/* The estimates, with bounds that exclude nothing and no p-value. */
bern_comparison bern_unbounded_comparison(bern_counts group, bern_counts baseline);

/* The r in (0, 1] at which r^2 (near / (1 - r) + far / (offset + r)) = target, or 1 if it stays below the target.
 * The score statistics of a ratio and of paired outcomes both take this form. Domain: near, far, offset >= 0 and
 * target > 0. */
double bern_score_multiplier(double near, double far, double offset, double target);

#endif
