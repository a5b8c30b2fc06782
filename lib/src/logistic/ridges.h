/* Where a penalty outweighs the data, the surface can have several ridges, and the one followed from the maximum need
 * not stay the highest. This climbs from other starts, the same ones in every fit. */
#ifndef BERNOULLI_LOGISTIC_RIDGES_H
#define BERNOULLI_LOGISTIC_RIDGES_H

#include "logistic/ascent.h"

/* Looks for a top above `height`, with the coefficients held as bern_climb_at holds them at `value`. If there is one,
 * moves to the highest and returns true. Otherwise the position is left anywhere. A `lopsided` profile is far from a
 * parabola. */
bool bern_find_higher_ridge(bern_ascent *ascent, double value, double height, bool lopsided);

#endif
