/* Sums up the first rows of a CSV file, as one delimiter would split them, for the guess at its dialect. */
#ifndef FORMATS_GUESS_ROW_SUMMARY_H
#define FORMATS_GUESS_ROW_SUMMARY_H

#include "formats/rows/reader.h"

enum { SUMMARIZED_ROWS = 64 };

typedef struct {
    const char *text;
    size_t length;
    bool whole; /* whether that is all of the body */
} body_start;

typedef struct {
    uint64_t line;
    size_t cells, extent; /* as in csv_row */
    bool starts_quoted, misquoted, after_empty_row;
    bool has_hash;           /* it starts with # */
    bool is_certain_comment; /* it starts as only a comment would: "# " or "##" */
    /* The rest is filled in by summarize_meanings alone. */
    size_t filled;
    size_t values;  /* cells that are numbers or outcomes */
    size_t words;   /* the others, unless they are missing */
    size_t letters; /* t and f, which also count in `values` or `words` */
    size_t counted; /* cells that go 0, 1, 2..., from the first cell or after an empty one */
    bool first_filled;
    double first;        /* the number in the first cell, or NaN */
    uint64_t first_hash; /* of the text there */
    bool names_outcome, has_numbered_name;
    bool may_have_cut_number; /* such as 14,382 without its quotes, or 7,5 in first place */
} row_summary;

/* It leaves out rows that are empty or skipped, and all but the last of a run of comments. It ends at a fault in the
 * text, which the reader will meet in its turn. */
typedef struct {
    row_summary rows[SUMMARIZED_ROWS];
    size_t count;
} first_row_summaries;

/* `asked->skip` is sorted. Failure shows in the arena. */
void summarize_shapes(body_start start, csv_delimiter delimiter, const table_dialect *asked, arena *memory,
                      first_row_summaries *found);
void summarize_meanings(body_start start, csv_delimiter delimiter, const table_dialect *asked, arena *memory,
                        first_row_summaries *found);

/* Whether the name is x1, x2 or the like, as a file without a header has them. */
bool is_numbered_name(const char *name, size_t length);

#endif
