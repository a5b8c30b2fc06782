/* A comparison of two independent groups within strata, pooled as by Mantel and Haenszel. No result depends on the
 * order of the strata, even in its last digit. */
#ifndef BERNOULLI_STRATA_H
#define BERNOULLI_STRATA_H

#include "bernoulli/compare.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One in which a group has no trials says nothing, and is passed over. */
typedef struct {
    bern_counts group, baseline;
} bern_stratum;

typedef struct {
    /* The p-value and the bounds of the difference invert one test: Miettinen and Nurminen's stratified score, with
     * Laud's correction for skewness. The ratio has Greenland and Robins's variance, and the odds ratio that of Robins,
     * Breslow and Greenland. Where one of those is 0 or infinite, as with no events in a group, the bounds are those of
     * the method in `options` for the strata's weighted rates. */
    bern_comparison comparison;
    double std_error; /* of the difference: Sato's, or NaN where that is 0 */
    /* Breslow and Day's test that the strata share one odds ratio, with Tarone's correction. It leaves out those whose
     * outcomes are all alike. All NaN with fewer than two others, or a pooled odds ratio of 0 or infinity. The
     * p-value alone is NaN where strata are too small for the chi-squared distribution. */
    bern_homogeneity heterogeneity;
    bool reversal;    /* the pooled difference and that of the strata's totals have opposite signs */
    bern_p_value cmh; /* the Cochran-Mantel-Haenszel test of no difference, with no continuity correction */
    uint64_t trials;  /* in the strata that hold both groups */
} bern_pooled;

/* Takes about BERN_STEPS_A_STRATUM steps of a nanosecond for each.
 * Domain: that of bern_compare_groups for the totals, and for at least one stratum; any method but BERN_ANYTIME. */
bern_status bern_compare_strata(const bern_stratum *strata, size_t count, const bern_compare_options *options,
                                bern_pooled *out);

enum { BERN_STEPS_A_STRATUM = 3000 };

#ifdef __cplusplus
}
#endif

#endif
