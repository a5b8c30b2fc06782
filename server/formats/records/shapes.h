/* The readers of the two families of shapes. The first token of each is the one after the table's opening bracket. */
#ifndef FORMATS_RECORDS_SHAPES_H
#define FORMATS_RECORDS_SHAPES_H

#include "formats/json/json.h"
#include "formats/records/held_store.h"

#define SHAPES "a table is records [{\"x\": 1.5, \"y\": 1}], columns {\"x\": [1.5], \"y\": [1]} or a matrix [[1.5, 1]]"

/* These give NULL when out of memory. */

/* Records, or a matrix. */
value_reader *held_rows_reader(held_table *table, row_sink *early);
/* Columns; or, if the table's shape is SHAPE_LONE_COLUMN, that column from its own first token. */
value_reader *held_columns_reader(held_table *table);

#endif
