/* Finds the units that a group shares with a baseline, in time that follows the group's own units. */
#ifndef AGGREGATE_SHARED_UNITS_H
#define AGGREGATE_SHARED_UNITS_H

#include "aggregate/unit_tallies.h"

static inline bool any_unit_is_shared(const unit_tallies *units) { return units->unit_count < units->index.count; }

typedef struct {
    const unit_tallies *units;
    uint32_t **unit_at;        /* unit_at[group][place]; NULL where no unit is shared */
    size_t baseline;           /* of the last search */
    uint32_t *baseline_places; /* for each unit, its place there plus one, or 0 */
    bern_shared_unit *found;
} shared_search;

/* False when out of memory. It takes the entries of the index, which `units` then no longer has. */
bool shared_search_start(shared_search *self, arena *memory, unit_tallies *units);

/* Fills `found`, and gives how many there are. A change of baseline takes time for its units too. */
size_t shared_search_find(shared_search *self, size_t group, size_t baseline);

#endif
