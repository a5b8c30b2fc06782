/* What a label says of its row being a total. */
#ifndef TABLE_TITLES_H
#define TABLE_TITLES_H

#include "formats/rows/cell.h"

/* From the weakest sign of a total to the strongest. */
typedef enum {
    TITLE_NONE,
    TITLE_AMONG_WORDS, /* "North Total", but "Total Care" too */
    TITLE_ALL,         /* "All" or "Overall", which are ordinary labels too */
    TITLE_SUM,         /* "Sum" or "Subtotal" */
    TITLE_TOTAL,       /* "Total", which is a label where other rows have it */
    TITLE_TOTAL_OF,    /* "Total: Campaigns", of which a report may have several */
} row_title;

row_title title_in(const cell *value);

/* Two quick looks, which are true of few other cells. The first is for TITLE_TOTAL and stronger, and reads the first
 * four bytes alone, so that it costs no missed branch on a label such as "treatment". */
bool may_say_total(const cell *value);
bool may_have_title(const cell *value);

#endif
