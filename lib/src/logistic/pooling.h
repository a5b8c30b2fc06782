/* Equal rows as one row with a frequency. The search for local maxima is limited by the number of rows, and must not
 * depend on whether those were sent one by one. */
#ifndef BERNOULLI_LOGISTIC_POOLING_H
#define BERNOULLI_LOGISTIC_POOLING_H

#include "logistic/design.h"

size_t bern_pooling_bytes(const bern_design *design);

/* Makes a design of the different rows, in `memory`. False where none are equal, where the different ones are too many
 * for any search, or outside the domain. */
bool bern_pool_rows(const bern_design *design, void *memory, bern_design *out);

#endif
