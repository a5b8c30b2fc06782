#include "http/workers.h"

#include <errno.h>
#include <stdlib.h>

#include "base/limits.h"

static job *unlink_job(worker_pool *pool, job **link) {
    job *work = *link;
    *link = work->next;
    if (!*link) pool->last = link;
    pool->queued--;
    pool->queued_seconds = pool->first ? pool->queued_seconds - work->seconds : 0;
    return work;
}

/* NULL once the pool is stopping and its queue is empty. */
static job *next_job(worker_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    while (!pool->first && !pool->stopping) pthread_cond_wait(&pool->wake, &pool->lock);
    job *work = pool->first ? unlink_job(pool, &pool->first) : NULL;
    if (work) pool->running++;
    pthread_mutex_unlock(&pool->lock);
    return work;
}

static void *run_jobs(void *context) {
    worker_pool *pool = context;
    pthread_setname_np(pthread_self(), "worker");
    for (job *work; (work = next_job(pool));) {
        if (!*work->cancelled) work->run(work->context);
        pool->running--;
        work->finish(work->context);
    }
    return NULL;
}

bool workers_start(worker_pool *pool, size_t threads, size_t most_queued) {
    *pool = (worker_pool){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .wake = PTHREAD_COND_INITIALIZER,
                          .threads = calloc(threads, sizeof *pool->threads),
                          .most_queued = most_queued,
                          .last = &pool->first};
    if (!pool->threads) return false;
    for (; pool->thread_count < threads; pool->thread_count++) {
        errno = pthread_create(&pool->threads[pool->thread_count], NULL, run_jobs, pool);
        if (errno != 0) return false;
    }
    return true;
}

void workers_stop(worker_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++) pthread_join(pool->threads[i], NULL);
    free(pool->threads);
}

static bool has_room(const worker_pool *pool) {
    size_t held = pool->queued + pool->running;
    if (held < pool->thread_count) return true;
    return held < pool->thread_count + pool->most_queued &&
           pool->queued_seconds < (double)pool->thread_count * MAX_WORK_SECONDS;
}

bool workers_submit(worker_pool *pool, job *work) {
    pthread_mutex_lock(&pool->lock);
    bool taken = !pool->stopping && has_room(pool);
    if (taken) {
        work->next = NULL;
        *pool->last = work;
        pool->last = &work->next;
        pool->queued++;
        pool->queued_seconds += work->seconds;
    }
    pthread_mutex_unlock(&pool->lock);
    if (taken) pthread_cond_signal(&pool->wake);
    return taken;
}

void workers_drop_cancelled(worker_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    for (job **link = &pool->first; *link;) {
        job *work = *link;
        if (*work->cancelled)
            unlink_job(pool, link)->finish(work->context);
        else
            link = &work->next;
    }
    pthread_mutex_unlock(&pool->lock);
}
