/* Passes over the rows that `where` does not match, and those whose `frequency` is 0, before any other cell is read. */
#ifndef TABLE_FILTER_H
#define TABLE_FILTER_H

#include "table/roles.h"

typedef struct row_filter row_filter;

/* NULL when out of memory. */
row_filter *filter_new(table_source *source, const role_columns *roles);

typedef struct {
    row_block block;
    uint64_t first_row;      /* of the block that was filtered, among all rows of the table */
    const uint16_t *origins; /* of each row, its place in that block; NULL if all were kept */
} kept_rows;

static inline uint64_t kept_row_index(const kept_rows *kept, size_t row) {
    return kept->first_row + (kept->origins ? kept->origins[row] : row);
}

/* Narrows the rows, which then last until the next call. False after refusing a row: those before it are kept. */
bool filter_apply(row_filter *self, kept_rows *rows);
uint64_t filter_passed_over(const row_filter *self);
/* The labels of the column with this place in ROLE_FILTER. */
const label_list *filter_labels(const row_filter *self, size_t place);
/* At the table's end. Refuses a value with commas that has two readings, and a table of which no row was kept. */
bool filter_check(const row_filter *self);

#endif
