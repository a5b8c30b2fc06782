/* Watches a CSV file of counts for totals among its rows, as pivot tables, SQL's ROLLUP and censuses have them. */
#ifndef TABLE_SUBTOTALS_H
#define TABLE_SUBTOTALS_H

#include "table/column.h"
#include "table/titles.h"

/* The columns of a batch that a row of totals would add up: successes and trials, or frequencies, or none. */
enum { MOST_SUMMED = 2 };
typedef struct {
    const double *columns[MOST_SUMMED]; /* NULL past the last; NaN for a missing value */
} summed_columns;

typedef struct {
    double of[MOST_SUMMED];
} row_counts;

enum { MOST_LISTED_SUBTOTALS = 100 };

/* One guess at which rows are totals. These cut the other rows into sections. */
typedef struct {
    uint64_t count, harmless; /* the latter are left out, or are a group of their own with a name such as "Total" */
    uint64_t lines[MOST_LISTED_SUBTOTALS];
    uint64_t summed_sections, telling_sections; /* that a total beside them sums up; see end_section */
    uint64_t section_rows;
    row_counts section, last_total, all_totals, all_others;
} subtotal_rows;

/* A total is called so; or, whatever it is called, it sums up the rows below it, or those above. */
enum { CALLED_SO, ABOVE_ITS_ROWS, BELOW_ITS_ROWS, SUBTOTAL_GUESSES };

/* Start from a zeroed one. */
typedef struct {
    subtotal_rows guesses[SUBTOTAL_GUESSES];
} subtotals_watch;

/* What the labels of a row say: the strongest title among all, and among those that make groups. */
typedef struct {
    row_title of_row, of_group;
} row_titles;

/* For a batch that has counts. */
void subtotals_take(subtotals_watch *self, const row_batch *batch, summed_columns counts, const row_titles *titles);
/* At the table's end. NULL if the table has none. */
const subtotal_rows *subtotals_found(subtotals_watch *self);

#endif
