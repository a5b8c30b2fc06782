/* The likelihood of many groups' counts when each group's probability is drawn from one beta distribution. */
#ifndef BERNOULLI_HIERARCHICAL_BETA_BINOMIAL_H
#define BERNOULLI_HIERARCHICAL_BETA_BINOMIAL_H

#include "compare/distinct.h"
#include "numeric/kernel.h"

static inline bern_chance bern_chance_at_logit(double logit) {
    return (bern_chance){1 / (1 + exp(-logit)), 1 / (1 + exp(logit))};
}

/* The shapes with the mean mu and the spread tau: alpha = 1 / (tau^2 (1 - mu)) and beta = 1 / (tau^2 mu). */
static inline bern_split bern_population_shape(double logit_mu, double tau) {
    double odds = exp(logit_mu), alpha = (1 + odds) / (tau * tau), beta = alpha / odds;
    return (bern_split){alpha, beta, alpha + beta};
}

typedef struct {
    const bern_kernel *kernel;
    bern_count_columns columns;
    double groups;
    /* How many groups have each small count. */
    double with_successes[BERN_STIRLING_FROM], with_failures[BERN_STIRLING_FROM], with_trials[BERN_STIRLING_FROM];
} bern_beta_binomial;

size_t bern_beta_binomial_workspace(size_t count);
void bern_beta_binomial_of(const bern_distinct *groups, void **workspace, bern_beta_binomial *out);

/* The log-likelihood, less that of giving each group its own x / n. So it is at most 0. */
double bern_beta_binomial_log_likelihood(const bern_beta_binomial *model, bern_split shape);

#endif
