/* Fills a table from the tokens of one JSON value. */
#ifndef WIRE_TABLE_JSON_TABLE_H
#define WIRE_TABLE_JSON_TABLE_H

#include "wire/json.h"

typedef struct table table;

/* Both give NULL when out of memory. `pointer` is that of the value, such as "/data". The first `take` gets the value's
 * first token, and *result is complete after its last. */

/* Records, columns (arrays, or objects keyed by row number), or a matrix. */
value_reader *table_reader(problem *fault, const char *pointer, table **result);
/* One column: an array, an object keyed by row number, or a lone value. */
value_reader *column_reader(problem *fault, const char *pointer, table **result);

#endif
