/* The likelihood of one sample and its derivatives, in forms that keep their digits. */
#include "bernoulli/likelihood.h"

#include "interval/methods.h"
#include "numeric/distributions.h"

#define NEGLIGIBLE 1e-6 /* relative likelihood */

bern_status bern_likelihood_of(bern_counts counts, bern_likelihood *out) {
    if (!bern_is_sample(counts)) return BERN_EDOMAIN;
    bern_split split = bern_split_of(counts);
    bern_chance p_hat = bern_share(split);
    *out = (bern_likelihood){counts, p_hat.p, bern_log_likelihood(split, p_hat), bern_binomial_log_peak(split)};
    return BERN_OK;
}

/* l'(p) = x / p - y / q. Those terms cancel near the maximum, and (x - n p) / (p q) does not. */
static double score_at(bern_split counts, bern_chance chance) {
    if (counts.x == 0) return -counts.y / chance.q;
    if (counts.y == 0) return counts.x / chance.p;
    return bern_excess(counts, chance) / (chance.p * chance.q);
}

/* l''(p) = -x / p^2 - y / q^2 */
static double second_derivative_at(bern_split counts, bern_chance chance) {
    return -(counts.x > 0 ? counts.x / chance.p / chance.p : 0) - (counts.y > 0 ? counts.y / chance.q / chance.q : 0);
}

bern_status bern_likelihood_at(const bern_likelihood *likelihood, double p, bern_point *out) {
    if (!bern_is_probability(p)) return BERN_EDOMAIN;
    bern_split counts = bern_split_of(likelihood->counts);
    bern_chance chance = bern_chance_of(fabs(p)); /* -0 would turn the sign of an infinity */
    double log_likelihood = bern_log_likelihood(counts, chance), drop = bern_binomial_drop(counts, chance);
    *out = (bern_point){
        .p = chance.p,
        .log_likelihood = log_likelihood,
        .likelihood = exp(log_likelihood),
        .relative_likelihood = exp(-drop),
        .score = score_at(counts, chance),
        .second_derivative = second_derivative_at(counts, chance),
        .cross_entropy = fabs(log_likelihood) / counts.n,
        .log_binomial = likelihood->max_log_binomial - drop,
    };
    return BERN_OK;
}

bern_bounds bern_likelihood_range(const bern_likelihood *likelihood) {
    bern_confidence cut = {.alternative = BERN_TWO_SIDED, .z = sqrt(-2 * log(NEGLIGIBLE))};
    bool clipped;
    return bern_bounds_of(bern_likelihood_lower, bern_split_of(likelihood->counts), &cut, &clipped);
}

/* Multiplying before dividing gives 0.3, not 0.30000000000000004, on a grid from 0 to 1. */
double bern_grid_point(double from, double to, size_t points, size_t index) {
    if (index == 0) return from;
    return index + 1 == points ? to : from + (to - from) * (double)index / (double)(points - 1);
}
