/* Average marginal effects: the mean change in probability for each term. */
#ifndef BERNOULLI_LOGISTIC_EFFECTS_H
#define BERNOULLI_LOGISTIC_EFFECTS_H

#include "logistic/model.h"

/* Fills `effects`, from `at` and `errors`. */
void bern_find_effects(bern_model *m);

#endif
