/* The interval methods. Each defines one side only: its lower bound, and the tail that the bound inverts. The other
 * side is the same with successes and failures swapped. */
#ifndef BERNOULLI_INTERVAL_METHODS_H
#define BERNOULLI_INTERVAL_METHODS_H

#include "bernoulli/interval.h"
#include "numeric/chance.h"

/* A level and an alternative, in the forms that the bounds need. */
typedef struct {
    bern_alternative alternative;
    double log_alpha;      /* log(1 - level) */
    double log_twice_tail; /* log of twice the probability that one bound leaves in its tail */
    double z;              /* the normal quantile of that tail */
} bern_confidence;

/* Both are called with x > 0 only. A bound may lie below 0. A tail is the p-value against p > p0. */
typedef bern_chance bern_lower_bound(bern_split counts, const bern_confidence *confidence);
typedef bern_p_value bern_tail(bern_split counts, bern_chance p0);

typedef struct {
    const char *name;
    bern_lower_bound *lower;
    bern_tail *tail;
    double two_sided_factor; /* times the smaller tail */
} bern_method_row;

/* NULL if there is no such method. */
const bern_method_row *bern_method_row_of(size_t method);

/* False if the level is outside the domain. */
bool bern_confidence_of(double level, bern_alternative alternative, bern_confidence *out);

/* The interval, cut to [0, 1]; `clipped` tells whether that moved a bound. */
bern_bounds bern_bounds_of(bern_lower_bound *lower, bern_split counts, const bern_confidence *confidence,
                           bool *clipped);

/* The test that the interval inverts. */
bern_p_value bern_p_value_of(const bern_method_row *row, bern_split counts, bern_chance p0,
                             bern_alternative alternative);

/* P(first <= X <= last) for X ~ Binomial(n, p). */
double bern_range_probability(double first, double last, double n, bern_chance p);
bern_coverage bern_coverage_at(bern_lower_bound *lower, double trials, bern_chance p,
                               const bern_confidence *confidence);

/* normal.c: closed forms from the normal approximation */
bern_lower_bound bern_wald_lower, bern_wilson_lower, bern_wilson_cc_lower, bern_agresti_coull_lower;
bern_tail bern_wald_tail, bern_wilson_tail, bern_wilson_cc_tail, bern_agresti_coull_tail;

/* beta.c: quantiles of beta distributions */
bern_lower_bound bern_exact_lower, bern_jeffreys_lower, bern_mid_p_lower;
bern_tail bern_jeffreys_tail, bern_mid_p_tail;
/* The quantile of Beta(x, y) that leaves the tail of `confidence` below it. Both shapes are positive. */
bern_chance bern_beta_lower(bern_split shape, const bern_confidence *confidence);

/* ratio.c: bounds at which the likelihood ratio reaches a threshold */
bern_lower_bound bern_likelihood_lower, bern_anytime_lower;
bern_tail bern_likelihood_tail, bern_anytime_tail;

/* Bounds without a closed form are sought as a shift of the log-odds from log(x / y). The shift keeps p and q to full
 * precision, and the functions to be solved are concave or convex in it. */
#define BERN_MAX_SHIFT 128 /* beyond any bound: the farthest is near log((1 - level) / n) */

static inline bern_chance bern_shifted(bern_split s, double shift) {
    double x = s.x * exp(shift);
    return (bern_chance){x / (x + s.y), s.y / (x + s.y)};
}

/* The p with p^n = exp(log_power), which is the form of most bounds when there are no failures. */
static inline bern_chance bern_nth_root(double log_power, double n) {
    return (bern_chance){exp(log_power / n), -expm1(log_power / n)};
}

#endif
