/* Which groups are compared with which, and whether that can be done as asked. */
#ifndef API_GROUPS_OUTLINE_H
#define API_GROUPS_OUTLINE_H

#include "api/groups/analysis.h"

enum { MAX_GROUPS_COMPARED_ALL = 200 };

/* How many comparisons this many groups have, if none is empty. */
size_t most_comparisons(const settings *asked, size_t groups);

/* For a refusal: suggests each group with trials as the baseline, and gives the list of all for the message. */
const char *offer_baselines(request *req, const analysis *study);

/* Chooses the baseline and lists the comparisons. */
bool outline_analysis(request *req, analysis *study);

#endif
