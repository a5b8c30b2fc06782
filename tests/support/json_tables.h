/* Reads a table of JSON into a recording sink, by any of the ways in. */
#ifndef SUPPORT_JSON_TABLES_H
#define SUPPORT_JSON_TABLES_H

#include "formats/records/held_table.h"
#include "support/recorded_rows.h"

typedef enum { AS_LINES, AS_RECORDS, AS_HELD, AS_HELD_WITH_EARLY_SINK, AS_LONE_COLUMN } way_in;

typedef struct {
    way_in way;
    const char *const *wanted; /* as for recorded_rows */
    bool enter;
    count_list skip;
    size_t longest_piece; /* 0 for the whole body at once */
    uint64_t seed;
} table_reading;

/* Starts `got`, which the caller ends. The table is NULL for the ways that hold none. */
held_table *read_json_table(recorded_rows *got, table_reading how, const char *text, size_t length);

#endif
