/* The rows of a CSV file that wait for the sink. Their cells point into the current piece of the body, or into text
 * that the block holds. */
#ifndef FORMATS_CSV_BLOCK_H
#define FORMATS_CSV_BLOCK_H

#include "formats/csv/split.h"

typedef struct {
    row_sink *sink;
    arena *memory;
    size_t rows, most_rows, slots;
    cell **columns; /* columns[slot][row] */
    uint64_t lines[BLOCK_ROWS];
    char *text;
    size_t text_length, text_capacity;
} csv_block;

/* Each of these gives false after the sink has refused a row, or when out of memory. */

/* Start from {.sink = ..., .memory = ...}. */
bool csv_block_shape(csv_block *self, size_t slots);
/* Hands over the rows, if there are any. */
bool csv_block_flush(csv_block *self);
/* Makes sure of room for a row, and for that many more bytes of text. */
bool csv_block_make_room(csv_block *self, size_t bytes);
/* Copies the cells that the row has kept, one for each slot until they run out. */
bool csv_block_add(csv_block *self, const csv_row *row);

#endif
