/* Comparisons of two probabilities, from independent groups or from pairs, and of many.
 *
 * Domain of every function here: successes <= trials; 1 <= trials <= BERN_MAX_TRIALS, and so for the total of
 * bern_pairs; 0 < level < 1, and level > 0.5 for one side; -1 < margin < 1; 0 <= share < 1.
 *
 * BERN_GREATER asks whether the group's probability exceeds
 * the baseline's: it gives lower bounds, and the upper ones are 1 and infinity. BERN_LESS is its mirror image. */
#ifndef BERNOULLI_COMPARE_H
#define BERNOULLI_COMPARE_H

#include "bernoulli/interval.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    double estimate;
    bern_bounds bounds;
} bern_effect;

typedef struct {
    bern_effect difference; /* the group minus the baseline */
    bern_effect ratio;      /* the group over the baseline; NaN in [0, infinity] if neither has a success */
    bern_p_value p_value;   /* under 1 - level exactly when the margin is outside the bounds of the difference */
    bern_effect odds_ratio; /* the group's odds over the baseline's; NaN in [0, infinity] if all outcomes are alike */
} bern_comparison;

/* BERN_EXACT gives melded intervals, which cover at least their level at any counts, and BERN_ANYTIME bounds that hold
 * however often they are looked at. Any other method gives score intervals: Miettinen and Nurminen's for independent
 * groups, and Tango's for pairs. Only `level` need be set; the tests alone do not read it. */
typedef struct {
    bern_method method;
    double level;
    bern_alternative alternative;
    double margin; /* the difference to test against */
    double share;  /* for BERN_ANYTIME, the group's planned share of the two groups' trials; 0 stands for a half */
} bern_compare_options;

/* "melded", "tango" and so on; NULL from BERN_METHOD_COUNT up. */
const char *bern_comparison_name(bern_method method, bool paired);

/* About how much work one comparison is, at any counts, in steps of a few operations on doubles. */
double bern_comparison_work(bern_method method);

/* ---- Independent groups ---- */

bern_status bern_compare_groups(bern_counts group, bern_counts baseline, const bern_compare_options *options,
                                bern_comparison *out);

/* The difference and the p-value of bern_compare_groups, for about a third of the work. */
bern_status bern_compare_difference(bern_counts group, bern_counts baseline, const bern_compare_options *options,
                                    bern_effect *difference, bern_p_value *p_value);

/* The p-value of bern_compare_groups, for a small part of the work. */
bern_status bern_test_groups(bern_counts group, bern_counts baseline, const bern_compare_options *options,
                             bern_p_value *out);

/* Fisher's exact test. Two-sided, it is the chance of a table no likelier than the one seen. */
bern_status bern_fisher_test(bern_counts group, bern_counts baseline, bern_alternative alternative, bern_p_value *out);

/* ---- Pairs: two outcomes of each item. The first is the baseline, and the second the group. ---- */

typedef struct {
    uint64_t both, first_only, second_only, neither; /* items, by which of their outcomes are successes */
} bern_pairs;

/* Item i is bit i % 64 of word i / 64. `missing` may be NULL. */
typedef struct {
    const uint64_t *successes, *missing;
} bern_outcome_bits;

/* Counts the first `items` items, leaving out those with a missing half. */
bern_pairs bern_count_pairs(bern_outcome_bits first, bern_outcome_bits second, size_t items);

/* The successes among the first outcomes and among the second, out of all pairs. */
bern_counts bern_pairs_first(bern_pairs pairs);
bern_counts bern_pairs_second(bern_pairs pairs);

/* Where a method has no interval for the ratio or the odds ratio of pairs, all of that effect is NaN. */
bern_status bern_compare_paired(bern_pairs pairs, const bern_compare_options *options, bern_comparison *out);

/* The p-value of bern_compare_paired, for a small part of the work. */
bern_status bern_test_paired(bern_pairs pairs, const bern_compare_options *options, bern_p_value *out);

/* McNemar's exact test: the binomial test of one half on the pairs whose outcomes differ. */
bern_status bern_mcnemar_test(bern_pairs pairs, bern_alternative alternative, bern_p_value *out);

/* ---- Many groups ---- */

#define BERN_MAX_GROUPS ((size_t)1 << 20)

typedef struct {
    double statistic, df;
    bern_p_value p_value;
    double least_expected; /* the smallest expected count of successes or failures */
    bool unreliable;       /* that count is under 5, which the p-value allows for */
} bern_homogeneity;

/* Pearson's test that all groups have one probability. Where a group expects under 5 of an outcome, the p-value comes
 * from a scaled chi-squared distribution that matches the statistic's first three cumulants. Domain: 2 <= count <=
 * BERN_MAX_GROUPS. */
bern_status bern_homogeneity_of(const bern_counts *groups, size_t count, bern_homogeneity *out);

/* Holm's adjustment for multiple tests, in place. `workspace` has room for `count` pointers. No p-value may be NaN.
 * It sorts with qsort, which may borrow memory from the heap but does not fail without it. */
void bern_holm(bern_p_value *p_values, size_t count, bern_p_value **workspace);

/* The same for Benjamini and Hochberg's adjustment, which bounds the expected share of false findings. */
void bern_benjamini_hochberg(bern_p_value *p_values, size_t count, bern_p_value **workspace);

/* Tests the groups' sizes against their planned shares, which are in any units. That is Pearson's test if every group
 * is expected to have 20 or more, and otherwise each group's exact binomial test, with Bonferroni's adjustment.
 * Domain: 2 <= count <= BERN_MAX_GROUPS; positive shares with a finite sum; sizes that are not all 0. */
bern_status bern_allocation_test(const uint64_t *sizes, const double *shares, size_t count, bern_p_value *out);

/* The groups' sizes, in all and in each part of a partition of the trials, such as strata or periods. */
typedef struct {
    const double *shares;
    const uint64_t *totals; /* of each group */
    const uint64_t *sizes;  /* of group g in part i at [i * groups + g] */
    size_t groups, parts;
    bool anytime; /* for a test that holds at every look; the parts are then in the order of time */
} bern_partitioned_sizes;

typedef struct {
    bern_p_value p_value;
    size_t worst_part; /* the part that gave the p-value, or `parts` where the totals did */
} bern_allocation;

/* Tests the totals, and each part that has trials, with Bonferroni's adjustment: half of the error goes to the totals,
 * and half to the parts. With under two such parts it is the test of the totals alone, unless `anytime` has more to
 * come. Domain: that of bern_allocation_test for the totals. */
bern_status bern_allocation_test_parts(const bern_partitioned_sizes *data, bern_allocation *out);

#ifdef __cplusplus
}
#endif

#endif
