#include "http/access_log.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LAST_WAIT_SECONDS = 1 };

/* NULL once the log is stopping and nothing is left. */
static log_batch *next_batch(access_log *log) {
    pthread_mutex_lock(&log->lock);
    while (log->filling->length == 0 && !log->stopping) pthread_cond_wait(&log->wake, &log->lock);
    log_batch *full = log->filling;
    log->filling = full == &log->batches[0] ? &log->batches[1] : &log->batches[0];
    pthread_mutex_unlock(&log->lock);
    return full->length > 0 ? full : NULL;
}

/* How much of the batch was written. Not by stdio, whose flush at exit would wait for the reader too. */
static size_t write_batch(const log_batch *batch) {
    size_t written = 0;
    while (written < batch->length) {
        ssize_t length = write(STDOUT_FILENO, batch->text + written, batch->length - written);
        if (length >= 0)
            written += (size_t)length;
        else if (errno == EAGAIN) /* whoever shares the output has made it non-blocking */
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        else
            break;
    }
    return written;
}

static void *write_batches(void *context) {
    access_log *log = context;
    pthread_setname_np(pthread_self(), "access-log");
    for (log_batch *batch = next_batch(log); batch; batch = next_batch(log)) {
        for (size_t lost = write_batch(batch); lost < batch->length; lost++)
            if (batch->text[lost] == '\n') log->dropped++;
        batch->length = 0;
    }
    return NULL;
}

bool access_log_start(access_log *log) {
    pthread_mutex_init(&log->lock, NULL);
    pthread_cond_init(&log->wake, NULL);
    log->filling = &log->batches[0];
    errno = pthread_create(&log->thread, NULL, write_batches, log);
    return errno == 0;
}

void access_log_add(access_log *log, const char *line) {
    size_t length = strlen(line);
    pthread_mutex_lock(&log->lock);
    log_batch *batch = log->filling;
    if (length <= sizeof batch->text - batch->length) {
        memcpy(batch->text + batch->length, line, length);
        batch->length += length;
    } else {
        log->dropped++;
    }
    pthread_mutex_unlock(&log->lock);
    pthread_cond_signal(&log->wake);
}

void access_log_stop(access_log *log) {
    pthread_mutex_lock(&log->lock);
    log->stopping = true;
    pthread_mutex_unlock(&log->lock);
    pthread_cond_signal(&log->wake);
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += LAST_WAIT_SECONDS;
    pthread_timedjoin_np(log->thread, NULL, &deadline);
}
