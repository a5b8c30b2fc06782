/* The size of a study, in which searches move. It counts independent trials, before any design effect; or with
 * clusters, the units. */
#ifndef BERNOULLI_PLAN_STUDY_H
#define BERNOULLI_PLAN_STUDY_H

#include <float.h>
#include <math.h>

#include "bernoulli/plan.h"

static inline double bern_or_one(double factor) { return factor == 0 ? 1 : factor; }

/* Units of one trial, with no design effect, are independent trials. */
static inline bool bern_has_clusters(const bern_study *study) {
    return study->cluster_size > 1 || (study->cluster_size == 1 && study->design_effect > 1);
}

/* The product rounded up, unless it is whole but for the rounding of a decimal factor, as 110 * 1.1 is. */
static inline double bern_scaled_up(double count, double factor) {
    double product = count * factor, nearest = round(product);
    return fabs(product - nearest) <= 2 * DBL_EPSILON * product ? nearest : ceil(product);
}

double bern_trials_for(const bern_study *study, double n);
/* The largest size that takes no more than `trials`. */
double bern_size_of(const bern_study *study, uint64_t trials);
/* Each group needs one independent trial, or two units. */
double bern_least_size(const bern_study *study);

#endif
