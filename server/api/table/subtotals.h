/* Watches a CSV file of counts for totals among its rows, such as "North Total" below each part of a pivot table, or
 * "Total" above "Female" and "Male" in a census. */
#ifndef API_TABLE_SUBTOTALS_H
#define API_TABLE_SUBTOTALS_H

#include "api/table/keys.h"

/* The columns of a batch that a row of totals would add up: successes and trials, or frequencies, or none. */
enum { MOST_SUMMED = 2 };
typedef struct {
    const double *columns[MOST_SUMMED]; /* NULL past the last; NaN for a missing value */
} summed_columns;

enum { MOST_LISTED_SUBTOTALS = 100 };

/* The rows that have the word Total in a label, a *title*, cut the others into sections. Start from a zeroed one. */
typedef struct {
    uint64_t titles, harmless_titles; /* the latter are left out, or are a group of their own that is called "Total" */
    uint64_t lines[MOST_LISTED_SUBTOTALS];
    uint64_t sums, sums_of_several; /* the sections that a title beside them sums up, and those of several rows */
    uint64_t section_rows;
    double section[MOST_SUMMED], last_title[MOST_SUMMED];
} subtotals_watch;

/* The first `group_count` of the `labels` make groups. */
void subtotals_take(subtotals_watch *self, column_list labels, size_t group_count, const row_batch *batch,
                    summed_columns counts);
/* At the table's end: whether the titled rows are totals. */
bool subtotals_are_found(subtotals_watch *self);

#endif
