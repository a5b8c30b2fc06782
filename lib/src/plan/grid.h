/* The outcomes of a comparison, as a grid. One binomial count picks a row, and another a place in that row. The
 * difference is linear in both. In each row, the test rejects below one place and above another. */
#ifndef BERNOULLI_PLAN_GRID_H
#define BERNOULLI_PLAN_GRID_H

#include "compare/methods.h"
#include "plan/planner.h"

/* From this standard deviation of the rows' count on, whole counts shift a power by under 1e-3. */
#define BERN_SMOOTH_DEVIATION 200

enum { BERN_GRID_CELLS = 4 };

/* A count that moves trials from the cell of the commoner outcome to that of the rarer. */
typedef struct {
    int rare, common;
    bern_chance chance; /* of the rarer */
    double step;        /* what each adds to the difference */
} bern_axis;

typedef struct {
    const bern_planner *planner;
    double corner[BERN_GRID_CELLS]; /* the outcome where both counts are 0 */
    double corner_difference;
    double error; /* the standard error of the difference */
    bern_axis rows, places;
} bern_grid;

bern_grid bern_grid_of(const bern_planner *planner, double n);

/* The trials of the count that picks a row, and of the one that picks a place in it. */
double bern_grid_row_trials(const bern_grid *grid);
double bern_grid_place_trials(const bern_grid *grid, double row);

bern_p_value bern_grid_p_value(const bern_grid *grid, double row, double place, bern_alternative side);

#endif
