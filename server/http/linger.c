#include "http/linger.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/sizes.h"
#include "http/clock.h"

static const double MOST_SECONDS = 30, SILENT_SECONDS = 5, HURRIED_SILENT_SECONDS = 0.1;

bool linger_open(linger_pool *pool) {
    pthread_mutex_init(&pool->lock, NULL);
    pool->events = epoll_create1(EPOLL_CLOEXEC);
    return pool->events >= 0;
}

void linger_close(linger_pool *pool) {
    linger_sweep(pool, INFINITY, true);
    close(pool->events);
}

static void release(linger_pool *pool, lingerer *slot) {
    epoll_ctl(pool->events, EPOLL_CTL_DEL, slot->socket, NULL);
    close(slot->socket);
    slot->taken = false;
    pool->count--;
}

void linger_adopt(linger_pool *pool, int socket) {
    pthread_mutex_lock(&pool->lock);
    int copy = pool->count < MOST_LINGERING ? fcntl(socket, F_DUPFD_CLOEXEC, 0) : -1;
    if (copy >= 0) {
        lingerer *slot = pool->slots;
        while (slot->taken) slot++;
        double now = clock_seconds();
        *slot = (lingerer){.taken = true, .socket = copy, .since = now, .last_heard = now};
        pool->count++;
        struct epoll_event wanted = {.events = EPOLLIN, .data.ptr = slot};
        if (epoll_ctl(pool->events, EPOLL_CTL_ADD, copy, &wanted) != 0) release(pool, slot);
    }
    pthread_mutex_unlock(&pool->lock);
}

void linger_read(linger_pool *pool, double now) {
    static char unused[1 << 20]; /* MSG_TRUNC discards without copying, so its pages are never touched */
    struct epoll_event ready[16];
    int count = epoll_wait(pool->events, ready, COUNT_OF(ready), 0);
    pthread_mutex_lock(&pool->lock);
    for (int i = 0; i < count; i++) {
        lingerer *slot = ready[i].data.ptr;
        slot->last_heard = now;
        ssize_t length = recv(slot->socket, unused, sizeof unused, MSG_TRUNC | MSG_DONTWAIT);
        if (length == 0 || (length < 0 && errno != EAGAIN)) release(pool, slot);
    }
    pthread_mutex_unlock(&pool->lock);
}

void linger_sweep(linger_pool *pool, double now, bool hurry) {
    double silence = hurry ? HURRIED_SILENT_SECONDS : SILENT_SECONDS;
    pthread_mutex_lock(&pool->lock);
    for (lingerer *slot = pool->slots; slot < pool->slots + MOST_LINGERING; slot++)
        if (slot->taken && (now - slot->last_heard > silence || now - slot->since > MOST_SECONDS)) release(pool, slot);
    pthread_mutex_unlock(&pool->lock);
}
