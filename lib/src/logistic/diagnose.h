/* Checks of a fit, at the maximum that was last measured. */
#ifndef BERNOULLI_LOGISTIC_DIAGNOSE_H
#define BERNOULLI_LOGISTIC_DIAGNOSE_H

#include "logistic/model.h"

/* Sets `max_abs_score` and `condition_number`. */
void bern_diagnose_conditioning(bern_model *m, bern_logistic_result *out);

/* The test that rows of counts vary no more than binomial ones. It is 1 where there is nothing to test. */
bern_p_value bern_test_dispersion(bern_model *m);

#endif
