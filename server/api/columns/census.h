/* The sink of /columns: counts what each column of a table holds, and refuses no cell. */
#ifndef API_COLUMNS_CENSUS_H
#define API_COLUMNS_CENSUS_H

#include "formats/times/times.h"
#include "table/markers.h"

enum { MOST_COUNTED_TEXTS = 1000000 }; /* different ones, which the columns share evenly */
enum { MOST_LABELS_SHOWN = 50 };

/* From the narrowest to the widest. A column has the first kind that all its cells fit. */
typedef enum { COLUMN_OUTCOME, COLUMN_TIME, COLUMN_NUMBER, COLUMN_LABEL, COLUMN_KINDS } column_kind;

typedef struct {
    uint64_t rows;
    bool is_marker; /* in quotes, which is a label only among labels */
} text_count;

typedef struct {
    char *text; /* from arena_resize */
    uint64_t rows;
} sampled_text;

typedef struct {
    const char *name;
    size_t occurrence; /* among the columns of a file with this name, from 1 */
    /* Set on the first of those, where there is a second. */
    bool has_namesake;
    size_t last_file, offers; /* the last file that had the name, and how often */
    bool is_unnamed, holds_row_labels, holds_objects;
    unsigned misfits;                /* a bit for each kind that some cell does not fit */
    uint64_t filled, quoted_markers; /* rows; the second are not among the first */
    /* The different texts, unless there are too many to count. */
    bool is_uncounted;
    name_set texts; /* as they came, so they may not be UTF-8 */
    text_count *counts;
    size_t count_capacity, text_bytes;
    /* Where there are too many, the first few in code point order, which are the same for any order of the rows. */
    sampled_text *sample;
    size_t sample_count;
    spelling_map spellings;
    time_reader *times; /* NULL until a cell may be a time */
} census_column;

typedef struct {
    row_sink sink;
    arena *memory;
    missing_markers markers;
    bool is_exact;     /* whether the case of a label counts */
    time_reader times; /* from which each column's starts; it has a format only if one was stated */
    uint64_t rows;
    census_column *columns;
    size_t column_count, column_capacity;
    bool has_more_columns;
    census_column files; /* _file */
    /* The rest is private to census.c. */
    name_set keys;   /* of each column, its occurrence and its name */
    size_t *by_slot; /* indexes of columns */
    size_t slot_capacity, slot_count, file_number;
    const char *file;
    uint64_t rows_before_file;
} census;

/* NULL when out of memory. */
census *census_new(text_list na, bool is_exact, arena *memory);
/* After the last row. False when out of memory. */
bool census_finish(census *self);

column_kind census_kind(const census_column *column);

#endif
