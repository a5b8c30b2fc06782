/* The test of the groups' sizes that holds at every look. The evidence is the likelihood of the sizes, averaged over a
 * Dirichlet prior around the planned shares, over their likelihood at those shares. By Bayes's rule that is the prior
 * density at the planned shares over the posterior one. */
#include "bernoulli/anytime.h"
#include "compare/anytime.h"

/* Priors worth this many trials a group are averaged: the first finds a gross fault soon, and the last a slight one. */
static const double prior_trials[] = {1, 1e2, 1e4, 1e6};
enum { PRIORS = sizeof prior_trials / sizeof *prior_trials };

/* A lesser share is tested as this one, which keeps the densities finite. A single trial in such a group rejects either
 * share. */
#define LEAST_SHARE 1e-100

/* The log density of the log odds of a Beta(a, b) variable. */
static double log_beta_density(double a, double b, bern_chance at) {
    return bern_binomial_log_pmf_at((bern_split){a, b, a + b}, at) + log(a * b / (a + b));
}

/* Under a Dirichlet distribution, the shares of each group against those before it are independent beta variables. */
static double log_evidence(const uint64_t *sizes, const double *shares, size_t count, double total, double strength) {
    double sum = 0, shares_before = 0, sizes_before = 0;
    for (size_t i = 0; i < count; i++) {
        double share = fmax(shares[i] / total, LEAST_SHARE), size = (double)sizes[i];
        if (i > 0) {
            double a = strength * share, b = strength * shares_before;
            bern_chance planned = bern_share((bern_split){a, b, a + b});
            sum += log_beta_density(a, b, planned) - log_beta_density(a + size, b + sizes_before, planned);
        }
        shares_before += share;
        sizes_before += size;
    }
    return sum;
}

bern_status bern_allocation_test_anytime(const uint64_t *sizes, const double *shares, size_t count, bern_p_value *out) {
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] > BERN_MAX_TRIALS || !(shares[i] > 0)) return BERN_EDOMAIN;
        total += shares[i];
    }
    if (count < 2 || isinf(total)) return BERN_EDOMAIN;
    double logs[PRIORS], weights[PRIORS];
    for (size_t i = 0; i < PRIORS; i++) {
        logs[i] = log_evidence(sizes, shares, count, total, prior_trials[i] * (double)count);
        weights[i] = 1.0 / PRIORS;
    }
    *out = bern_evidence_p_value(bern_log_mixture(logs, weights, PRIORS));
    return BERN_OK;
}
