/* Intervals and tests from the profile of any objective. */
#ifndef BERNOULLI_LOGISTIC_PROFILE_H
#define BERNOULLI_LOGISTIC_PROFILE_H

#include "logistic/objective.h"

/* Replaces Wald's interval and p-value of each coefficient, and Wald's test of each feature and of the `whole` model,
 * unless that is a ratio test already. `at` is the maximum, measured; it is kept, but not what was measured there. */
bern_status bern_profile(bern_model *m, const bern_objective *objective, bern_joint_test *whole);

#endif
