/* Counts of requests, and the text of /metrics. */
#ifndef HTTP_METRICS_H
#define HTTP_METRICS_H

#include <stdalign.h>
#include <stdio.h>

#include "http/routes.h"

/* Counted for a request that ended before it had a reply, as nginx does. */
enum { STATUS_CLIENT_LEFT = 499 };

enum { METRIC_STATUSES = 12, METRIC_BUCKETS = 16, METRIC_SHARDS = 16 };

typedef struct {
    alignas(64) _Atomic uint64_t nanoseconds;
    _Atomic uint64_t received, sent, by_status[METRIC_STATUSES], by_duration[METRIC_BUCKETS];
} route_counters;

/* Each thread adds to a shard of its own, so that threads do not contend for cache lines. */
typedef struct {
    route_counters shards[METRIC_SHARDS][ROUTE_COUNT];
    atomic_uint threads_seen;
    double start_time; /* since 1970 */
} metrics;

typedef struct {
    route_id route;
    unsigned status;
    uint64_t received, sent; /* bytes of the two bodies */
    double seconds;
} request_summary;

void metrics_count(metrics *all, const request_summary *request);

struct service;
/* In Prometheus's text format. */
void metrics_print(const struct service *server, FILE *out);

#endif
