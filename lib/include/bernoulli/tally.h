/* The few integers that sum up an ordered sample, gathered without holding the sample. */
#ifndef BERNOULLI_TALLY_H
#define BERNOULLI_TALLY_H

#include "bernoulli/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start from a zeroed tally. */
typedef struct {
    bern_counts counts;
    uint64_t runs;                                /* maximal stretches of equal outcomes */
    bool last;                                    /* the latest outcome */
    __extension__ unsigned __int128 position_sum; /* of the successes, the first trial being at 0 */
} bern_tally;

/* Appends `count` outcomes: outcome i is bit i % 64 of words[i / 64]. Bits past `count` are ignored.
 * Domain, which is not checked: the tally comes to at most BERN_MAX_TRIALS outcomes. */
void bern_tally_add(bern_tally *tally, const uint64_t *words, size_t count);

#ifdef __cplusplus
}
#endif

#endif
