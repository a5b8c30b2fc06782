#include "wire/json_runs.h"

#include "wire/json_lexer.h"
#include "wire/row_numbers.h"

HOT bool follows_element(const json_parser *json) { return json->expects == COMMA_OR_END && !in_object(json); }

/* What comes after that mark and the white space around it. NULL if there is no such mark, or nothing after it. */
HOT const char *after_mark(const char *at, const char *end, char mark) {
    if (at == end || *at != mark) at = skip_space(at, end);
    if (at == end || *at != mark) return NULL;
    at = skip_space(at + 1, end);
    return at < end ? at : NULL;
}

size_t json_next_numbers(json_parser *json, double *values, size_t most) {
    if (!follows_element(json)) return 0;
    const char *done = json->at, *end = json->end;
    size_t count = 0;
    for (; count < most; count++) {
        const char *at = after_mark(done, end, ',');
        if (!at) break;
        const char *after = scan_plain_number(at, end, &values[count]);
        if (__builtin_expect(!after, 0)) {
            after = scan_any_number(at, end, &values[count]);
            if (!is_whole_word(at, after, end) || !isfinite(values[count])) break;
        }
        done = after;
    }
    json->at = done;
    return count;
}

static bool array_goes_on(const json_parser *json) {
    return follows_element(json) && json->at < json->end && *json->at != ']';
}

bool json_next_outcomes(json_parser *json, outcome_batch *batch) {
    if (!json->kernel->scan_outcomes || !array_goes_on(json)) return false;
    json->at += json->kernel->scan_outcomes(json->at, (size_t)(json->end - json->at), batch);
    return batch->count > 0;
}

bool json_next_spelled(json_parser *json, const outcome_spellings *spellings, outcome_batch *batch) {
    if (spellings->count == 0 || !json->kernel->scan_spellings || !array_goes_on(json)) return false;
    json->at += json->kernel->scan_spellings(json->at, (size_t)(json->end - json->at), spellings, batch);
    return batch->count > 0;
}

/* Each of these two gives the end of what it has read, or NULL. */

HOT const char *scan_row_number(const char *at, const char *end, uint64_t *number) {
    if (end - at < DECIMAL_SCAN_ROOM || *at != '"') return NULL;
    *number = 0;
    size_t digits = append_digits(at + 1, number);
    return digits > 0 && digits <= ROW_NUMBER_DIGITS && at[1 + digits] == '"' ? at + digits + 2 : NULL;
}

HOT const char *scan_scalar(const char *at, const char *end, json_token *token) {
    if (*at != '"') return scan_word(at, end, token) ? at + token->length : NULL;
    const char *text = at + 1;
    if (end - text > MAX_TOKEN_BYTES) end = text + MAX_TOKEN_BYTES;
    at = skip_plain_text(text, end);
    *token = (json_token){.kind = JSON_STRING, .text = text, .length = (size_t)(at - text)};
    return at < end && *at == '"' ? at + 1 : NULL;
}

bool json_next_keyed(json_parser *json, keyed_scalars *members) {
    if (json->expects != COMMA_OR_END || !in_object(json)) return false;
    const char *done = json->at, *end = json->end;
    size_t count = 0;
    for (; count < KEYED_AT_ONCE; count++) {
        const char *at = after_mark(done, end, ',');
        if (at) at = scan_row_number(at, end, &members->keys[count]);
        if (at) at = after_mark(at, end, ':');
        if (at) at = scan_scalar(at, end, &members->values[count]);
        if (!at) break;
        done = at;
    }
    json->at = done;
    members->count = count;
    return count > 0;
}

void json_pass_values(json_parser *json, unsigned floor) {
    if (json->expects != COMMA_OR_END || !json->kernel->pass_values) return;
    json_place place = {.at = json->at, .depth = json->depth, .objects = json->objects};
    json->kernel->pass_values(&place, json->end, floor);
    json->at = place.at;
    json->depth = place.depth;
    json->objects = place.objects;
}

json_text json_text_since(const json_parser *json, uint64_t offset) {
    if (offset < json->piece_offset) return (json_text){0};
    return (json_text){json->piece + (offset - json->piece_offset), json_offset(json) - offset};
}

json_text json_rest_of_piece(const json_parser *json) { return (json_text){json->at, (size_t)(json->end - json->at)}; }

void json_pass_elements(json_parser *json, size_t length) { json->at += length; }
