/* The counts of each group in each period in which it has rows. Unlike strata, most groups may lack most periods. */
#ifndef AGGREGATE_PERIOD_TALLIES_H
#define AGGREGATE_PERIOD_TALLIES_H

#include "aggregate/strata_tallies.h"
#include "table/periods.h"

enum { MAX_PERIODS_OF_ALL_GROUPS = 1000000 };

typedef struct {
    uint32_t group, period; /* the decoder's key until they are sorted, and then its place in the period_list */
    stratum_tally tally;
} period_tally;

typedef struct period_tallies {
    arena *memory;
    period_decoder *decoder;
    period_tally *items;
    size_t count, capacity;
    name_set pairs; /* of a group and a key, as bytes */
    period_count counted;
    uint32_t recent[1 << 12]; /* places among `items`, by a hash of the pair */
} period_tallies;

/* NULL after refusing a field, or when out of memory. */
period_tallies *period_tallies_new(table_column *column);

/* The tally to add to. NULL after refusing too many, or when out of memory. */
stratum_tally *period_tally_of(period_tallies *self, size_t group, size_t key);

/* Once all is added: leaves one item for each group and period with trials, by group and then in time. */
bool period_tallies_sort(period_tallies *self);

void stratum_tally_merge(stratum_tally *into, const stratum_tally *other);

#endif
