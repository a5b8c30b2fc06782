/* The outcome of each row of `data`: from `outcome`, `success` and `trials_column`, or from `samples` beside it. */
#ifndef API_RESPONSE_H
#define API_RESPONSE_H

#include "api/column.h"
#include "api/endpoint.h"

/* One value a row. `successes` is NaN in a row whose outcome or trials are missing. */
typedef struct {
    double *successes;
    double *trials;                                     /* NULL for one trial a row */
    const table_column *outcome_column, *trials_column; /* each may be NULL */
    bool ordered;
} response;

/* `data` has at least one row if this succeeds, and the trials of all rows add up to at most BERN_MAX_TRIALS. */
bool response_read(request *req, response *found);

/* Refuses a column that the response has taken, for the field at `pointer`. */
bool response_check_apart(request *req, const response *found, const table_column *column, const char *pointer);

/* Checks that `samples` has an outcome, kept as a bit, for each row of `rows`. */
bool samples_check_beside(request *req, const table *rows);

#endif
