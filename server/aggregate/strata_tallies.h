/* The counts of each group in each stratum, and how much their rows vary. Without `strata` there is one stratum.
 * With `time` the periods take their place. */
#ifndef AGGREGATE_STRATA_TALLIES_H
#define AGGREGATE_STRATA_TALLIES_H

#include "bernoulli/clusters.h"
#include "table/reading.h"

enum { MAX_STRATA = 100000, MAX_GROUPS_TIMES_STRATA = 1000000 };

typedef struct {
    bern_counts counts;
    bern_count_rows rows; /* where they are rows of counts */
} stratum_tally;

typedef struct {
    const table_source *source;
    key_reader keys;
    struct period_tallies *periods; /* with `time`, in place of `groups` */
    struct group_strata {
        stratum_tally *tallies;
        size_t count, capacity;
    } * groups;
    size_t group_count, group_capacity;
} strata_tallies;

/* NULL after refusing a field, or when out of memory. */
strata_tallies *strata_tallies_new(const table_reading *reading);

/* Numbers each row's stratum, and leaves out a row that has none. `group_count` is that of all rows so far. */
void strata_read(strata_tallies *self, row_batch *batch, size_t group_count, int32_t *strata);
void strata_take(strata_tallies *self, const trial_rows *rows, const int32_t *strata);

/* The tally to add to; NULL after a refusal, or when out of memory. */
stratum_tally *stratum_tally_of(strata_tallies *self, size_t group, size_t stratum);

bern_counts stratum_counts(const strata_tallies *self, size_t group, size_t stratum);
/* The test that the rows of each group and stratum share one probability. */
bern_p_value strata_dispersion(const strata_tallies *self);

#endif
