/* Watches a CSV file for a first or last row of totals, which would count everything twice. */
#ifndef API_TABLE_TOTALS_H
#define API_TABLE_TOTALS_H

#include "api/table/keys.h"

typedef struct {
    uint64_t line;
    bool says_total;
    double successes, trials; /* 0 unless the row has both */
} end_row;

/* Set `labels`, and zero the rest. */
typedef struct {
    column_list labels; /* in which a row may be called Total */
    uint64_t rows, rows_saying_total;
    end_row first, last;
    double successes, trials;
} totals_watch;

/* `trials` is NULL unless the rows are counts. */
void totals_take(totals_watch *self, const row_batch *batch, const double *successes, const double *trials);
/* At the table's end. False after refusing the request. */
bool totals_check(const totals_watch *self, const table_source *source);

bool totals_row_says_total(const totals_watch *self, const row_batch *batch, size_t row);
/* Adds the remedy to a refusal over a cell of such a row, whose sums seldom pass for outcomes. */
void totals_explain(const table_source *source, uint64_t line);

#endif
