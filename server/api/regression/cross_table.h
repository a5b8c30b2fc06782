/* How the rows fall into the levels of each feature, and into the cells of each interaction. A column of numbers that
 * takes only two values counts as two levels. These give false after refusing the request. */
#ifndef API_REGRESSION_CROSS_TABLE_H
#define API_REGRESSION_CROSS_TABLE_H

#include "api/regression/model.h"

/* Refuses an interaction where some combination of its levels has no row. Its other terms would then change their
 * meaning, and a prediction for that combination would rest on nothing. */
bool check_cells_are_filled(request *req, const regression *model);

/* With clusters or weights, refuses a level or a cell that lies in one unit. The fit makes its residuals add up to 0,
 * so the sandwich sees none of its variance. */
bool check_cells_span_units(request *req, const regression *model);

#endif
