/* Groups with `strata`: each comparison is pooled over them, and each stratum has one of its own. */
#ifndef API_GROUPS_BY_STRATA_H
#define API_GROUPS_BY_STRATA_H

#include "api/groups/analysis.h"

double by_strata_seconds(const request *req, const strata_tallies *strata, size_t comparisons);

/* Pools each comparison, and lists those of the strata, for comparisons_work_out. */
bool by_strata_work_out(request *req, analysis *study);

#endif
