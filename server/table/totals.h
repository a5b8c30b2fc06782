/* Watches a CSV file for rows of totals, which would count everything twice. */
#ifndef TABLE_TOTALS_H
#define TABLE_TOTALS_H

#include "table/keys.h"
#include "table/subtotals.h"

typedef struct {
    uint64_t line;
    row_title title;
    bool may_be_sum;
    double counts[MOST_SUMMED];
} end_row;

/* Set the first two members, and zero the rest. */
typedef struct {
    column_list labels; /* in which a row may be called Total */
    size_t group_count; /* of those, which come first, make groups */
    uint64_t rows, notes, rows_saying_total;
    end_row first, last; /* among counts, of the rows that have some: notes may lie beyond */
    subtotals_watch inner;
    double sums[MOST_SUMMED];
} totals_watch;

void totals_take(totals_watch *self, const row_batch *batch, summed_columns counts);
/* At the table's end. False after refusing the request. */
bool totals_check(totals_watch *self, const table_source *source);

bool totals_row_says_total(const totals_watch *self, const row_batch *batch, size_t row);
/* Adds the remedy to a refusal over a cell of such a row, whose sums seldom pass for outcomes. */
void totals_explain(const table_source *source, uint64_t line);

#endif
