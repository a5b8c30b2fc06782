/* Writes lines to standard output from a thread of its own, so that a reader that has stopped holds up neither requests
 * nor shutdown. Lines that find the backlog full are dropped, and counted. */
#ifndef HTTP_ACCESS_LOG_H
#define HTTP_ACCESS_LOG_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { ACCESS_LOG_BACKLOG = 2 << 20 }; /* bytes: some ten thousand lines */

typedef struct {
    char text[ACCESS_LOG_BACKLOG];
    size_t length;
} log_batch;

typedef struct {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    log_batch batches[2], *filling; /* one fills while the other is written */
    bool stopping;
    _Atomic uint64_t dropped;
} access_log;

/* `log` starts zeroed. */
bool access_log_start(access_log *log);
/* `line` ends with its newline. */
void access_log_add(access_log *log, const char *line);
/* Waits a second at most for the backlog to be written. The thread may outlive that, so `log` must be static. */
void access_log_stop(access_log *log);

#endif
