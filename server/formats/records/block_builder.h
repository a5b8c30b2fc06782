/* The store that gathers cells into blocks of rows, and hands those to a sink. Its memory is that of one block. */
#ifndef FORMATS_RECORDS_BLOCK_BUILDER_H
#define FORMATS_RECORDS_BLOCK_BUILDER_H

#include "formats/records/cell_store.h"

typedef struct {
    cell_store store;
    row_sink *sink;
    problem *fault;
    arena *memory;
    bool sink_refused;
    size_t width, most_width; /* in slots */
    /* Rows before `handed` have gone to the sink, those before `row` are whole, and `row` is being filled. */
    size_t handed, row, most_rows;
    cell *cells;
    const cell **columns;
    char *text; /* of the cells */
    size_t text_length, text_capacity;
    uint64_t positions[BLOCK_ROWS];
} block_builder;

/* How many rows a block of that width may have, so that it stays small. */
size_t block_rows_for(size_t width);

/* The sink has handed out `width` slots already. NULL when out of memory. */
block_builder *block_builder_new(row_sink *sink, size_t width, arena *memory, problem *fault);

/* Hands over the whole rows. Call it after each piece of the body, also if the reader has refused: a fault that the
 * sink finds in those rows came first, and takes the place of the reader's. Returns whether all is well. */
bool block_builder_settle(block_builder *self);

#endif
