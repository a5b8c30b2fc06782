/* Fills a table from a CSV or TSV body, which may come in pieces of any size. */
#ifndef WIRE_TABLE_CSV_H
#define WIRE_TABLE_CSV_H

#include "wire/problem.h"

typedef struct table table;
typedef struct csv_reader csv_reader;

typedef enum { HEADER_UNSTATED, HEADER_PRESENT, HEADER_ABSENT } csv_header;

/* What the query string says about the file. Zeroed options keep every column. */
typedef struct {
    bool tabs; /* whether it was sent as tab-separated */
    csv_header header;
    /* Names of columns, each NULL unless given. `outcome` marks the header among the titles above it, and the cells of
     * `group_by` stay text even where they look like numbers. */
    const char *outcome, *trials, *group_by;
    const char *const *features;
    size_t feature_count;
    bool only_named; /* whether the cells of all other columns may be dropped */
} csv_options;

/* NULL when out of memory. */
csv_reader *csv_begin(problem *fault, csv_options options);
/* These give false and NULL once the body is refused. */
bool csv_feed(csv_reader *self, const char *piece, size_t length);
table *csv_end(csv_reader *self);

#endif
