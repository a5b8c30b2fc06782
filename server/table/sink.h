/* Where the decoded rows of a table go. What a sink has taken is never taken back. */
#ifndef TABLE_SINK_H
#define TABLE_SINK_H

#include "table/column.h"

/* The values of a row that the batch has left out mean nothing, but its frequency is always a count. */
typedef struct {
    row_batch *batch;
    const double *successes;
    const double *trials;      /* NULL for one a row */
    const double *frequencies; /* NULL for 1; never 0. The other values are those of one occurrence */
    const double *weights;     /* NULL without `weight` */
    const int32_t *groups;     /* 0 without `group_by`, and negative where the group is missing */
} trial_rows;

static inline double trials_at(const trial_rows *rows, size_t row) { return rows->trials ? rows->trials[row] : 1; }

static inline double frequency_at(const trial_rows *rows, size_t row) {
    return rows->frequencies ? rows->frequencies[row] : 1;
}

typedef struct trial_sink {
    /* Decodes the columns of its own roles, which may cut the batch short or leave out more rows, and takes the rest.
     */
    void (*take)(struct trial_sink *self, const trial_rows *rows);
    bool (*finish)(struct trial_sink *self);
    uint64_t rows_used; /* by the end */
    uint64_t stored_cells;
} trial_sink;

#endif
