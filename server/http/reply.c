#include "http/reply.h"

#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

#include "http/cors.h"
#include "http/early_byte.h"
#include "http/refusal.h"
#include "http/sockets.h"

enum { MOST_HEADERS = 16, STREAM_BLOCK = 32 << 10 };

typedef struct {
    header items[MOST_HEADERS];
    size_t count;
} header_list;

static void add(header_list *list, const char *name, const char *value) {
    if (value) list->items[list->count++] = (header){name, value};
}

static void list_headers(const exchange *ex, const reply *content, header_list *list) {
    const service *server = ex->from->server;
    const char *origin = cors_allowed_origin(server->options.cors_origins, ex->headers.origin);
    list->count = 0;
    add(list, "Content-Type", content->content_type);
    add(list, "X-Content-Type-Options", "nosniff");
    add(list, "X-Request-Id", ex->from->id);
    add(list, "Access-Control-Allow-Origin", origin);
    if (origin) add(list, "Access-Control-Expose-Headers", "X-Request-Id, Retry-After");
    /* Also where none was sent, or a cache would give this reply to a page that sends one. */
    add(list, "Vary", "Origin");
    add(list, "Cache-Control", content->may_be_kept ? "no-cache" : "no-store");
    if (content->status == MHD_HTTP_METHOD_NOT_ALLOWED) add(list, "Allow", route_methods(ex->summary.route));
    if (content->status == MHD_HTTP_UNSUPPORTED_MEDIA_TYPE) add(list, "Accept-Encoding", "gzip");
    if (content->status == MHD_HTTP_SERVICE_UNAVAILABLE) add(list, "Retry-After", "1");
    for (const header *extra = content->headers; extra && extra->name; extra++) add(list, extra->name, extra->value);
}

static void note_reply(exchange *ex, const reply *content) {
    ex->step = STEP_REPLY;
    ex->summary.status = content->status;
    ex->summary.sent = ex->is_head || content->status == MHD_HTTP_NOT_MODIFIED ? 0 : content->body.length;
    watch_enter(&ex->from->watch, PHASE_REPLY);
}

static reply refusal_of(const exchange *ex) {
    return (reply){.status = problem_types[ex->fault.code].status,
                   .content_type = "application/problem+json",
                   .body = ex->refusal};
}

static void end_early_status_line(const exchange *ex, unsigned status) {
    watch *entry = &ex->from->watch;
    if (entry->sent_early_byte) early_byte_complete(entry->socket, status);
    entry->sent_early_byte = false;
}

enum MHD_Result reply_and_hang_up(exchange *ex) {
    reply content = refusal_of(ex);
    header_list list;
    list_headers(ex, &content, &list);
    char start[128], date[32];
    strftime(date, sizeof date, "%a, %d %b %Y %T GMT", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    add(&list, "Date", date);
    snprintf(start, sizeof start, "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Length: %zu\r\n", content.status,
             MHD_get_reason_phrase_for(content.status), content.body.length);
    struct iovec parts[4 * MOST_HEADERS + 3], *part = parts;
    *part++ = (struct iovec){start, strlen(start)};
    for (size_t i = 0; i < list.count; i++) {
        const char *line[] = {list.items[i].name, ": ", list.items[i].value, "\r\n"};
        for (size_t j = 0; j < 4; j++) *part++ = (struct iovec){(char *)line[j], strlen(line[j])};
    }
    note_reply(ex, &content);
    *part++ = (struct iovec){"\r\n", 2};
    *part++ = (struct iovec){(char *)content.body.bytes, ex->summary.sent};

    int socket = ex->from->watch.socket;
    end_early_status_line(ex, content.status);
    sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = (size_t)(part - parts)},
            MSG_DONTWAIT | MSG_NOSIGNAL);
    shutdown(socket, SHUT_WR);
    linger_adopt(&ex->from->server->lingering, socket);
    return MHD_NO;
}

static bool add_headers(const exchange *ex, const reply *content, struct MHD_Response *response) {
    header_list list;
    list_headers(ex, content, &list);
    if (ex->from->server->stage == STAGE_CLOSING || ex->from->server->crowded) add(&list, "Connection", "close");
    for (size_t i = 0; i < list.count; i++)
        if (MHD_add_response_header(response, list.items[i].name, list.items[i].value) != MHD_YES) return false;
    return true;
}

static enum MHD_Result queue(exchange *ex, const reply *content, struct MHD_Response *response) {
    bool queued = response && add_headers(ex, content, response) &&
                  MHD_queue_response(ex->from->connection, content->status, response) == MHD_YES;
    if (response) MHD_destroy_response(response);
    if (!queued) {
        refuse_as_busy(ex);
        return reply_and_hang_up(ex);
    }
    end_early_status_line(ex, content->status);
    note_reply(ex, content);
    return MHD_YES;
}

enum MHD_Result reply_send(exchange *ex, reply content) {
    void *bytes = (char *)content.body.bytes;
    return queue(ex, &content, MHD_create_response_from_buffer(content.body.length, bytes, MHD_RESPMEM_PERSISTENT));
}

enum MHD_Result reply_with_refusal(exchange *ex) { return reply_send(ex, refusal_of(ex)); }

/* The daemon is left to find out by a write that fails. Told with MHD_CONTENT_READER_END_WITH_ERROR, it may forget the
 * socket without closing it, and the client would wait for ever. */
static ssize_t abort_stream(exchange *ex, char *out) {
    ex->summary.status = MHD_HTTP_SERVICE_UNAVAILABLE;
    socket_reset(ex->from->watch.socket);
    *out = ' ';
    return 1;
}

/* The daemon calls this once a turn, when the socket has room, so a long reply holds up nobody and holds little. */
static ssize_t read_stream(void *context, uint64_t position, char *out, size_t room) {
    exchange *ex = context;
    reply_piece piece = call_reply(ex->call);
    while (ex->piece_offset == piece.length) {
        if (piece.complete) return MHD_CONTENT_READER_END_OF_STREAM;
        if (!call_continue(ex->call)) return abort_stream(ex, out);
        piece = call_reply(ex->call);
        ex->piece_offset = 0;
    }
    size_t length = piece.length - ex->piece_offset < room ? piece.length - ex->piece_offset : room;
    memcpy(out, piece.text + ex->piece_offset, length);
    ex->piece_offset += length;
    ex->summary.sent = position + length;
    return (ssize_t)length;
}

static struct MHD_Response *stream_of(exchange *ex) {
    struct MHD_Response *stream =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK, read_stream, ex, NULL);
    /* No chunks for HEAD: the daemon would send the last one, which the client would take for its next reply. */
    if (stream && ex->is_head) MHD_set_response_options(stream, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
    return stream;
}

enum MHD_Result reply_with_answer(exchange *ex) {
    reply content = {.status = MHD_HTTP_OK, .content_type = "application/json"};
    reply_piece piece = call_reply(ex->call);
    if (!piece.complete) return queue(ex, &content, stream_of(ex));
    content.body = (byte_span){piece.text, piece.length};
    return reply_send(ex, content);
}
