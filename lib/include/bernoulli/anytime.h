/* The test of group sizes for an experiment that is watched as it runs. The comparisons for such an experiment are in
 * compare.h, under the method BERN_ANYTIME. */
#ifndef BERNOULLI_ANYTIME_H
#define BERNOULLI_ANYTIME_H

#include "bernoulli/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Tests that each trial goes to a group at random, with chances in proportion to `shares`. If that is so, the chance
 * that the p-value falls to a or below at any look is at most a. Domain: count >= 2; sizes <= BERN_MAX_TRIALS; the
 * shares are positive, in any units, and their sum is finite. */
bern_status bern_allocation_test_anytime(const uint64_t *sizes, const double *shares, size_t count, bern_p_value *out);

#ifdef __cplusplus
}
#endif

#endif
