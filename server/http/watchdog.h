/* Every deadline of every connection. libmicrohttpd's own timeout sees only silence, so a client that sends a byte a
 * second never meets it. A connection just notes what it is waiting for, which takes no lock and no clock; a periodic
 * sweep does the rest. */
#ifndef HTTP_WATCHDOG_H
#define HTTP_WATCHDOG_H

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#include "http/options.h"

typedef enum {
    PHASE_NEW, /* before the first request line */
    PHASE_HEADERS,
    PHASE_BODY,
    PHASE_QUEUED,
    PHASE_RUNNING,
    PHASE_REPLY,
    PHASE_IDLE, /* kept alive between requests */
    PHASE_COUNT
} phase;

typedef struct watch {
    int socket;
    _Atomic uint64_t step;     /* PHASE_COUNT times the number of changes so far, plus the phase */
    _Atomic uint64_t received; /* bytes of bodies */
    _Atomic uint64_t overdue;  /* the last step that missed its deadline */
    atomic_bool abandoned;     /* nobody waits for the reply any more */
    bool sent_early_byte;      /* by a sweep: see early_byte.h. It is settled once watchdog_end_work returns. */

    /* The rest belongs to the sweep. */
    struct watch *next, **link;
    uint64_t seen_step, seen_bytes;
    double since, deadline;
} watch;

typedef struct {
    pthread_mutex_t lock;
    watch *first;
    atomic_size_t open;
    _Atomic uint64_t opened;
} watchdog;

typedef enum {
    SWEEP_USUAL,
    SWEEP_IDLE_TOO, /* also ends the connections that have no request under way */
    SWEEP_CROWDED,  /* and those that are slow with their headers */
    SWEEP_ALL,      /* every deadline is now */
} sweep_mode;

void watchdog_add(watchdog *dog, watch *entry, int socket);
/* Call it before the socket is closed. */
void watchdog_remove(watchdog *dog, watch *entry);
/* Call it between a job and its reply: until then, a sweep may write to the socket. */
void watchdog_end_work(watchdog *dog, watch *entry);
void watchdog_sweep(watchdog *dog, const http_options *options, double now, sweep_mode mode);

/* One thread at a time has a connection, so these need no atomic addition. */
static inline void watch_enter(watch *entry, phase next) {
    uint64_t changes = atomic_load_explicit(&entry->step, memory_order_relaxed) / PHASE_COUNT + 1;
    atomic_store_explicit(&entry->step, changes * PHASE_COUNT + next, memory_order_relaxed);
}

static inline void watch_receive(watch *entry, size_t bytes) {
    uint64_t before = atomic_load_explicit(&entry->received, memory_order_relaxed);
    atomic_store_explicit(&entry->received, before + bytes, memory_order_relaxed);
}

static inline bool watch_is_overdue(const watch *entry) { return entry->overdue == entry->step; }

#endif
