/* Readers of a table that is one JSON value. They give NULL when out of memory. `pointer` is that of the field that the
 * table stands for, such as "/data". */
#ifndef FORMATS_RECORDS_TABLE_READER_H
#define FORMATS_RECORDS_TABLE_READER_H

#include "formats/json/json.h"
#include "formats/records/held_table.h"

/* Streams an array of records or a matrix, or with `is_keyed` an object of records, whose keys are the column _key. Its
 * first token is the one after the opening bracket. It gives NULL after the sink has refused that column, too. */
value_reader *streamed_rows_reader(row_sink *sink, const char *pointer, bool is_keyed, arena *memory, problem *fault);
/* Adds the key of the record at fault, where it has one. */
void streamed_rows_explain_refusal(const value_reader *reader);

/* Holds a table of any shape: records, a matrix, or columns. A column is an array, an object keyed by row number, or a
 * lone value; a `lone_column` is the whole value, and is named x1. Its first token is the value's first.
 *
 * `early` is NULL, or a sink to which records or a matrix go once they outgrow HELD_BYTES_BEFORE_STREAMING. */
value_reader *held_table_reader(held_table **table, const char *pointer, bool lone_column, row_sink *early,
                                arena *memory, problem *fault);

enum { HELD_BYTES_BEFORE_STREAMING = 2 << 20 };

#endif
