/* Reads a CSV or TSV body into a sink: holds its start until the dialect is guessed, and then reads by that alone. */
#ifndef FORMATS_GUESS_CSV_READER_H
#define FORMATS_GUESS_CSV_READER_H

#include "base/first_rows.h"
#include "formats/rows/reader.h"

row_reader_maker csv_reader_new;

/* These take a reader that it made. */

/* Has `shown` filled in once the dialect is known, in the memory of the problem. Call it before the first piece. */
void csv_reader_show_start(row_reader *reader, first_rows *shown);
/* The name of a delimiter that would fit the file better, or NULL. */
const char *csv_reader_likelier_delimiter(const row_reader *reader);

#endif
