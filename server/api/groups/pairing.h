/* Arrays of outcomes in which element i of each belongs to the same item. */
#ifndef API_GROUPS_PAIRING_H
#define API_GROUPS_PAIRING_H

#include "api/groups/analysis.h"

/* Counts the pairs of each comparison, and takes the outcomes that are in no pair out of their groups. */
bool pair_up(request *req, analysis *study);

#endif
