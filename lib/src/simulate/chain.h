/* The histogram of the counts as one multinomial draw. Each count in turn takes a binomial share of the replicates
 * that are left, with chance f(count) / (the mass of the counts that are left). The cost follows the number of likely
 * counts, whatever the number of replicates. */
#ifndef BERNOULLI_SIMULATE_CHAIN_H
#define BERNOULLI_SIMULATE_CHAIN_H

#include "numeric/random.h"
#include "simulate/plan.h"

/* `times` replicates had this many successes. */
typedef struct {
    uint64_t successes, times;
} bern_frequency;

/* A count, and its probability over that of the mode. */
typedef struct {
    int64_t count;
    double weight;
} bern_chain_end;

typedef struct {
    bern_frequency lowest, highest; /* if all replicates share one count, highest.times is 0 */
    uint64_t replicates_left;

    double n, odds;
    int64_t mode;
    bern_chain_end low, high;  /* of the counts that are left */
    double mass, mass_residue; /* their weight, as a compensated sum */
    bern_random random;
} bern_chain;

/* Draws `lowest` and `highest`. */
bern_status bern_chain_start(bern_chain *chain, const bern_experiment *experiment, bern_stop stop);

/* One of the counts between those two, perhaps with no replicates. Call it while replicates are left. */
bern_frequency bern_chain_next(bern_chain *chain);

#endif
