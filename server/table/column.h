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
    const char *value; /* as it was first spelled */
    uint64_t rows;
} missing_count;

/* The first number with some mark that could set off decimals or thousands, as in 1.234. */
typedef struct {
    const char *text; /* NULL until there is one */
    uint64_t position;
    bool some_not_round; /* one with that mark is a percentage, or does not end in 0 */
    bool taken_as[2];    /* by whether it had to be taken for a decimal mark before the column's end */
} doubtful_number;

typedef struct table_column {
    table_source *source;
    const found_column *found;
    const char *role, *pointer; /* the field that names it */
    spelling_map spellings;
    missing_count *missing; /* by marker; NULL until there is one */
    bool marks_seen[MARK_NONE];
    doubtful_number doubtful[MARK_NONE];
    struct table_column *next_in_use;
} table_column;

/* NULL when out of memory, which a NULL `found` stands for too. */
table_column *column_new(table_source *source, const found_column *found, const char *role, const char *pointer);
static inline const char *column_name(const table_column *column) { return column->found->name; }
const cell *column_cells(const table_column *column, const row_batch *batch);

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
/* Whether it is missing in a column of labels, where a default marker in quotes is a label: the region "NA". */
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

/* At the table's end: refuses an item of `na` that the cells in use have spelled both whole and in its parts. */
bool source_check_markers(const table_source *source);

/* ---- Columns whose spellings repeat ---- */

#define MEANING_REFUSED INT32_MIN
/* Says what a new spelling means. */
typedef int32_t spelling_judge(void *context, row_batch *batch, size_t row, const cell_text *seen);
/* Gives each row its cell's meaning, and leaves out those that are missing. */
void column_read_meanings(table_column *column, row_batch *batch, spelling_judge *judge, void *context,
                          int32_t *meanings);

/* ---- Refusals. The detail is where the cell lies, a space, and `complaint`. Both give false. ---- */

bool column_refuse_at(const table_column *column, uint64_t position, problem_code code, const char *complaint);
bool column_refuse(const table_column *column, row_batch *batch, size_t row, problem_code code, const char *complaint);

#endif
