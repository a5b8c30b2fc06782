/* The outcome of each row of `data`: from `outcome`, `success` and `trials_column`, or from `samples` beside it. */
#ifndef API_TABLE_OUTCOMES_H
#define API_TABLE_OUTCOMES_H

#include "api/frame/endpoint.h"
#include "api/table/column.h"

/* One value a row. `successes` is NaN in a row whose outcome or trials are missing. */
typedef struct {
    double *successes;
    double *trials;                                     /* NULL for one trial a row */
    const table_column *outcome_column, *trials_column; /* each may be NULL */
    bool ordered;
} row_outcomes;

/* `data` has at least one row if this succeeds, and the trials of all rows add up to at most BERN_MAX_TRIALS. */
bool row_outcomes_read(request *req, row_outcomes *found);

/* Refuses a column that the outcomes come from, for the field at `pointer`. */
bool row_outcomes_check_apart(request *req, const row_outcomes *found, const table_column *column, const char *pointer);

/* Checks that `samples` has an outcome, kept as a bit, for each row of `rows`. */
bool samples_check_beside(request *req, const table *rows);

#endif
