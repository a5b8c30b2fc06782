/* A table, whatever shape it was sent in: named columns of 8-byte cells. Which columns count is not known until the
 * whole request is read, so nothing is wrong with a cell until its column is used. */
#ifndef WIRE_TABLE_TABLE_H
#define WIRE_TABLE_TABLE_H

#include <math.h>
#include <string.h>

#include "wire/names.h"
#include "wire/problem.h"
#include "wire/row_numbers.h"
#include "wire/rows/cell.h"

/* ---- Cells ----
 * A cell is a double, so that a column of numbers goes to the library as it is. NAN is a missing value, and another
 * quiet NaN carries the number of one of the table's texts. JSON's true and false are texts too. */

#define TEXT_CELL_TAG UINT64_C(0x7ffc000000000000)

static inline uint64_t cell_bits(double entry) {
    uint64_t bits;
    memcpy(&bits, &entry, sizeof bits);
    return bits;
}
static inline bool cell_is_text(double entry) { return cell_bits(entry) >> 48 == TEXT_CELL_TAG >> 48; }
static inline bool cell_is_missing(double entry) { return cell_bits(entry) == cell_bits(NAN); }
static inline size_t cell_text_number(double entry) { return cell_bits(entry) - TEXT_CELL_TAG; }

/* A slot in a cache of 2^bits, by Knuth's multiplicative hashing. */
static inline size_t fibonacci_hash(uint64_t key, unsigned bits) {
    return (key ^ key >> 32) * 0x9e3779b97f4a7c15 >> (64 - bits);
}

typedef enum { TEXT_WORD, TEXT_NUMERAL, TEXT_TRUE_FALSE, TEXT_YES_NO, TEXT_KIND_COUNT } text_kind;

typedef struct {
    text_kind kind;
    double number; /* that it stands for; NaN for a word */
} text_meaning;

/* Whether a text stands for a missing value. */
static inline bool text_is_missing(const char *text, size_t length) {
    return length == 0 || (length == 2 && text[0] == 'N' && text[1] == 'A');
}
text_meaning text_meaning_of(const char *text, size_t length);

/* ---- Tables ---- */

typedef struct {
    const char *name;
    double *cells;
    size_t count, capacity; /* records may give a column fewer cells than the table has rows: the rest are missing */
    row_numbers sparse;     /* row_number_at gives the row of each cell */
    size_t new_texts;       /* that this column added to the table */
    const char *flaw;       /* why it cannot be used, as the end of a sentence about the cell in `flaw_row` */
    size_t flaw_row;
    bool repeated; /* another column has its name */
    bool ignored;  /* row labels, or an empty column with no name: never a feature or an outcome */
} table_column;

/* From `row` on, the rows of a CSV file lie `step` lines apart. */
typedef struct {
    size_t row;
    uint64_t line, step;
} line_run;

typedef struct table {
    problem *fault;
    const char *pointer;
    table_shape shape;
    size_t rows;
    row_numbers keys; /* of columns keyed by row number */

    name_set names; /* name i is that of columns[i] */
    table_column *columns;
    size_t column_capacity;
    name_set folded_names; /* made on demand; folded name i is that of columns[folded_owners[i]] */
    size_t *folded_owners;

    name_set texts;
    text_meaning *meanings;
    size_t meaning_capacity;

    line_run *lines;
    size_t line_count, line_capacity;
    bool has_header;
    bool header_assumed; /* the request did not say that it has one */
    const char *advice;  /* a sentence on how the table may have been sent amiss, or "" */
} table;

/* Whatever allocates gives NULL or false when memory runs out. */
table *table_create(problem *fault, const char *pointer, table_shape shape);
/* The column of that name, which is added if it is new. Adding one moves the others. */
table_column *table_add_column(table *self, const char *name, size_t length);
/* Adds the column at `index` of a table that has no names: x1, x2... */
table_column *table_add_numbered_column(table *self, size_t index);
bool column_reserve(table *self, table_column *column, size_t count);
/* Makes the cell for a text that is not missing. */
bool table_text_cell(table *self, table_column *column, size_t row, const char *text, size_t length, double *entry);
/* Keeps the first flaw. */
void column_set_flaw(table_column *column, size_t row, const char *flaw);
extern const char FLAW_TOO_LONG[], FLAW_TOO_MANY_TEXTS[], FLAW_ARRAY[];
/* Gives back the room that the columns did not grow into. */
void table_trim(table *self);

#define SEVERAL_NAMES (NO_NAME - 1)
/* The index of the column with that name or, failing that, with it in another letter case. Or NO_NAME, or
 * SEVERAL_NAMES. Call it only once all columns are added. */
size_t table_find(table *self, const char *name);
bool same_but_for_case(const char *first, const char *second);

/* The number that a cell is or stands for; NaN for a word and a missing value. */
static inline double table_number(const table *self, double entry) {
    return cell_is_text(entry) ? self->meanings[cell_text_number(entry)].number : entry;
}

/* ---- Messages ---- */

/* `2.5`, or `"maybe"`. */
const char *table_describe(const table *self, double entry);
/* Refuses the request over one cell: the detail is where the cell lies, a space, and `complaint`. */
bool table_refuse_cell(const table *self, const table_column *column, size_t row, problem_code code,
                       const char *complaint);

#endif
