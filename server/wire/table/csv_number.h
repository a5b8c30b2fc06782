/* The numbers of a CSV file, which may have a decimal point or a decimal comma. In 1.234 and 1,234 the mark could as
 * well set off thousands, so the file's other numbers have to say. */
#ifndef WIRE_TABLE_CSV_NUMBER_H
#define WIRE_TABLE_CSV_NUMBER_H

#include "wire/decimal_scan.h"
#include "wire/table/csv_split.h"
#include "wire/table/table.h"

enum { MARK_COUNT = MARK_NONE };

/* What the numbers of a column, or of a file, have shown. Start from zeroed evidence. */
typedef struct {
    bool certain[MARK_COUNT]; /* some number can only have this as its decimal mark */
    struct {
        size_t row;
        char text[sizeof "-123.456"];
    } doubtful[MARK_COUNT]; /* the first that could be either */
} mark_evidence;

/* Whether the text is a finite number, read with its mark as the decimal mark. */
bool csv_number(const char *text, size_t length, size_t row, mark_evidence *evidence, double *value);

/* The same for a cell of a splitter, but only for numbers that would add nothing to the evidence. */
static inline bool csv_ordinary_number(const char *text, size_t length, const mark_evidence *evidence, double *value) {
    _Static_assert((int)CELL_SLACK >= (int)DECIMAL_SCAN_ROOM, "the scan reads past the cell");
    char mark = (char)(evidence->certain[MARK_POINT] ? '.' : evidence->certain[MARK_COMMA] ? ',' : '\0');
    return decimal_scan(text, mark, value) == text + length;
}

/* Gives the column a flaw if it has a doubtful number that the evidence does not settle. */
void csv_settle_marks(table *data, table_column *column, const mark_evidence *own, const mark_evidence *file,
                      char separator);

/* Whether the text is empty, or one of the ways in which programs write a missing value. */
bool csv_is_missing(const char *text, size_t length);

#endif
