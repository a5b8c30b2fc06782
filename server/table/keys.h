/* Gives each row a key: the number of its group, stratum or period. Keys count from 0, in the order of their first
 * rows. They are the labels of a column, the combinations of several columns' labels, or what a decoder makes. */
#ifndef TABLE_KEYS_H
#define TABLE_KEYS_H

#include "table/column.h"

/* Makes keys of one column's cells, in place of their labels. */
typedef struct key_decoder {
    /* As keys_read. It refuses a cell by column_refuse. */
    void (*read)(struct key_decoder *self, table_column *column, row_batch *batch, int32_t *keys);
    /* At the table's end. False after refusing the request. */
    bool (*finish)(struct key_decoder *self);
    size_t count; /* of its keys so far */
} key_decoder;

/* Set the first members, and zero the rest. */
typedef struct {
    column_list columns; /* with none, every row has the key 0 */
    size_t most;
    const char *what;     /* the keys are, for the refusal of too many: "groups" */
    key_decoder *decoder; /* or NULL */

    size_t count;
    name_set names;         /* by the end, and without a decoder: the keys' labels, joined by " / " */
    label_set by_label;     /* finds those names */
    const char **labels;    /* of several columns; see key_labels */
    struct key_part *parts; /* for each of several columns */
    name_set combinations;  /* each is the numbers of its labels, as bytes */
    spelling_map known_combinations;
    int32_t *tuples;
} key_reader;

/* A row with a missing label gets a negative key, and is left out. */
void keys_read(key_reader *self, row_batch *batch, int32_t *keys);
/* At the table's end. False after refusing the request. */
bool keys_finish(key_reader *self);

/* The labels of key i start at i * columns.count. */
const char *const *key_labels(const key_reader *self);
/* The key that a field names, or NO_NAME. */
size_t keys_find_name(const key_reader *self, const char *name);

/* Whether a cell that is not missing may be a label. False after refusing a JSON number that has lost digits. */
bool label_check(const table_column *column, row_batch *batch, size_t row, const cell_text *seen);

#endif
