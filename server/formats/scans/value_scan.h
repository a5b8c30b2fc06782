/* The check of JSON values that nothing uses. The functions that give a place give NULL for whatever they cannot prove
 * valid. A number or a literal is valid only if a comma or a closing bracket follows, which the caller sees to. */
#ifndef FORMATS_SCANS_VALUE_SCAN_H
#define FORMATS_SCANS_VALUE_SCAN_H

#include "formats/json/json_lexer.h"
#include "formats/scans/string_scan.h"

typedef struct {
    const char *last; /* JSON_ROOM before the end */
    int8_t line_feed; /* '\n' where that is white space, and ' ' where it is not */
} json_extent;

/* It may stop short, on white space, which the caller will then not find to be what it expects. */
INLINE const char *pass_space(const char *at, json_extent extent) {
    if (__builtin_expect((uint8_t)*at > ' ', 1)) return at;
    if (*at == ' ' && (uint8_t)at[1] > ' ') return at + 1;
    for (; at <= extent.last; at += sizeof(glance)) {
        glance text = glance_at(at);
        uint64_t others = glance_bits((text != ' ') & (text != '\t') & (text != '\r') & (text != extent.line_feed));
        if (others) return at + __builtin_ctzll(others);
    }
    return at;
}

INLINE const char *pass_colon(const char *at, json_extent extent) {
    if (*at != ':') at = pass_space(at, extent);
    return *at == ':' ? pass_space(at + 1, extent) : NULL;
}

enum { WINDOW = 32 };

/* A bit for each of the next WINDOW bytes that is from `first` to `last`, which are ASCII. */
INLINE uint64_t window_between(const char *text, int8_t first, int8_t last) {
    uint64_t mask = 0;
    UNROLLED for (unsigned at = 0; at < WINDOW; at += sizeof(glance)) {
        mask |= glance_bits((glance_at(text + at) > (int8_t)(first - 1)) & (glance_at(text + at) < (int8_t)(last + 1)))
                << at;
    }
    return mask;
}

/* Of a number longer than the window, only that much. */
INLINE const char *pass_number(const char *at) {
    at += *at == '-';
    uint64_t others = ~window_between(at, '0', '9');
    unsigned length = (unsigned)__builtin_ctzll(others);
    if (length == 0 || has_leading_zero(at)) return NULL;
    if (at[length] == '.') {
        if (others >> ++length & 1) return NULL;
        length += (unsigned)__builtin_ctzll(others >> length);
    }
    if (at[length] == 'e' || at[length] == 'E') {
        length += at[length + 1] == '+' || at[length + 1] == '-' ? 2 : 1;
        if (others >> length & 1) return NULL;
        length += (unsigned)__builtin_ctzll(others >> length);
    }
    return at + length;
}

INLINE const char *pass_scalar(const char *at, json_extent extent) {
    if (*at == '"') {
        string_reach reach = reach_of_string(at + 1, extent.last);
        return reach.closed ? reach.at + 1 : NULL;
    }
    if (at > extent.last) return NULL;
    json_token literal;
    const char *after = *at <= '9' ? pass_number(at) : NULL;
    return after ? after : scan_literal(at, at + BLOCK, &literal);
}

/* A number or a literal that is wanted. */
INLINE const char *read_word(const char *at, json_extent extent, json_token *token) {
    if (at > extent.last) return NULL;
    if (ends_word(at[1]) && is_digit(*at)) {
        *token = (json_token){.kind = JSON_NUMBER, .text = at, .length = 1, .number = *at - '0'};
        return at + 1;
    }
    return scan_word(at, at + BLOCK, token) ? at + token->length : NULL;
}

/* Up to the value. */
INLINE const char *pass_key(const char *at, json_extent extent) {
    if (*at != '"') return NULL;
    string_reach reach = reach_of_string(at + 1, extent.last);
    return reach.closed && reach.at - at <= MAX_TOKEN_BYTES ? pass_colon(reach.at + 1, extent) : NULL;
}

INLINE bool is_in_object(json_place place) { return place.objects >> place.depth & 1; }
INLINE char closing_bracket(json_place place) { return is_in_object(place) ? '}' : ']'; }

/* From the start of a value, through its opening brackets, to after its first scalar or empty container. */
INLINE json_place descend(json_place place, json_extent extent) {
    while (place.at && (*place.at == '[' || *place.at == '{')) {
        if (place.depth == MAX_NESTING || place.at > extent.last) return (json_place){0};
        place.depth++;
        place.objects = (place.objects & ~(UINT64_MAX << place.depth)) | (uint64_t)(*place.at == '{') << place.depth;
        place.at = pass_space(place.at + 1, extent);
        if (*place.at == closing_bracket(place)) return (json_place){place.at + 1, place.depth - 1, place.objects};
        if (is_in_object(place)) place.at = pass_key(place.at, extent);
    }
    if (place.at) place.at = pass_scalar(place.at, extent);
    return place.at && ends_word(*place.at) ? place : (json_place){0};
}

/* Stops before the bracket that closes depth `floor`, or else after the last value that it has proved. */
static TARGET json_place pass_within(json_place place, json_extent extent, unsigned floor) {
    while (place.at <= extent.last) {
        json_place next = place;
        next.at = pass_space(place.at, extent);
        if (*next.at == ',') {
            next.at = pass_space(next.at + 1, extent);
            if (is_in_object(next)) next.at = pass_key(next.at, extent);
            next = descend(next, extent);
            if (!next.at) break;
        } else if (*next.at == closing_bracket(next) && next.depth > floor) {
            next.at++;
            next.depth--;
        } else {
            break;
        }
        place = next;
    }
    return place;
}

/* An array or an object that lies inside `depth` others. */
static TARGET const char *pass_container(const char *at, json_extent extent, unsigned depth) {
    json_place place = descend((json_place){.at = at, .depth = depth}, extent);
    if (!place.at || place.depth == depth) return place.at;
    place = pass_within(place, extent, depth + 1);
    at = pass_space(place.at, extent);
    return place.depth == depth + 1 && *at == closing_bracket(place) ? at + 1 : NULL;
}

static TARGET void pass_values(json_place *place, const char *end, unsigned floor) {
    if (end - place->at >= JSON_ROOM) *place = pass_within(*place, (json_extent){end - JSON_ROOM, '\n'}, floor);
}

#endif
