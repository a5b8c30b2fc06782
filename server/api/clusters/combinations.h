/* Which fields have a sound method beside `cluster`, `weight`, `reduce`, `pass_at` and `strata`. */
#ifndef API_CLUSTERS_COMBINATIONS_H
#define API_CLUSTERS_COMBINATIONS_H

#include "api/frame/endpoint.h"

#define UNIT_FIELDS (FIELD(CLUSTER) | FIELD(WEIGHT) | FIELD(REDUCE) | FIELD(PASS_AT))

enum { MAX_PASS_AT = 100 };

/* Refuses those that have none, with what to send instead. */
bool combinations_check(request *req);

/* Refuses the request if its trials are clustered or weighted. `asked` is what needs them to be neither, and `instead`
 * another way, which follows "or". */
bool require_independent_trials(request *req, const char *pointer, const char *asked, const char *instead);

#endif
