/* Where a penalty outweighs the data, the surface can have several ridges, and the one followed from the maximum need
 * not stay the highest. This climbs from other starts, the same ones in every fit. */
#ifndef BERNOULLI_LOGISTIC_RIDGES_H
#define BERNOULLI_LOGISTIC_RIDGES_H

#include "logistic/ascent.h"

/* A search multiplies the work, so it is kept for small designs, which is where a penalty matters. `size` is the terms
 * times the work of a pass over the rows that count. A `doubtful` profile is one that is far from a parabola. */
size_t bern_ridge_starts(double size, bool doubtful);

/* With so few rows a term, any one of them can make a ridge. */
enum { BERN_CROWDED_ROWS = 20 };
static inline bool bern_is_crowded(const bern_model *m) { return m->totals.rows < BERN_CROWDED_ROWS * m->space.size; }

/* Looks for a top above `height`, with the coefficients held as bern_climb_at holds them at `value`. If there is one,
 * moves to the highest and returns true. Otherwise the position is left anywhere. */
bool bern_find_higher_ridge(bern_ascent *ascent, double value, double height, bool doubtful);

#endif
