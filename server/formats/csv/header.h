/* Tells from a survey which row of a CSV file is the first of its table, and whether that is a header. */
#ifndef FORMATS_CSV_HEADER_H
#define FORMATS_CSV_HEADER_H

#include "formats/csv/survey.h"

typedef enum {
    FIRST_ROW_UNSEEN, /* it lies beyond the start */
    FIRST_ROW_DATA,
    FIRST_ROW_HEADER,
    FIRST_ROW_SHORT_HEADER, /* with no cell above the row labels, as R's write.table leaves it */
    FIRST_ROW_EITHER,       /* 0,1,2... are numbers, and also pandas's names for columns */
    FIRST_ROW_KINDS
} first_row_kind;

/* The rows above `line` are titles and comments. */
first_row_kind csv_find_first_row(const survey *seen, const table_dialect *asked, uint64_t *line);

#endif
