/* The histogram of the counts as one multinomial draw. Each count in turn takes a binomial share of the replicates
 * that are left, with chance f(count) / (the mass of the counts that are left). The cost follows the number of likely
 * counts, whatever the number of replicates. */
#ifndef BERNOULLI_SIMULATE_MULTINOMIAL_H
#define BERNOULLI_SIMULATE_MULTINOMIAL_H

#include "numeric/random.h"
#include "simulate/strategy.h"

/* `times` replicates had this many successes. */
typedef struct {
    uint64_t successes, times;
} bern_frequency;

/* A count, and its probability over that of the mode. */
typedef struct {
    int64_t count;
    double weight;
} bern_multinomial_end;

typedef struct {
    bern_frequency lowest, highest; /* if all replicates share one count, highest.times is 0 */
    uint64_t replicates_left;

    double n, odds;
    int64_t mode;
    bern_multinomial_end low, high; /* of the counts that are left */
    double mass, mass_residue;      /* their weight, as a compensated sum */
    bern_random random;
} bern_multinomial;

/* Draws `lowest` and `highest`. */
bern_status bern_multinomial_start(bern_multinomial *draw, const bern_experiment *experiment, bern_stop stop);

/* One of the counts between those two, perhaps with no replicates. Call it while replicates are left. */
bern_frequency bern_multinomial_next(bern_multinomial *draw);

#endif
