#include "api/frame/body.h"

#include "api/table/input.h"
#include "wire/group_reader.h"
#include "wire/table/csv.h"
#include "wire/table/json_table.h"

void body_start(body_reader *body, request *req, body_format format) {
    body->req = req;
    body->format = format;
    body->csv = NULL;
    body->current = NULL;
    body->reader = NULL;
    body->bulk_bytes = 0;
    body->keepable = MAX_KEPT_OUTCOMES;
    json_start(&body->json, &req->fault);
}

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
        return table_reader(&req->fault, "/data", &bulk->data);
    case FIELD_PREDICT:
        return table_reader(&req->fault, "/predict", &bulk->predict);
    default:
        return column_reader(&req->fault, "/probabilities", &bulk->probabilities);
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
        option_reader_start(&body->option, body->current->name);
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

static bool take_token(body_reader *body) {
    json_parser *json = &body->json;
    if (!body->reader) {
        json_kind kind = json->token.kind;
        if (kind == JSON_KEY && !starts_keyed_samples(body)) {
            body->current = field_named(body->req, json->token.text, json->token.length);
            return body->current != NULL;
        }
        bool is_body_itself = !body->current || json->depth == 0;
        if (is_body_itself && (kind == JSON_OBJECT || kind == JSON_OBJECT_END)) return true;
        if (is_body_itself) body->current = &fields[FIELD_SAMPLES];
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

static bool feed_csv(body_reader *body, const char *piece, size_t length) {
    request *req = body->req;
    if (!body->csv && field_claim(req, &fields[FIELD_DATA]))
        body->csv = csv_begin(&req->fault, table_csv_options(req, body->format));
    return body->csv && csv_feed(body->csv, piece, length);
}

bool body_feed(body_reader *body, const char *piece, size_t length) {
    return length == 0 || (body->format == BODY_JSON ? feed_json : feed_csv)(body, piece, length);
}

bool body_finish(body_reader *body) {
    request *req = body->req;
    if (body->csv) {
        req->bulk.data = csv_end(body->csv);
        return req->bulk.data != NULL;
    }
    if (!json_finish(&body->json)) return false;
    return !is_given(req, FIELD(HEADER)) ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/header",
                  "header applies only to a CSV body, sent with 'Content-Type: text/csv'");
}
