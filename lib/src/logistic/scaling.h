/* The centre and scale of a feature. */
#ifndef BERNOULLI_LOGISTIC_SCALING_H
#define BERNOULLI_LOGISTIC_SCALING_H

#include "logistic/model.h"

/* Sets the scaling of each feature, from the rows that count. False if some value is not finite. */
bool bern_scale_features(bern_model *m, bool centred);

#endif
