#include "formats/json/json_string.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "formats/json/json_lexer.h"

enum { UNIT_LENGTH = sizeof "\\u0000" - 1 };
enum { INCOMPLETE = -2 }; /* as libunistring says of the first part of a character */

static bool refuse_escape(json_parser *json, const char *what) {
    return json_refuse_syntax(json, json_offset(json) - json->escape_length, what);
}

/* Whether the latest byte of an escape fits \uXXXX, or two of those. */
static bool fits_unicode_escape(char byte, size_t position) {
    position %= UNIT_LENGTH;
    return position < 2 ? byte == "\\u"[position] : isxdigit((unsigned char)byte);
}

/* What has been read after the lone half is taken up again, from its last byte. */
static bool meet_lone_surrogate(json_parser *json) {
    if (!json->in_table || expects_key(json))
        return refuse_escape(json, "this escape is half of a surrogate pair, which is no character");
    json_hold(json, "\xff", 1);
    json->escape_length -= UNIT_LENGTH;
    if (json->escape_length == 0) return true;
    json->escape_length--;
    json->at--;
    memmove(json->escape, json->escape + UNIT_LENGTH, json->escape_length);
    return true;
}

static bool continue_unicode_escape(json_parser *json, char byte) {
    size_t length = json->escape_length;
    if (!fits_unicode_escape(byte, length - 1))
        return length > UNIT_LENGTH ? meet_lone_surrogate(json)
                                    : refuse_escape(json, "JSON has no such escape; write \\ as \\\\");
    if (length % UNIT_LENGTH != 0) return true;

    json->escape[length] = '\0';
    uint16_t units[2];
    size_t unit_count = length / UNIT_LENGTH;
    for (size_t i = 0; i < unit_count; i++) units[i] = (uint16_t)strtoul(json->escape + i * UNIT_LENGTH + 2, NULL, 16);
    ucs4_t character;
    int decoded = u16_mbtoucr(&character, units, unit_count);
    if (decoded == INCOMPLETE) return true; /* the first half of a pair */
    if (decoded < 0) return meet_lone_surrogate(json);
    if (character == 0 && !json->in_table) return refuse_escape(json, "text may not hold \\u0000");
    uint8_t utf8[4];
    json_hold(json, (const char *)utf8, (size_t)u8_uctomb(utf8, character, sizeof utf8));
    json->escape_length = 0;
    return true;
}

static bool continue_escape(json_parser *json, char byte) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    json->escape[json->escape_length++] = byte;
    const char *letter = json->escape_length == 2 ? memchr(letters, byte, sizeof letters - 1) : NULL;
    if (!letter) return continue_unicode_escape(json, byte);
    json_hold(json, &meanings[letter - letters], 1);
    json->escape_length = 0;
    return true;
}

static bool refuse_bytes(json_parser *json) {
    if (!json->line)
        return json_refuse_syntax(json, json->token_offset, "this string is not UTF-8; save the file as UTF-8");
    problem_remedy(json->fault, SET_TEXT("charset", "windows-1252"));
    return json_refuse_syntax(
        json, json->token_offset,
        "this string is not UTF-8; save the file as UTF-8, or name its `charset`, such as windows-1252");
}

/* Takes a byte of a character beyond ASCII. Its bytes wait where those of an escape do, since it may span pieces. */
static bool continue_character(json_parser *json, char byte) {
    json->escape[json->escape_length++] = byte;
    ucs4_t character;
    int length = u8_mbtoucr(&character, (const uint8_t *)json->escape, json->escape_length);
    if (length == INCOMPLETE) return true;
    if (length < 0) return refuse_bytes(json);
    json_hold(json, json->escape, json->escape_length);
    json->escape_length = 0;
    return true;
}

bool json_decode_string(json_parser *json) {
    bool may_pass = json->kernel->pass_text != NULL;
    while (json->at < json->end) {
        if (may_pass && json->held_length > MAX_TOKEN_BYTES && json->escape_length == 0) {
            json->at = json->kernel->pass_text(json->at, json->end);
            may_pass = false;
            continue;
        }
        const char *run = json->at, *at = run;
        const char *first = json->escape_length > 0 ? json->escape : at;
        if (*first == '\\' || (signed char)*first < 0) {
            json->at++;
            if (!(*first == '\\' ? continue_escape(json, *at) : continue_character(json, *at))) return false;
            continue;
        }
        if (*at == '"') {
            json->at++;
            return true;
        }
        at = skip_plain_text(at, json->end - at > MAX_TOKEN_BYTES ? at + MAX_TOKEN_BYTES : json->end);
        if (at == run)
            return json_refuse_syntax(
                json, json_offset(json),
                "a string holds a raw line end or control character; close the string, or escape it");
        json_hold(json, run, (size_t)(at - run));
        json->at = at;
    }
    return false;
}

size_t json_unescape(const char *text, size_t length, char decoded[MAX_TOKEN_BYTES + 1]) {
    json_parser json;
    json_start(&json, NULL, NULL);
    json.in_table = true;
    json_feed(&json, text, length);
    json_decode_string(&json);
    memcpy(decoded, json.held, json.held_length);
    return json.held_length;
}
