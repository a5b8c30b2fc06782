/* A table on its way from a reader to a sink, a block of rows at a time. A reader knows a format and no field of the
 * API; it finds the cells and leaves their meaning to cell.h. The sink says which columns it wants. */
#ifndef FORMATS_ROWS_ROWS_H
#define FORMATS_ROWS_ROWS_H

#include "base/problem.h"

/* ---- Cells ---- */

typedef enum {
    CELL_ABSENT,    /* JSON's null and NaN, a key left out, or a cell that a short row lacks */
    CELL_BARE,      /* CSV without quotes, as it stands: it may be empty, or have spaces around it */
    CELL_QUOTED,    /* CSV in quotes, without them and with doubled ones made single; or a JSON string, decoded */
    CELL_FLAG,      /* JSON's true or false, as that text */
    CELL_NUMBER,    /* a JSON number, in `number`; it may be infinite */
    CELL_ARRAY,     /* a JSON array, other than a boxed scalar such as [1], which is that scalar */
    CELL_OBJECT,    /* a JSON object */
    CELL_TOO_LONG,  /* a text of over MAX_TOKEN_BYTES */
    CELL_MISQUOTED, /* CSV that goes on after its closing quote */
} cell_form;

/* This many bytes may be read from the start of a cell's text, however short that is. */
enum { CELL_READABLE = 64 };

typedef struct {
    union {
        const char *text; /* of the bare, the quoted and a flag: any bytes, with no NUL after them */
        double number;
    };
    uint32_t length; /* of `text`; 0 for the forms that have none */
    uint32_t form;
} cell;

/* ---- Blocks ---- */

enum { BLOCK_ROWS = 256 }; /* at most */

/* It lasts for the call of `take`. */
typedef struct {
    size_t rows;
    size_t width;               /* the slots that have been handed out so far */
    const cell *const *columns; /* columns[slot][row] */
    /* Where each row lies, for messages: its first line in a format of lines, and otherwise its index or its key.
     * Without `positions` they count up from `first_position`. */
    const uint64_t *positions;
    uint64_t first_position;
} row_block;

static inline uint64_t row_position(const row_block *block, size_t row) {
    return block->positions ? block->positions[row] : block->first_position + row;
}

/* ---- How a table was read ---- */

typedef enum { SHAPE_CSV, SHAPE_JSON_LINES, SHAPE_RECORDS, SHAPE_COLUMNS, SHAPE_MATRIX, SHAPE_LONE_COLUMN } table_shape;
typedef enum { DELIMITER_COMMA, DELIMITER_SEMICOLON, DELIMITER_TAB, DELIMITER_BAR, DELIMITER_SPACE } csv_delimiter;

typedef struct {
    table_shape shape;
    bool is_text;        /* whether all cells are, and are not typed as JSON's */
    const char *pointer; /* to the rows in a body of JSON; NULL for the table's own field */
    bool is_keyed;       /* its records are the members of an object, so no pointer leads to one by its position */
    /* Of CSV. */
    csv_delimiter delimiter;
    bool has_header, header_is_guessed;
    /* By the end. */
    bool unordered;     /* its rows are keyed by numbers that do not rise */
    const char *advice; /* NULL, or how the table may have been sent amiss, to follow a refusal: ". The body is..." */
} table_layout;

/* ---- Sinks ---- */

typedef struct {
    const char *name; /* lasts for the call; UTF-8 unless it is from CSV; of a nested key, the path with its dots */
    size_t length;
    uint64_t first_row; /* in which it appears, counted from 0 */
    bool nested;
    bool is_key; /* it is _key, which has the names of records that are the members of an object */
    /* Its cell in the first row of CSV is empty, as all the others may be. Under a header it is called "" in first
     * place, where row labels stand, and else "unnamed 3". */
    bool unnamed;
} column_offer;

#define NO_SLOT SIZE_MAX

typedef struct {
    size_t slot;   /* NO_SLOT to pass over its cells. Slots are handed out in order, from 0 */
    bool enter;    /* whether to offer the keys of an object in this column too */
    bool optional; /* whether its cells may be given as absent, where they could not be kept */
} column_choice;

/* A reader fills in `layout`, offers each column once before any block that has it (two columns of CSV with one name
 * are both offered), and hands over all the whole rows before a fault of its own, so that the first fault in the body
 * is the one reported. The calls give false after refusing the request, or when memory ran out. */
typedef struct row_sink {
    bool (*offer)(struct row_sink *self, const column_offer *column, column_choice *choice);
    bool (*take)(struct row_sink *self, const row_block *block);
    /* For a table of several files, before each. That file's reader then offers its own columns, with slots from 0.
     * The name lasts as long as the sink. */
    bool (*next_file)(struct row_sink *self, const char *name);
    table_layout layout;
    bool has_fault; /* it has taken a row that it will refuse in the end */
} row_sink;

#endif
