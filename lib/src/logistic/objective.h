/* What a fit maximises: the likelihood, with or without a penalty. */
#ifndef BERNOULLI_LOGISTIC_OBJECTIVE_H
#define BERNOULLI_LOGISTIC_OBJECTIVE_H

#include "logistic/model.h"

typedef struct {
    /* Adds the penalty to `value`, and its gradient, `penalty_score`, to `score`. NULL for none. */
    void (*add_penalty)(bern_model *m);
    bool concave; /* if not, it may have several local maxima */
} bern_objective;

static const bern_objective bern_plain_likelihood = {.concave = true};

/* The inference that the options ask for, or that goes with their penalty. */
static inline bern_inference bern_inference_of(const bern_logistic_options *options) {
    if (options->inference != BERN_INFERENCE_DEFAULT) return options->inference;
    return options->penalty == BERN_PENALTY_FIRTH ? BERN_INFERENCE_LIKELIHOOD : BERN_INFERENCE_WALD;
}

#endif
