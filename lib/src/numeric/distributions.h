/* The distributions that the library needs, and its one door to Rmath. Arguments are not checked: counts are whole
 * numbers up to 2^53, and probabilities lie in [0, 1]. Nothing here prints, and every call takes bounded time. */
#ifndef BERNOULLI_NUMERIC_DISTRIBUTIONS_H
#define BERNOULLI_NUMERIC_DISTRIBUTIONS_H

#include "bernoulli/types.h"

#define BERN_CERTAIN ((bern_p_value){1, 0})

bern_p_value bern_p_from_log(double log_p);

/* min(1, factor * p): a factor of 2 makes one tail a two-sided p-value. */
bern_p_value bern_p_scaled(bern_p_value p, double factor);

/* P(Z > z) for a standard normal Z. */
bern_p_value bern_normal_tail(double z);

/* The z with P(Z > z) = tail. */
double bern_normal_quantile(double tail);

/* The p-value of a standard normal statistic: BERN_GREATER is P(Z > z), BERN_LESS is P(Z < z). */
bern_p_value bern_normal_p_value(double z, bern_alternative alternative);

/* The z at which that p-value is 1 - level; positive. */
double bern_critical_z(double level, bern_alternative alternative);

/* P(X > statistic) for a chi-squared X. */
bern_p_value bern_chi_squared_tail(double statistic, double df);

/* For X ~ Binomial(n, p) and 0 <= x <= n: log P(X = x), P(X <= x) and P(X >= x). */
double bern_binomial_log_pmf(double x, double n, double p);
bern_p_value bern_binomial_at_most(double x, double n, double p);
bern_p_value bern_binomial_at_least(double x, double n, double p);

#endif
