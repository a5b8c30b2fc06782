/* The grammar of CSV: splits text, which may come in pieces of any size, into rows of cells.
 *
 * A row ends at LF, CR or CRLF. Blanks before a cell are dropped. A cell that then starts with a quote runs to the next
 * quote that is not doubled, and only blanks may follow that. A quote anywhere else is text, as in 5" nail. With the
 * delimiter `space`, any run of blanks parts two cells. */
#ifndef FORMATS_CSV_SPLIT_H
#define FORMATS_CSV_SPLIT_H

#include "formats/rows/rows.h"

enum { MAX_FIRST_ROW_BYTES = 8 << 20 };

static inline char csv_separator(csv_delimiter delimiter) {
    static const char separators[] = {[DELIMITER_COMMA] = ',',
                                      [DELIMITER_SEMICOLON] = ';',
                                      [DELIMITER_TAB] = '\t',
                                      [DELIMITER_BAR] = '|',
                                      [DELIMITER_SPACE] = ' '};
    return separators[delimiter];
}

static inline bool csv_is_blank(char byte) { return byte == ' ' || byte == '\t'; }
static inline bool csv_ends_line(char byte) { return byte == '\n' || byte == '\r'; }

typedef struct {
    uint64_t line; /* on which it starts, from 1 */
    size_t cells;
    size_t extent; /* the cells up to the last that has more than blanks: 0 in an empty row */
    bool starts_quoted;
    char opening[2];        /* the start of the first cell, and NUL where that is shorter */
    bool misquoted;         /* a cell goes on after its closing quote: see CELL_MISQUOTED */
    bool has_escaped_quote; /* inside quotes, one follows a backslash, which CSV gives no meaning */
    cell *kept;             /* the cells that are wanted, in order */
    size_t kept_count;
    char *text; /* of those, one after another */
    size_t text_length;
} csv_row;

static inline bool csv_starts_with_hash(const csv_row *row) { return !row->starts_quoted && row->opening[0] == '#'; }

typedef enum {
    SPLIT_MORE, /* the text is used up */
    SPLIT_ROW,  /* `row` is whole, and lasts until the next call */
    /* The splitter cannot continue after these. */
    SPLIT_UNCLOSED,
    SPLIT_MISQUOTED, /* in a cell of several lines, so that the end of the row is ambiguous */
    SPLIT_SWALLOWED, /* a quoted cell of TSV holds both a tab and a line end */
    SPLIT_TOO_WIDE,  /* these two only while every cell is wanted */
    SPLIT_TOO_LONG,
    SPLIT_NO_MEMORY,
} split_status;

typedef enum { BEFORE_ROW, BEFORE_CELL, IN_BARE_CELL, IN_QUOTES, AFTER_QUOTE, AFTER_QUOTED_CELL } split_state;

typedef struct {
    csv_row row;
    uint64_t line; /* of the next byte */
    /* The positions of the cells to keep, rising, and then `width`, from which none is kept. NULL keeps every cell. */
    const size_t *wanted;
    size_t width;
    /* The rest is the splitter's own. */
    arena *memory;
    csv_delimiter delimiter;
    split_state state;
    bool after_return; /* so an LF that comes next is no new line */
    struct {
        size_t length;
        bool wanted, quoted, misquoted, has_tab, has_line_end, after_backslash;
    } open_cell;
    size_t kept_capacity, text_capacity;
} csv_splitter;

csv_splitter csv_splitter_new(csv_delimiter delimiter, arena *memory);
void csv_splitter_release(csv_splitter *self);

/* Moves `at` on to the end of a row, or else to `end`. */
split_status csv_split(csv_splitter *self, const char **at, const char *end);
/* At the end of the body: SPLIT_ROW for a last row that has no line end, and SPLIT_MORE if there is none. */
split_status csv_split_last(csv_splitter *self);

/* Whether the next byte starts a row, so that another may read on from it and move `line`. */
static inline bool csv_between_rows(const csv_splitter *self) {
    return self->state == BEFORE_ROW && !self->after_return;
}

#endif
