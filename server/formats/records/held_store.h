/* A held table as its readers see it: a store that wants every column. */
#ifndef FORMATS_RECORDS_HELD_STORE_H
#define FORMATS_RECORDS_HELD_STORE_H

#include "formats/records/cell_store.h"
#include "formats/records/held_column.h"
#include "formats/records/held_table.h"

typedef struct {
    held_column cells;
    column_offer offer;
    size_t parent;
    const problem *deferred_error; /* the refusal, should the keys of its objects be wanted */
} stored_column;

struct held_table {
    cell_store store; /* a column's slot is its index */
    arena *memory;
    problem *fault;
    const char *pointer;
    table_layout layout;
    stored_column *columns;
    size_t column_count, column_capacity;
    uint64_t rows, cells;
    size_t bytes; /* that the rows put through `store` take, roughly */
    row_numbers keys;
    bool streamed;
};

/* NULL when out of memory. */
held_table *held_table_new(const char *pointer, arena *memory, problem *fault);

/* Adds rows that have a number for each column. False when out of memory. */
bool held_table_add_numbers(held_table *self, const double *numbers, size_t rows);

/* Sends the rows so far to the sink, after which the table is `streamed`, with the sink's choice for each slot. If the
 * sink finds a fault in them, a later field may yet explain it, and the table stays held. False after refusing the
 * request. */
bool held_table_stream(held_table *self, row_sink *sink, const column_choice **choices, size_t *width);

#endif
