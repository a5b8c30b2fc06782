/* What a label says of its row being a total. */
#ifndef TABLE_TITLES_H
#define TABLE_TITLES_H

#include "formats/rows/cell.h"

typedef enum {
    TITLE_NONE,
    TITLE_AMONG_WORDS, /* "North Total", but "Total Care" too */
    TITLE_SUM,         /* "Sum", "Subtotal" or "All" */
    TITLE_TOTAL,       /* "Total", "Grand total" or "Total: Campaigns" */
} row_title;

row_title title_in(const cell *value);

/* Two quick looks at up to BLOCK_ROWS cells, which pass few others. They list the rows that pass, and return how many.
 */

/* For TITLE_TOTAL. */
size_t rows_that_may_say_total(const cell *cells, size_t count, uint16_t *rows);
/* For any title, and for a cell that is empty or a usual marker. */
size_t rows_that_may_be_titled_or_blank(const cell *cells, size_t count, uint16_t *rows);

#endif
