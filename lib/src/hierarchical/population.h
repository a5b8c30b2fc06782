/* The quantiles of the population's mean, and of a new group's probability. */
#ifndef BERNOULLI_HIERARCHICAL_POPULATION_H
#define BERNOULLI_HIERARCHICAL_POPULATION_H

#include "bernoulli/hierarchical.h"
#include "hierarchical/quadrature.h"
#include "interval/methods.h"

bern_population bern_population_of(const bern_quadrature *grid, const bern_confidence *confidence);

#endif
