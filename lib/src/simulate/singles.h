/* The replicates drawn one by one, for when there are fewer of them than likely counts. They come out as independent
 * draws do, though the lowest and the highest are known from the start. */
#ifndef BERNOULLI_SIMULATE_SINGLES_H
#define BERNOULLI_SIMULATE_SINGLES_H

#include "numeric/binomial_sampler.h"
#include "simulate/strategy.h"

typedef struct {
    uint64_t successes;
    uint64_t position; /* among the replicates */
    double tie_chance; /* that another draw of the same count is less extreme, and so is kept */
} bern_extreme;

typedef struct {
    bern_extreme lowest, highest;
    uint64_t position;
    uint64_t batch[BERN_BINOMIAL_BATCH]; /* draws between the extremes */
    size_t batch_used, batch_size;
    bern_binomial_sampler sampler;
    bern_random random;
} bern_singles;

void bern_singles_start(bern_singles *singles, const bern_experiment *experiment);

void bern_singles_refill(bern_singles *singles);

/* The successes of the next replicate. */
static inline uint64_t bern_singles_next(bern_singles *singles) {
    uint64_t position = singles->position++;
    if (position == singles->lowest.position) return singles->lowest.successes;
    if (position == singles->highest.position) return singles->highest.successes;
    while (singles->batch_used == singles->batch_size) bern_singles_refill(singles);
    return singles->batch[singles->batch_used++];
}

#endif
