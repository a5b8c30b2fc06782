/* How well predicted probabilities fit the outcomes. */
#ifndef BERNOULLI_SCORING_H
#define BERNOULLI_SCORING_H

#include "bernoulli/types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    double trials, successes; /* that were scored; doubles, since sums of counts may pass 2^64 */
    double log_likelihood;    /* never clipped: -INFINITY if an outcome was given probability 0 */
    double cross_entropy;     /* the log-loss, in nats a trial */
    double brier;             /* the mean of (outcome - probability)^2 */
} bern_scores;

/* Outcome i is bit i % 64 of outcomes[i / 64]. It is left out where the same bit of `missing` (which may be NULL) is
 * set, or probabilities[i] is NaN. With nothing left, the two means are NaN.
 * Domain: every other probability is from 0 to 1. */
bern_status bern_score_probabilities(const uint64_t *outcomes, const uint64_t *missing, const double *probabilities,
                                     size_t count, bern_scores *out);

#ifdef __cplusplus
}
#endif

#endif
