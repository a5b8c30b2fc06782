/* Where a penalty outweighs the data, there can be several local maxima, and the one that a profile follows from the
 * estimate need not stay the highest. This searches from other starts, the same ones in every fit. */
#ifndef BERNOULLI_LOGISTIC_RESTARTS_H
#define BERNOULLI_LOGISTIC_RESTARTS_H

#include "logistic/ascent.h"

/* Looks for a local maximum above `to_beat`, with the coefficients held as bern_maximize_at holds them at `value`. If
 * there is one, moves to the highest and returns true. Otherwise the position is left anywhere. An `asymmetric` profile
 * is far from a parabola. */
bool bern_find_higher_maximum(bern_ascent *ascent, double value, double to_beat, bool asymmetric);

#endif
