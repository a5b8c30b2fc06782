/* The power and the size of each kind of study. */
#ifndef BERNOULLI_PLAN_KINDS_H
#define BERNOULLI_PLAN_KINDS_H

#include "plan/planner.h"

/* precision.c, demonstration.c, target.c and comparison.c */
bern_function_of_size bern_precision_power, bern_demonstration_power, bern_target_power, bern_comparison_power;
bern_size_finder bern_precision_size, bern_demonstration_size, bern_target_size, bern_comparison_size;
bern_function_of_size bern_expected_half_width;

/* The same with clusters: clustered_sample.c and clustered_comparison.c */
bern_function_of_size bern_clustered_precision_power, bern_clustered_test_power, bern_clustered_comparison_power;
bern_size_finder bern_clustered_precision_size, bern_clustered_demonstration_size, bern_clustered_target_size,
    bern_clustered_comparison_size;
bern_function_of_size bern_clustered_half_width;

#endif
