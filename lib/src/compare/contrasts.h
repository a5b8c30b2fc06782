/* The distributions of the contrasts between two independent beta variables, X and Y, which are given by their shapes.
 * Melded intervals and posteriors are both made of these. Every shape is positive. A lower quantile is the one that
 * leaves the tail of `confidence` below it. */
#ifndef BERNOULLI_COMPARE_CONTRASTS_H
#define BERNOULLI_COMPARE_CONTRASTS_H

#include "interval/methods.h"

/* P(X - Y <= difference), for a difference inside (-1, 1). */
bern_p_value bern_difference_tail(bern_split x, bern_split y, double difference);

double bern_difference_lower(bern_split x, bern_split y, const bern_confidence *confidence);
double bern_ratio_lower(bern_split x, bern_split y, const bern_confidence *confidence);
double bern_odds_ratio_lower(bern_split x, bern_split y, const bern_confidence *confidence);

/* Where the share S of pairs differ, and the share B of those are gains, the net gain is S (2 B - 1).
 * The tail is P(S (2 B - 1) <= gain), for a gain inside (-1, 1) other than 0. `sign` is that of the quantile. */
bern_p_value bern_net_gain_tail(bern_split differing, bern_split gaining, double gain);
double bern_net_gain_lower(bern_split differing, bern_split gaining, double sign, const bern_confidence *confidence);

#endif
