/* The sink that keeps a tally for each group, stratum and unit, so that memory follows those and not the rows. */
#ifndef AGGREGATE_TALLIES_H
#define AGGREGATE_TALLIES_H

#include "aggregate/strata_tallies.h"
#include "aggregate/unit_tallies.h"

trial_sink_maker tallies_new;

typedef struct {
    const group_list *groups; /* without `group_by` there is one sample, and it has no name */
    unit_tallies *units;      /* NULL without `cluster` or `weight` */
    strata_tallies *strata;   /* NULL unless there are strata or periods, or rows of counts with no units */
} table_tallies;

/* Once the table is read. */
const table_tallies *tallies_kept(const trial_sink *sink);

#endif
