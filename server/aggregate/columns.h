/* The sink that keeps the rows in use as typed columns, for a regression. */
#ifndef AGGREGATE_COLUMNS_H
#define AGGREGATE_COLUMNS_H

#include "aggregate/feature_type.h"
#include "table/reading.h"

/* Each array has an element a row, and is NULL without its field. */
typedef struct {
    size_t rows;       /* at least 1 */
    size_t empty_rows; /* that have no trials or no weight, and are not among those */
    uint64_t missing;
    double occurrences, all_trials, all_successes; /* with each row counted as often as it occurred */
    const char *outcome_name;                      /* NULL for `samples` */
    const double *successes, *trials, *frequencies, *weights, *offsets;
    const char *offset_name;
    const uint32_t *clusters; /* ascending from 0, as the rows are sorted; NULL too where each row is a unit */
    size_t cluster_count;
    const typed_column *features; /* in the order of `features`, or else of the table */
    size_t feature_count;
} typed_table;

trial_sink_maker columns_new;

/* Once the table is read. */
const typed_table *columns_table(const trial_sink *sink);

#endif
