/* Many groups whose probabilities come from one beta distribution, which is learnt from them all: the hierarchical
 * beta-binomial model. Nothing is sampled, and no result depends on the order of the groups.
 *
 * Each probability is Beta(alpha, beta). The mean mu = alpha / (alpha + beta) has Jeffreys's prior. The spread
 * tau = sqrt(1 / alpha + 1 / beta), about the standard deviation of the log odds, is half-normal with scale 1.5. */
#ifndef BERNOULLI_HIERARCHICAL_H
#define BERNOULLI_HIERARCHICAL_H

#include "bernoulli/posterior.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Quantiles of the posterior, to 1% of themselves. */
typedef struct {
    double mean;             /* the median of mu */
    bern_bounds mean_bounds; /* of mu */
    bern_bounds new_group;   /* of the probability of a further group */
} bern_population;

/* The bytes of workspace that bern_hierarchical_fit needs. */
size_t bern_hierarchical_workspace(size_t count);

/* Fills `out` for each of `count` groups. A group's posterior is the beta distribution that has the mean and variance
 * of the true one, to 1e-3 of themselves, except that the variance is cut where a shape would be under 0.02.
 * `probability_best` takes those distributions as independent. Domain: that of bern_group_posteriors. */
bern_status bern_hierarchical_fit(const bern_counts *groups, size_t count, double level, bern_alternative alternative,
                                  void *workspace, bern_stop stop, bern_group_posterior *out,
                                  bern_population *population);

/* About how much work that is, in steps of a few operations on doubles, if no two groups have the same counts. */
double bern_hierarchical_work(size_t count);

#ifdef __cplusplus
}
#endif

#endif
