/* What a cell is, in every format: missing, an outcome, a number, or else a label. */
#ifndef FORMATS_ROWS_CELL_H
#define FORMATS_ROWS_CELL_H

#include <string.h>

#include "formats/rows/rows.h"

static inline bool cell_has_text(cell value) { return value.form >= CELL_BARE && value.form <= CELL_FLAG; }

/* Without the white space around its text. The functions below take text that is trimmed. */
cell cell_trimmed(cell value);

/* ---- Missing values ---- */

/* Markers are numbered from 1, after the empty cell. The usual ones, such as NA, hold in any letter case. */
enum { NOT_MISSING = -1, MARKER_EMPTY = 0, USUAL_MARKERS = 9, LONGEST_USUAL_MARKER = 4 };
int usual_marker_of(const char *text, size_t length);

/* ---- Outcomes ---- */

typedef enum { OUTCOME_ZERO, OUTCOME_ONE, OUTCOME_MISSING, OUTCOME_INVALID } outcome;

/* "0", "1", "true", "false", "t", "f", "yes" and "no" in any letter case; the usual markers are missing. */
outcome outcome_of_word(const char *text, size_t length);
/* Whether it is t or f, as PostgreSQL writes them, which are ordinary words too. */
static inline bool is_outcome_letter(const char *text, size_t length) {
    return length == 1 && ((*text | ' ') == 't' || (*text | ' ') == 'f');
}

/* ---- Numbers ---- */

typedef enum { MARK_POINT, MARK_COMMA, MARK_NONE } decimal_mark;

static inline decimal_mark other_mark(decimal_mark mark) { return mark == MARK_POINT ? MARK_COMMA : MARK_POINT; }

typedef struct {
    double value;
    decimal_mark mark; /* the decimal mark that it has, or that its thousands marks imply */
    /* As 1.234 and 1,234 are. `value` and `mark` are then for the reading with a fraction, and the other reading is
     * `as_thousands`. */
    bool ambiguous;
    int as_thousands;
    bool whole;     /* exactly, and not only after rounding */
    bool formatted; /* with thousands marks, a typographic minus, or one of the two signs below */
    bool percent;
    uint32_t currency; /* 0, or a number that tells the currencies apart */
} numeral;

/* Whether the text is a finite number as people and spreadsheets write one, such as -1.5e3, 1.234,50 € or 8.9%. */
bool numeral_read(const char *text, size_t length, numeral *found);

#endif
