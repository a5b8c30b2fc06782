/* Watches a table for rows of totals, which would count the others twice. The order of the rows
 * does not matter. Among rows of counts it refuses:
 *
 *   1. a row labelled Total, unless all are;
 *   2. the rows that are blank in a column or call themselves a total there, if they are a whole multiple of the rest;
 *   3. the largest row, if the others add up to it, unless it is a whole group or has no successes;
 *   4. subtotals by any name, which subtotals.h finds.
 *
 * Among single outcomes it refuses only a lone row labelled Total that cannot be an outcome. */
#ifndef TABLE_TOTALS_H
#define TABLE_TOTALS_H

#include "table/roles.h"
#include "table/sink.h"

/* How many of a table's first columns are watched, beside those of its groups. */
enum { WATCHED_AMONG_COUNTS = 32, WATCHED_AMONG_OUTCOMES = 1 };

typedef struct totals_watch totals_watch;

/* These give NULL or false when out of memory. */
totals_watch *totals_new(table_source *source, const role_columns *roles);
bool totals_take(totals_watch *self, const trial_rows *rows, size_t group_count);

/* At the end of each file, and then of the table. False after refusing the request. */
bool totals_check_file(totals_watch *self);
bool totals_check(const totals_watch *self);

/* If the refused row is labelled Total, as its sums seldom pass for outcomes, adds that to the refusal. */
bool totals_explain_row(const totals_watch *self, const row_batch *batch, size_t row);
/* The same, for a row that has been taken. */
bool totals_explain_line(const totals_watch *self, uint64_t line);

#endif
