#include "http/upload.h"

#include <inttypes.h>
#include <string.h>

/* One piece from the socket can inflate a thousandfold, so a turn ends after about as much as a plain piece holds.
 * Bytes that go in count as well as those that come out, since empty blocks and members take time too. */
enum { INFLATED_PER_TURN = 128 << 10 };

static uint64_t max_body(const exchange *ex) { return ex->from->server->options.max_body; }

/* gzip can be longer than what it holds, a little; and without a limit, endless while it holds nothing. */
static uint64_t max_sent(const exchange *ex) {
    return ex->headers.encoding == ENCODING_GZIP ? max_body(ex) + max_body(ex) / 8 + 4096 : max_body(ex);
}

static bool refuse_size(exchange *ex) {
    return refuse(&ex->fault, PROBLEM_TOO_LARGE, NULL,
                  "the body%s is over the limit of %" PRIu64 " bytes (--max-body); send counts, or less at a time",
                  ex->gzip ? ", once inflated," : "", max_body(ex));
}

bool upload_begin(exchange *ex) {
    if (ex->headers.encoding == ENCODING_UNKNOWN)
        return refuse(&ex->fault, PROBLEM_UNSUPPORTED_ENCODING, NULL,
                      "this Content-Encoding is not supported; send the body as it is, or as gzip");
    return ex->declared_length <= max_sent(ex) || refuse_size(ex);
}

static bool deliver(exchange *ex, byte_span plain) {
    ex->body_length += plain.length;
    if (ex->body_length > max_body(ex)) return refuse_size(ex);
    return plain.length == 0 || call_feed(ex->call, plain.bytes, plain.length);
}

static bool inflate_some(exchange *ex, byte_span *piece) {
    if (ex->summary.received + piece->length > max_sent(ex)) return refuse_size(ex);
    if (!ex->gzip) ex->gzip = gzip_begin(ex->memory, "Content-Encoding is gzip, but the body");
    if (!ex->gzip) return false;
    /* The count runs on from piece to piece: one read from the socket may hold thousands of small chunks. */
    while (piece->length > 0 ? ex->inflated_this_turn < INFLATED_PER_TURN : gzip_has_more(ex->gzip)) {
        size_t offered = piece->length;
        byte_span plain;
        if (!gzip_read(ex->gzip, piece, &plain, &ex->fault) || !deliver(ex, plain)) return false;
        ex->inflated_this_turn += offered - piece->length + plain.length;
    }
    if (piece->length > 0) ex->inflated_this_turn = 0;
    return true;
}

bool upload_feed(exchange *ex, byte_span *piece) {
    call_limit_body(ex->call, max_body(ex));
    if (ex->headers.encoding == ENCODING_GZIP) return inflate_some(ex, piece);
    if (ex->body_length == 0 && piece->length >= 2 && memcmp(piece->bytes, "\x1f\x8b", 2) == 0) {
        problem_at_offset(&ex->fault, 0);
        return refuse(&ex->fault, PROBLEM_MALFORMED_BODY, NULL,
                      "at byte 0 the body starts as gzip does; unpack it, or add the header 'Content-Encoding: gzip'");
    }
    if (ex->body_length + piece->length > max_body(ex)) return refuse_size(ex);
    size_t offered = piece->length;
    bool accepted = call_feed_some(ex->call, piece);
    ex->body_length += offered - piece->length;
    return accepted;
}

bool upload_end(exchange *ex) { return !ex->gzip || gzip_end(ex->gzip, &ex->fault); }
