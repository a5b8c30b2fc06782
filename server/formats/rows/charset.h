/* Reads a body in the character set that its sender declared. */
#ifndef FORMATS_ROWS_CHARSET_H
#define FORMATS_ROWS_CHARSET_H

#include "formats/rows/reader.h"

/* A reader that gives `inner` the body as UTF-8: `inner` itself where `charset` is NULL or a spelling of UTF-8. A UTF-8
 * byte order mark outweighs `charset`. NULL after refusing the name, or when out of memory. */
row_reader *charset_reader_new(row_reader *inner, const char *charset, arena *memory, problem *fault);

#endif
