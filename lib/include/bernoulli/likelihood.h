/* The likelihood of an ordered sample with x successes in n trials: L(p) = p^x (1 - p)^(n - x), and l = log L. */
#ifndef BERNOULLI_LIKELIHOOD_H
#define BERNOULLI_LIKELIHOOD_H

#include "bernoulli/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What every point of one sample's likelihood shares. */
typedef struct {
    bern_counts counts;
    double p_hat;
    double max_log_likelihood;
    double max_log_binomial;
} bern_likelihood;

/* Data that are impossible under p give infinities, which are answers and not errors. */
typedef struct {
    double p;
    double log_likelihood;
    double likelihood;
    double relative_likelihood; /* L(p) / L(p_hat) */
    double score;               /* l'(p) */
    double second_derivative;   /* l''(p) */
    double cross_entropy;       /* -l(p) / n, in nats */
    double log_binomial;        /* log of C(n, x) L(p) */
} bern_point;

/* Domain: successes <= trials, and 1 <= trials <= BERN_MAX_TRIALS. */
bern_status bern_likelihood_of(bern_counts counts, bern_likelihood *out);

/* Domain: 0 <= p <= 1, with 0 log 0 = 0. */
bern_status bern_likelihood_at(const bern_likelihood *likelihood, double p, bern_point *out);

/* The range of p outside which the likelihood is negligible: under a millionth of its maximum. */
bern_bounds bern_likelihood_range(const bern_likelihood *likelihood);

/* Point `index` of `points` evenly spaced ones. The first is exactly `from`, and the last of several exactly `to`.
 * Domain, which is not checked: index < points. */
double bern_grid_point(double from, double to, size_t points, size_t index);

#ifdef __cplusplus
}
#endif

#endif
