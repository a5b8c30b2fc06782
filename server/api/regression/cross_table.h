/* How the rows fall into the levels of each feature, and into the cells of each interaction. A column of numbers that
 * takes only two values counts as two levels. These give false after refusing the request. */
#ifndef API_REGRESSION_CROSS_TABLE_H
#define API_REGRESSION_CROSS_TABLE_H

#include "api/regression/design.h"

/* Refuses an interaction where some combination of its levels has no row. Its other terms would then change their
 * meaning, and a prediction for that combination would rest on nothing. */
bool check_cells_are_filled(request *req, const design *model);

/* With clusters or weights, refuses a level or a cell that lies in one or two units. The fit makes its residuals add up
 * to 0, so the sandwich sees none of its variance in one unit, and about half in two. Two single trials are let pass:
 * their residuals are as large as independent ones. Warns of one that lies in under ten units, and at most half of
 * `all_units`, whose number sets the degrees of freedom. */
bool check_cells_span_units(request *req, const design *model, double all_units);

#endif
