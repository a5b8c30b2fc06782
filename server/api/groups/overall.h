/* The figures that concern all groups at once. */
#ifndef API_GROUPS_OVERALL_H
#define API_GROUPS_OVERALL_H

#include "api/groups/analysis.h"

/* The test of homogeneity, and the adjusted tests against `p0`. */
bool overall_work_out(request *req, analysis *study);

#endif
