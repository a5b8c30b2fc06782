/* The comparisons of an analysis, and their findings. */
#ifndef API_GROUPS_COMPARISONS_H
#define API_GROUPS_COMPARISONS_H

#include "api/groups/analysis.h"

#define FEWER_GROUPS "send fewer groups in one request"

/* The time for this many, if no two have the same counts. */
double comparisons_seconds(const request *req, size_t count);

bern_compare_options comparison_options(const settings *asked, const analysis *study, const comparison *each);

/* Fills in the findings of each that has none yet, and the adjusted p-values. */
bool comparisons_work_out(request *req, analysis *study);

#endif
