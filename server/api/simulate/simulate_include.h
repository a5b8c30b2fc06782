/* The members `estimates` and `samples` of /simulate, which are streamed: their text is never held whole. */
#ifndef API_SIMULATE_SIMULATE_INCLUDE_H
#define API_SIMULATE_SIMULATE_INCLUDE_H

#include "api/frame/endpoint.h"
#include "bernoulli/simulate.h"

/* Writes the first piece of what `include` asks for, and leaves the rest to the request's `write_more`. */
bool include_replicates(request *req, const bern_experiment *experiment, const bern_simulation *result);

#endif
