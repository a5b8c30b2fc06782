/* The field `allocation`: each group's planned share of the trials. */
#ifndef API_GROUPS_ALLOCATION_H
#define API_GROUPS_ALLOCATION_H

#include "api/groups/analysis.h"

/* Sets the shares, if the field is given. */
bool allocation_read(request *req, analysis *study);

/* Tests the groups' sizes against the shares, in all and within each of the analysis's `parts`. */
bool allocation_test(request *req, analysis *study);

#endif
