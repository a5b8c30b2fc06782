/* Columns of numbers. In 1.234 and 1,234 the mark could set off decimals or thousands, so the other numbers have to
 * say. A feature is settled at the table's end. Counts, weights and offsets are read at once, so their rows wait for as
 * long as a mark is undecided, and each file is settled by itself. */
#ifndef TABLE_NUMBERS_H
#define TABLE_NUMBERS_H

#include <math.h>

#include "base/decimal_scan.h"
#include "table/column.h"

typedef struct {
    double least, most;
    bool whole;
    bool flags; /* whether true, false, yes and no stand for 1 and 0 */
    bool missing_is_zero;
    const char *remedy;
} number_rule;

/* Beside 950, the mark in 1.250 may well set off thousands. Beside 1 and 3, it says nothing. */
enum { LARGE_INTEGER = 100 };

/* A missing value gives NaN, and leaves its row out. `from_word` may be NULL, and else says which were flags. */
void column_read_numbers(table_column *column, row_batch *batch, const number_rule *rule, double *values,
                         bool *from_word);
/* Whether the column may have to wait at this block: true of few blocks that need not. */
bool column_may_wait(const table_column *column, const row_block *block);
/* Notes what the block shows of the column's marks, ahead of reading it. */
void column_preview_marks(table_column *column, const row_block *block);
/* Whether a number that has been previewed can only be read once more is known. */
bool column_must_wait(const table_column *column);
/* At the end of a file: refuses the request if its numbers disagree about a mark. */
bool column_check_marks(table_column *column);
/* At the table's end: refuses a column of numbers with % on only some, or with two currencies. */
bool column_check_signs(const table_column *column);

/* ---- For a reader that can wait for the column's end ---- */

/* The mark with which column_plain_number may read the cells from here on; NUL while none is known. */
static inline char column_known_mark(const table_column *column) {
    if (column->marks.decimal[MARK_POINT]) return '.';
    if (column->marks.decimal[MARK_COMMA]) return ',';
    return '\0';
}

/* The fast path: a JSON number, or a plain decimal such as -12.5. It may yet be a marker. */
static inline __attribute__((always_inline)) bool column_plain_number(const cell *value, char mark, double *number) {
    _Static_assert((int)CELL_READABLE >= (int)DECIMAL_SCAN_ROOM, "the scan reads past the cell");
    if (value->form == CELL_NUMBER) {
        *number = value->number;
        return isfinite(*number);
    }
    return value->length > 0 && decimal_scan(value->text, mark, number) == value->text + value->length;
}

/* Whether the text is a number, given the field `decimal`. Notes what it shows of the column's decimal mark. */
bool column_numeral(table_column *column, const cell_text *seen, uint64_t position, numeral *found);

/* At the table's end: whether the column's ambiguous numbers with this mark have decimals. `like_thousands` says that
 * they stand among integers or sums of money. False after refusing the request, where nothing settles it. */
bool column_settle_mark(const table_column *column, decimal_mark mark, bool like_thousands, bool *is_decimal);

/* For the reply. */
decimal_mark source_decimal_mark(const table_source *source);

#endif
