/* The test that strata share one odds ratio. */
#ifndef BERNOULLI_COMPARE_HETEROGENEITY_H
#define BERNOULLI_COMPARE_HETEROGENEITY_H

#include "bernoulli/strata.h"

/* `odds` is the pooled odds ratio. bern_pooled describes the result. */
bern_homogeneity bern_heterogeneity(const bern_stratum *strata, size_t count, double odds);

#endif
