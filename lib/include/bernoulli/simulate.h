/* The sampling distribution of the estimate: many samples of one size at one p. Every draw is from the binomial
 * distribution itself, and a seed fixes them all. */
#ifndef BERNOULLI_SIMULATE_H
#define BERNOULLI_SIMULATE_H

#include "bernoulli/interval.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BERN_GENERATOR "philox4x64-10"
#define BERN_MAX_REPLICATES UINT64_C(1000000000000)
#define BERN_MAX_BINS 200

typedef struct {
    double p;            /* 0 to 1 */
    uint64_t trials;     /* 1 to BERN_MAX_TRIALS */
    uint64_t replicates; /* 1 to BERN_MAX_REPLICATES */
    uint64_t seed;
    bern_method method; /* whose two-sided coverage is reported beside Wald's; no draw depends on it */
    double level;       /* strictly between 0 and 1 */
} bern_experiment;

typedef struct {
    double simulated, exact;
} bern_simulated;

/* The replicates with first..last successes. */
typedef struct {
    uint64_t first, last, count;
    double expected;
} bern_bin;

typedef struct {
    bern_simulated mean, variance; /* of the estimates; the simulated variance divides by replicates - 1 */
    bern_simulated share_at_p;     /* of estimates that equal p */
    bern_simulated wald_coverage, method_coverage;
    uint64_t lowest, highest; /* the fewest and the most successes drawn */
    size_t bin_count;
    bern_bin bins[BERN_MAX_BINS]; /* of equal width; the first starts at `lowest` and the last holds `highest` */
} bern_simulation;

/* The work of bern_simulate, in steps of a few dependent operations on doubles. NaN outside the domain. */
double bern_simulate_work(const bern_experiment *experiment);

/* Needs no workspace at any size. */
bern_status bern_simulate(const bern_experiment *experiment, bern_stop stop, bern_simulation *out);

/* The replicates that bern_simulate summarised, one by one in a random order, which the seed fixes too. */
typedef struct bern_replay bern_replay;

/* The bytes of a replay, which the caller provides, aligned as by malloc: at most a few for each replicate.
 * `simulation` is what bern_simulate gave for `experiment`. */
size_t bern_replay_size(const bern_experiment *experiment, const bern_simulation *simulation);

/* Goes to the first replicate, which takes no longer than bern_simulate did. A replay may be started again. */
bern_status bern_replay_start(bern_replay *replay, const bern_experiment *experiment, const bern_simulation *simulation,
                              bern_stop stop);

/* The successes of the next replicate. Call it at most `replicates` times after a start. */
uint64_t bern_replay_next(bern_replay *replay);

/* The same, but also puts its outcomes in (trials + 63) / 64 words: outcome i is bit i % 64 of words[i / 64]. */
uint64_t bern_replay_next_sample(bern_replay *replay, uint64_t *words);

#ifdef __cplusplus
}
#endif

#endif
