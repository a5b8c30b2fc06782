/* The maximum-likelihood estimate of p, and the Wald interval that the curvature at the maximum gives. */
#ifndef BERNOULLI_ESTIMATE_H
#define BERNOULLI_ESTIMATE_H

#include "bernoulli/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    double p_hat;
    double std_error; /* 1 / sqrt(information); NaN on the boundary */
    double log_likelihood;
    double score; /* 0, except on the boundary */
    double second_derivative;
    double information;   /* -second_derivative */
    double variance;      /* of one trial: p_hat (1 - p_hat) */
    double cross_entropy; /* -log_likelihood / n, in nats */
    bool boundary;        /* no successes, or no failures */
} bern_estimate;

/* On the boundary there is no such interval: the numbers are NaN and the flags false. */
typedef struct {
    bern_bounds bounds;
    double coverage; /* the exact chance that this interval holds p, were p equal to p_hat */
    bool clipped;    /* a bound fell outside [0, 1] and was moved to the edge */
    bool unreliable; /* coverage is short of the level by over a fifth of 1 - level */
} bern_wald;

/* Domain: successes <= trials, and 1 <= trials <= BERN_MAX_TRIALS. */
bern_status bern_estimate_of(bern_counts counts, bern_estimate *out);

/* p_hat +- z / sqrt(-l''(p_hat)). Domain: that of bern_interval. */
bern_status bern_wald_of(bern_counts counts, double level, bern_alternative alternative, bern_wald *out);

#ifdef __cplusplus
}
#endif

#endif
