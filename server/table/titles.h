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

/* Two quick looks, which are true of few other cells. The first is for TITLE_TOTAL, and reads the first
 * four bytes alone, so that it costs no missed branch on a label such as "treatment". */
bool may_say_total(const cell *value);
bool may_have_title(const cell *value);

#endif
