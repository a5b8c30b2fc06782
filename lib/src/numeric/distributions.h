/* The distributions that the library needs, and the only code that calls Rmath. Arguments are not checked: counts are
 * whole numbers up to 2^53, and probabilities lie in [0, 1]. Nothing here prints, and every call takes bounded time. */
#ifndef BERNOULLI_NUMERIC_DISTRIBUTIONS_H
#define BERNOULLI_NUMERIC_DISTRIBUTIONS_H

#include "numeric/chance.h"

#define BERN_CERTAIN ((bern_p_value){1, 0})
#define BERN_SQRT_2_PI 2.5066282746310005

bern_p_value bern_p_from_log(double log_p);

/* 1 - complement, with a logarithm that keeps its digits. */
bern_p_value bern_p_complement(double complement);

/* min(1, factor * p): a factor of 2 makes one tail a two-sided p-value. */
bern_p_value bern_p_scaled(bern_p_value p, double factor);

/* min(1, a + b) */
bern_p_value bern_p_sum(bern_p_value a, bern_p_value b);

/* P(Z > z) for a standard normal Z. */
bern_p_value bern_normal_tail(double z);

/* The z with log P(Z > z) = log_tail. */
double bern_normal_quantile_of_log(double log_tail);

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

/* log k! less Stirling's (k + 1/2) log k - k + log sqrt(2 pi), for any k > 0. */
double bern_stirling_error(double k);

/* log P(X = x) = peak - drop. The peak is its value at p = x / n, and the drop is the log of the likelihood ratio,
 * x log(x / np) + y log(y / nq). Each is of modest size where a sum of log-gammas would cancel. */
double bern_binomial_log_pmf_at(bern_split counts, bern_chance chance);
double bern_binomial_log_peak(bern_split counts);
double bern_binomial_drop(bern_split counts, bern_chance chance);
/* The deviance (likelihood-ratio statistic) of one common rate against a rate for each sample. A difference of
 * log-likelihoods would lose it to rounding at large counts. */
double bern_pooling_deviance(bern_split a, bern_split b);

/* P(X >= x), for any whole x. */
bern_p_value bern_binomial_tail(bern_split counts, bern_chance chance);

/* B ~ Beta(x, y), with x and y positive. */
typedef struct {
    bern_split shape;
    double log_peak; /* the greatest bern_beta_log_density */
} bern_beta;

bern_beta bern_beta_of(bern_split shape);

/* 1 - B */
static inline bern_beta bern_beta_mirrored(bern_beta beta) {
    return (bern_beta){bern_swapped(beta.shape), beta.log_peak};
}

/* The log of the density of the log-odds of B, which is p^x q^y / B(x, y). */
double bern_beta_log_density(const bern_beta *beta, bern_chance chance);

/* P(B <= p). Unless NULL, `slope` gets the derivative of its log by the log-odds of p. */
bern_p_value bern_beta_below(const bern_beta *beta, bern_chance chance, double *slope);

/* The same for a shape that is used once. */
bern_p_value bern_beta_tail(bern_split shape, bern_chance chance, double *slope);

#endif
