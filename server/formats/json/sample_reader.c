#include "formats/json/sample_reader.h"

#include <inttypes.h>
#include <string.h>

#include "formats/json/json_runs.h"

static const char counts_or_rows[] =
    "Write counts as \"successes\": 8, \"trials\": 10, and single outcomes as an array such as [1, 0]";

static const char *label(const sample_reader *reader) {
    return reader->group ? phrase(reader->builder.memory, "groups[\"%s\"]", reader->group) : "samples";
}

static const char *pointer(const sample_reader *reader) {
    return reader->group ? pointer_to_member(reader->builder.memory, "/groups", reader->group) : "/samples";
}

/* Whether the keys so far could as well be the two outcomes, with their counts as the values. */
static bool keys_are_outcomes(const row_numbers *rows) {
    if (rows->count == 0 || rows->count > 2) return false;
    return row_number_at(rows, 0) <= 1 && row_number_at(rows, rows->count - 1) <= 1;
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
        return refuse(fault, PROBLEM_INVALID_VALUE, pointer(reader),
                      "%s is %s; it must be an array of 0s and 1s, such as [1, 0, 1]", label(reader), what);
    uint64_t row = row_number_at(&reader->builder.result->rows, sample_added(&reader->builder) - in_full_box);
    return refuse(fault, PROBLEM_INVALID_VALUE, pointer_to_index(reader->builder.memory, pointer(reader), row),
                  "%s[%" PRIu64 "] is %s; a sample is 0 or 1. %s", label(reader), row, what,
                  hint_for(reader, &json->token, in_full_box));
}

static bool take_outcome(sample_reader *reader, json_parser *json) {
    outcome value = outcome_of_token(&json->token);
    if (value == OUTCOME_INVALID) return refuse_element(reader, json, false);
    reader->latest = value;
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
    return refuse(json->fault, PROBLEM_INVALID_VALUE, pointer(reader), "%s has the key %s, which is no row number. %s",
                  label(reader), json_describe(json), counts_or_rows);
}

/* Keeps the bytes of the element that has just been read, so that the kernel can find more of the same. */
static void learn_spelling(sample_reader *reader, const json_parser *json) {
    outcome_spellings *spellings = &reader->spellings;
    json_text element = json_text_since(json, reader->element_start);
    if (reader->element_start == 0 || element.length == 0 || element.length > LONGEST_SPELLING) return;
    for (size_t i = 0; i < spellings->count; i++)
        if (spellings->known[i].length == element.length &&
            !memcmp(spellings->known[i].text, element.text, element.length))
            return;
    if (spellings->count == MOST_SPELLINGS) spellings->count = 0;
    struct outcome_spelling *added = &spellings->known[spellings->count++];
    memcpy(added->text, element.text, element.length);
    added->text[element.length] = element.text[0];
    added->length = (unsigned char)element.length;
    added->is_one = reader->latest == OUTCOME_ONE;
    added->is_gap = reader->latest == OUTCOME_MISSING;
}

/* Whether the element that this token ends is neither a word nor boxed, as in [1]. */
static bool is_plain(const json_token *token) { return token->kind != JSON_STRING && token->kind != JSON_ARRAY_END; }

/* Plain outcomes are quicker by their own scan, which would only waste time among words. */
static bool next_outcomes(const sample_reader *reader, json_parser *json, outcome_batch *batch) {
    if (is_plain(&json->token) && json_next_outcomes(json, batch)) return true;
    return json_next_spelled(json, &reader->spellings, batch);
}

static bool take_following_elements(sample_reader *reader, json_parser *json) {
    outcome_batch batch;
    if (!is_plain(&json->token) || reader->spellings.count > 0) learn_spelling(reader, json);
    while (next_outcomes(reader, json, &batch))
        if (!sample_add_batch(&reader->builder, &batch)) return false;
    reader->element_start = json_offset(json);
    return true;
}

static bool take_following_members(sample_reader *reader, json_parser *json) {
    sample_builder *builder = &reader->builder;
    keyed_scalars members;
    while (json_next_keyed(json, &members)) {
        for (size_t i = 0; i < members.count; i++) {
            if (!row_numbers_add(&builder->result->rows, builder->memory, members.keys[i])) return false;
            outcome value = outcome_of_token(&members.values[i]);
            if (value == OUTCOME_INVALID) {
                json->token = members.values[i];
                return refuse_element(reader, json, false);
            }
            if (!sample_add(builder, value)) return false;
        }
    }
    return true;
}

static bool take_following_outcomes(sample_reader *reader, json_parser *json) {
    return reader->shape == LIST_KEYED ? take_following_members(reader, json) : take_following_elements(reader, json);
}

/* A token between the brackets of the list. */
static bool take_inside(sample_reader *reader, json_parser *json) {
    json_kind kind = json->token.kind;
    if (kind == JSON_KEY) return take_key(reader, json);
    if (kind == JSON_ARRAY && json->depth == reader->depth + 2) {
        reader->box_is_full = false;
        return true;
    }
    if (kind == JSON_ARRAY_END && reader->box_is_full) return take_following_outcomes(reader, json);
    unsigned containers_around = json->depth - (kind == JSON_OBJECT);
    if (containers_around > reader->depth + 1) return take_boxed(reader, json);
    return take_outcome(reader, json) && take_following_outcomes(reader, json);
}

static bool finish(sample_reader *reader, problem *fault) {
    row_numbers *rows = &reader->builder.result->rows;
    uint64_t repeated;
    if (row_numbers_repeat(rows, reader->builder.memory, &repeated))
        return refuse(fault, PROBLEM_INVALID_VALUE, pointer_to_index(reader->builder.memory, pointer(reader), repeated),
                      "%s has row %" PRIu64 " twice; give each row once", label(reader), repeated);
    if (keys_are_outcomes(rows))
        return refuse(fault, PROBLEM_INVALID_VALUE, pointer(reader),
                      "%s has no keys but \"0\" and \"1\", so its values could be counts or rows. %s", label(reader),
                      counts_or_rows);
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
    reader->element_start = 0;
    reader->spellings.count = 0;
    sample_begin(&reader->builder, memory, result, keepable);
}
