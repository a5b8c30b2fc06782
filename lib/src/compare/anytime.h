/* Comparisons that may be looked at after every trial.
 *
 * The evidence against a hypothesis (its e-value) is an average of likelihood ratios. Under that hypothesis it is a
 * martingale that starts at 1, so by Ville's inequality it ever reaches 1 / a with a chance of at most a. A p-value is
 * 1 over the evidence, and a bound is where the evidence falls to 1 / a. Less evidence is always safe. */
#ifndef BERNOULLI_COMPARE_ANYTIME_H
#define BERNOULLI_COMPARE_ANYTIME_H

#include "compare/methods.h"
#include "numeric/distributions.h"

/* The alternatives that are averaged over. Each is an exponential tilt, which raises the log odds ratio by `size`; the
 * weights add up to 1. */
typedef struct {
    double size, weight;
} bern_tilt;

enum { BERN_TILT_COUNT = 20 };
extern const bern_tilt bern_tilts[BERN_TILT_COUNT];

/* The log of the evidence that an effect is greater than `effect`. */
typedef double bern_log_evidence(double effect, void *context);

typedef struct {
    bern_log_evidence *log_evidence; /* asked only between `least` and `estimate`, where it falls */
    void *context;
    double least, estimate; /* either may be infinite */
    double centre, error;   /* a finite stand-in for the estimate, and roughly its standard error */
} bern_evidence_curve;

/* The bound is `least`, or else an effect at which the evidence was seen to be enough. */
double bern_evidence_bound(const bern_evidence_curve *curve, const bern_confidence *confidence);

/* The curve of a difference, and that of the log of a ratio. */
bern_evidence_curve bern_difference_curve(bern_log_evidence *log_evidence, void *context, double estimate,
                                          double variance);
bern_evidence_curve bern_log_ratio_curve(bern_log_evidence *log_evidence, void *context, bern_two_groups groups);

static inline bern_p_value bern_evidence_p_value(double log_evidence) {
    return log_evidence > 0 ? bern_p_from_log(-log_evidence) : BERN_CERTAIN;
}

/* log(sum of weights[i] exp(logs[i])). Leaves in weights[i] that term's share of the sum. */
double bern_log_mixture(const double *logs, double *weights, size_t count);

bern_groups_lower bern_anytime_groups_lower;
bern_groups_difference_lower bern_anytime_difference_lower;
bern_groups_tail bern_anytime_groups_tail;
bern_pairs_lower bern_anytime_pairs_lower;
bern_pairs_tail bern_anytime_pairs_tail;

#endif
