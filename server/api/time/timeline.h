/* The periods of each group, and where its rate changed. */
#ifndef API_TIME_TIMELINE_H
#define API_TIME_TIMELINE_H

#include "aggregate/period_tallies.h"
#include "aggregate/tallies.h"
#include "api/frame/endpoint.h"

#define TIME_FIELDS (FIELD(TIME) | FIELD(PERIOD) | FIELD(TIME_FORMAT) | FIELD(UTC_OFFSET))

typedef struct {
    uint32_t first, last; /* places in the period_list */
    bern_counts counts;
    bern_bounds bounds;
} segment;

/* Of one group. With no trials it has no periods, and a correlation of NaN. */
typedef struct {
    const period_tally *periods;
    size_t period_count;
    const segment *segments;
    size_t segment_count;
    double correlation;
} time_series;

typedef struct timeline {
    const period_list *periods;
    const time_series *series; /* for each group, or for the one sample */
    size_t series_count;
} timeline;

/* Its share of a form's estimate_seconds. */
double timeline_seconds(const table_tallies *table);

/* Raises `changed` and `overdispersed`. NULL after a refusal, or when out of memory. */
const timeline *timeline_work_out(request *req, const table_tallies *table);

#endif
