/* Errors that allow for sampling weights and for clusters. */
#ifndef BERNOULLI_LOGISTIC_SANDWICH_H
#define BERNOULLI_LOGISTIC_SANDWICH_H

#include "logistic/model.h"

/* The clusters that have a row which counts or, without clusters, those rows as often as each occurred. */
double bern_count_units(bern_model *m);

/* Sets `errors.factor` to that of C B C m / (m - 1), where C is the inverse of the information at `at`, and B the sum
 * over the m units of the square of each one's score. */
void bern_find_sandwich(bern_model *m, double units);

#endif
