/* Works out from the start of a CSV file what the request leaves unsaid: the delimiter, and where the table begins. */
#ifndef FORMATS_GUESS_DIALECT_H
#define FORMATS_GUESS_DIALECT_H

#include "formats/guess/header.h"

/* `asked->skip` is sorted. False after refusing a body that is no such text, or when out of memory. */
bool csv_find_dialect(body_start start, const table_dialect *asked, arena *memory, problem *fault, csv_dialect *found);

#endif
