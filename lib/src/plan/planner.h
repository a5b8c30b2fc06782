/* What the kinds of study share. Here `n` is a size, as study.h defines it. */
#ifndef BERNOULLI_PLAN_PLANNER_H
#define BERNOULLI_PLAN_PLANNER_H

#include "interval/methods.h"
#include "plan/study.h"

/* A study that has been checked, with its defaults filled in and its level that of each test. */
typedef struct {
    bern_study study;
    bern_confidence confidence;
    double most_n;
    double power;  /* that is sought */
    bool is_rough; /* whether a power need only be good to 1e-3 */
    bern_stop stop;
    bool stopped;
} bern_planner;

typedef double bern_function_of_size(const bern_planner *planner, double n);
typedef double bern_size_finder(bern_planner *planner); /* gives infinity if no size is enough */

/* Roughly how many standard errors a bound lies from its estimate: a guess to start searches from. */
static inline double bern_critical_guess(const bern_planner *planner) {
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

/* For one side, it is the distance from the estimate to the bound. */
static inline double bern_half_width(bern_bounds bounds, double estimate, bern_alternative alternative) {
    if (alternative == BERN_LESS) return bounds.upper - estimate;
    return alternative == BERN_GREATER ? estimate - bounds.lower : (bounds.upper - bounds.lower) / 2;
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
static inline bern_count_range bern_likely_counts(double n, bern_chance chance, double reach, double most_summed) {
    double mean = n * chance.p, deviation = sqrt(mean * chance.q), rare_tail = reach * reach / 5;
    double below = reach * deviation + rare_tail * chance.p, above = reach * deviation + rare_tail * chance.q;
    return (bern_count_range){fmax(0, floor(mean - below)), fmin(n, ceil(mean + above)),
                              deviation > most_summed ? 2 * floor(deviation / 6) + 1 : 1};
}

#define BERN_FULL_REACH 6.5 /* leaves out 1e-10 */

#endif
