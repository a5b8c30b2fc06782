/* Searches for a size or a rate. */
#ifndef BERNOULLI_PLAN_SEARCH_H
#define BERNOULLI_PLAN_SEARCH_H

#include "plan/planner.h"

/* The n at which `surplus` is at least 0, while at n - 1 it is not; or infinity. The search is quick if the surplus is
 * nearly linear in the root of n, from `at_zero`. */
double bern_size_with_surplus(bern_planner *planner, bern_function_of_size *surplus, double at_zero, double guess);

/* The same for a power. `deviation` is about the standard error of the effect at n = 1. */
double bern_size_with_power(bern_planner *planner, bern_function_of_size *power, double deviation);

/* The rate from `nearest` to `farthest` at which the power is just enough, or NaN. It changes the study's `p`. */
double bern_rate_with_power(bern_planner *planner, bern_function_of_size *power, double n, double nearest,
                            double farthest);

#endif
