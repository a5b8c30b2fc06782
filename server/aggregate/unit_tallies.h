/* The tally of each unit in each group, for `cluster` and `weight`. Memory follows these entries, and not the rows. */
#ifndef AGGREGATE_UNIT_TALLIES_H
#define AGGREGATE_UNIT_TALLIES_H

#include "aggregate/unit_index.h"
#include "aggregate/unit_names.h"
#include "bernoulli/clusters.h"
#include "table/periods.h"
#include "table/reading.h"

/* The units of one group, in the order of their first rows. The arrays after the first are NULL unless needed. */
typedef struct {
    bern_unit *units;
    size_t count, capacity;
    double *weights;  /* with `reduce` or `pass_at`, which need whole counts; otherwise weights are within the sums */
    uint64_t *copies; /* where rows are units, and have a frequency */
    int32_t *strata;
    bern_unit *roundings; /* what the sums of a unit's weights have lost, until units_settle */
} group_units;

typedef struct {
    const table_source *source;
    column_list columns; /* none where each row is a unit */
    const table_column *outcomes;
    uint64_t largest_k; /* of `pass_at` */
    bool keeps_weights, keeps_copies, keeps_strata, keeps_roundings, keeps_names;
    period_decoder *periods; /* with `time`, whose keys stand in for strata */
    group_units *groups;
    size_t group_count, group_capacity;
    unit_index index;
    size_t unit_count; /* of those that have names: less than the entries if any lies in two groups */
    unit_names names;
} unit_tallies;

/* NULL when out of memory. */
unit_tallies *unit_tallies_new(const table_reading *reading);

/* Decodes the column of units, which may leave out more rows or cut the batch short, and adds the rest. */
void units_take(unit_tallies *self, const trial_rows *rows, const int32_t *strata);
/* At the table's end: makes room for groups that have no units. False when out of memory. */
bool units_finish(unit_tallies *self, size_t group_count);
/* Before the group's sums are read: makes them the same in any order of the rows. */
void units_settle(unit_tallies *self, group_units *group);
/* Makes small units with equal counts one, with `copies`, so that a fit has few to go through. Units lose their places,
 * so they must have no weights and lie in no other group. False when out of memory. */
bool units_pool(unit_tallies *self, group_units *group);

/* The end of a message for `pass_at`, after the words "a unit that". */
const char *too_few_trials(arena *memory, double trials, uint64_t largest_k);
/* The beginning of the name of the unit with this first entry. Names are kept only with `pass_at`. */
const char *unit_name(const unit_tallies *self, uint32_t first_entry);

#endif
