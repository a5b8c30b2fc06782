/* The main thread: it accepts connections and passes them to libmicrohttpd's threads, keeps the deadlines, and shuts
 * down. The daemon is not given the listening socket, since the call that takes it back, MHD_quiesce_daemon, can abort
 * the process under traffic. libmicrohttpd is used because it hands over a body as it arrives, and can suspend a
 * connection while a worker runs. */
#include "http/server.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "http/clock.h"
#include "http/handler.h"
#include "http/heap.h"
#include "http/service.h"
#include "http/sockets.h"

static const double SWEEP_SECONDS = 0.1, CLOSING_SWEEP_SECONDS = 0.002;
/* How long shutdown waits for cancelled requests to get their reply, and for the daemon to take up a connection that it
 * was passed. */
static const double SETTLE_SECONDS = 1;

typedef struct {
    service shared;
    struct MHD_Daemon *daemon;
    int listener, signals;
    uint64_t passed; /* connections given to the daemon */
    bool starved;    /* the system had no descriptor or memory for the last one */
    double last_passed, next_sweep;
    double stage_end;
} server;

/* No descriptors are reserved for the lingering sockets. If they take the last one, the server is `starved`, and
 * waits. */
uint64_t http_spare_descriptors(uint64_t threads) { return 16 + 2 * threads; }

/* Those that are still on their way to the daemon count too, unless it has lost them for lack of memory. */
static uint64_t open_connections(server *self, double now) {
    const watchdog *dog = &self->shared.watchdog;
    uint64_t opened = dog->opened;
    if (self->passed < opened || now > self->last_passed + SETTLE_SECONDS) self->passed = opened;
    return self->passed - opened + dog->open;
}

static bool is_full(server *self, double now) {
    return self->starved || open_connections(self, now) >= self->shared.options.max_connections;
}

static bool accept_one(server *self, double now) {
    struct sockaddr_storage address;
    socklen_t length = sizeof address;
    int socket = accept4(self->listener, (struct sockaddr *)&address, &length, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0) {
        self->starved = errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == ENOBUFS;
        return errno == ECONNABORTED;
    }
    self->last_passed = now;
    if (MHD_add_connection(self->daemon, socket, (struct sockaddr *)&address, length) == MHD_YES) self->passed++;
    return true;
}

static void accept_some(server *self, double now) {
    enum { MOST_IN_A_TURN = 64 };
    for (int taken = 0; taken < MOST_IN_A_TURN; taken++)
        if (is_full(self, now) || !accept_one(self, now)) break;
}

/* A second signal skips what is left of the wait that the first began. */
static void take_signal(server *self, double now) {
    struct signalfd_siginfo signal;
    if (read(self->signals, &signal, sizeof signal) <= 0) return;
    bool first = self->shared.stage == STAGE_SERVING;
    if (first) self->shared.stage = STAGE_DRAINING;
    self->stage_end = first ? now + self->shared.options.drain_delay : fmin(now, self->stage_end);
}

static void stop_listening(server *self, double now) {
    self->shared.stage = STAGE_CLOSING;
    self->stage_end = now + self->shared.options.shutdown_timeout;
    self->next_sweep = now;
    /* Clients in the backlog already see their connections as open, so serve them too. */
    for (int taken = 0; taken < SOMAXCONN; taken++)
        if (!accept_one(self, now)) break;
    close(self->listener);
    self->listener = -1;
}

static void sweep(server *self, double now) {
    service *shared = &self->shared;
    bool closing = shared->stage == STAGE_CLOSING;
    shared->crowded = is_full(self, now) && poll(&(struct pollfd){.fd = self->listener, .events = POLLIN}, 1, 0) > 0;
    sweep_mode mode = shared->crowded ? SWEEP_CROWDED : SWEEP_USUAL;
    if (closing) mode = now >= self->stage_end ? SWEEP_ALL : SWEEP_IDLE_TOO;
    watchdog_sweep(&shared->watchdog, &shared->options, now, mode);
    workers_drop_cancelled(&shared->workers);
    linger_sweep(&shared->lingering, now, closing);
    heap_sweep(now);
    self->starved = false;
    self->next_sweep = now + (closing ? CLOSING_SWEEP_SECONDS : SWEEP_SECONDS);
}

static bool has_finished(server *self, double now) {
    if (self->shared.stage != STAGE_CLOSING) return false;
    return open_connections(self, now) + self->shared.lingering.count == 0 || now > self->stage_end + SETTLE_SECONDS;
}

static void run(server *self) {
    for (double now = clock_seconds(); !has_finished(self, now);) {
        struct pollfd sources[] = {{.fd = is_full(self, now) ? -1 : self->listener, .events = POLLIN},
                                   {.fd = self->shared.lingering.events, .events = POLLIN},
                                   {.fd = self->signals, .events = POLLIN}};
        poll(sources, sizeof sources / sizeof *sources, (int)ceil(fmax(self->next_sweep - now, 0) * 1000));
        now = clock_seconds();
        if (sources[0].revents) accept_some(self, now);
        if (sources[1].revents) linger_read(&self->shared.lingering, now);
        if (sources[2].revents) take_signal(self, now);
        if (self->shared.stage == STAGE_DRAINING && now >= self->stage_end) stop_listening(self, now);
        if (now >= self->next_sweep) sweep(self, now);
    }
}

static struct MHD_Daemon *start_daemon(service *shared) {
    unsigned flags =
        MHD_USE_EPOLL_INTERNAL_THREAD | MHD_USE_TURBO | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_NO_LISTEN_SOCKET;
    unsigned threads = (unsigned)shared->options.threads;
    /* clang-format off */
    return MHD_start_daemon(flags, 0, NULL, NULL, on_request, shared,
                            MHD_OPTION_NOTIFY_CONNECTION, on_connection, shared,
                            MHD_OPTION_URI_LOG_CALLBACK, on_request_line, shared,
                            MHD_OPTION_NOTIFY_COMPLETED, on_request_end, shared,
                            MHD_OPTION_THREAD_POOL_SIZE, threads > 1 ? threads : 0,
                            MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
                            MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HTTP_CONNECTION_BYTES,
                            MHD_OPTION_CONNECTION_MEMORY_INCREMENT, (size_t)HTTP_CONNECTION_BYTES, /* larger reads */
                            MHD_OPTION_END);
    /* clang-format on */
}

/* Before any thread starts, so that all inherit the mask. */
static int catch_signals(void) {
    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    signal(SIGPIPE, SIG_IGN);
    return signalfd(-1, &stops, SFD_CLOEXEC);
}

static bool start(server *self, const http_options *options) {
    service *shared = &self->shared;
    uint64_t random = 0;
    shared->options = *options;
    shared->budget.limit = options->max_memory;
    shared->metrics.start_time = (double)time(NULL);
    pthread_mutex_init(&shared->watchdog.lock, NULL);
    heap_configure(options);
    self->signals = catch_signals();
    if (self->signals < 0 || getentropy(&random, sizeof random) != 0 || !linger_open(&shared->lingering) ||
        !workers_start(&shared->workers, options->threads, options->max_queue))
        return false;
    if (options->access_log && !access_log_start(&shared->log)) return false;
    shared->id_source = random;
    self->daemon = start_daemon(shared);
    return self->daemon != NULL;
}

bool http_serve(const http_options *options) {
    static server self;
    self.listener = socket_listen(options);
    if (self.listener < 0) return false;
    if (!start(&self, options)) {
        fprintf(stderr, "bernoulli-server: cannot start %u threads: %s\n", (unsigned)options->threads, strerror(errno));
        return false;
    }
    socket_announce(self.listener, options);
    run(&self);
    workers_stop(&self.shared.workers); /* first: the daemon aborts if it is stopped with a connection suspended */
    MHD_stop_daemon(self.daemon);
    linger_close(&self.shared.lingering);
    if (options->access_log) access_log_stop(&self.shared.log);
    return true;
}
