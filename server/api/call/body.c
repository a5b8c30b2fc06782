#include "api/call/body.h"

#include <string.h>

#include "api/call/table_body.h"
#include "api/data/input.h"
#include "formats/guess/csv_reader.h"
#include "formats/records/json_document.h"
#include "formats/rows/charset.h"

void body_start_file(body_reader *body, request *req, const char *content_type, const table_format *format,
                     row_sink *sink, arena *memory) {
    body->req = req;
    body->memory = memory;
    body->content_type = content_type;
    body->format = format;
    body->file_sink = sink;
    body->seen = LOOKS_UNCLEAR;
    body->start = NULL;
    body->start_length = body->start_capacity = 0;
    body->table = body->csv = NULL;
}

void body_start(body_reader *body, request *req, const char *content_type) {
    body_start_file(body, req, content_type, format_of_type(content_type), NULL, req->memory);
    json_body_start(&body->json, req);
}

/* ---- The format ---- */

static appearance look_at(const body_reader *body, const char *text, size_t length) {
    if (!body->format && !body->file_sink && !asks_for_table(body->req)) return LOOKS_AS_DECLARED;
    return appearance_of((byte_span){text, length}, !body->format);
}

static bool is_array(const body_reader *body) {
    return body->seen == LOOKS_LIKE_RECORDS || body->seen == LOOKS_LIKE_ARRAY;
}

/* Where JSON is a table and not the request's fields. */
static bool is_json_table(const body_reader *body) {
    const request *req = body->req;
    if (body->file_sink || req->settings.records) return true;
    return is_array(body) && !endpoint_takes(req->target, FIELD(SAMPLES));
}

static row_reader *open_json(body_reader *body, row_sink *sink) {
    const char *path = body->req->settings.records;
    return json_document_reader_new(sink, !path && is_array(body) ? "." : path, body->memory, &body->req->fault);
}

static row_reader *open_lines(body_reader *body, row_sink *sink) {
    request *req = body->req;
    table_dialect dialect = table_dialect_of(req, body->format, body->content_type);
    row_reader *reader = body->format->make_reader(sink, &dialect, body->memory, &req->fault);
    if (!reader) return NULL;
    if (body->format->has_dialect) body->csv = reader;
    if (body->csv && req->target->open_sink && !req->bulk.first_rows) {
        req->bulk.first_rows = arena_zeroed(req->memory, 1, sizeof *req->bulk.first_rows);
        csv_reader_show_start(reader, req->bulk.first_rows);
    }
    const char *charset = req->settings.charset;
    if (!charset) charset = type_parameter(body->memory, body->content_type, "charset");
    return charset_reader_new(reader, charset, body->memory, &req->fault);
}

static bool settle(body_reader *body, appearance seen) {
    body->seen = seen == LOOKS_UNCLEAR ? LOOKS_AS_DECLARED : seen;
    if (seen == LOOKS_LIKE_RECORDS) body->format = NULL;
    if (seen == LOOKS_LIKE_JSON_LINES) body->format = json_lines_format;
    if (!body->format && !is_json_table(body)) return true;
    row_sink *sink = body->file_sink ? body->file_sink : table_body_open(body->req, fields_of_format(body->format));
    if (!sink) return false;
    body->table = body->format ? open_lines(body, sink) : open_json(body, sink);
    return body->table != NULL;
}

/* ---- The pieces ---- */

static bool pass_on(body_reader *body, const char *piece, size_t length) {
    return body->table ? body->table->feed(body->table, piece, length) : json_body_feed(&body->json, piece, length);
}

static bool release_start(body_reader *body) {
    bool taken =
        settle(body, look_at(body, body->start, body->start_length)) && pass_on(body, body->start, body->start_length);
    arena_release(body->memory, body->start);
    return taken;
}

static bool hold_start(body_reader *body, const char *piece, size_t length) {
    char *start = arena_reserve(body->memory, body->start, &body->start_capacity, body->start_length + length, 1);
    if (!start) return false;
    memcpy(start + body->start_length, piece, length);
    body->start = start;
    body->start_length += length;
    return body->start_length < LONGEST_LOOK || release_start(body);
}

bool body_feed(body_reader *body, const char *piece, size_t length) {
    if (length == 0) return true;
    if (body->seen == LOOKS_UNCLEAR) {
        appearance seen = body->start ? LOOKS_UNCLEAR : look_at(body, piece, length);
        if (seen == LOOKS_UNCLEAR) return hold_start(body, piece, length);
        if (!settle(body, seen)) return false;
    }
    return pass_on(body, piece, length);
}

bool body_finish(body_reader *body) {
    if (body->seen == LOOKS_UNCLEAR && body->start && !release_start(body)) return false;
    if (body->table) return body->table->finish(body->table);
    return body->file_sink || json_body_finish(&body->json);
}

void body_explain_refusal(body_reader *body) {
    if (!body->file_sink) json_body_explain_refusal(&body->json);
    if (body->table && !body->format) json_document_explain_refusal(body->table);
    const char *delimiter = body->csv ? csv_reader_likelier_delimiter(body->csv) : NULL;
    if (delimiter) problem_remedy(&body->req->fault, SET_TEXT("delimiter", delimiter));
}
