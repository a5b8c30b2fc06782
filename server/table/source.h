/* A table that is being read, and the finding of its columns by the names that the request gives them. A table of
 * several files finds them anew in each. */
#ifndef TABLE_SOURCE_H
#define TABLE_SOURCE_H

#include "table/markers.h"
#include "table/spec.h"

/* From worst to best. MATCH_DERIVED is a path into nested records, or a name with a number, such as visits#2. */
typedef enum { MATCH_NONE, MATCH_OTHER_CASE, MATCH_DERIVED, MATCH_EXACT } name_match;

/* Where a name leads. Records may bring a column in any row, so it may be found while the rows go by. */
typedef struct found_column {
    const char *name; /* as the table spells it; until it is found, as the request does */
    name_match match;
    size_t slot, index; /* NO_SLOT until it is found; its place among the file's columns */
    uint64_t first_row;
    const cell *supplied; /* a block's cells for _row or _file, unless the table has such a column */
    bool nested, unnamed, holds_row_labels;
    bool ambiguous;                  /* another column has as good a claim to the name */
    bool miscoded;                   /* its name is not UTF-8, and is shown with U+FFFD */
    bool was_found, is_late;         /* in any file; and only after a file with rows */
    struct found_column *next_alike; /* whose name differs from this one only in letter case */
} found_column;

typedef struct {
    name_set names;
    found_column **columns;
    size_t capacity;
} column_index;

/* Where a row lies, for a refusal that comes later. */
typedef struct {
    const char *file;
    table_shape shape;
    uint64_t position;
} row_place;

typedef struct table_source {
    row_sink sink; /* its owner sets `take` and `next_file` */
    arena *memory;
    problem *fault;
    const table_spec *spec;
    const char *field, *pointer; /* "data" and "/data" */
    missing_markers markers;
    const char *file;           /* NULL unless the table is several */
    const char *first_file;     /* of the earlier ones that had rows */
    bool marks_seen[MARK_NONE]; /* which decimal marks the numbers in use have shown */
    unsigned delimiters_seen;   /* a bit for the csv_delimiter of each file, where JSON counts as DELIMITER_TAB */
    bool has_text_file;
    struct table_column *first_in_use, **last_in_use;

    /* Set these three before the first offer. */
    size_t most_leading;         /* how many of the first columns to keep, whether or not they are named */
    size_t most_leading_of_text; /* the same, where the cells are text */
    bool lists_paths;            /* whether `names` is to have the paths into all nested records */

    found_column **leading; /* of all files, and none of them nested */
    size_t leading_count, leading_capacity, leading_before_file;
    size_t plain_count; /* the file's columns that could be an outcome or a feature: named, and not row labels */
    const char **names; /* of the file's first columns, for messages */
    size_t name_count, name_capacity, column_count;
    bool has_miscoded_name;

    column_index by_name, by_folded_name;
    name_set folded_parents; /* of the names that may be paths */
    column_index numbered;   /* by the stem of a name such as visits#2; `index` counts the columns that have it */
    size_t slot_count;
    /* The keys of records that have a name in use in another case, or as a path. */
    struct rival_key {
        found_column *column;
        size_t slot;
    } * rivals;
    size_t rival_count, rival_capacity;
} table_source;

/* Whether the column has a name that pandas, R or jsonlite gives to the labels of rows. */
bool holds_row_labels(const column_offer *offer);

/* Whatever allocates gives false or NULL when memory runs out. */
bool source_start(table_source *self, arena *memory, problem *fault, const table_spec *spec, const char *field);
/* Forgets where the columns lay in the file before. */
void source_next_file(table_source *self, const char *name, bool last_had_rows);

/* Asks for a column, before the first offer; later it only gives the same answer again. */
found_column *source_want(table_source *self, const char *name);
/* The column of a name that was asked for, or NULL. */
found_column *source_wanted(const table_source *self, const char *name);
/* Whether the first row has a column by this name, which was asked for. `self` is the table_source. */
bool source_starts_with(const void *self, const char *name);

/* A rival is another key that matches a name in use. Makes the name ambiguous if a record has only the rival, whichever
 * of the two came first. */
void source_watch_rivals(const table_source *self, const row_block *block);

bool is_same_column(const found_column *one, const found_column *other);
const cell *found_cells(const found_column *column, const row_block *block);

/* Refuses the request unless the name has led to just one column. `role` and `pointer` say which field gave it. */
bool source_check_found(table_source *self, const found_column *column, const char *role, const char *pointer);
/* Whether a text in that row of data could belong to a second header: a word near the top. */
bool source_may_be_heading(const table_source *self, uint64_t row, const char *text);
/* Whether a text is its own column's name, as where files were joined. Either may be NULL. */
bool source_repeats_heading(const table_source *self, const char *column, const char *text);
/* Adds the remedy of skipping these lines too, and gives them as "2,3". */
const char *source_remedy_skip(const table_source *self, count_list lines);
/* Adds to the request's refusal that `skip` passes over these lines. */
void source_suggest_skip(const table_source *self, count_list lines);
/* Adds the remedy of making this text missing too. */
void source_remedy_na(const table_source *self, const char *text);
/* Adds the names of the table's columns to the request's refusal, and the reader's advice. */
void source_explain_refusal(const table_source *self);

/* Whether all cells are text, as in CSV, so that quotes do not make a number a label. */
static inline bool source_is_text(const table_source *self) { return self->sink.layout.is_text; }
static inline bool shape_has_lines(table_shape shape) { return shape == SHAPE_CSV || shape == SHAPE_JSON_LINES; }
static inline row_place source_place(const table_source *self, uint64_t position) {
    return (row_place){self->file, self->sink.layout.shape, position};
}

#endif
