/* Whether the groups' sizes fit their planned shares. */
#include "bernoulli/compare.h"
#include "numeric/distributions.h"

/* From this expected size on, Pearson's test raises about as many false alarms as it should at a p-value of 0.001. */
#define ENOUGH_EXPECTED 20

/* Twice the smaller binomial tail of a group's size. */
static bern_p_value exact_test(bern_split size, bern_chance share) {
    bool is_over = bern_excess(size, share) > 0;
    return bern_p_scaled(
        is_over ? bern_binomial_tail(size, share) : bern_binomial_tail(bern_swapped(size), bern_opposite(share)), 2);
}

bern_status bern_allocation_test(const uint64_t *sizes, const double *shares, size_t count, bern_p_value *out) {
    if (count < 2 || count > BERN_MAX_GROUPS) return BERN_EDOMAIN;
    double total = 0, whole = 0, least_share = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (sizes[i] > BERN_MAX_TRIALS || !(shares[i] > 0)) return BERN_EDOMAIN;
        total += (double)sizes[i];
        whole += shares[i];
        least_share = fmin(least_share, shares[i]);
    }
    if (total == 0 || !(least_share / whole > 0)) return BERN_EDOMAIN;

    if (total * (least_share / whole) >= ENOUGH_EXPECTED) {
        double statistic = 0;
        for (size_t i = 0; i < count; i++) {
            double expected = total * (shares[i] / whole), excess = (double)sizes[i] - expected;
            statistic += excess * excess / expected;
        }
        *out = bern_chi_squared_tail(statistic, (double)(count - 1));
        return BERN_OK;
    }
    bern_p_value least = BERN_CERTAIN;
    for (size_t i = 0; i < count; i++) {
        bern_p_value each = exact_test(bern_split_at((double)sizes[i], total), bern_chance_of(shares[i] / whole));
        if (each.log < least.log) least = each;
    }
    *out = count == 2 ? least : bern_p_scaled(least, (double)count); /* two groups have one test between them */
    return BERN_OK;
}
