/* What a beta prior becomes after the data, for one probability and among independent groups. Nothing is sampled.
 *
 * Domain of every function here: that of bern_interval, though there may be no trials, and both shapes of the prior
 * from BERN_MIN_PRIOR to BERN_MAX_PRIOR. Two-sided bounds are equal-tailed; one side is as for a confidence interval.
 */
#ifndef BERNOULLI_POSTERIOR_H
#define BERNOULLI_POSTERIOR_H

#include "bernoulli/types.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BERN_MIN_PRIOR 1e-12
#define BERN_MAX_PRIOR 1e15

typedef struct {
    double alpha, beta;
} bern_prior;

typedef struct {
    double alpha, beta, mean;
    bern_bounds bounds;
} bern_posterior;

bern_status bern_posterior_of(bern_counts counts, bern_prior prior, double level, bern_alternative alternative,
                              bern_posterior *out);

typedef struct {
    double probability_greater; /* that the group's probability exceeds the baseline's */
    double expected_loss;       /* of choosing the group: the mean of max(baseline - group, 0) */
    bern_bounds difference, ratio;
} bern_posterior_comparison;

/* Each of the two has the prior for its own. */
bern_status bern_compare_posteriors(bern_counts group, bern_counts baseline, bern_prior prior, double level,
                                    bern_alternative alternative, bern_posterior_comparison *out);

/* The same for two posteriors that this library gave, which are taken as independent. */
bern_status bern_compare_betas(const bern_posterior *group, const bern_posterior *baseline, double level,
                               bern_alternative alternative, bern_posterior_comparison *out);

/* The bytes of workspace that bern_probability_best needs. */
size_t bern_probability_best_workspace(size_t count);

/* For each of `count` groups, at least one, the chance that its probability is the greatest, to within 1e-8. The time
 * grows as `count` does. */
bern_status bern_probability_best(const bern_counts *groups, size_t count, bern_prior prior, void *workspace,
                                  bern_stop stop, double *out);

typedef struct {
    bern_posterior posterior;
    double probability_best;
} bern_group_posterior;

/* The bytes of workspace that bern_group_posteriors needs. */
size_t bern_group_posteriors_workspace(size_t count);

/* bern_posterior_of and bern_probability_best for each of `count` groups. Equal counts are worked out once. */
bern_status bern_group_posteriors(const bern_counts *groups, size_t count, bern_prior prior, double level,
                                  bern_alternative alternative, void *workspace, bern_stop stop,
                                  bern_group_posterior *out);

/* About how much work these are, in steps of a few operations on doubles: one bern_compare_posteriors,
 * bern_group_posteriors if no two groups have the same counts, and bern_probability_best for each group. */
double bern_posterior_comparison_work(bern_prior prior);
double bern_group_posteriors_work(size_t count);
#define BERN_PROBABILITY_BEST_WORK 5e3

#ifdef __cplusplus
}
#endif

#endif
