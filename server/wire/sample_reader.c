#include "wire/sample_reader.h"

#include <inttypes.h>

static const char counts_or_rows[] =
    "Write counts as \"successes\": 8, \"trials\": 10, and single outcomes as an array such as [1, 0]";

static const char *label(const sample_reader *reader, problem *fault) {
    return reader->group ? phrase(fault->memory, "groups[\"%s\"]", reader->group) : "samples";
}

static const char *pointer(const sample_reader *reader, problem *fault) {
    return reader->group ? pointer_to_member(fault->memory, "/groups", reader->group) : "/samples";
}

/* Whether the keys so far could as well be the two outcomes, with their counts as the values. */
static bool keys_are_outcomes(const row_numbers *rows) {
    return rows->count > 0 && rows->count <= 2 && (row_number_at(rows, 0) | row_number_at(rows, rows->count - 1)) <= 1;
}

/* What the sender of an element that is no outcome most likely meant. */
static const char *hint_for(const sample_reader *reader, const json_token *token, bool in_full_box) {
    bool is_first_count = sample_added(&reader->builder) == 0 && token->kind == JSON_NUMBER && token->number > 1;
    if (in_full_box) return "Send one flat array; several samples go in \"groups\", and a table in \"data\"";
    if (keys_are_outcomes(&reader->builder.result->rows) || is_first_count) return counts_or_rows;
    if (token->kind != JSON_OBJECT) return "true, false, \"yes\", \"no\" and null are taken too";
    return reader->group ? "A group's counts are one object, with no array around it"
                         : "Records are a table: send them as \"data\", and name the column as \"outcome\"";
}

static bool refuse_element(const sample_reader *reader, json_parser *json, bool in_full_box) {
    problem *fault = json->fault;
    const char *what = in_full_box ? "an array of several values" : json_describe(json);
    if (reader->shape == LIST_LONE)
        return refuse(fault, PROBLEM_INVALID_VALUE, pointer(reader, fault),
                      "%s is %s; it must be an array of 0s and 1s, such as [1, 0, 1]", label(reader, fault), what);
    uint64_t row = row_number_at(&reader->builder.result->rows, sample_added(&reader->builder) - in_full_box);
    return refuse(fault, PROBLEM_INVALID_VALUE, pointer_to_index(fault->memory, pointer(reader, fault), row),
                  "%s[%" PRIu64 "] is %s; a sample is 0 or 1. %s", label(reader, fault), row, what,
                  hint_for(reader, &json->token, in_full_box));
}

static bool take_outcome(sample_reader *reader, json_parser *json) {
    outcome value = outcome_of_token(&json->token);
    if (value == OUTCOME_INVALID) return refuse_element(reader, json, false);
    return sample_add(&reader->builder, value);
}

static bool take_boxed(sample_reader *reader, json_parser *json) {
    if (reader->box_is_full) return refuse_element(reader, json, true);
    reader->box_is_full = true;
    return take_outcome(reader, json);
}

static bool take_key(sample_reader *reader, json_parser *json) {
    uint64_t row;
    if (row_number_read(json->token.text, json->token.length, &row))
        return row_numbers_add(&reader->builder.result->rows, reader->builder.memory, row);
    return refuse(json->fault, PROBLEM_INVALID_VALUE, pointer(reader, json->fault),
                  "%s has the key %s, which is no row number. %s", label(reader, json->fault), json_describe(json),
                  counts_or_rows);
}

static bool take_following_outcomes(sample_reader *reader, json_parser *json) {
    outcome_batch batch;
    while (json_next_outcomes(json, &batch))
        if (!sample_add_batch(&reader->builder, &batch)) return false;
    return true;
}

/* A token between the brackets of the list. */
static bool take_inside(sample_reader *reader, json_parser *json) {
    json_kind kind = json->token.kind;
    if (kind == JSON_KEY) return take_key(reader, json);
    if (kind == JSON_ARRAY && json->depth == reader->depth + 2) {
        reader->box_is_full = false;
        return true;
    }
    if (kind == JSON_ARRAY_END && reader->box_is_full) return true;
    unsigned containers_around = json->depth - (kind == JSON_OBJECT);
    if (containers_around > reader->depth + 1) return take_boxed(reader, json);
    return take_outcome(reader, json) && (kind == JSON_STRING || take_following_outcomes(reader, json));
}

static bool finish(sample_reader *reader, problem *fault) {
    const row_numbers *rows = &reader->builder.result->rows;
    uint64_t repeated;
    if (row_numbers_repeat(rows, fault->memory, &repeated))
        return refuse(fault, PROBLEM_INVALID_VALUE, pointer_to_index(fault->memory, pointer(reader, fault), repeated),
                      "%s has row %" PRIu64 " twice; give each row once", label(reader, fault), repeated);
    if (keys_are_outcomes(rows))
        return refuse(fault, PROBLEM_INVALID_VALUE, pointer(reader, fault),
                      "%s has no keys but \"0\" and \"1\", so its values could be counts or rows. %s",
                      label(reader, fault), counts_or_rows);
    return sample_end(&reader->builder);
}

static bool take(value_reader *self, json_parser *json) {
    sample_reader *reader = (sample_reader *)self;
    if (reader->shape == LIST_LONE) {
        if (json->depth == reader->depth) return take_outcome(reader, json) && finish(reader, json->fault);
        reader->shape = json->token.kind == JSON_ARRAY ? LIST_ARRAY : LIST_KEYED;
        if (json->token.kind != JSON_KEY) return true;
    }
    return json->depth > reader->depth ? take_inside(reader, json) : finish(reader, json->fault);
}

void sample_reader_start(sample_reader *reader, arena *memory, sample *result, uint64_t *keepable, const char *group,
                         unsigned depth) {
    reader->base.take = take;
    reader->group = group;
    reader->depth = depth;
    reader->shape = LIST_LONE;
    sample_begin(&reader->builder, memory, result, keepable);
}
