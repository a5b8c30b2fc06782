/* What the kinds of study share. Here `n` counts independent trials, before any design effect. */
#ifndef BERNOULLI_PLAN_PLANNER_H
#define BERNOULLI_PLAN_PLANNER_H

#include <float.h>

#include "bernoulli/plan.h"
#include "interval/methods.h"

/* A study that has been checked, with its defaults filled in and its level that of each test. */
typedef struct {
    bern_study study;
    bern_confidence confidence;
    double most_n;
    double power; /* that is sought */
    bool sketch;  /* whether a power need only be good to 1e-3 */
    bern_stop stop;
    bool stopped;
} bern_planner;

typedef double bern_function_of_size(const bern_planner *planner, double n);
typedef double bern_size_finder(bern_planner *planner); /* gives infinity if no size is enough */

/* precision.c, demonstration.c, target.c and comparison.c */
bern_function_of_size bern_precision_power, bern_demonstration_power, bern_target_power, bern_comparison_power;
bern_size_finder bern_precision_size, bern_demonstration_size, bern_target_size, bern_comparison_size;
bern_function_of_size bern_expected_half_width;

/* The product rounded up, unless it is whole but for the rounding of a decimal factor, as 110 * 1.1 is. */
static inline double bern_scaled_up(double count, double factor) {
    double product = count * factor, nearest = round(product);
    return fabs(product - nearest) <= 2 * DBL_EPSILON * product ? nearest : ceil(product);
}

/* Roughly how many standard errors a bound lies from its estimate: a guess to start searches from. */
static inline double bern_usual_reach(const bern_planner *planner) {
    double z = planner->confidence.z;
    return planner->study.method == BERN_ANYTIME ? sqrt(z * z + 8) : z;
}

/* Restates a rate and an alternative for the count of failures. */
static inline void bern_count_failures(bern_chance *chance, bern_confidence *confidence) {
    static const bern_alternative mirrored[] = {
        [BERN_TWO_SIDED] = BERN_TWO_SIDED, [BERN_LESS] = BERN_GREATER, [BERN_GREATER] = BERN_LESS};
    *chance = bern_opposite(*chance);
    confidence->alternative = mirrored[confidence->alternative];
}

/* ---- Sums over a binomial count ---- */

/* The counts first, first + stride... up to last. */
typedef struct {
    double first, last, stride;
} bern_count_range;

static inline size_t bern_range_size(bern_count_range range) {
    return (size_t)((range.last - range.first) / range.stride) + 1;
}

static inline double bern_range_item(bern_count_range range, size_t i) {
    return range.first + (double)i * range.stride;
}

/* Those within `reach` standard deviations of the mean, and a few more for the long tail of a rare outcome. Where the
 * deviation is above `most_summed`, an odd stride takes about three in each deviation: for a smooth summand the
 * trapezoidal rule then errs by less than rounding does. */
bern_count_range bern_likely_counts(double n, bern_chance chance, double reach, double most_summed);

#define BERN_FULL_REACH 6.5 /* leaves out 1e-10 */

/* ---- Searches (search.c) ---- */

/* The n at which `surplus` is at least 0, while at n - 1 it is not; or infinity. The search is quick if the surplus is
 * nearly straight in the root of n, from `at_zero`. */
double bern_size_with_surplus(bern_planner *planner, bern_function_of_size *surplus, double at_zero, double guess);

/* The same for a power. `deviation` is about the standard error of the effect at n = 1. */
double bern_size_with_power(bern_planner *planner, bern_function_of_size *power, double deviation);

/* The rate from `nearest` to `farthest` at which the power is just enough, or NaN. It changes the study's `p`. */
double bern_rate_with_power(bern_planner *planner, bern_function_of_size *power, double n, double nearest,
                            double farthest);

#endif
