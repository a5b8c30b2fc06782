/* The tail of a sum of squares whose terms are too skewed for the plain chi-squared distribution. */
#ifndef BERNOULLI_COMPARE_THREE_CUMULANTS_H
#define BERNOULLI_COMPARE_THREE_CUMULANTS_H

#include "numeric/distributions.h"

static inline bern_p_value bern_p_larger(bern_p_value a, bern_p_value b) { return a.log >= b.log ? a : b; }

/* Pearson's three-moment approximation. For a chi-squared X on df, s (X - df) has mean 0, variance 2 s^2 df and third
 * cumulant 8 s^3 df; s and df are chosen to match. `excess` is the statistic less its mean.
 *
 * Where most terms are of one or two trials, the allowance for fitted rates cancels the cumulants, and what is left is
 * the approximation's own error. So a variance under 1/2 is no evidence, and s is at least 1/2.
 *
 * Under 1 df the curve describes a few rare, large terms, and has no room for the spread of the others: it would call
 * their mean significant. So it is then held to at least the plain curve, on `plain_df`. */
static inline bern_p_value bern_three_cumulant_tail(double excess, double plain_df, double variance,
                                                    double third_cumulant) {
    if (!(variance >= 0.5) || !isfinite(third_cumulant + excess)) return BERN_CERTAIN;
    double scale = fmax(third_cumulant / (4 * variance), 0.5), df = variance / (2 * scale * scale);
    bern_p_value tail = bern_chi_squared_tail(fmax(0, df + excess / scale), df);
    return df >= 1 ? tail : bern_p_larger(tail, bern_chi_squared_tail(fmax(0, plain_df + excess), plain_df));
}

/* The tail of Pearson's statistic for homogeneity, by its own cumulants. The groups' trials may be fractions. */
typedef double bern_group_trials(const void *groups, size_t i);
bern_p_value bern_rare_event_tail(bern_group_trials *trials_of, const void *groups, size_t count, bern_split total,
                                  double statistic);

#endif
