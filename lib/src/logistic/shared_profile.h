/* The profiles of all terms of the plain likelihood at once, where they are close to parabolas. */
#ifndef BERNOULLI_LOGISTIC_SHARED_PROFILE_H
#define BERNOULLI_LOGISTIC_SHARED_PROFILE_H

#include "logistic/model.h"

/* Each is NaN where the iteration did not settle. */
typedef struct {
    double down[BERN_MAX_TERMS], up[BERN_MAX_TERMS]; /* from the estimate to the bounds, in standard errors */
    double statistics[BERN_MAX_TERMS];               /* twice the fall in the log-likelihood at 0 */
} bern_shared_profiles;

/* By place. The bounds are where the profile has fallen by z^2 / 2. `at` is the maximum, measured, and is kept. */
void bern_profile_together(bern_model *m, double z, bern_shared_profiles *out);

#endif
