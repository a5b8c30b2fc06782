/* Draws from Binomial(n, p), for n up to 2^53 - 1 and any p in [0, 1]. */
#ifndef BERNOULLI_NUMERIC_BINOMIAL_SAMPLER_H
#define BERNOULLI_NUMERIC_BINOMIAL_SAMPLER_H

#include "numeric/random.h"

#include <stdbool.h>

typedef struct {
    double n, p;         /* p is that of the rarer outcome, which is the one counted */
    double origin, sign; /* successes = origin + sign * (what is drawn) */
    bool by_inversion;
    /* For transformed rejection: `centre` is np less the mode; a, b and alpha shape the hat. */
    double mode, centre, variance, a, b, alpha;
    uint64_t sure_slices;
} bern_binomial_sampler;

/* floor((n + 1) p), at most n: the likeliest count. Exact where the rounded product is not. */
double bern_binomial_mode(double n, double p);

bern_binomial_sampler bern_binomial_sampler_of(uint64_t n, double p);
uint64_t bern_binomial_draw(const bern_binomial_sampler *sampler, bern_random *random);

enum { BERN_BINOMIAL_BATCH = 256 };

/* Makes from none to BERN_BINOMIAL_BATCH draws, at a lower cost for each, and says how many. */
size_t bern_binomial_draw_batch(const bern_binomial_sampler *sampler, bern_random *random, uint64_t *out);

#endif
