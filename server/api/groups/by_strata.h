/* Groups with `strata`: each comparison is pooled over them, and each stratum has one of its own. */
#ifndef API_GROUPS_BY_STRATA_H
#define API_GROUPS_BY_STRATA_H

#include "api/groups/analysis.h"

enum { MAX_COMPARISONS_TIMES_STRATA = 1000000 };

double by_strata_seconds(const request *req, const strata_tallies *strata, size_t comparisons);

/* Pools each comparison, works out those within the strata, and makes the strata the analysis's `parts`. */
bool by_strata_work_out(request *req, analysis *study);

/* The two groups' counts in one stratum, and their findings, which are NaN where it lacks one of them. */
bern_stratum stratum_table(const analysis *study, const comparison *whole, size_t stratum);
struct stratum_findings stratum_findings_of(const analysis *study, bern_stratum table);

#endif
