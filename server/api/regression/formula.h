/* The fields that name a regression's features: `reference` and `interactions`. */
#ifndef API_REGRESSION_FORMULA_H
#define API_REGRESSION_FORMULA_H

#include "aggregate/columns.h"
#include "bernoulli/logistic.h"

/* These give false after refusing the request. The columns of `design` are the features of `table`. */

bool formula_read_references(arena *memory, problem *fault, const typed_table *table, text_map given,
                             bern_design *design);

/* An interaction of three or more brings in, before it, those of fewer that it holds. Without them the model would
 * depend on each factor's reference level. */
bool formula_read_interactions(arena *memory, problem *fault, const typed_table *table, text_list given,
                               bern_design *design);

/* Such as age:smoke. */
const char *formula_name(arena *memory, const typed_table *table, bern_interaction parts);

#endif
