/* Whether the likelihood has a maximum, decided from the data. */
#ifndef BERNOULLI_LOGISTIC_SEPARATION_H
#define BERNOULLI_LOGISTIC_SEPARATION_H

#include "logistic/model.h"

/* BERN_ESEPARATION, with `infinite` set for each coefficient that the data leave undetermined, or BERN_OK if the
 * outcomes overlap. Keeps `at`, but not what was measured there. */
bern_status bern_check_separation(bern_model *m);

#endif
