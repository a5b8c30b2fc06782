/* The sink that keeps a tally for each group, so that memory follows the groups and not the rows. */
#ifndef API_TABLE_TALLIES_H
#define API_TABLE_TALLIES_H

#include "api/table/reading.h"

trial_sink_maker tallies_new;

/* Once the table is read. Without `group_by` there is one sample, and it has no name. */
const group_list *tallies_groups(const trial_sink *sink);

#endif
