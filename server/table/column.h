/* A column in use, and what all that decode one share: the batch of rows, missing values, and refusals over a cell. */
#ifndef TABLE_COLUMN_H
#define TABLE_COLUMN_H

#include "base/number.h"
#include "formats/rows/spellings.h"
#include "table/source.h"

/* A block is decoded a column at a time. A column that refuses a cell cuts the batch short before that row, and a later
 * column may still refuse an earlier one. So the first fault in the body is reported, wherever the blocks begin. */
typedef struct {
    const row_block *block;
    size_t count;
    uint64_t rows_before; /* that were decoded in earlier batches */
    bool refused, any_left_out;
    bool left_out[BLOCK_ROWS]; /* for a missing value */
} row_batch;

void batch_start(row_batch *batch, const row_block *block, uint64_t rows_before);
/* For a refusal that is already recorded, or for a lack of memory. Gives false. */
bool batch_stop_at(row_batch *batch, size_t row);

typedef struct {
    const char *value; /* its first spelling in code point order */
    uint64_t rows;
} missing_count;

/* The numbers of a column in which one mark could set off decimals or thousands, as in 1.234. */
typedef struct {
    const char *text; /* of the first; NULL until there is one */
    row_place place;
    bool has_fraction;        /* one would be no whole number if the mark were decimal */
    bool some_not_round;      /* one is a percentage, or does not end in 0 */
    uint64_t previewed, read; /* of those that are whole numbers either way, such as 12.000 */
    bool read_as[2];          /* by whether one has been read with a decimal mark */
} ambiguous_numbers;

/* What a column's numbers show of their marks. It does not depend on their order. */
typedef struct {
    bool decimal[MARK_NONE]; /* which marks were certainly decimal */
    ambiguous_numbers ambiguous[MARK_NONE];
    double largest_integer; /* of the counts that have no mark */
} number_marks;

/* For one mark, among the files that share a default decimal mark: whether one file was read by that default alone, and
 * another contradicts it. */
typedef struct {
    ambiguous_numbers by_default;
    bool is_contradicted;
} mark_across_files;

/* The signs on a column's numbers. */
typedef struct {
    bool has_no_percent, has_percent;
    uint32_t currency;
    const char *odd_text; /* the first with a percent sign or a second currency */
    row_place odd_place;
    bool has_two_currencies;
} number_signs;

typedef struct table_column {
    table_source *source;
    const found_column *found;
    const char *role, *pointer;         /* the field that names it */
    bool exact;                         /* whether the case of its labels counts */
    bool holds_counts, is_read_at_once; /* see numbers.h */
    spelling_map spellings;
    missing_count *missing;  /* by marker; NULL until there is one */
    const label_set *labels; /* where they make groups, strata or levels */
    number_marks marks;
    mark_across_files across_files[MARK_NONE][MARK_NONE]; /* by the files' default mark, and by the mark in question */
    number_signs signs;
    struct table_column *next_in_use;
} table_column;

typedef struct {
    table_column **items;
    size_t count;
} column_list;

/* NULL when out of memory, which a NULL `found` stands for too. */
table_column *column_new(table_source *source, const found_column *found, const char *role, const char *pointer);
static inline const char *column_name(const table_column *column) { return column->found->name; }
static inline const cell *column_cells(const table_column *column, const row_batch *batch) {
    return found_cells(column->found, batch->block);
}

/* One cell as trimmed UTF-8, with a JSON number spelled by its value. */
typedef struct {
    const char *text;
    size_t length;
    cell_form form;
    int marker; /* NOT_MISSING, or the marker that it spells */
    printed_number printed;
} cell_text;

/* False after refusing a cell that is nested, too long, misquoted or not UTF-8. */
bool column_look(table_column *column, row_batch *batch, size_t row, cell_text *seen);
/* Whether it is missing in a column of labels, where a usual marker in quotes is a label: the region "NA". */
bool label_is_missing(const table_column *column, const cell_text *seen);
/* `2.5`, or `"maybe"`. */
const char *cell_shown(const table_column *column, const cell_text *seen);

/* ---- Missing values. A spelling's meaning is negative where it is missing. ---- */

/* The meaning of a missing cell; MEANING_REFUSED when out of memory. */
int32_t column_missing_meaning(table_column *column, int marker, const char *text, size_t length);
static inline void column_count_missing(table_column *column, int32_t meaning, uint64_t rows) {
    column->missing[-1 - meaning].rows += rows;
}
static inline void column_leave_out(table_column *column, row_batch *batch, size_t row, int32_t meaning) {
    column_count_missing(column, meaning, 1);
    batch->left_out[row] = batch->any_left_out = true;
}

uint64_t column_missing_rows(const table_column *column);
/* The column in use that is missing in the most rows; NULL if none is. */
const table_column *source_most_missing(const table_source *source);

/* ---- Columns whose spellings repeat ---- */

#define MEANING_REFUSED INT32_MIN
/* Decodes a spelling that has not been seen before. */
typedef int32_t spelling_judge(void *context, row_batch *batch, size_t row, const cell_text *seen);
/* Gives each row its cell's meaning, and leaves out those that are missing. */
void column_read_meanings(table_column *column, row_batch *batch, spelling_judge *judge, void *context,
                          int32_t *meanings);

/* ---- Refusals. The detail is where the cell lies, a space, and `complaint`. All give false. ---- */

bool column_refuse_in(const table_column *column, row_place place, problem_code code, const char *complaint);
/* For a row of the current file. */
bool column_refuse_at(const table_column *column, uint64_t position, problem_code code, const char *complaint);
bool column_refuse(const table_column *column, row_batch *batch, size_t row, problem_code code, const char *complaint);

#endif
