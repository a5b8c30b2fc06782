/* What an operator can set. docs/deploying.md explains each. */
#ifndef HTTP_OPTIONS_H
#define HTTP_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *host;
    const char *cors_origins; /* see cors.h */
    uint64_t port, threads, max_connections, max_queue;
    uint64_t max_body, max_memory; /* bytes */
    uint64_t min_rate;             /* bytes a second */
    /* seconds */
    double header_timeout, stall_timeout, idle_timeout, work_timeout, drain_delay, shutdown_timeout;
    bool access_log;
} http_options;

#endif
