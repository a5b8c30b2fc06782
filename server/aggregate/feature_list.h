/* Which columns are a regression's features: those that `features` names, or else all that have no other role. */
#ifndef AGGREGATE_FEATURE_LIST_H
#define AGGREGATE_FEATURE_LIST_H

#include "aggregate/feature_cells.h"
#include "table/reading.h"

typedef struct {
    feature_cells read;
    bool is_pending; /* a column that is a feature by default, until its first value: one with no name may have none */
} listed_feature;

typedef struct {
    table_source *source;
    const role_columns *roles;
    listed_feature *items;
    size_t count, capacity, leading_seen;
} feature_list;

/* These give false after refusing the request, or when out of memory. */

bool feature_list_start(feature_list *self, table_reading *reading);
/* Adds, as pending, the default features that have appeared since the last call. */
bool feature_list_extend(feature_list *self);
/* At the table's end: drops those that are still pending, and checks the rest against the other fields. */
bool feature_list_finish(feature_list *self);

/* Whether a pending feature begins in this batch. */
bool feature_begins_in(const listed_feature *each, const row_batch *batch);
bool feature_has_role(const feature_list *self, const listed_feature *each, column_role role);

#endif
