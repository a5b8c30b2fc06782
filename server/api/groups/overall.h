/* The figures that concern all groups at once. Those with no trials take no part. */
#ifndef API_GROUPS_OVERALL_H
#define API_GROUPS_OVERALL_H

#include "api/groups/analysis.h"

/* The test of homogeneity, that of the allocation, and each group's chance of being the best. */
bool overall_work_out(request *req, analysis *study);

#endif
