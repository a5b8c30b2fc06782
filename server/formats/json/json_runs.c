#include "formats/json/json_runs.h"

#include "formats/json/json_lexer.h"

enum { NUMBERS_WITHOUT_KERNEL = 16 };

HOT bool follows_element(const json_parser *json) { return json->expects == COMMA_OR_END && !in_object(json); }

static json_span span_of(const json_parser *json) { return (json_span){json->piece, json->at, json->end}; }

/* Numbers of any kind, one at a time. */
static size_t scan_any_numbers(json_span *span, double *values, size_t most) {
    size_t count = 0;
    for (; count < most; count++) {
        const char *at = skip_space(span->at, span->end);
        if (at == span->end || *at != ',') break;
        at = skip_space(at + 1, span->end);
        json_token word;
        if (at == span->end || !scan_word(at, span->end, &word) || word.kind != JSON_NUMBER) break;
        values[count] = word.number;
        span->at = at + word.length;
    }
    return count;
}

size_t json_next_numbers(json_parser *json, double *values, size_t most) {
    if (!follows_element(json)) return 0;
    size_t count = 0;
    json_span span = span_of(json);
    while (count < most) {
        size_t scanned =
            json->kernel->scan_numbers ? json->kernel->scan_numbers(&span, 0, values + count, most - count) : 0;
        count += scanned;
        /* Where the kernel meets an exponent, more are likely to follow. */
        size_t wanted = most - count < NUMBERS_WITHOUT_KERNEL ? most - count : NUMBERS_WITHOUT_KERNEL;
        scanned = scan_any_numbers(&span, values + count, wanted);
        count += scanned;
        if (scanned < wanted) break;
    }
    json->at = span.at;
    return count;
}

size_t json_next_number_rows(json_parser *json, size_t width, double values[NUMBER_BATCH]) {
    if (!json->kernel->scan_numbers || !follows_element(json) || width == 0 || width > NUMBER_BATCH) return 0;
    json_span span = span_of(json);
    size_t count = json->kernel->scan_numbers(&span, width, values, NUMBER_BATCH - NUMBER_BATCH % width);
    json->at = span.at;
    return count / width;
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

bool json_next_keyed(json_parser *json, keyed_scalars *members) {
    if (!json->kernel->scan_keyed || json->expects != COMMA_OR_END || !in_object(json)) return false;
    json_span span = span_of(json);
    members->count = json->kernel->scan_keyed(&span, members->keys, members->values, KEYED_AT_ONCE);
    json->at = span.at;
    return members->count > 0;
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
