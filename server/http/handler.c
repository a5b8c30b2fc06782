#include "http/handler.h"

#include <stdlib.h>
#include <string.h>

#include "api/frame/work.h"
#include "http/clock.h"
#include "http/heap.h"
#include "http/pages.h"
#include "http/refusal.h"
#include "http/reply.h"
#include "http/sockets.h"
#include "http/trace.h"
#include "http/upload.h"

/* The rest of a refused body is read, so that the reply comes in its usual place and the connection lives on, but only
 * where that is quick. */
enum { DISCARDED_UNSEEN = 64 << 10, MOST_DISCARDED = 16 << 20 };
static const double DISCARD_SECONDS = 0.5;

enum { LONG_UPLOAD = 256 << 10 };

typedef struct {
    client client;
    exchange exchange;
} connection_state;

/* ---- The connection ---- */

static void open_client(client *from, service *server, struct MHD_Connection *connection) {
    from->server = server;
    from->connection = connection;
    from->watch.socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    /* Steps of 2^64 over the golden ratio keep the ids of different connections far apart. */
    from->next_id = atomic_fetch_add(&server->id_source, UINT64_C(0x9e3779b97f4a7c15));
}

static void turn_away(service *server, struct MHD_Connection *connection) {
    client from = {0};
    exchange ex = {.from = &from};
    open_client(&from, server, connection);
    trace_name_request(&from, NULL);
    refuse_as_busy(&ex);
    reply_and_hang_up(&ex);
    shutdown(from.watch.socket, SHUT_RD);
}

void on_connection(void *server, struct MHD_Connection *connection, void **slot,
                   enum MHD_ConnectionNotificationCode event) {
    watchdog *dog = &((service *)server)->watchdog;
    connection_state *state = *slot;
    if (event == MHD_CONNECTION_NOTIFY_CLOSED) {
        if (state) watchdog_remove(dog, &state->client.watch);
        free(state);
        return;
    }
    state = malloc(sizeof *state);
    *slot = state;
    if (state) {
        open_client(&state->client, server, connection);
        watchdog_add(dog, &state->client.watch, state->client.watch.socket);
    } else {
        turn_away(server, connection);
    }
}

/* ---- The head ---- */

void *on_request_line(void *server, const char *target, struct MHD_Connection *connection) {
    (void)server;
    connection_state *state = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (!state) return NULL;
    watch_enter(&state->client.watch, PHASE_HEADERS);
    /* Only here is the path still undecoded: after this, /fit%00x looks like /fit. */
    const char *nul = target ? strstr(target, "%00") : NULL;
    state->exchange = (exchange){.from = &state->client,
                                 .summary.status = STATUS_CLIENT_LEFT,
                                 .nul_in_path = nul && !memchr(target, '?', (size_t)(nul - target))};
    return &state->exchange;
}

static enum MHD_Result add_query(void *context, enum MHD_ValueKind kind, const char *key, size_t key_length,
                                 const char *value, size_t value_length) {
    (void)kind;
    exchange *ex = context;
    if (call_add_query(ex->call, key, key_length, value, value_length)) return MHD_YES;
    refuse_exchange(ex);
    return MHD_NO;
}

static void begin_call(exchange *ex) {
    if (exchange_reserve(ex) && upload_begin(ex))
        ex->call = call_begin(routes[ex->summary.route].endpoint, ex->headers.content_type, ex->memory);
    if (ex->call && ex->headers.encoding != ENCODING_GZIP) call_expect_body(ex->call, ex->declared_length);
    if (ex->call) MHD_get_connection_values_n(ex->from->connection, MHD_GET_ARGUMENT_KIND, add_query, ex);
    if (is_refused(ex)) return;
    if (!ex->call || !call_end_query(ex->call)) refuse_exchange(ex);
}

/* A client that takes the server for a proxy sends a whole URL (HTTP's absolute form). */
static const char *path_of(const char *target) {
    const char *host = *target == '/' ? NULL : strstr(target, "://");
    if (!host) return target;
    const char *path = strchr(host + strlen("://"), '/');
    return path ? path : "/";
}

static void refuse_path(exchange *ex, const char *path) {
    char endpoints[MOST_SHOWN_BYTES / 2] = "";
    for (route_id id = 0; id < ROUTE_COUNT; id++) {
        size_t length = strlen(endpoints);
        if (routes[id].endpoint) snprintf(endpoints + length, sizeof endpoints - length, "%s, ", routes[id].name);
    }
    refuse_with(ex, PROBLEM_NOT_FOUND, "there is nothing at %s; the endpoints are %sand the manual is at /docs", path,
                endpoints);
}

static void choose_route(exchange *ex, const char *path, const char *method) {
    char shown[MOST_SHOWN_BYTES + 1];
    route_id id = ex->nul_in_path ? ROUTE_UNKNOWN : route_find(path);
    ex->summary.route = id;
    if (ex->headers.framing_fault)
        refuse_with(ex, PROBLEM_MALFORMED_BODY, "%s", ex->headers.framing_fault);
    else if (ex->nul_in_path)
        refuse_with(ex, PROBLEM_MALFORMED_BODY, "a path may not hold %%00");
    else if (ex->is_options && ex->headers.origin)
        return; /* a preflight passes on any path, or the page could not read the 404 that follows it */
    else if (id == ROUTE_UNKNOWN)
        refuse_path(ex, trace_printable(shown, sizeof shown, path));
    else if (!route_allows(id, method))
        refuse_with(ex, PROBLEM_METHOD_NOT_ALLOWED, "%s does not take %s; it takes %s", path,
                    trace_printable(shown, sizeof shown, method), route_methods(id));
    else if (id == ROUTE_FILE)
        ex->asset = web_asset_find(path);
    else if (routes[id].endpoint && !ex->is_options)
        begin_call(ex);
}

/* The window is the kernel's memory, so it is widened only while those of all connections would fit in a sixteenth of
 * --max-memory. */
static void widen_window(const client *from) {
    const service *server = from->server;
    if (server->watchdog.open <= server->options.max_memory / 16 / WIDE_WINDOW_BYTES)
        socket_widen_window(from->watch.socket);
}

static enum MHD_Result take_head(exchange *ex, const char *path, const char *method) {
    client *from = ex->from;
    ex->step = STEP_BODY;
    ex->started = clock_seconds();
    ex->is_head = strcmp(method, "HEAD") == 0;
    ex->is_options = strcmp(method, "OPTIONS") == 0;
    watch_enter(&from->watch, PHASE_BODY);
    headers_read(from->connection, &ex->headers);
    if (ex->headers.content_length) ex->declared_length = strtoull(ex->headers.content_length, NULL, 10);
    trace_name_request(from, ex->headers.request_id);
    if (from->server->options.access_log) {
        trace_printable(from->shown_method, sizeof from->shown_method, method);
        trace_printable(from->shown_path, sizeof from->shown_path, path);
    }
    choose_route(ex, path, method);
    if (ex->call && (ex->headers.chunked || ex->declared_length > LONG_UPLOAD)) widen_window(from);
    if (!is_refused(ex)) return MHD_YES;
    bool read_body_first = ex->declared_length <= DISCARDED_UNSEEN && ex->fault.code != PROBLEM_TOO_LARGE &&
                           !ex->headers.expects_continue && !ex->headers.framing_fault;
    return read_body_first ? MHD_YES : reply_and_hang_up(ex);
}

/* ---- The body ---- */

/* Discards a piece of a refused body, and returns whether the rest is still worth reading. */
static bool discard(exchange *ex, size_t length) {
    double now = clock_seconds();
    if (ex->discarded == 0) ex->discard_until = now + DISCARD_SECONDS;
    ex->discarded += length;
    uint64_t to_come = ex->headers.chunked ? 0 : ex->declared_length - ex->summary.received;
    return ex->discarded + to_come <= MOST_DISCARDED && now <= ex->discard_until;
}

static enum MHD_Result take_piece(exchange *ex, const char *bytes, size_t *length) {
    client *from = ex->from;
    byte_span rest = {bytes, *length};
    if (ex->call && !arena_resume(ex->memory)) refuse_as_busy(ex);
    if (ex->call && !upload_feed(ex, &rest)) refuse_exchange(ex);
    if (ex->call && !arena_pause(ex->memory)) refuse_as_busy(ex);
    size_t taken = ex->call ? *length - rest.length : *length;
    *length -= taken;
    ex->summary.received += taken;
    watch_receive(&from->watch, taken);
    if (!ex->call && !discard(ex, taken)) {
        if (!is_refused(ex)) refuse_with(ex, PROBLEM_TOO_LARGE, "this request takes no body");
        return reply_and_hang_up(ex);
    }
    if (*length > 0) { /* the daemon offers the rest again after a round of its other connections */
        if (from->watch.abandoned) return MHD_NO;
        MHD_suspend_connection(from->connection);
        MHD_resume_connection(from->connection);
    }
    return MHD_YES;
}

/* Until here, an older request may take this one's memory between two pieces. */
static void end_eviction(exchange *ex) {
    if (ex->call && !arena_keep(ex->memory)) refuse_as_busy(ex);
}

/* ---- The work ---- */

static bool should_stop(void *context) {
    const watch *entry = context;
    return entry->abandoned || watch_is_overdue(entry);
}

static void run_job(void *context) {
    exchange *ex = context;
    watch_enter(&ex->from->watch, PHASE_RUNNING);
    ex->answered = call_run(ex->call, (bern_stop){should_stop, &ex->from->watch});
    heap_note_use();
}

static void finish_job(void *context) { MHD_resume_connection(((exchange *)context)->from->connection); }

static enum MHD_Result hand_to_worker(exchange *ex, double seconds) {
    client *from = ex->from;
    ex->step = STEP_WORK;
    ex->job = (job){run_job, finish_job, ex, &from->watch.abandoned, seconds, NULL};
    watch_enter(&from->watch, PHASE_QUEUED);
    MHD_suspend_connection(from->connection); /* first, since a worker may finish at once */
    if (!workers_submit(&from->server->workers, &ex->job)) {
        refuse_with(ex, PROBLEM_BUSY, "every worker is busy and the queue is full; try again shortly");
        finish_job(ex);
    }
    return MHD_YES;
}

static enum MHD_Result conclude(exchange *ex) {
    if (ex->answered) return reply_with_answer(ex);
    if (ex->from->watch.abandoned) {
        if (ex->from->server->stage != STAGE_CLOSING) return MHD_NO;
        refuse_with(ex, PROBLEM_BUSY, "the server shut down before this request was done; send it again");
        return reply_and_hang_up(ex);
    }
    if (!is_refused(ex)) refuse_exchange(ex);
    return reply_with_refusal(ex);
}

static enum MHD_Result end_body(exchange *ex) {
    end_eviction(ex);
    if (is_refused(ex)) return reply_with_refusal(ex);
    if (!ex->call) return page_reply(ex);
    double seconds = 0;
    if (upload_end(ex) && call_end_body(ex->call, &seconds)) {
        if (seconds >= CHEAP_SECONDS) return hand_to_worker(ex, seconds);
        ex->answered = call_run(ex->call, (bern_stop){0});
    }
    return conclude(ex);
}

enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path, const char *method,
                           const char *version, const char *piece, size_t *piece_length, void **slot) {
    (void)server;
    (void)connection;
    (void)version;
    exchange *ex = *slot;
    if (!ex) return MHD_NO;
    if (ex->step == STEP_HEAD) return take_head(ex, path_of(path), method);
    if (*piece_length > 0) return take_piece(ex, piece, piece_length);
    if (ex->step == STEP_BODY) return end_body(ex);
    watchdog_end_work(&ex->from->server->watchdog, &ex->from->watch);
    return conclude(ex);
}

/* ---- The end ---- */

static void refuse_as_late(exchange *ex) {
    const service *server = ex->from->server;
    if (server->stage == STAGE_CLOSING)
        refuse_with(ex, PROBLEM_BUSY, "the server shut down before the body had arrived; send it again");
    else
        refuse_with(ex, PROBLEM_TIMEOUT,
                    "the body stopped for %g s (--stall-timeout), or came at under %g bytes a second (--min-rate); "
                    "check that Content-Length is right",
                    server->options.stall_timeout, (double)server->options.min_rate);
}

void on_request_end(void *server, struct MHD_Connection *connection, void **slot, enum MHD_RequestTerminationCode why) {
    (void)why;
    service *all = server;
    exchange *ex = *slot;
    if (!ex) return;
    if (ex->step == STEP_BODY && watch_is_overdue(&ex->from->watch)) {
        end_eviction(ex);
        if (!is_refused(ex)) refuse_as_late(ex);
        reply_and_hang_up(ex); /* the socket is still open: in turbo mode the daemon has not yet shut it down */
    }
    if (ex->step == STEP_BODY && MHD_get_connection_info(connection, MHD_CONNECTION_INFO_HTTP_STATUS))
        ex->summary.status = MHD_HTTP_BAD_REQUEST; /* the daemon has itself refused a broken chunk */
    if (ex->step != STEP_HEAD) {
        ex->summary.seconds = clock_seconds() - ex->started;
        metrics_count(&all->metrics, &ex->summary);
        if (all->options.access_log) trace_log(ex);
    }
    arena_destroy(ex->memory);
    heap_note_use();
    watch_enter(&ex->from->watch, PHASE_IDLE);
    *slot = NULL;
}
