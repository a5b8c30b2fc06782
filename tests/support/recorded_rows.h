/* A sink that writes down what a reader gives it, in a form that does not depend on how the rows fell into blocks. */
#ifndef SUPPORT_RECORDED_ROWS_H
#define SUPPORT_RECORDED_ROWS_H

#include "formats/rows/reader.h"

/* `columns` has the names that were offered, each followed by `|`. `rows` has a line for each row: its position, a
 * colon, and its cells with `|` between them. A cell is written as bare, "quoted", <true>, #1.5, <array>, <object> or
 * <too long>; an absent one as <absent>, except at the end of a row, where it is left out. NUL is written as \0. */
typedef struct {
    char *text;
    size_t length, capacity;
} recorded_text;

typedef struct {
    row_sink sink;
    const char *const *wanted; /* names, ending in NULL; or NULL for every column */
    bool enter;                /* whether to ask for the keys of nested objects */
    recorded_text columns, rows;
    size_t row_count, slots;
    memory_budget budget;
    problem fault; /* its arena holds all of this */
} recorded_rows;

/* Set `wanted` and `enter` after this. */
void recorded_rows_start(recorded_rows *self);
void recorded_rows_end(recorded_rows *self);

/* Feeds the body in pieces of 1 to `longest_piece` bytes, chosen by `seed`, or of just that many if `seed` is 0, and
 * then finishes. Each piece is an allocation of its exact size, which is spoilt and freed after the call. */
bool feed_in_pieces(row_reader *reader, const char *body, size_t length, size_t longest_piece, uint64_t seed);

/* Whether two have the same columns, rows, layout and refusal. */
bool recorded_rows_same(const recorded_rows *one, const recorded_rows *other);

#endif
