/* Tells from the summaries of the first rows which row of a CSV file is the first of its table, and whether that is a
 * header. */
#ifndef FORMATS_GUESS_HEADER_H
#define FORMATS_GUESS_HEADER_H

#include "formats/csv/dialect.h"
#include "formats/guess/row_summary.h"

/* The rows above `line` are titles and comments. */
first_row_kind csv_find_first_row(const first_row_summaries *seen, const table_dialect *asked, uint64_t *line);

#endif
