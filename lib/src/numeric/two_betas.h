/* The chance that two independent beta variables, X and Y, fall to one side of a rising curve in the unit square. The
 * distributions of their difference, ratio and odds ratio are all of this form, with a curve for each value. */
#ifndef BERNOULLI_NUMERIC_TWO_BETAS_H
#define BERNOULLI_NUMERIC_TWO_BETAS_H

#include "numeric/beta_path.h"

/* One variable, and its coordinate along the curve. */
typedef struct {
    bern_beta beta;
    bern_path path;
    /* How fast the path's ends and its lead move with the value that the curve stands for. None is negative: as the
     * value rises, the path of X rises and that of Y falls. */
    struct {
        double start, end, lead;
    } drift;
} bern_coordinate;

/* The curve runs from edge to edge: one of the paths starts at 0, and one ends at 1. */
typedef struct {
    bern_coordinate x, y;
} bern_curve;

/* The chance that X is below the curve, to about 1e-10 of itself however small it is. */
bern_p_value bern_curve_tail(const bern_curve *curve);

typedef bern_curve bern_curve_family(double value, const void *context);

/* A quantile that is within this share of an end of its range may lie anywhere beyond. */
#define BERN_RANGE_END 0.1

/* The value in `range` whose curve has the tail P(Z < -z) of a normal Z; the search begins at `start`. */
double bern_curve_quantile(bern_curve_family *family, const void *context, double z, bern_bounds range, double start);

#endif
