/* Splits CSV text into cells and rows. libcsv owns the grammar and its errors; a fast path takes the rows that it can
 * prove ordinary, and hands any other back. */
#ifndef WIRE_TABLE_CSV_SPLIT_H
#define WIRE_TABLE_CSV_SPLIT_H

#include <csv.h>

#include "wire/problem.h"

enum { CELL_SLACK = 64 }; /* bytes after the text of a cell that may be read, whatever they hold */

/* Either function returns false to stop. The fast path may give up on a row: its cells then come again, from 0. */
typedef struct csv_splitter {
    /* The cell is UTF-8, without its quotes or the spaces around it. `text` is NULL where not even quotes stood. */
    bool (*take_cell)(struct csv_splitter *self, size_t position, const char *text, size_t length);
    /* `cells` is 0 for a blank line. */
    bool (*end_row)(struct csv_splitter *self, size_t cells);
    uint64_t row_line; /* on which the row began, from 1 */
    /* The rest is the splitter's own. */
    problem *fault;
    struct csv_parser parser;
    uint64_t line;
    size_t position;
    char separator;
    bool in_row, after_return, stopped;
} csv_splitter;

/* Set the two functions after this. */
void csv_split_start(csv_splitter *self, problem *fault, char separator);
bool csv_split(csv_splitter *self, const char *text, size_t length);
bool csv_split_finish(csv_splitter *self);

/* Refuses the file over the current row: the detail is "line N", a space, and `complaint`. */
bool csv_refuse_row(csv_splitter *self, problem_code code, const char *pointer, const char *complaint);

#endif
