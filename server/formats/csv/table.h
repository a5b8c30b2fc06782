/* Makes a table of the rows of a CSV file: offers the columns of the first, passes over those that are no data, and
 * refuses those that do not fit. */
#ifndef FORMATS_CSV_TABLE_H
#define FORMATS_CSV_TABLE_H

#include "formats/csv/block.h"
#include "formats/csv/dialect.h"

typedef struct {
    arena *memory;
    problem *fault;
    csv_dialect dialect;
    count_list all_skipped, skip; /* sorted; the second has the lines that are still to come */
    bool keeps_blank_lines;
    uint64_t blank_lines; /* since the last row, where they count */
    csv_splitter splitter;
    csv_block block;
    /* From the first row on. */
    size_t width;
    size_t named_width;  /* less the empty cells at the end of the first row */
    size_t fewest_cells; /* that a row may have */
    size_t *positions;   /* of each slot's cell in a row, and then `width` */
} csv_table;

static inline bool csv_counts_blank_lines(const csv_table *self) {
    return self->keeps_blank_lines && self->named_width == 1;
}

/* Each of these gives false after refusing the request, or when out of memory. */

/* Reads on to the end of one row, or else to `end`. */
bool csv_table_read_row(csv_table *self, const char **at, const char *end);
bool csv_table_finish(csv_table *self);

#endif
