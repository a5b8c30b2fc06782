/* The first rows of a CSV file as they were split, titles and header too, so that a person can see how it was read. */
#ifndef BASE_FIRST_ROWS_H
#define BASE_FIRST_ROWS_H

#include "base/lists.h"
#include "base/writer.h"

enum { SHOWN_ROWS = 10, SHOWN_CELLS = 50, SHOWN_CELL_BYTES = 100 };

typedef struct {
    struct {
        uint64_t line;
        text_list cells;
    } rows[SHOWN_ROWS];
    size_t count;
    uint64_t header_line; /* 0 where there is no header */
} first_rows;

/* Writes the member `first_rows`. */
void first_rows_write(const first_rows *shown, writer *out);

#endif
