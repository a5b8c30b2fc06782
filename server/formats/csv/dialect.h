/* Works out from the start of a CSV file what the request leaves unsaid: the delimiter, and where the table begins. */
#ifndef FORMATS_CSV_DIALECT_H
#define FORMATS_CSV_DIALECT_H

#include "formats/csv/header.h"

typedef struct {
    size_t preamble; /* the bytes of a byte order mark and of Excel's `sep=;` */
    csv_delimiter delimiter;
    uint64_t first_line; /* the rows above it are titles and comments */
    first_row_kind first_row;
    const char *advice;             /* NULL, or as in table_layout */
    const char *likelier_delimiter; /* the one that the advice names, or NULL */
    size_t rows_seen;
} csv_dialect;

/* `asked->skip` is sorted. False after refusing a body that is no such text, or when out of memory. */
bool csv_find_dialect(body_start start, const table_dialect *asked, arena *memory, problem *fault, csv_dialect *found);

#endif
