/* Turns the tokens of one JSON value into a cell. */
#ifndef FORMATS_RECORDS_CELL_READER_H
#define FORMATS_RECORDS_CELL_READER_H

#include "formats/json/json.h"
#include "formats/rows/rows.h"

/* Of a scalar. */
static inline cell cell_of_token(const json_token *token) {
    switch (token->kind) {
    case JSON_NUMBER:
        return (cell){.number = token->number, .form = CELL_NUMBER};
    case JSON_STRING:
        return (cell){.text = token->text, .length = (uint32_t)token->length, .form = CELL_QUOTED};
    case JSON_TRUE:
    case JSON_FALSE:
        return (cell){.text = token->text, .length = (uint32_t)token->length, .form = CELL_FLAG};
    case JSON_LONG_STRING:
        return (cell){.form = CELL_TOO_LONG};
    default:
        return (cell){.form = CELL_ABSENT};
    }
}

/* Start from a zeroed one. */
typedef struct {
    cell value;     /* once it is whole. Its text lasts until the next token */
    unsigned depth; /* of the array or object that is being passed over, or 0 */
    bool in_array;
    size_t tokens; /* inside it so far */
    char boxed_text[MAX_TOKEN_BYTES];
} cell_reader;

/* Takes the next token, and returns whether the cell is whole. It may pass over more of the value, but not its end. */
bool cell_reader_take(cell_reader *self, json_parser *json);

static inline bool cell_reader_is_busy(const cell_reader *self) { return self->depth > 0; }

#endif
