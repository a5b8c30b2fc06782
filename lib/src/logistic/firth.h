/* Firth's penalty, log det(Z'WZ) / 2, and the maximum of the likelihood with it. */
#ifndef BERNOULLI_LOGISTIC_FIRTH_H
#define BERNOULLI_LOGISTIC_FIRTH_H

#include "logistic/objective.h"

extern const bern_objective bern_firth_likelihood;

/* From `at`, which has been measured without the penalty. Leaves the maximum measured with it. */
bern_status bern_maximize_firth(bern_model *m);

#endif
