/* A table of JSON that is held until the fields that say how to read it have come. */
#ifndef FORMATS_RECORDS_HELD_TABLE_H
#define FORMATS_RECORDS_HELD_TABLE_H

#include "bernoulli/types.h"
#include "formats/rows/row_numbers.h"
#include "formats/rows/rows.h"

typedef struct held_table held_table;

typedef struct {
    uint64_t rows;
    size_t columns; /* nested ones too */
    uint64_t cells; /* that it was sent with */
} table_size;

/* All of these are for a table that has been read to its end. */

/* Whether its rows have gone to the `early` sink, so that nothing is held. */
bool held_table_was_streamed(const held_table *self);
table_size held_table_size(const held_table *self);
/* The keys of its rows; their count is 0 unless its columns are keyed by row number. */
const row_numbers *held_table_keys(const held_table *self);

/* Sends the table to the sink, and gives its memory back on the way, so it can be done once. False after refusing the
 * request, when memory ran out, and when `stop` asked for it, which records no problem. */
bool held_table_replay(held_table *self, row_sink *sink, bern_stop stop);

#endif
