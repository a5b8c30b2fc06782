/* For the tokenizer and its fast paths: its states, and the spelling of white space, numbers and literals. */
#ifndef FORMATS_JSON_JSON_LEXER_H
#define FORMATS_JSON_JSON_LEXER_H

#include <math.h>

#include "base/decimal_scan.h"
#include "base/sizes.h"
#include "base/text.h"
#include "formats/json/json.h"

#define HOT static inline __attribute__((always_inline))

/* What the grammar allows next. The first three come in the order of the bytes of a byte order mark. */
enum { BODY, MARK_SECOND, MARK_THIRD, VALUE, VALUE_OR_END, KEY, KEY_OR_END, COLON, COMMA_OR_END, NOTHING };

enum { SPACE = 1, PUNCTUATION = 2 };
static const unsigned char byte_classes[256] = {
    [' '] = SPACE,       ['\n'] = SPACE,      ['\r'] = SPACE,      ['\t'] = SPACE,
    [','] = PUNCTUATION, [':'] = PUNCTUATION, ['"'] = PUNCTUATION, ['['] = PUNCTUATION,
    [']'] = PUNCTUATION, ['{'] = PUNCTUATION, ['}'] = PUNCTUATION,
};

HOT bool ends_word(char byte) { return byte_classes[(unsigned char)byte] != 0; }
HOT bool expects_key(const json_parser *json) { return json->expects == KEY || json->expects == KEY_OR_END; }
HOT bool in_object(const json_parser *json) { return json->objects >> json->depth & 1; }

HOT const char *skip_space(const char *at, const char *end) {
    while (at < end && byte_classes[(unsigned char)*at] == SPACE) at++;
    return at;
}

/* Passes the bytes of a string that are ASCII and stand for themselves. */
HOT const char *skip_plain_text(const char *at, const char *end) {
    while (at < end && (signed char)*at >= ' ' && *at != '"' && *at != '\\') at++;
    return at;
}

/* The end of a plain decimal that is a whole word, or NULL. */
HOT const char *scan_plain_number(const char *at, const char *end, double *value) {
    if (end - at < DECIMAL_SCAN_ROOM || has_leading_zero(at + (*at == '-'))) return NULL;
    const char *after = decimal_scan(at, '.', value);
    return after && ends_word(*after) ? after : NULL;
}

/* The end of the number that starts at `at`, or NULL. This checks only what JSON forbids and decimal_parse allows. */
static inline const char *scan_any_number(const char *at, const char *end, double *value) {
    const char *digits = at + (*at == '-'), *after = digits;
    while (after < end && is_digit(*after)) after++;
    if (after == digits || after == end || has_leading_zero(digits)) return NULL;
    if (*after == '.' && (after + 1 == end || !is_digit(after[1]))) return NULL;
    return decimal_parse(at, end, '.', value);
}

HOT const char *scan_literal(const char *at, const char *end, json_token *token) {
    static const struct {
        const char *text;
        size_t length;
        json_kind kind;
        double number;
    } literals[] = {
        {"true", 4, JSON_TRUE, 1},
        {"false", 5, JSON_FALSE, 0},
        {"null", 4, JSON_NULL, NAN},
        {"NaN", 3, JSON_NAN, NAN},
        {"Infinity", 8, JSON_NUMBER, INFINITY},
        {"-Infinity", 9, JSON_NUMBER, -INFINITY},
    };
#pragma GCC unroll 6
    for (size_t i = 0; i < COUNT_OF(literals); i++) {
        if ((size_t)(end - at) < literals[i].length || memcmp(at, literals[i].text, literals[i].length) != 0) continue;
        token->kind = literals[i].kind;
        token->number = literals[i].number;
        return at + literals[i].length;
    }
    return NULL;
}

/* Whether a scan from `at` to `after` took a whole word, within the limit. */
HOT bool is_whole_word(const char *at, const char *after, const char *end) {
    return after && after < end && ends_word(*after) && after - at <= MAX_TOKEN_BYTES;
}

/* Reads the number or literal at `at`, if it is valid and what ends it comes before `end`. */
HOT bool scan_word(const char *at, const char *end, json_token *token) {
    token->kind = JSON_NUMBER;
    const char *after = scan_plain_number(at, end, &token->number);
    if (!after) {
        after = scan_literal(at, end, token);
        if (!after) after = scan_any_number(at, end, &token->number);
        if (!is_whole_word(at, after, end)) return false;
    }
    token->text = at;
    token->length = (size_t)(after - at);
    return true;
}

#endif
