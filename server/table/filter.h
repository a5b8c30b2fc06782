/* Passes over the rows that `where` does not match, and those whose `frequency` is 0, before any other cell is read. */
#ifndef TABLE_FILTER_H
#define TABLE_FILTER_H

#include "table/keys.h"

typedef struct row_filter row_filter;

/* `columns` has one for each name in `where`, in its order. `frequency` may be NULL. NULL when out of memory. */
row_filter *filter_new(table_source *source, column_list columns, const table_column *frequency);

typedef struct {
    row_block block;
    const uint16_t *origins; /* of each row, its place in the block that was filtered */
    bool refused;            /* over a row after these */
    /* The rows kept from earlier blocks do not match after all: a value with commas has turned out to be one label. */
    bool starts_over;
} kept_rows;

/* The rows last until the next call. */
void filter_apply(row_filter *self, const row_block *block, kept_rows *kept);
uint64_t filter_passed_over(const row_filter *self);
/* For a table of which no row was kept. Gives false. */
bool filter_refuse_all(const row_filter *self);

#endif
