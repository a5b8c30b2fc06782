/* The edge of the region of a grid in which a test rejects, on one side of the margin.
 *
 * Between the last place of a row at which the test does not reject and the first at which it does, the test's evidence
 * crosses its threshold at a fractional place. Those crossings lie on a smooth curve. So five rows are searched and the
 * others are interpolated. A row is tested itself only if its crossing is too near a whole count to tell the side. */
#ifndef BERNOULLI_PLAN_EDGE_H
#define BERNOULLI_PLAN_EDGE_H

#include "plan/grid.h"

enum { BERN_EDGE_NODES = 5 };

/* A position is a place times `direction`, so that the test always rejects above the crossing. */
typedef struct {
    const bern_grid *grid;
    bern_alternative side;
    double direction;
    double spread; /* the standard error of the difference, in places */
    double reach;  /* from the margin's position to the crossing, in the row that was last searched */
    bool interpolates, is_smooth;
    struct {
        double row, crossing;
        double abscissa, coefficient; /* of Newton's form of the curve */
    } nodes[BERN_EDGE_NODES];
} bern_edge;

/* `side` is BERN_GREATER for differences above the margin, and BERN_LESS for those below. */
bern_edge bern_edge_of(const bern_grid *grid, bern_alternative side, bern_count_range rows);

/* Whether the edge leaves the grid among its rows. */
bool bern_edge_has_corner(const bern_edge *edge);

/* Where the crossing of a row lies, without a test: from `least` to `most`, and about at `likely`. */
typedef struct {
    double least, likely, most;
} bern_crossing_range;

bern_crossing_range bern_edge_interpolate(const bern_edge *edge, double row);

/* The crossing by the test itself, or another between the same two places. It is minus infinity if the whole row
 * rejects, and infinity if none of it does. */
double bern_edge_settle(bern_edge *edge, double row, bern_crossing_range range);

#endif
