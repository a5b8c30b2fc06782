/* What all the threads of a server share. */
#ifndef HTTP_SERVICE_H
#define HTTP_SERVICE_H

#include "base/arena.h"
#include "http/access_log.h"
#include "http/linger.h"
#include "http/metrics.h"
#include "http/options.h"
#include "http/watchdog.h"
#include "http/workers.h"

typedef enum {
    STAGE_SERVING,
    STAGE_DRAINING, /* /healthz fails, and all else is as usual */
    STAGE_CLOSING,  /* no new connections, and each reply ends its own */
} service_stage;

typedef struct service {
    metrics metrics;
    http_options options;
    _Atomic service_stage stage;
    atomic_bool crowded;        /* clients wait to be accepted, so each reply ends its connection */
    _Atomic uint64_t id_source; /* starts at random, so that the request ids of replicas differ */
    watchdog watchdog;
    linger_pool lingering;
    worker_pool workers;
    memory_budget budget;
    access_log log;
} service;

#endif
