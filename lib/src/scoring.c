/* The log-loss, the mean of -log P(outcome), and the Brier score, the mean of (outcome - p)^2. This feeds the outcomes
 * to the vector kernel, a word of 64 at a time. */
#include "bernoulli/scoring.h"

#include <math.h>

#include "numeric/kernel.h"

enum { WORDS_A_SUM = 64 }; /* adding up in two levels keeps the rounding error of a long sum small */

bern_status bern_score_probabilities(const uint64_t *outcomes, const uint64_t *missing, const double *probabilities,
                                     size_t count, bern_scores *out) {
    const bern_kernel *kernel = bern_best_kernel();
    bern_score_sums sums = {0};
    size_t words = count / 64;
    for (size_t at = 0; at < words; at += WORDS_A_SUM)
        kernel->score(outcomes + at, missing ? missing + at : NULL, probabilities + at * 64,
                      words - at < WORDS_A_SUM ? words - at : WORDS_A_SUM, &sums);
    if (count % 64) {
        double last[64];
        for (size_t i = 0; i < 64; i++) last[i] = i < count % 64 ? probabilities[words * 64 + i] : NAN;
        kernel->score(outcomes + words, missing ? missing + words : NULL, last, 1, &sums);
    }
    if (sums.out_of_range > 0) return BERN_EDOMAIN;
    *out = (bern_scores){.trials = sums.trials,
                         .successes = sums.successes,
                         .log_likelihood = sums.log_likelihood,
                         .cross_entropy = (0 - sums.log_likelihood) / sums.trials,
                         .brier = sums.squared_error / sums.trials};
    return BERN_OK;
}
