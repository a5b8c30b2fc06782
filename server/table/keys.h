/* Numbers the labels of a column, or the combinations of several columns' labels, in the order of their first rows. */
#ifndef TABLE_KEYS_H
#define TABLE_KEYS_H

#include "table/column.h"

typedef struct {
    table_column **items;
    size_t count;
} column_list;

/* Set the first three members, and zero the rest. */
typedef struct {
    column_list columns;
    size_t most;
    const char *what; /* the keys are, for the refusal of too many: "groups" */

    name_set names;      /* of the keys: their labels, joined by " / " */
    const char **labels; /* those of key i start at i * columns.count; see key_labels */
    size_t label_capacity;
    struct key_part *parts; /* for several columns */
    spelling_map combinations;
    int32_t *tuples;
} key_reader;

/* A row with a missing label gets a negative key, and is left out. */
void keys_read(key_reader *self, row_batch *batch, int32_t *keys);
const char *const *key_labels(const key_reader *self);

/* Whether a cell that is not missing may be a label. False after refusing a number that has lost digits. */
bool label_check(const table_column *column, row_batch *batch, size_t row, const cell_text *seen);

#endif
