/* The unbiased estimate of pass@k for one unit: 1 - C(n - x, k) / C(n, k). */
#include "clusters/units.h"
#include "numeric/distributions.h"

#define LONGEST_PRODUCT 32

/* C(n - x, k) / C(n, k) is symmetric in x and k: the product over i below the smaller of 1 - larger / (n - i). Summing
 * the chances of a first success at each step subtracts nothing. A long product is a ratio of binomial probabilities
 * at any p, and at p = k / n they are all of modest size. */
double bern_pass_chance(bern_split counts, double k) {
    if (counts.y < k) return 1;
    double smaller = fmin(counts.x, k), larger = fmax(counts.x, k), chance = 0;
    if (smaller > LONGEST_PRODUCT) {
        double p = k / counts.n;
        return -expm1(counts.x * log1p(-p) + bern_binomial_log_pmf(k, counts.y, p) -
                      bern_binomial_log_pmf(k, counts.n, p));
    }
    for (int i = 0; i < smaller; i++) chance += (1 - chance) * (larger / (counts.n - i));
    return chance;
}

bern_status bern_pass_at(bern_counts counts, uint64_t k, double *out) {
    if (!bern_is_sample(counts) || k < 1 || k > counts.trials) return BERN_EDOMAIN;
    *out = bern_pass_chance(bern_split_of(counts), (double)k);
    return BERN_OK;
}
