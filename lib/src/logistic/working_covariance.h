/* The covariance that the degrees of freedom assume for a unit's whitened score, if any two of its trials have the
 * correlation rho:  F_i = (1 - rho) (the sum of w^2 n v z z') + rho s s',  where s is the sum of w n sqrt(v) z.
 * Everything here is a sum over all units, without regard to their leverages. */
#ifndef BERNOULLI_LOGISTIC_WORKING_COVARIANCE_H
#define BERNOULLI_LOGISTIC_WORKING_COVARIANCE_H

#include "logistic/model.h"

/* F, the sum of the F_i: at the units' correlation, or at 0. */
const double *bern_total_covariance(bern_model *m, bool correlated);

/* For each of the first `count` of the units' `contrasts` c, the sum of (c'F_i c)^2 at the units' correlation, and
 * at 0. It takes one pass over the rows. */
void bern_sum_squared_variances(bern_model *m, size_t count, double *correlated, double *independent);

/* A bound on the first of those, which leaves out the leverages that are kept. It takes no pass but at first. */
double bern_squared_variances_bound(bern_model *m, const double *contrast);

/* Sums over square matrices P: `same` has 2 P_aa^2 for each a, and `mixed` P_ab P_ba + P_aa P_bb for each a != b.
 * Together they are tr P^2 + (tr P)^2. */
typedef struct {
    double same, mixed;
} bern_moments;

void bern_add_moments(bern_moments *sum, double times, const double *matrix, size_t size, size_t stride);

/* Of the matrices C'F_i C at no correlation, where C is the first `count` contrasts. It takes one pass. */
bern_moments bern_sum_moments(bern_model *m, size_t count);

#endif
