/* How a CSV file is to be read. It is settled before the first row, by formats/guess. */
#ifndef FORMATS_CSV_DIALECT_H
#define FORMATS_CSV_DIALECT_H

#include "formats/rows/reader.h"

typedef enum {
    FIRST_ROW_UNSEEN, /* it lies beyond the start */
    FIRST_ROW_DATA,
    FIRST_ROW_HEADER,
    FIRST_ROW_SHORT_HEADER, /* with no cell above the row labels, as R's write.table leaves it */
    FIRST_ROW_EITHER,       /* 0,1,2... are numbers, and also pandas's names for columns */
    FIRST_ROW_KINDS
} first_row_kind;

typedef struct {
    size_t preamble; /* the bytes of a byte order mark and of Excel's `sep=;` */
    csv_delimiter delimiter;
    uint64_t first_line; /* the rows above it are titles and comments */
    first_row_kind first_row;
    const char *advice;             /* NULL, or as in table_layout */
    const char *likelier_delimiter; /* the one that the advice names, or NULL */
    size_t rows_seen;
} csv_dialect;

#endif
