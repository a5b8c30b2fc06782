/* Confidence intervals for p, the tests that they invert, and their exact coverage.
 *
 * Domain of every function here: successes <= trials; 1 <= trials <= BERN_MAX_TRIALS; 0 <= p <= 1; 0 < level < 1,
 * and level > 0.5 for one side. */
#ifndef BERNOULLI_INTERVAL_H
#define BERNOULLI_INTERVAL_H

#include "bernoulli/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    BERN_EXACT, /* Clopper-Pearson */
    BERN_WILSON,
    BERN_WILSON_CC,
    BERN_JEFFREYS,
    BERN_AGRESTI_COULL,
    BERN_MID_P,
    BERN_LIKELIHOOD,
    BERN_WALD,
    BERN_ANYTIME, /* Robbins's confidence sequence */
    BERN_METHOD_COUNT
} bern_method;

/* "exact", "wilson-cc" and so on; NULL from BERN_METHOD_COUNT up. */
const char *bern_method_name(size_t method);

/* BERN_LESS gives an upper bound (lower is 0), BERN_GREATER a lower bound (upper is 1). With no successes lower is
 * exactly 0, and with no failures upper is exactly 1. */
bern_status bern_interval(bern_method method, bern_counts counts, double level, bern_alternative alternative,
                          bern_bounds *out);

typedef struct {
    bern_p_value p_value; /* under 1 - level exactly when p0 is outside the method's interval at that level */
    /* For the two-sided BERN_EXACT, the chance of a count no likelier than the one seen. Otherwise NaN. */
    bern_p_value minlike;
} bern_test;

bern_status bern_test_of(bern_method method, bern_counts counts, double p0, bern_alternative alternative,
                         bern_test *out);

/* The counts of successes whose interval holds p are first..last; there are none if first > last. */
typedef struct {
    uint64_t first, last;
    double probability; /* of those counts under p: the exact coverage */
} bern_coverage;

/* Takes time that grows at most with the logarithm of `trials`. */
bern_status bern_coverage_of(bern_method method, uint64_t trials, double p, double level, bern_alternative alternative,
                             bern_coverage *out);

#ifdef __cplusplus
}
#endif

#endif
