/* The comparisons of an analysis: their findings, and how each is written. */
#ifndef API_GROUPS_COMPARISONS_H
#define API_GROUPS_COMPARISONS_H

#include "api/groups/analysis.h"

#define FEWER_GROUPS "send fewer groups in one request"

/* The time for this many, if no two have the same counts. */
double comparisons_seconds(const request *req, size_t count);

/* Fills in the findings of each, and the adjusted p-values. */
bool comparisons_work_out(request *req, analysis *study);
void comparison_write(request *req, const analysis *study, size_t index);

#endif
