/* A table that is being read, and the finding of its columns by the names that the request gives them. */
#ifndef TABLE_SOURCE_H
#define TABLE_SOURCE_H

#include "api/frame/settings.h"
#include "formats/rows/cell.h"

/* From worst to best. */
typedef enum { MATCH_NONE, MATCH_OTHER_CASE, MATCH_PATH, MATCH_EXACT } name_match;

/* Where a name leads. Records may bring a column in any row, so it may be found while the rows go by. */
typedef struct found_column {
    const char *name; /* as the table spells it; until it is found, as the request does */
    name_match match;
    size_t slot, index; /* NO_SLOT until it is found; its place among the table's columns */
    uint64_t first_row;
    bool nested, unnamed;
    bool ambiguous;                  /* another column has as good a claim to the name */
    bool miscoded;                   /* its name is not UTF-8, and is shown with U+FFFD */
    struct found_column *next_alike; /* whose name differs from this one only in letter case */
} found_column;

typedef struct {
    name_set names;
    found_column **columns;
    size_t capacity;
} column_index;

enum { MOST_LEADING = 4 };

typedef struct table_source {
    row_sink sink; /* its owner sets `take` */
    arena *memory;
    problem *fault;
    const settings *asked;
    const char *field, *pointer; /* "data" and "/data" */
    missing_markers markers;
    bool header_is_stated;
    bool marks_seen[MARK_NONE]; /* which decimal marks the numbers in use have shown */
    struct table_column *first_in_use, **last_in_use;

    /* Set these three before the first offer. */
    size_t most_plain;   /* how many plain columns to keep whether or not they are named */
    size_t most_leading; /* how many of the first columns of CSV to keep, as `leading` */
    bool lists_paths;    /* whether `names` is to have the paths into all nested records */

    /* The plain columns are those that could be an outcome or a feature: not row labels, nor nested. */
    found_column **plain;
    size_t plain_count, plain_kept, plain_capacity;
    found_column leading[MOST_LEADING];
    size_t leading_count;
    const char **names; /* of the first columns, for messages */
    size_t name_count, name_capacity, column_count;
    bool has_miscoded_name;

    column_index by_name, by_folded_name;
    name_set folded_parents; /* of the names that may be paths */
    size_t slot_count;
} table_source;

/* Whatever allocates gives false or NULL when memory runs out. */
bool source_start(table_source *self, arena *memory, problem *fault, const settings *asked, const char *field);

/* Asks for a column, before the first offer; later it only gives the same answer again. */
found_column *source_want(table_source *self, const char *name);
/* Whether the first row has a column by this name, which was asked for. `self` is the table_source. */
bool source_starts_with(const void *self, const char *name);

/* Refuses the request unless the name has led to just one column. `role` and `pointer` say which field gave it. */
bool source_check_found(table_source *self, const found_column *column, const char *role, const char *pointer);
/* Whether a text in that row of data could belong to a second header: a word near the top. */
bool source_may_be_heading(const table_source *self, uint64_t row, const char *text);
/* Whether a text of CSV is its own column's name, as where files were joined. Either may be NULL. */
bool source_repeats_heading(const table_source *self, const char *column, const char *text);
/* Adds to the request's refusal that `skip` passes over these lines, such as "2,3". */
void source_suggest_skip(const table_source *self, const char *lines);
/* Adds the names of the table's columns to the request's refusal, and the reader's advice. */
void source_explain_refusal(const table_source *self);

static inline bool source_is_csv(const table_source *self) { return self->sink.layout.shape == SHAPE_CSV; }
static inline bool source_has_lines(const table_source *self) {
    return source_is_csv(self) || self->sink.layout.shape == SHAPE_JSON_LINES;
}

#endif
