/* The tail of Fisher's test, which melded intervals invert. */
#ifndef BERNOULLI_COMPARE_FISHER_H
#define BERNOULLI_COMPARE_FISHER_H

#include "numeric/chance.h"

/* The chance of at least the group's successes, given the margins of the table. The counts may be fractions. */
bern_p_value bern_fisher_tail(bern_split group, bern_split baseline);

#endif
