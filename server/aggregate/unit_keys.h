/* The key of each row's unit, from the columns of `cluster`. Identifiers are labels whose case always counts. */
#ifndef AGGREGATE_UNIT_KEYS_H
#define AGGREGATE_UNIT_KEYS_H

#include "aggregate/unit_index.h"
#include "table/column.h"

/* The keys of the cells as they stand. Such a key finds a unit only if those texts have been decoded before. */
void unit_keys_as_spelled(column_list columns, const row_batch *batch, unit_key *keys);
/* For a row that has found none; `key` comes in as spelled. False after leaving the row out or refusing it. */
bool unit_key_decoded(column_list columns, row_batch *batch, size_t row, unit_key *key);

enum { UNIT_NAME_BYTES = 128 };
/* The start of the identifiers of a row that has been decoded, joined by " / ". Returns its length. */
size_t unit_name_in(column_list columns, row_batch *batch, size_t row, char name[UNIT_NAME_BYTES]);

#endif
