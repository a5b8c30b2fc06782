/* What a label says of its row being a total. */
#ifndef TABLE_TOTAL_WORDS_H
#define TABLE_TOTAL_WORDS_H

#include "formats/rows/cell.h"

typedef enum {
    WORD_NONE,
    WORD_AMONG_WORDS, /* "North Total", but "Total Care" too */
    WORD_SUM,         /* "Sum", "Subtotal" or "All" */
    WORD_TOTAL,       /* "Total", "Grand total" or "Total: Campaigns" */
} total_word;

total_word total_word_in(const cell *value);

/* Two quick filters over up to BLOCK_ROWS cells, with a few false positives. They list the rows that pass, and return
 * how many. */

/* For WORD_TOTAL. */
size_t rows_that_may_say_total(const cell *cells, size_t count, uint16_t *rows);
/* For any word, and for a cell that is empty or a usual marker. */
size_t rows_that_may_be_total_or_blank(const cell *cells, size_t count, uint16_t *rows);

#endif
