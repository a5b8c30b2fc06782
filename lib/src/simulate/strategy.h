/* How an experiment's replicates are drawn: all at once as a histogram (multinomial.h), or one by one (singles.h).
 * Either way the lowest and the highest draw come first. They fix the bins, so no draw has to be kept. */
#ifndef BERNOULLI_SIMULATE_STRATEGY_H
#define BERNOULLI_SIMULATE_STRATEGY_H

#include "bernoulli/simulate.h"

/* A stream for each use of a seed, so that asking for one thing never changes another. */
enum { BERN_STREAM_COUNTS, BERN_STREAM_ORDER, BERN_STREAM_OUTCOMES };

typedef struct {
    uint64_t first, mode, last; /* a count outside first..last has a chance under 1e-30 */
    bool by_multinomial;
    double work; /* in steps */
} bern_strategy;

bern_strategy bern_strategy_of(const bern_experiment *experiment);

/* Call it at every step of a long loop. It asks `stop` once in 65,536 steps. */
static inline bool bern_stops_at(bern_stop stop, uint64_t step) { return step % 65536 == 0 && bern_stop_asked(stop); }

#endif
