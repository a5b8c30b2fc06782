/* Think of each draw as the quantile of a uniform. The least of R uniforms is 1 - V^(1/R) for a uniform V, the greatest
 * is found likewise among the R - 1 above it, and given those two the rest are independent and uniform between them.
 * So the other draws are ordinary ones, rejected if they fall outside the extremes. */
#include "simulate/singles.h"

#include "numeric/distributions.h"

#include <math.h>

typedef bern_p_value tail_function(double x, double n, double p);

static double least_of_uniforms(bern_random *random, uint64_t count) {
    return -expm1(log(bern_random_uniform(random)) / (double)count);
}

/* The count nearest to `outer` whose tail holds at least `mass`, as that of `inner` does. */
static bern_extreme extreme_at(const bern_experiment *experiment, tail_function *tail, double mass, int64_t outer,
                               int64_t inner) {
    double n = (double)experiment->trials, p = experiment->p;
    while (outer != inner) {
        int64_t middle = outer + (inner - outer) / 2;
        if (tail((double)middle, n, p).value >= mass)
            inner = middle;
        else
            outer = middle + (inner > outer ? 1 : -1);
    }
    double inside = tail((double)inner, n, p).value - mass;
    return (bern_extreme){(uint64_t)inner, .tie_chance = inside / exp(bern_binomial_log_pmf((double)inner, n, p))};
}

void bern_singles_start(bern_singles *singles, const bern_experiment *experiment) {
    bern_strategy strategy = bern_strategy_of(experiment);
    bern_random *random = &singles->random;
    uint64_t replicates = experiment->replicates;
    bern_random_start(random, experiment->seed, BERN_STREAM_COUNTS);
    singles->sampler = bern_binomial_sampler_of(experiment->trials, experiment->p);
    singles->position = singles->batch_used = singles->batch_size = 0;

    double below = least_of_uniforms(random, replicates);
    bern_extreme lowest =
        extreme_at(experiment, bern_binomial_at_most, below, (int64_t)strategy.first, (int64_t)strategy.last);
    lowest.position = bern_random_below(random, replicates);
    singles->lowest = singles->highest = lowest;
    if (replicates == 1) return;

    double above = (1 - below) * least_of_uniforms(random, replicates - 1);
    singles->highest =
        extreme_at(experiment, bern_binomial_at_least, above, (int64_t)strategy.last, (int64_t)lowest.successes);
    singles->highest.position = (lowest.position + 1 + bern_random_below(random, replicates - 1)) % replicates;
}

static bool wins_tie(bern_singles *singles, uint64_t successes) {
    const bern_extreme *extreme = successes <= singles->lowest.successes ? &singles->lowest : &singles->highest;
    if (successes != extreme->successes) return false;
    return singles->lowest.successes == singles->highest.successes ||
           bern_random_uniform(&singles->random) < extreme->tie_chance;
}

void bern_singles_refill(bern_singles *singles) {
    size_t drawn = bern_binomial_draw_batch(&singles->sampler, &singles->random, singles->batch), kept = 0;
    uint64_t lowest = singles->lowest.successes, highest = singles->highest.successes;
    for (size_t i = 0; i < drawn; i++) {
        uint64_t successes = singles->batch[i];
        if ((successes > lowest && successes < highest) || wins_tie(singles, successes))
            singles->batch[kept++] = successes;
    }
    singles->batch_used = 0;
    singles->batch_size = kept;
}
