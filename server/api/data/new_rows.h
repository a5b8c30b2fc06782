/* Reads `predict`: new rows, with each column taken as it was in the table that was fitted. */
#ifndef API_DATA_NEW_ROWS_H
#define API_DATA_NEW_ROWS_H

#include "api/data/input.h"

typedef struct {
    size_t rows, rows_used;
    const bool *left_out;         /* for each row: whether it has a missing value, and is not in the columns */
    const typed_column *features; /* as many as the fitted table has, with its levels */
    const double *offsets;
} new_rows;

/* False after refusing the request. */
bool new_rows_read(request *req, const typed_table *fitted, new_rows *found);

#endif
