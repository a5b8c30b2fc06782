#include "http/watchdog.h"

#include <linux/tcp.h>
#include <math.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "http/early_byte.h"
#include "http/sockets.h"

/* How long a connection without a request may stay once the server needs its place. A new one gets longer, since its
 * first request is on its way. */
static const double NEW_GRACE = 1, IDLE_GRACE = 0.05;
/* A connection that has been idle for longer cannot have been closed together with its last request. */
static const double RECENT = 1;

void watchdog_add(watchdog *dog, watch *entry, int socket) {
    *entry = (watch){.socket = socket, .step = PHASE_COUNT + PHASE_NEW, .link = &dog->first};
    pthread_mutex_lock(&dog->lock);
    entry->next = dog->first;
    if (entry->next) entry->next->link = &entry->next;
    dog->first = entry;
    dog->open++;
    dog->opened++;
    pthread_mutex_unlock(&dog->lock);
}

void watchdog_remove(watchdog *dog, watch *entry) {
    pthread_mutex_lock(&dog->lock);
    *entry->link = entry->next;
    if (entry->next) entry->next->link = entry->link;
    dog->open--;
    pthread_mutex_unlock(&dog->lock);
}

void watchdog_end_work(watchdog *dog, watch *entry) {
    pthread_mutex_lock(&dog->lock);
    watch_enter(entry, PHASE_REPLY);
    pthread_mutex_unlock(&dog->lock);
}

static double time_allowed(const http_options *options, phase current) {
    const double seconds[PHASE_COUNT] = {
        [PHASE_NEW] = options->header_timeout,   [PHASE_HEADERS] = options->header_timeout,
        [PHASE_BODY] = options->stall_timeout,   [PHASE_QUEUED] = INFINITY, /* the queue bounds its own length */
        [PHASE_RUNNING] = options->work_timeout, [PHASE_REPLY] = options->stall_timeout,
        [PHASE_IDLE] = options->idle_timeout,
    };
    return seconds[current];
}

/* For a reply the kernel is asked: its buffers are so large that a slow reader is long in making room for a write. */
static uint64_t bytes_moved(const watch *entry, phase current) {
    if (current != PHASE_REPLY) return entry->received;
    struct tcp_info info = {0};
    getsockopt(entry->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info.tcpi_bytes_acked;
}

/* Each byte moves the deadline on by 1 / min_rate, but never further than a whole timeout from now. That one rule
 * ends a stall and a drip, and lets any transfer that keeps up the rate take as long as it needs. */
static void move_deadline(watch *entry, uint64_t step, const http_options *options, double now) {
    phase current = (phase)(step % PHASE_COUNT);
    uint64_t bytes = bytes_moved(entry, current);
    double earned = entry->deadline + (double)(bytes - entry->seen_bytes) / (double)options->min_rate;
    if (step != entry->seen_step) {
        earned = INFINITY;
        entry->since = now;
    }
    entry->deadline = fmin(earned, now + time_allowed(options, current));
    entry->seen_step = step;
    entry->seen_bytes = bytes;
}

static int hang_up_events(const watch *entry) {
    struct pollfd probe = {.fd = entry->socket, .events = POLLRDHUP};
    return poll(&probe, 1, 0) > 0 ? probe.revents : 0;
}

static bool has_nothing_unread(const watch *entry) {
    int bytes = 0;
    return ioctl(entry->socket, FIONREAD, &bytes) == 0 && bytes == 0;
}

/* If the client has left, the next sweep sees its answer to the early byte. */
static void check_waiting_client(watch *entry) {
    int events = hang_up_events(entry);
    if (events & (POLLHUP | POLLERR))
        entry->abandoned = true;
    else if (events && !entry->sent_early_byte)
        entry->sent_early_byte = early_byte_send(entry->socket);
}

/* A request that the daemon has yet to read is under way too. */
static bool must_give_way(const watch *entry, phase current, double age, sweep_mode mode) {
    if (mode == SWEEP_USUAL) return false;
    bool starting = current == PHASE_NEW || (current == PHASE_HEADERS && mode == SWEEP_CROWDED);
    if (!starting && current != PHASE_IDLE) return false;
    return age > (starting ? NEW_GRACE : IDLE_GRACE) && has_nothing_unread(entry);
}

static bool has_left_unnoticed(const watch *entry, phase current, double age) {
    if (current == PHASE_IDLE && age >= RECENT) return false;
    return hang_up_events(entry) != 0;
}

static void sweep_one(watch *entry, const http_options *options, double now, sweep_mode mode) {
    uint64_t step = entry->step;
    phase current = (phase)(step % PHASE_COUNT);
    move_deadline(entry, step, options, now);
    double age = now - entry->since;
    bool overdue = now > entry->deadline || mode == SWEEP_ALL || must_give_way(entry, current, age, mode);
    if (overdue) entry->overdue = step;
    if (mode == SWEEP_ALL) entry->abandoned = true;
    if (age == 0 && !overdue) return;

    if (current == PHASE_QUEUED || current == PHASE_RUNNING) {
        check_waiting_client(entry);
    } else if (current == PHASE_REPLY) {
        if (overdue) socket_reset(entry->socket);
    } else if (overdue || has_left_unnoticed(entry, current, age)) {
        /* The daemon reads what has arrived, and then the end. It needs this nudge for a client that has left too:
         * edge-triggered epoll misses a close that comes together with data. */
        shutdown(entry->socket, SHUT_RD);
    }
}

void watchdog_sweep(watchdog *dog, const http_options *options, double now, sweep_mode mode) {
    pthread_mutex_lock(&dog->lock);
    for (watch *entry = dog->first; entry; entry = entry->next) sweep_one(entry, options, now, mode);
    pthread_mutex_unlock(&dog->lock);
}
