/* Where the cells and rows of a window of CSV end, by the grammar of formats/csv/split.h. */
#ifndef FORMATS_KERNEL_CSV_INDEX_H
#define FORMATS_KERNEL_CSV_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A scan writes its lists several items at a time, so each has room to spare. */
enum { CSV_WINDOW = 16 << 10, CSV_LIST_ROOM = CSV_WINDOW + 64 };
_Static_assert(CSV_LIST_ROOM < UINT16_MAX, "an offset fits in 16 bits, and is below the end mark");

typedef struct {
    size_t rows; /* whole ones */
    bool has_doubled_quote;
    bool has_quoted_tab;                   /* where that is the separator */
    uint16_t cell_ends[CSV_LIST_ROOM];     /* the offset of the separator or the line end after each cell */
    uint16_t last_cells[CSV_LIST_ROOM];    /* for each row, the place of its last cell in that list */
    uint16_t quoted_breaks[CSV_LIST_ROOM]; /* the offsets of the line ends inside quotes, and then UINT16_MAX */
} csv_index;

/* `text` starts a row, and `length` is at most CSV_WINDOW. Stops at the last multiple of 64 bytes, or before a cell
 * that goes on after its closing quote. The separator ' ' stands for a run of blanks, and the first of those ends the
 * cell, also at the end of a row. */
typedef void csv_scanner(const char *text, size_t length, char separator, csv_index *index);

#endif
