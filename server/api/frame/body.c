#include "api/frame/body.h"

#include <ctype.h>

#include "api/frame/forms.h"
#include "api/table/input.h"
#include "wire/group_reader.h"
#include "wire/records/table_reader.h"

void body_start(body_reader *body, request *req, const char *content_type) {
    body->req = req;
    body->content_type = content_type;
    body->format = format_of_type(content_type);
    body->table = NULL;
    body->has_begun = body->is_looking = body->is_bare_array = false;
    body->start = NULL;
    body->start_length = body->start_capacity = 0;
    body->current = NULL;
    body->reader = NULL;
    body->bulk_bytes = 0;
    body->keepable = MAX_KEPT_OUTCOMES;
    json_start(&body->json, &req->fault);
}

/* ---- JSON ---- */

static value_reader *bulk_reader(body_reader *body) {
    request *req = body->req;
    bulk_data *bulk = &req->bulk;
    if (is_given(req, FIELD(PAIRED) | FIELD(MODEL) | FIELD(DATA) | FIELD(PROBABILITIES))) body->keepable = UINT64_MAX;
    switch (body->current - fields) {
    case FIELD_SAMPLES:
        bulk->samples = &body->samples;
        sample_reader_start(&body->list, req->memory, &body->samples, &body->keepable, NULL, body->value_depth);
        return &body->list.base;
    case FIELD_GROUPS:
        bulk->groups = &body->groups;
        body->groups = (group_list){0};
        return group_reader_new(req->memory, &body->groups, &body->keepable);
    case FIELD_DATA:
        return table_hold(req);
    case FIELD_PREDICT:
        return held_table_reader(&bulk->predict, "/predict", false, NULL, req->memory, &req->fault);
    default:
        return held_table_reader(&bulk->probabilities, "/probabilities", true, NULL, req->memory, &req->fault);
    }
}

static bool in_bulk_value(const body_reader *body) { return body->reader && body->reader != &body->option.base; }

static bool start_value(body_reader *body) {
    /* Tools flatten a 2 x 2 table in different orders, and the wrong one would turn the sign of the difference. */
    if (body->current == &fields[FIELD_PAIRS] && body->json.token.kind == JSON_ARRAY)
        return refuse(&body->req->fault, PROBLEM_INVALID_VALUE, "/pairs",
                      "pairs is a list; name its counts \"both\", \"first_only\", \"second_only\" and \"neither\" in "
                      "an object, or send the outcomes as two groups with \"paired\": true");
    if (body->current->kind != KIND_BULK || body->json.token.kind == JSON_NULL) {
        option_reader_start(&body->option, body->req->memory, body->current->name);
        body->reader = &body->option.base;
        return true;
    }
    body->bulk_start = json_offset(&body->json);
    body->reader = field_claim(body->req, body->current) ? bulk_reader(body) : NULL;
    return body->reader != NULL;
}

static bool end_value(body_reader *body) {
    bool was_bulk = in_bulk_value(body);
    body->reader = NULL;
    if (was_bulk) body->bulk_bytes += json_offset(&body->json) - body->bulk_start;
    return was_bulk || field_set_value(body->req, body->current, (option){.tree = body->option.value});
}

/* A body whose first key is a row number is itself the samples, as a bare array is. */
static bool starts_keyed_samples(const body_reader *body) {
    const json_token *token = &body->json.token;
    uint64_t row;
    return !body->current && token->kind == JSON_KEY && row_number_read(token->text, token->length, &row);
}

/* Where the body is the table, the query string has had all the other fields. */
static bool claim_body_as_table(request *req) { return field_claim(req, &fields[FIELD_DATA]) && form_for(req); }

/* An array that is the whole body is samples, unless its first element is a record. */
static bool turn_to_records(body_reader *body) {
    request *req = body->req;
    req->bulk.samples = NULL;
    req->settings.stated &= ~FIELD(SAMPLES);
    req->settings.given &= ~FIELD(SAMPLES);
    row_sink *sink = claim_body_as_table(req) ? table_open_records(req) : NULL;
    body->reader = sink ? records_reader_new(sink, "/data", req->memory, &req->fault) : NULL;
    return body->reader != NULL;
}

static bool take_key(body_reader *body) {
    request *req = body->req;
    bool is_first = !body->current;
    body->current = field_named(req, body->json.token.text, body->json.token.length);
    if (!body->current && is_first && req->fault.code == PROBLEM_UNKNOWN_FIELD &&
        endpoint_takes(req->target, FIELD(DATA)))
        req->fault.detail =
            phrase(req->memory,
                   "%s. If the body is JSON Lines, send 'Content-Type: application/x-ndjson', by curl's --data-binary",
                   req->fault.detail);
    return body->current != NULL;
}

static bool take_token(body_reader *body) {
    json_parser *json = &body->json;
    json_kind kind = json->token.kind;
    if (body->is_bare_array && kind == JSON_OBJECT && !turn_to_records(body)) return false;
    body->is_bare_array = false;
    if (!body->reader) {
        if (kind == JSON_KEY && !starts_keyed_samples(body)) return take_key(body);
        bool is_body_itself = !body->current || json->depth == 0;
        if (is_body_itself && (kind == JSON_OBJECT || kind == JSON_OBJECT_END)) return true;
        if (is_body_itself) body->current = &fields[FIELD_SAMPLES];
        body->is_bare_array = is_body_itself && kind == JSON_ARRAY;
        body->value_depth = is_body_itself ? 0 : 1;
        if (!start_value(body)) return false;
    }
    return body->reader->take(body->reader, json) && (json->depth > body->value_depth || end_value(body));
}

static bool options_fit(body_reader *body) {
    return in_bulk_value(body) || json_offset(&body->json) - body->bulk_bytes <= MAX_OPTION_BYTES ||
           refuse(&body->req->fault, PROBLEM_TOO_LARGE, NULL,
                  "the part of a body that is not samples, groups, data, probabilities or predict may take %d bytes (4 "
                  "MiB)",
                  MAX_OPTION_BYTES);
}

static bool feed_json(body_reader *body, const char *piece, size_t length) {
    json_feed(&body->json, piece, length);
    while (json_next(&body->json))
        if (!options_fit(body) || !take_token(body)) return false;
    return body->req->fault.code == PROBLEM_NONE && options_fit(body);
}

/* ---- Any body ---- */

static bool feed(body_reader *body, const char *piece, size_t length) {
    if (length == 0) return true;
    if (!body->format) return feed_json(body, piece, length);
    if (!body->table && claim_body_as_table(body->req))
        body->table = table_open_body(body->req, body->format, body->content_type);
    return body->table && body->table->feed(body->table, piece, length);
}

/* curl calls any body a form unless it is told otherwise. So where the query string names a column, the start of the
 * body is looked at first: in no JSON text does a line end with one object and the next begin with another. */
enum { LONGEST_LOOK = 256 << 10 };

static bool is_plainly_json_lines(const char *text, size_t length) {
    const char *end = text + length;
    while (text < end && isspace((unsigned char)*text)) text++;
    const char *last = memchr(text, '\n', (size_t)(end - text)), *next = last;
    if (!last) return false;
    while (isspace((unsigned char)*last)) last--;
    while (next < end && isspace((unsigned char)*next)) next++;
    return *last == '}' && next < end && *next == '{';
}

static bool end_look(body_reader *body) {
    body->is_looking = false;
    if (is_plainly_json_lines(body->start, body->start_length)) body->format = json_lines_format;
    bool taken = feed(body, body->start, body->start_length);
    arena_release(body->req->memory, body->start);
    return taken;
}

static bool look(body_reader *body, const char *piece, size_t length) {
    size_t room = LONGEST_LOOK - body->start_length, taken = length < room ? length : room;
    char *start = arena_reserve(body->req->memory, body->start, &body->start_capacity, body->start_length + taken, 1);
    if (!start) return false;
    memcpy(start + body->start_length, piece, taken);
    body->start = start;
    body->start_length += taken;
    return taken < room || (end_look(body) && feed(body, piece + taken, length - taken));
}

bool body_feed(body_reader *body, const char *piece, size_t length) {
    if (length == 0) return true;
    if (!body->has_begun) body->is_looking = !body->format && is_given(body->req, TABLE_FIELDS | FIELD(GROUP_BY));
    body->has_begun = true;
    return (body->is_looking ? look : feed)(body, piece, length);
}

bool body_finish(body_reader *body) {
    if (body->is_looking && !end_look(body)) return false;
    return body->table ? body->table->finish(body->table) : json_finish(&body->json);
}
