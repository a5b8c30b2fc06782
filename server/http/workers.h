/* The threads that run costly requests, first come first served, behind a bounded queue. */
#ifndef HTTP_WORKERS_H
#define HTTP_WORKERS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct job {
    void (*run)(void *context);    /* skipped if `cancelled` comes first */
    void (*finish)(void *context); /* the pool's last touch of the job */
    void *context;
    const atomic_bool *cancelled;
    double seconds; /* as estimated */
    struct job *next;
} job;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    pthread_t *threads;
    size_t thread_count, most_queued;
    job *first, **last;
    double queued_seconds;
    atomic_size_t queued, running;
    bool stopping;
} worker_pool;

bool workers_start(worker_pool *pool, size_t threads, size_t most_queued);
/* Waits for every job, and takes no more. */
void workers_stop(worker_pool *pool);

/* False if the queue is full: of jobs, or of more work than a client would wait for. */
bool workers_submit(worker_pool *pool, job *work);
/* Finishes the queued jobs that were cancelled, without waiting for their turn. */
void workers_drop_cancelled(worker_pool *pool);

#endif
