/* The interval of a sample. Where groups are many most are small and their counts recur, so a reply caches its latest
 * intervals. */
#ifndef API_SAMPLE_INTERVALS_H
#define API_SAMPLE_INTERVALS_H

#include "api/frame/endpoint.h"
#include "bernoulli/clusters.h"

typedef struct {
    struct known_interval *places;
    size_t count; /* a power of 2 */
} interval_memory;

/* Whether its interval and test must allow for clusters or weights. */
static inline bool is_clustered(const sample *data) { return data->clusters && !data->clusters->independent; }

bool interval_memory_start(request *req, size_t groups, interval_memory *out);

/* The sample has at least one trial. `memory` may be NULL. */
bool sample_interval(request *req, const sample *data, const interval_memory *memory, bern_bounds *out);

#endif
