/* Reads a body of JSON Lines: a record on each line that is not blank. */
#ifndef WIRE_RECORDS_JSON_LINES_H
#define WIRE_RECORDS_JSON_LINES_H

#include "wire/rows/reader.h"

/* Of the dialect, only `skip` applies. */
row_reader_maker json_lines_reader_new;

#endif
