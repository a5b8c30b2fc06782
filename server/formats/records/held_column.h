/* The cells of one column, packed until it is known whether and how they are wanted. A number takes eight bytes; 0, 1,
 * a flag, a missing value and a label that recurs take one. It is written once and read once. */
#ifndef FORMATS_RECORDS_HELD_COLUMN_H
#define FORMATS_RECORDS_HELD_COLUMN_H

#include "base/names.h"
#include "formats/rows/rows.h"

/* Past MAX_COLUMN_TEXTS different texts, a column keeps only those that are as short as identifiers are. */
enum { LONGEST_IDENTIFIER = 64 };

/* Start from a zeroed one. */
typedef struct {
    struct held_segment *first, *last;
    unsigned char *at, *end; /* the room in the last segment */
    uint64_t rows;           /* up to its last cell */
    size_t bytes;            /* that it takes, roughly */
    name_set texts;
    uint16_t *lengths; /* of those, which may hold NUL */
    size_t length_capacity;
    bool lost_texts; /* whether it cannot be used */
} held_column;

/* Adds the cell of `row`; the rows since the last cell are absent. These give false when out of memory. */
bool held_column_add(held_column *self, arena *memory, uint64_t row, cell value);
/* Adds the cells of the next rows, which lie `stride` numbers apart. */
bool held_column_add_numbers(held_column *self, arena *memory, const double *numbers, size_t count, size_t stride);

typedef struct {
    held_column *column;
    struct held_segment *segment;
    const unsigned char *at, *end;
    uint64_t absent; /* rows to come before the cell at `at` */
    cell *texts;
} column_cursor;

/* False when out of memory. */
bool cursor_open(column_cursor *self, held_column *column, arena *memory);
/* Reads the next cells; those past the last are absent. Their texts last until the cursor releases them. */
void cursor_read(column_cursor *self, cell *cells, size_t count);
/* Gives back the memory of the cells that have been read, after which no other cursor can read them. */
void cursor_release_passed(column_cursor *self, arena *memory);
void cursor_close(column_cursor *self, arena *memory);

void held_column_release(held_column *self, arena *memory);

#endif
