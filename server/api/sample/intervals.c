#include "api/sample/intervals.h"

enum { MOST_PLACES = 1 << 15, STRIDE = 83 /* any odd number spreads the sizes over the places */ };

typedef struct known_interval {
    bern_counts counts;
    bern_bounds bounds;
} known_interval;

bool interval_memory_start(request *req, size_t groups, interval_memory *out) {
    out->count = 1;
    while (out->count < groups && out->count < MOST_PLACES) out->count *= 2;
    out->places = arena_zeroed(req->memory, out->count, sizeof *out->places);
    return out->places != NULL;
}

bool sample_interval(request *req, const sample *data, const interval_memory *memory, bern_bounds *out) {
    const settings *asked = &req->settings;
    if (is_clustered(data))
        return request_check(
            req, bern_clustered_interval(asked->method, data->clusters, asked->level, asked->alternative, out));
    bern_counts counts = data->tally.counts;
    known_interval unkept = {0};
    known_interval *known =
        memory ? &memory->places[(counts.trials * STRIDE + counts.successes) & (memory->count - 1)] : &unkept;
    if (known->counts.trials != counts.trials || known->counts.successes != counts.successes) {
        if (!request_check(req, bern_interval(asked->method, counts, asked->level, asked->alternative, &known->bounds)))
            return false;
        known->counts = counts;
    }
    *out = known->bounds;
    return true;
}
