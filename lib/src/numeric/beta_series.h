/* The tail of a beta distribution whose shapes are both large, as a normal tail with corrections. */
#ifndef BERNOULLI_NUMERIC_BETA_SERIES_H
#define BERNOULLI_NUMERIC_BETA_SERIES_H

#include "numeric/chance.h"

typedef struct {
    double tail;    /* on the side of p that lies away from the mean */
    double density; /* of the log-odds */
} bern_beta_point;

/* Whether the series reaches full precision. `drop` is bern_binomial_drop at p. */
static inline bool bern_beta_series_applies(bern_split shape, double drop) {
    return shape.x >= 12 + 2 * drop && shape.y >= 12 + 2 * drop;
}

/* Domain: the series applies, and p is at most the mean. */
bern_beta_point bern_beta_series(bern_split shape, double drop);

#endif
