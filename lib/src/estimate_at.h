/* bern_estimate_of for counts that may be fractions, unchecked. */
#ifndef BERNOULLI_ESTIMATE_AT_H
#define BERNOULLI_ESTIMATE_AT_H

#include "bernoulli/estimate.h"
#include "numeric/chance.h"

bern_estimate bern_estimate_at(bern_split split);

#endif
