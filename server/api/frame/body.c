#include "api/frame/body.h"

#include <ctype.h>

#include "api/data/input.h"
#include "base/text.h"

enum { LONGEST_LOOK = 256 << 10 };

void body_start(body_reader *body, request *req, const char *content_type) {
    body->req = req;
    body->content_type = content_type;
    body->format = format_of_type(content_type);
    body->is_settled = false;
    body->start = NULL;
    body->start_length = body->start_capacity = 0;
    body->table = NULL;
    json_body_start(&body->json, req);
}

/* ---- The format ---- */

/* Records and JSON Lines are told by their first bytes, whatever the Content-Type says: curl calls any body a form
 * unless it is told otherwise. */
typedef enum { LOOKS_UNCLEAR, LOOKS_AS_DECLARED, LOOKS_LIKE_RECORDS, LOOKS_LIKE_JSON_LINES } appearance;

static const char *past_spaces(const char *at, const char *end) {
    while (at < end && isspace((unsigned char)*at)) at++;
    return at;
}

static appearance look_at_array(const char *bracket, const char *end) {
    const char *first = past_spaces(bracket + 1, end);
    if (first == end) return LOOKS_UNCLEAR;
    return *first == '{' ? LOOKS_LIKE_RECORDS : LOOKS_AS_DECLARED;
}

/* In no JSON text does a line end with one object and the next begin with another. */
static appearance look_at_object(const char *brace, const char *end) {
    const char *last = memchr(brace, '\n', (size_t)(end - brace)), *next = last ? past_spaces(last, end) : end;
    if (next == end) return LOOKS_UNCLEAR;
    while (isspace((unsigned char)*last)) last--;
    return *last == '}' && *next == '{' ? LOOKS_LIKE_JSON_LINES : LOOKS_AS_DECLARED;
}

/* More text never changes an answer that is clear, so it does not matter how the body is cut. */
static appearance look_at(const body_reader *body, const char *text, size_t length) {
    if (!body->format && !is_given(body->req, TABLE_FIELDS | FIELD(GROUP_BY))) return LOOKS_AS_DECLARED;
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (length < mark) return LOOKS_UNCLEAR;
    const char *end = text + (length < LONGEST_LOOK ? length : LONGEST_LOOK);
    const char *first = past_spaces(memcmp(text, BYTE_ORDER_MARK, mark) == 0 ? text + mark : text, end);
    if (first == end) return LOOKS_UNCLEAR;
    if (*first == '[') return look_at_array(first, end);
    return *first == '{' && !body->format ? look_at_object(first, end) : LOOKS_AS_DECLARED;
}

static void settle(body_reader *body, appearance seen) {
    body->is_settled = true;
    if (seen == LOOKS_LIKE_RECORDS) body->format = NULL;
    if (seen == LOOKS_LIKE_JSON_LINES) body->format = json_lines_format;
}

/* ---- The pieces ---- */

static bool pass_on(body_reader *body, const char *piece, size_t length) {
    if (length == 0) return true;
    if (!body->format) return json_body_feed(&body->json, piece, length);
    if (!body->table) body->table = table_open_body(body->req, body->format, body->content_type);
    return body->table && body->table->feed(body->table, piece, length);
}

static bool release_start(body_reader *body) {
    settle(body, look_at(body, body->start, body->start_length));
    bool taken = pass_on(body, body->start, body->start_length);
    arena_release(body->req->memory, body->start);
    return taken;
}

static bool hold_start(body_reader *body, const char *piece, size_t length) {
    char *start = arena_reserve(body->req->memory, body->start, &body->start_capacity, body->start_length + length, 1);
    if (!start) return false;
    memcpy(start + body->start_length, piece, length);
    body->start = start;
    body->start_length += length;
    return body->start_length < LONGEST_LOOK || release_start(body);
}

bool body_feed(body_reader *body, const char *piece, size_t length) {
    if (length == 0) return true;
    if (!body->is_settled) {
        appearance seen = body->start ? LOOKS_UNCLEAR : look_at(body, piece, length);
        if (seen == LOOKS_UNCLEAR) return hold_start(body, piece, length);
        settle(body, seen);
    }
    return pass_on(body, piece, length);
}

bool body_finish(body_reader *body) {
    if (!body->is_settled && body->start && !release_start(body)) return false;
    return body->table ? body->table->finish(body->table) : json_body_finish(&body->json);
}
