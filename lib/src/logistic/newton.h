/* The maximum of the plain likelihood. */
#ifndef BERNOULLI_LOGISTIC_NEWTON_H
#define BERNOULLI_LOGISTIC_NEWTON_H

#include "logistic/model.h"

/* Moves to the best model with the intercept and the offsets alone, in the standardised basis. */
void bern_move_to_null(bern_model *m);

/* Maximises from `at`, which has been measured, or shows that there is no maximum. */
bern_status bern_maximize(bern_model *m);

#endif
