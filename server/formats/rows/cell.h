/* What a cell is, in every format: missing, an outcome, a number, or else a label. */
#ifndef FORMATS_ROWS_CELL_H
#define FORMATS_ROWS_CELL_H

#include <string.h>

#include "base/lists.h"
#include "base/names.h"
#include "formats/rows/rows.h"

static inline bool cell_has_text(cell value) { return value.form >= CELL_BARE && value.form <= CELL_FLAG; }

/* Without the spaces, tabs and no-break spaces around its text. The functions below take text that is trimmed. */
cell cell_trimmed(cell value);

/* ---- Missing values ---- */

/* Zeroed, these are the default markers. Any marker holds in any letter case. */
typedef struct {
    bool stated, has_numbers;
    uint64_t number_hashes; /* a bit for each marker that is a number */
    name_set texts;         /* in lower case, and a number by its value too */
} missing_markers;

/* From the field `na`. False when out of memory. */
bool markers_from(text_list na, arena *memory, missing_markers *markers);
/* Whether an unsplit item of `na` is a marker both whole and in its parts. In double quotes it is one only whole, and
 * a number such as 98,99 only in its parts. */
bool marker_has_parts(const char *item);

/* Markers are numbered from 1 to marker_count, after the empty cell. */
enum { NOT_MISSING = -1, MARKER_EMPTY = 0 };
size_t marker_count(const missing_markers *markers);
int marker_of(const missing_markers *markers, const char *text, size_t length);

static inline uint64_t number_hash_bit(double number) {
    uint64_t bits;
    number += 0.0; /* -0 + 0 is 0 */
    memcpy(&bits, &number, sizeof bits);
    return UINT64_C(1) << ((bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 58);
}

/* False for nearly every number that is no marker, and never for one that is. */
static inline bool may_be_marker(const missing_markers *markers, double number) {
    return markers->has_numbers && (markers->number_hashes & number_hash_bit(number));
}

/* ---- Outcomes ---- */

typedef enum { OUTCOME_ZERO, OUTCOME_ONE, OUTCOME_MISSING, OUTCOME_INVALID } outcome;

/* "0", "1", "true", "false", "yes" and "no" in any letter case; the default markers are missing. */
outcome outcome_of_word(const char *text, size_t length);

/* ---- Numbers ---- */

typedef enum { MARK_POINT, MARK_COMMA, MARK_NONE } decimal_mark;

static inline decimal_mark other_mark(decimal_mark mark) { return mark == MARK_POINT ? MARK_COMMA : MARK_POINT; }

typedef struct {
    double value;
    decimal_mark mark; /* the decimal mark that it has, or that its thousands marks imply */
    /* As 1.234 and 1,234 are. `value` and `mark` are then for the reading with a fraction, and the other reading is
     * `as_thousands`. */
    bool doubtful;
    int as_thousands;
    bool whole;   /* exactly, and not only after rounding */
    bool dressed; /* with thousands marks, a typographic minus, or one of the two signs below */
    bool percent, currency;
} numeral;

/* Whether the text is a finite number as people and spreadsheets write one, such as -1.5e3, 1.234,50 € or 8.9%. */
bool numeral_read(const char *text, size_t length, numeral *found);

#endif
