#include "simulate/strategy.h"

#include "numeric/binomial_sampler.h"

#include <math.h>

/* These pick the way of drawing, so a change to them changes what a seed gives. */
static const double STEPS_PER_LIKELY_COUNT = 30, STEPS_PER_SINGLE = 10, STEPS_FOR_EXTREMES = 10000;

/* Bernstein's inequality bounds each tail beyond t of the mean by exp(-t^2 / (2 variance + 2t / 3)), which is under
 * exp(-72) from t = 12 deviations + 48. */
bern_strategy bern_strategy_of(const bern_experiment *experiment) {
    double n = (double)experiment->trials, p = experiment->p;
    double mode = bern_binomial_mode(n, p), reach = ceil(12 * sqrt(n * p * (1 - p))) + 49;
    double first = fmax(0, mode - reach), last = fmin(n, mode + reach);
    double multinomial = (last - first + 1) * STEPS_PER_LIKELY_COUNT;
    double singles = (double)experiment->replicates * STEPS_PER_SINGLE + STEPS_FOR_EXTREMES;
    return (bern_strategy){(uint64_t)first, (uint64_t)mode, (uint64_t)last, multinomial <= singles,
                           fmin(multinomial, singles)};
}
