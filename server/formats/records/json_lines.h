/* Reads a body of JSON Lines: a record on each line that is not blank. */
#ifndef FORMATS_RECORDS_JSON_LINES_H
#define FORMATS_RECORDS_JSON_LINES_H

#include "formats/rows/reader.h"

/* Of the dialect, only `skip` applies. */
row_reader_maker json_lines_reader_new;

#endif
