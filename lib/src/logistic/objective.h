/* What a fit maximises: the likelihood, with or without a penalty. */
#ifndef BERNOULLI_LOGISTIC_OBJECTIVE_H
#define BERNOULLI_LOGISTIC_OBJECTIVE_H

#include "logistic/model.h"

typedef struct {
    /* From `at`, which has been measured without the penalty. Leaves the maximum measured with it. */
    bern_status (*maximize)(bern_model *m);
    /* Adds the penalty to `value`, and its gradient, `penalty_score`, to `score`. NULL for none. */
    void (*add_penalty)(bern_model *m);
    bool concave;  /* if not, it may have several local maxima, and a profile several ridges */
    double passes; /* over the rows, to measure it once */
    bern_inference default_inference;
} bern_objective;

extern const bern_objective bern_plain_likelihood, bern_firth_likelihood;

/* NULL for no such penalty. */
const bern_objective *bern_objective_of(bern_penalty penalty);

/* The inference that the options ask for, or that goes with their penalty. */
bern_inference bern_inference_of(const bern_logistic_options *options);

#endif
