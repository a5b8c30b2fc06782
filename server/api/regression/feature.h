/* One column as a feature of a regression: numbers, which make one term, or a factor, whose levels make one term each
 * but for the first in sorted order. */
#ifndef API_TABLE_FEATURE_H
#define API_TABLE_FEATURE_H

#include "api/table/column.h"

typedef struct {
    table_column *column;
    bool is_factor;
    bool complete;   /* known to have a value in every row */
    name_set labels; /* of a factor, whose cells are then the numbers of these */
    /* Set by feature_find_levels. The levels are the labels that the rows in use have. */
    const char **levels;
    size_t level_count;
    size_t *level_of_label; /* NO_NAME for a label that is no level */
} feature;

/* These give false after refusing the request. */

/* Decides what the column is, and turns its cells into numbers. */
bool feature_read(const table *data, table_column *column, feature *found);
/* Call it once the column's first `rows` cells are those of the rows in use. */
bool feature_find_levels(const table *data, feature *self, size_t rows);
/* Reads a column of new rows as the feature was read. */
bool feature_read_again(const table *rows, table_column *column, feature *self);

static inline size_t feature_term_count(const feature *self) { return self->is_factor ? self->level_count - 1 : 1; }
/* Fills one pointer a term with that term's values, for the `rows` cells given. */
bool feature_expand(const feature *self, arena *memory, const double *cells, size_t rows, const double **columns);

#endif
