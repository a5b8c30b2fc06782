#include "http/metrics.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/sizes.h"
#include "bernoulli/version.h"
#include "formats/kernel/kernel.h"
#include "http/service.h"

static const unsigned statuses[METRIC_STATUSES] = {200, 204, 304, 400, 404, 405, 408, 413, 415, 422, STATUS_CLIENT_LEFT,
                                                   503};
static const double bucket_ends[METRIC_BUCKETS] = {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
                                                   0.05,   0.1,     0.25,   1,     2.5,    10,    30,   INFINITY};

static void add(_Atomic uint64_t *counter, uint64_t amount) {
    atomic_fetch_add_explicit(counter, amount, memory_order_relaxed);
}

void metrics_count(metrics *all, const request_summary *request) {
    static _Thread_local unsigned thread_number;
    if (thread_number == 0) thread_number = ++all->threads_seen;
    route_counters *counters = &all->shards[thread_number % METRIC_SHARDS][request->route];
    size_t status = 0, bucket = 0;
    while (status + 1 < METRIC_STATUSES && statuses[status] != request->status) status++;
    while (request->seconds > bucket_ends[bucket]) bucket++;
    add(&counters->by_status[status], 1);
    add(&counters->by_duration[bucket], 1);
    add(&counters->nanoseconds, (uint64_t)(request->seconds * 1e9));
    add(&counters->received, request->received);
    add(&counters->sent, request->sent);
}

static void sum_shards(const metrics *all, route_id id, route_counters *total) {
    for (size_t shard = 0; shard < METRIC_SHARDS; shard++) {
        const route_counters *part = &all->shards[shard][id];
        add(&total->nanoseconds, part->nanoseconds);
        add(&total->received, part->received);
        add(&total->sent, part->sent);
        for (size_t i = 0; i < METRIC_STATUSES; i++) add(&total->by_status[i], part->by_status[i]);
        for (size_t i = 0; i < METRIC_BUCKETS; i++) add(&total->by_duration[i], part->by_duration[i]);
    }
}

static const char *describe(FILE *out, const char *name, const char *type, const char *help) {
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
    return name;
}

static void print_requests(const route_counters *totals, FILE *out) {
    const char *name = describe(out, "bernoulli_requests_total", "counter", "Requests that have ended.");
    for (route_id id = 0; id < ROUTE_COUNT; id++)
        for (size_t i = 0; i < METRIC_STATUSES; i++) {
            uint64_t count = totals[id].by_status[i];
            /* Prometheus's rate() misses the first event of a series that first appears at 1, so those that alerts use
             * start at 0. */
            bool always = routes[id].endpoint && (statuses[i] == 200 || statuses[i] == 503);
            if (count > 0 || always)
                fprintf(out, "%s{route=\"%s\",status=\"%u\"} %" PRIu64 "\n", name, routes[id].name, statuses[i], count);
        }
}

static void print_durations(const route_counters *totals, FILE *out) {
    const char *name = describe(out, "bernoulli_request_duration_seconds", "histogram",
                                "Time from the end of the headers to the end of the reply.");
    for (route_id id = 0; id < ROUTE_COUNT; id++) {
        const char *label = routes[id].name;
        uint64_t count = 0;
        for (size_t i = 0; i < METRIC_BUCKETS; i++) {
            char end[16] = "+Inf";
            if (isfinite(bucket_ends[i])) snprintf(end, sizeof end, "%g", bucket_ends[i]);
            count += totals[id].by_duration[i];
            fprintf(out, "%s_bucket{route=\"%s\",le=\"%s\"} %" PRIu64 "\n", name, label, end, count);
        }
        fprintf(out, "%s_sum{route=\"%s\"} %.9f\n", name, label, (double)totals[id].nanoseconds * 1e-9);
        fprintf(out, "%s_count{route=\"%s\"} %" PRIu64 "\n", name, label, count);
    }
}

static void print_bytes(const route_counters *totals, FILE *out) {
    const char *name =
        describe(out, "bernoulli_request_bytes_total", "counter", "Bytes of request bodies, as they were sent.");
    for (route_id id = 0; id < ROUTE_COUNT; id++)
        fprintf(out, "%s{route=\"%s\"} %" PRIu64 "\n", name, routes[id].name, totals[id].received);
    name = describe(out, "bernoulli_response_bytes_total", "counter", "Bytes of reply bodies.");
    for (route_id id = 0; id < ROUTE_COUNT; id++)
        fprintf(out, "%s{route=\"%s\"} %" PRIu64 "\n", name, routes[id].name, totals[id].sent);
}

/* The second number of /proc/self/statm, in pages. */
static double resident_bytes(void) {
    char line[128];
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) return NAN;
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : NAN;
}

static void print_levels(const service *server, FILE *out) {
    const struct {
        const char *name, *type, *help;
        double value;
    } levels[] = {
        {"bernoulli_connections", "gauge", "Open connections.", (double)server->watchdog.open},
        {"bernoulli_queue_depth", "gauge", "Costly requests that wait for a worker.", (double)server->workers.queued},
        {"bernoulli_workers_busy", "gauge", "Workers that are running a request.", (double)server->workers.running},
        {"bernoulli_workers", "gauge", "Workers in all.", (double)server->workers.thread_count},
        {"bernoulli_memory_used_bytes", "gauge", "Memory held by requests in flight.", (double)server->budget.used},
        {"bernoulli_memory_limit_bytes", "gauge", "What they may hold together.", (double)server->budget.limit},
        {"bernoulli_access_log_dropped_total", "counter", "Lines that the access log could not write.",
         (double)server->log.dropped},
        {"process_resident_memory_bytes", "gauge", "Resident memory of the process.", resident_bytes()},
        {"process_cpu_seconds_total", "counter", "User and system CPU time.", (double)clock() / CLOCKS_PER_SEC},
        {"process_start_time_seconds", "gauge", "When the process started, since 1970.", server->metrics.start_time},
    };
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (!isnan(levels[i].value))
            fprintf(out, "%s %.15g\n", describe(out, levels[i].name, levels[i].type, levels[i].help), levels[i].value);
}

static void print_build(FILE *out) {
    fprintf(out, "%s{version=\"" BERN_VERSION "\"} 1\n",
            describe(out, "bernoulli_build_info", "gauge", "Always 1, with the version as a label."));
    fprintf(out, "%s{reading=\"%s\",regression=\"%s\"} 1\n",
            describe(out, "bernoulli_kernel_info", "gauge", "Always 1, with the vector kernels in use as labels."),
            kernel_in_use()->name, bern_kernel_name());
}

void metrics_print(const service *server, FILE *out) {
    route_counters totals[ROUTE_COUNT] = {0};
    for (route_id id = 0; id < ROUTE_COUNT; id++) sum_shards(&server->metrics, id, &totals[id]);
    print_requests(totals, out);
    print_durations(totals, out);
    print_bytes(totals, out);
    print_levels(server, out);
    print_build(out);
}
