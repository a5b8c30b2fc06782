/* Where a penalty outweighs the data, the surface can have several ridges, and the one followed from the maximum need
 * not stay the highest. This climbs from other starts, the same ones in every fit. */
#ifndef BERNOULLI_LOGISTIC_RIDGES_H
#define BERNOULLI_LOGISTIC_RIDGES_H

#include "logistic/ascent.h"

/* How likely a profile is to have several ridges. */
typedef enum {
    BERN_SMOOTH,
    BERN_DOUBTFUL, /* far from a parabola, or of a design with few rows a term */
    BERN_SEPARATED
} bern_doubt;

/* A search multiplies the work, so it is kept for small designs, which is where a penalty matters. `size` is the terms
 * times the work of a pass over the rows that count. */
size_t bern_ridge_starts(double size, bern_doubt doubt);

/* What the design alone suggests. */
bern_doubt bern_doubt_of(double rows, double terms, bool separated);

/* Looks for a top above `height`, with the coefficients held as bern_climb_at holds them at `value`. If there is one,
 * moves to the highest and returns true. Otherwise the position is left anywhere. A `lopsided` profile is far from a
 * parabola. */
bool bern_find_higher_ridge(bern_ascent *ascent, double value, double height, bool lopsided);

#endif
