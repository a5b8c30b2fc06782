/* A reader of a body that is a table. */
#ifndef FORMATS_ROWS_READER_H
#define FORMATS_ROWS_READER_H

#include "base/lists.h"
#include "formats/rows/rows.h"

typedef enum { HEADER_UNSTATED, HEADER_PRESENT, HEADER_ABSENT } header_statement;

/* What the request says about its body. Zeroed, it leaves everything to be guessed. */
typedef struct {
    bool sent_as_tsv;
    bool has_delimiter;
    csv_delimiter delimiter;
    header_statement header;
    count_list skip;        /* lines, counted from 1, in any order: a row that starts on one is passed over */
    const char *outcome;    /* the name of that column, or NULL: it marks the header among the titles above it */
    text_list na;           /* its markers are no names of columns */
    bool keeps_blank_lines; /* between the rows of one column, as rows whose cell is empty */
} table_dialect;

/* The body may come in pieces of any size. Both calls give false after refusing the request, or when memory ran out. */
typedef struct row_reader {
    bool (*feed)(struct row_reader *self, const char *piece, size_t length);
    bool (*finish)(struct row_reader *self);
} row_reader;

/* NULL when out of memory. The dialect is copied. */
typedef row_reader *row_reader_maker(row_sink *sink, const table_dialect *dialect, arena *memory, problem *fault);

#endif
