#include "api/call/json_body.h"

#include <string.h>

#include "api/call/table_body.h"
#include "api/data/input.h"
#include "base/sizes.h"
#include "formats/json/group_reader.h"
#include "formats/json/json_runs.h"
#include "formats/records/table_reader.h"

enum { SCOUTED_BYTES = 16 << 10 }; /* kept small, since every table of columns is searched this far too */

void json_body_start(json_body *body, request *req) {
    body->req = req;
    body->is_bare_array = false;
    body->option = (option_reader){0};
    body->current = body->previous = NULL;
    body->search = NULL;
    body->searching = body->scout = NULL;
    body->has_ended = false;
    body->reader = NULL;
    body->bulk_bytes = 0;
    body->keepable = MAX_KEPT_OUTCOMES;
    json_start(&body->json, req->memory, &req->fault);
}

static value_reader *bulk_reader(json_body *body) {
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
        if (!req->target->open_sink) return table_hold(req);
        return held_table_reader(&bulk->held, "/data", false, NULL, req->memory, &req->fault);
    case FIELD_PREDICT:
        return held_table_reader(&bulk->predict, "/predict", false, NULL, req->memory, &req->fault);
    default:
        return held_table_reader(&bulk->probabilities, "/probabilities", true, NULL, req->memory, &req->fault);
    }
}

static bool in_bulk_value(const json_body *body) { return body->reader && body->reader != &body->option.base; }

static bool scout_is_searching(const json_body *body) {
    return body->search_fault.code == PROBLEM_NONE && json_offset(body->scout) < body->search_end;
}

static void feed_scout(json_body *body, const char *piece, size_t length) {
    if (!scout_is_searching(body)) return;
    json_feed(body->scout, piece, lesser(length, body->search_end - json_offset(body->scout)));
    while (json_next(body->scout)) record_paths_take(body->search, body->scout);
}

static bool start_scout(json_body *body) {
    static const char start[] = "{\"data\":{";
    arena *memory = body->req->memory;
    body->scout = arena_alloc(memory, sizeof *body->scout);
    body->search = record_paths_new(memory);
    if (!body->scout || !body->search) return false;
    body->search_fault = (problem){.memory = memory};
    body->search_end = SCOUTED_BYTES;
    json_start(body->scout, memory, &body->search_fault);
    body->scout->in_table = true;
    feed_scout(body, start, strlen(start));
    json_text rest = json_rest_of_piece(&body->json);
    feed_scout(body, rest.text, rest.length);
    return true;
}

static bool start_value(json_body *body) {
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
    bool is_data_object = body->current == &fields[FIELD_DATA] && body->json.token.kind == JSON_OBJECT;
    return body->reader && (!is_data_object || !body->is_table_meant || start_scout(body));
}

static bool end_value(json_body *body) {
    bool was_bulk = in_bulk_value(body);
    body->reader = NULL;
    if (was_bulk) body->bulk_bytes += json_offset(&body->json) - body->bulk_start;
    return was_bulk || field_set_value(body->req, body->current, (option){.tree = body->option.value});
}

/* A body whose first key is a row number is itself the samples, as a bare array is. */
static bool starts_keyed_samples(const json_body *body) {
    const json_token *token = &body->json.token;
    uint64_t row;
    return !body->current && token->kind == JSON_KEY && row_number_read(token->text, token->length, &row);
}

/* An array that is the whole body is samples, unless its first element is a record. */
static bool turn_to_records(json_body *body) {
    request *req = body->req;
    req->bulk.samples = NULL;
    req->settings.stated &= ~FIELD(SAMPLES);
    req->settings.given &= ~FIELD(SAMPLES);
    row_sink *sink = table_body_open(req, fields_of_format(NULL));
    body->reader = sink ? streamed_rows_reader(sink, "/data", false, req->memory, &req->fault) : NULL;
    return body->reader != NULL;
}

static bool take_key(json_body *body) {
    request *req = body->req;
    body->previous = body->current;
    body->current = field_named(req, body->json.token.text, body->json.token.length);
    if (body->current != &fields[FIELD_RECORDS]) return body->current != NULL;
    body->current = NULL;
    return refuse(
        &req->fault, PROBLEM_INVALID_VALUE, "/records",
        "records says where in a body the rows are, so it belongs in the query string; in a request, the rows "
        "are called data");
}

static bool take_token(json_body *body) {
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

static bool options_fit(json_body *body) {
    return in_bulk_value(body) || json_offset(&body->json) - body->bulk_bytes <= MAX_OPTION_BYTES ||
           refuse(&body->req->fault, PROBLEM_TOO_LARGE, NULL,
                  "the part of a body that is not samples, groups, data, probabilities or predict may take %d bytes (4 "
                  "MiB)",
                  MAX_OPTION_BYTES);
}

/* ---- A body that is not a request ---- */

/* Whether the refusal may come from taking the members of some document for fields. */
static bool may_hold_records(const json_body *body) {
    const request *req = body->req;
    problem_code code = req->fault.code;
    if ((code != PROBLEM_UNKNOWN_FIELD && code != PROBLEM_INVALID_VALUE) || !endpoint_takes(req->target, FIELD(DATA)))
        return false;
    if (body->json.depth == 0 || !(body->json.objects & 2)) return false;
    if (!in_bulk_value(body) || body->scout) return true;
    json_kind kind = body->json.token.kind;
    return body->value_depth > 0 && body->current != &fields[FIELD_DATA] && (kind == JSON_OBJECT || kind == JSON_ARRAY);
}

static bool start_search(json_body *body) {
    if (!may_hold_records(body)) return false;
    json_parser *json = body->searching = body->scout ? body->scout : &body->json;
    if (body->scout) return true;
    const field *member = body->current ? body->current : body->previous;
    body->search_fault = (problem){.memory = json->memory};
    json->fault = &body->search_fault;
    json->in_table = true;
    body->search_end = json_offset(json) + RECORD_SEARCH_BYTES;
    body->search = record_paths_join(json->memory, json, member ? member->name : NULL);
    if (!body->search) body->searching = NULL;
    return body->search != NULL;
}

static bool is_field_of_records(const char *path) {
    return strcmp(path, "data") == 0 || strcmp(path, "groups") == 0 || strcmp(path, "predict") == 0;
}

static bool end_search(json_body *body) {
    request *req = body->req;
    record_paths *search = body->search;
    record_paths_end(search, body->searching);
    /* Columns that are keyed by row number look like records too. */
    bool were_columns = body->scout && !(in_bulk_value(body) && body->current == &fields[FIELD_DATA]);
    size_t kept = 0;
    for (size_t i = 0; i < search->count; i++)
        if (were_columns ? search->found[i].is_array
                         : body->is_table_meant || !is_field_of_records(search->found[i].path))
            search->found[kept++] = search->found[i];
    if (body->is_table_meant && !body->scout && (req->bulk.data || req->bulk.held) && kept < MAX_REMEDIES)
        search->found[kept++] = (record_path){.path = "data"};
    search->count = kept;
    record_paths_suggest(search, &req->fault);
    if (kept == 0 && !body->scout && !body->previous && req->fault.code == PROBLEM_UNKNOWN_FIELD)
        req->fault.detail =
            phrase(req->memory,
                   "%s. If the body is JSON Lines, send 'Content-Type: application/x-ndjson', by curl's --data-binary",
                   req->fault.detail);
    return false;
}

/* True while the refusal waits for more of the body. */
static bool search_on(json_body *body) {
    json_parser *json = body->searching;
    while (!body->scout && json_next(json)) record_paths_take(body->search, json);
    return (body->search_fault.code == PROBLEM_NONE && json_offset(json) < body->search_end) || end_search(body);
}

bool json_body_feed(json_body *body, const char *piece, size_t length) {
    if (json_offset(&body->json) == 0) body->is_table_meant = asks_for_table(body->req);
    if (body->scout) feed_scout(body, piece, length);
    json_feed(&body->json, piece, length);
    if (body->searching) return search_on(body);
    while (json_next(&body->json))
        if (!options_fit(body) || !take_token(body)) return start_search(body) && search_on(body);
    return body->req->fault.code == PROBLEM_NONE && options_fit(body);
}

bool json_body_finish(json_body *body) {
    if (body->searching) return end_search(body);
    body->has_ended = json_finish(&body->json);
    return body->has_ended && (!is_given(body->req, FIELD(DATA)) || check_format_fields(body->req, 0));
}

void json_body_explain_refusal(json_body *body) {
    if (!body->has_ended || !body->scout) return;
    body->searching = body->scout;
    end_search(body);
}
