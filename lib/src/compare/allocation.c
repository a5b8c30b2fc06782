/* Whether the groups' sizes fit their planned shares. */
#include "bernoulli/anytime.h"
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

/* Each group's exact test, with Bonferroni's adjustment. `total` and `whole` are the sums of the sizes and shares. */
static bern_p_value exact_tests(const uint64_t *sizes, const double *shares, size_t count, double total, double whole) {
    bern_p_value least = BERN_CERTAIN;
    for (size_t i = 0; i < count; i++) {
        bern_p_value each = exact_test(bern_split_at((double)sizes[i], total), bern_chance_of(shares[i] / whole));
        if (each.log < least.log) least = each;
    }
    return count == 2 ? least : bern_p_scaled(least, (double)count); /* two groups have one test between them */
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
    *out = exact_tests(sizes, shares, count, total, whole);
    return BERN_OK;
}

static double total_of(const uint64_t *sizes, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++) total += (double)sizes[i];
    return total;
}

/* The test of the `place`-th of `count` parts with trials, with Bonferroni's adjustment: the p-value is divided by that
 * part's share of the error rate. So far out in the tail the chi-squared approximation fails, so the test is exact.
 * With `anytime` the shares cannot depend on how many parts there are so far, so they are 1 / (i (i + 1)), which add up
 * to 1. */
static bern_status test_part(const bern_partitioned_sizes *data, const uint64_t *sizes, double whole, double place,
                             double count, bern_p_value *out) {
    if (!data->anytime) {
        *out =
            bern_p_scaled(exact_tests(sizes, data->shares, data->groups, total_of(sizes, data->groups), whole), count);
        return BERN_OK;
    }
    bern_status status = bern_allocation_test_anytime(sizes, data->shares, data->groups, out);
    if (status == BERN_OK) *out = bern_p_scaled(*out, place * (place + 1));
    return status;
}

bern_status bern_allocation_test_parts(const bern_partitioned_sizes *data, bern_allocation *out) {
    size_t groups = data->groups;
    bern_allocation worst = {.worst_part = data->parts};
    bern_status status = (data->anytime ? bern_allocation_test_anytime
                                        : bern_allocation_test)(data->totals, data->shares, groups, &worst.p_value);
    if (status != BERN_OK) return status;
    double whole = 0, used = 0, place = 0;
    for (size_t i = 0; i < groups; i++) whole += data->shares[i];
    for (size_t i = 0; i < data->parts; i++)
        if (total_of(&data->sizes[i * groups], groups) > 0) used++;
    bool tests_parts = used >= (data->anytime ? 1 : 2);
    for (size_t i = 0; tests_parts && i < data->parts; i++) {
        const uint64_t *sizes = &data->sizes[i * groups];
        if (total_of(sizes, groups) == 0) continue;
        bern_p_value each;
        status = test_part(data, sizes, whole, ++place, used, &each);
        if (status != BERN_OK) return status;
        if (each.log < worst.p_value.log) worst = (bern_allocation){each, i};
    }
    *out = (bern_allocation){tests_parts ? bern_p_scaled(worst.p_value, 2) : worst.p_value, worst.worst_part};
    return BERN_OK;
}
