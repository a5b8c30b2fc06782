/* The difference and the ratio of two mean risks. */
#ifndef BERNOULLI_LOGISTIC_MOVER_H
#define BERNOULLI_LOGISTIC_MOVER_H

#include "bernoulli/logistic.h"

typedef struct {
    double mean, std_error;
} bern_risk;

typedef struct {
    bern_risk level, base;
    double correlation;
} bern_two_risks;

/* Replaces Wald's interval and p-value of the effect, whose intervals reach `critical` standard errors. */
void bern_mover_difference(const bern_two_risks *risks, double critical, bern_marginal_effect *effect);

bern_risk_ratio bern_risk_ratio_of(const bern_two_risks *risks, double critical, double df);

#endif
