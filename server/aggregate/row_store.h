/* The rows that a regression keeps: an array of doubles for each feature, and for each other series in use. */
#ifndef AGGREGATE_ROW_STORE_H
#define AGGREGATE_ROW_STORE_H

#include "aggregate/feature_list.h"

/* What each row has besides its features. */
enum { SUCCESSES, TRIALS, FREQUENCIES, WEIGHTS, OFFSETS, CLUSTERS, SERIES_COUNT };

typedef struct {
    const table_reading *reading;
    double *series[SERIES_COUNT];
    bool has_series[SERIES_COUNT];
    feature_list features;
    size_t rows, capacity;
} row_store;

/* Makes room for a batch after the stored rows, in the features that begin with it too. False after refusing the
 * request, or when out of memory. */
bool row_store_prepare(row_store *self, const row_batch *batch);

/* Of `count` rows from `first` on, keeps those that are not left out, and makes them the last. */
void row_store_close_up(row_store *self, size_t first, size_t count, const bool *left_out);

/* Sorts the rows by their clusters, which are numbered under `cluster_count`. A fit takes several passes cluster by
 * cluster, and on scattered rows those cost three times all the rest. False when out of memory. */
bool row_store_sort_by_cluster(row_store *self, size_t cluster_count);

#endif
