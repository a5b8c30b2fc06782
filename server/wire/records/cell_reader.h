/* Turns the tokens of one JSON value into a cell. */
#ifndef WIRE_RECORDS_CELL_READER_H
#define WIRE_RECORDS_CELL_READER_H

#include "wire/json.h"
#include "wire/rows/rows.h"

/* Start from a zeroed one. */
typedef struct {
    cell value;     /* once it is whole. Its text lasts until the next token */
    unsigned depth; /* of the array or object that is being passed over, or 0 */
    bool in_array;
    size_t tokens; /* inside it so far */
    char boxed_text[MAX_TOKEN_BYTES];
} cell_reader;

/* Takes the next token, and returns whether the cell is whole. */
bool cell_reader_take(cell_reader *self, const json_parser *json);

static inline bool cell_reader_is_busy(const cell_reader *self) { return self->depth > 0; }

#endif
