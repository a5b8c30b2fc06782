/* Splits the start of a CSV file for people to see. */
#ifndef FORMATS_GUESS_PREVIEW_H
#define FORMATS_GUESS_PREVIEW_H

#include "base/first_rows.h"
#include "base/span.h"
#include "formats/rows/rows.h"

/* Sets the rows of `shown`, whose text goes in `memory`. `is_whole` says whether `start` is all of the file. Empty rows
 * are left out. Failure shows in the arena. */
void csv_preview(byte_span start, bool is_whole, csv_delimiter delimiter, arena *memory, first_rows *shown);

#endif
