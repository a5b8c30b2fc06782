/* Groups with `cluster` or `weight`. Their units decide whether a comparison is plain, paired or clustered. */
#ifndef API_GROUPS_BY_UNITS_H
#define API_GROUPS_BY_UNITS_H

#include "api/groups/analysis.h"

/* Whether every unit is one trial in each of two groups or more. */
bool units_are_pairs(const analysis *study);

double by_units_seconds(const request *req, const unit_tallies *units, size_t comparisons);

/* Gives each comparison its kind and its standard error, and works out all that needs the units themselves. */
bool by_units_work_out(request *req, analysis *study);

#endif
