/* Finds subtotals by their counts alone, whatever they are called: "Both sexes", "Gesamt", a state among its counties,
 * or ROLLUP's blank beside a true one. It keeps the rows of a small table, and their order does not matter.
 *
 * A section is the rows of one group that share their labels in some columns. The search tries no column, each one
 * alone, and all but each one. The table has subtotals if, in every section of several rows, the largest row is exactly
 * the sum of the others. */
#ifndef TABLE_SUBTOTALS_H
#define TABLE_SUBTOTALS_H

#include "table/sink.h"

enum { MOST_ROWS_WITH_SUBTOTALS = 20000 };

/* Start from zeros. */
typedef struct {
    struct counted_row *rows;
    size_t count, capacity;
    struct label_hashes *columns;
    size_t column_count, column_capacity;
} subtotals_watch;

/* `labels` has the block's cells for each column. A later block may have more columns. False when out of memory. */
bool subtotals_take(subtotals_watch *self, arena *memory, const trial_rows *rows, const cell *const *labels,
                    size_t column_count);

/* The positions of the subtotals among the rows that were taken since the last call. */
count_list subtotals_find(subtotals_watch *self, arena *memory);

#endif
