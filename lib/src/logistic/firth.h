/* Firth's penalty, log det(Z'WZ) / 2, and the maximum of the likelihood with it. See bern_objective. */
#ifndef BERNOULLI_LOGISTIC_FIRTH_H
#define BERNOULLI_LOGISTIC_FIRTH_H

#include "logistic/model.h"

void bern_add_firth_penalty(bern_model *m);
bern_status bern_maximize_firth(bern_model *m);

#endif
