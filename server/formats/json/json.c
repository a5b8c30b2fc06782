#include "formats/json/json.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "formats/json/json_lexer.h"
#include "formats/json/json_string.h"

/* The token that the last piece ended in. A word is a number or a literal. */
enum { NO_TOKEN, IN_WORD, IN_STRING };

void json_start(json_parser *json, arena *memory, problem *fault) {
    memset(json, 0, offsetof(json_parser, held));
    json->memory = memory;
    json->fault = fault;
    json->kernel = kernel_in_use();
    json->piece = json->at = json->end = "";
}

void json_start_line(json_parser *json, arena *memory, problem *fault, uint64_t line) {
    json_start(json, memory, fault);
    json->line = line;
    json->in_table = true;
}

void json_feed(json_parser *json, const char *piece, size_t length) {
    json->piece_offset = json_offset(json);
    json->piece = json->at = piece;
    json->end = piece + length;
}

uint64_t json_offset(const json_parser *json) { return json->piece_offset + (uint64_t)(json->at - json->piece); }

void json_hold(json_parser *json, const char *text, size_t length) {
    size_t room = sizeof json->held - json->held_length;
    if (length > room) length = room;
    memcpy(json->held + json->held_length, text, length);
    json->held_length += length;
}

/* ---- Errors ---- */

static bool refuse_at(json_parser *json, problem_code code, uint64_t offset, const char *what) {
    if (json->line) {
        problem_at_line(json->fault, json->line);
        return refuse(json->fault, code, NULL, "at byte %" PRIu64 " of line %" PRIu64 ": %s", offset, json->line, what);
    }
    problem_at_offset(json->fault, offset);
    return refuse(json->fault, code, NULL, "at byte %" PRIu64 " of the body: %s", offset, what);
}

bool json_refuse_syntax(json_parser *json, uint64_t offset, const char *what) {
    return refuse_at(json, PROBLEM_MALFORMED_BODY, offset, what);
}

static bool refuse_length(json_parser *json) {
    return refuse_at(json, PROBLEM_TOO_LARGE, json->token_offset,
                     phrase(json->memory, "one number or name may take %d bytes (1 KiB)", MAX_TOKEN_BYTES));
}

static __attribute__((cold)) bool refuse_unexpected(json_parser *json) {
    static const char *const wanted[] = {
        [VALUE] = "expected a value (JSON allows no comma after the last)",
        [VALUE_OR_END] = "expected a value or ]",
        [KEY] = "expected a name in double quotes (JSON allows no comma after the last member)",
        [KEY_OR_END] = "expected a name in double quotes, or }",
        [COLON] = "expected a colon after the name",
        [NOTHING] = ("more follows the end of the JSON value; send one object, or for JSON Lines "
                     "'Content-Type: application/x-ndjson', by curl's --data-binary"),
    };
    const char *what = wanted[json->expects];
    if (json->expects == COMMA_OR_END) what = in_object(json) ? "expected a comma or }" : "expected a comma or ]";
    if (json->expects < VALUE)
        what = "a JSON body is UTF-8 and starts with { or [. For CSV, add the header 'Content-Type: text/csv' and use "
               "curl's --data-binary, since -d drops line ends. Fields written as name=value go in the query string";
    if (json->line && json->expects < VALUE)
        what = "a line of JSON Lines is one record, such as {\"y\": 1}; list any other line in `skip`, and name any "
               "`charset` but UTF-8";
    if (json->line && json->expects == NOTHING)
        what = "more follows the record; JSON Lines has one record on a line, with no comma after it, and its lines "
               "end in LF or CRLF";
    return json_refuse_syntax(json, json_offset(json), what);
}

/* ---- Words ---- */

/* Reads the word at `at` into the token, if it is valid and what ends it comes before `end`. */
HOT bool read_word(json_parser *json, const char *at, const char *end) {
    if (!scan_word(at, end, &json->token)) return false;
    json->expects = COMMA_OR_END;
    return true;
}

/* Gathers a word that spans pieces, or is wrong. So all errors in words are found here, however the body was cut. */
static bool continue_word(json_parser *json) {
    const char *start = json->at;
    while (json->at < json->end && !ends_word(*json->at)) json->at++;
    json_hold(json, start, (size_t)(json->at - start));
    if (json->held_length > MAX_TOKEN_BYTES) return refuse_length(json);
    if (json->at == json->end) return false;
    json->unfinished = NO_TOKEN;
    json->held[json->held_length] = ' ';
    return read_word(json, json->held, json->held + json->held_length + 1) ||
           json_refuse_syntax(
               json, json->token_offset,
               "this is no JSON value; write numbers as 0.5 or 1e-3, text in double quotes, and true, false "
               "and null in lower case");
}

/* ---- Strings ---- */

HOT bool string_token(json_parser *json, const char *text, size_t length) {
    bool is_key = expects_key(json);
    json->token.kind = is_key ? JSON_KEY : JSON_STRING;
    json->token.text = text;
    json->token.length = length;
    json->expects = is_key ? COLON : COMMA_OR_END;
    return true;
}

static bool continue_string(json_parser *json) {
    if (!json_decode_string(json)) return false;
    json->unfinished = NO_TOKEN;
    string_token(json, json->held, json->held_length);
    if (json->held_length <= MAX_TOKEN_BYTES) return true;
    if (json->token.kind == JSON_KEY) return refuse_length(json);
    json->token = (json_token){.kind = JSON_LONG_STRING, .text = ""};
    return true;
}

/* ---- Tokens ---- */

static bool continue_token(json_parser *json) {
    return json->unfinished == IN_WORD ? continue_word(json) : continue_string(json);
}

static __attribute__((noinline)) bool read_slowly(json_parser *json, unsigned char kind) {
    json->token_offset = json_offset(json);
    json->at += kind == IN_STRING;
    json->unfinished = kind;
    bool is_dropped = kind == IN_STRING && json->drops_text && !expects_key(json);
    json->held_length = is_dropped ? MAX_TOKEN_BYTES + 1 : 0;
    return continue_token(json);
}

HOT bool read_string(json_parser *json) {
    const char *text = json->at + 1, *end = json->end - text > MAX_TOKEN_BYTES ? text + MAX_TOKEN_BYTES : json->end;
    const char *at = skip_plain_text(text, end);
    if (at == end || *at != '"') return read_slowly(json, IN_STRING);
    json->at = at + 1;
    return string_token(json, text, (size_t)(at - text));
}

static bool open_container(json_parser *json, bool is_object) {
    if (json->depth == MAX_NESTING)
        return refuse_at(json, PROBLEM_TOO_LARGE, json_offset(json),
                         phrase(json->memory, "nesting may go %d levels deep", MAX_NESTING));
    json->at++;
    json->depth++;
    json->objects = (json->objects & ~(UINT64_MAX << json->depth)) | (uint64_t)is_object << json->depth;
    json->token.kind = is_object ? JSON_OBJECT : JSON_ARRAY;
    json->expects = is_object ? KEY_OR_END : VALUE_OR_END;
    return true;
}

HOT bool close_container(json_parser *json) {
    if (*json->at != (in_object(json) ? '}' : ']')) return refuse_unexpected(json);
    json->at++;
    json->token.kind = in_object(json) ? JSON_OBJECT_END : JSON_ARRAY_END;
    json->expects = --json->depth > 0 ? COMMA_OR_END : NOTHING;
    return true;
}

HOT bool read_value(json_parser *json) {
    char byte = *json->at;
    if (byte == '"') return json->drops_text ? read_slowly(json, IN_STRING) : read_string(json);
    if (byte == '{' || byte == '[') return open_container(json, byte == '{');
    if (ends_word(byte)) return refuse_unexpected(json);
    if (!read_word(json, json->at, json->end)) return read_slowly(json, IN_WORD);
    json->at += json->token.length;
    return true;
}

/* Moves to the next byte that is not white space, if this piece has one. */
HOT bool has_more(json_parser *json) {
    json->at = skip_space(json->at, json->end);
    return json->at < json->end;
}

/* Passes a comma or colon. */
HOT bool pass(json_parser *json, unsigned char then_expects) {
    json->at++;
    json->expects = then_expects;
    return has_more(json);
}

static bool start_body(json_parser *json) {
    static const char byte_order_mark[] = BYTE_ORDER_MARK;
    while (json_offset(json) == json->expects && *json->at == byte_order_mark[json->expects])
        if (!pass(json, (unsigned char)((json->expects + 1) % 3))) return false;
    if (json->expects != BODY || (*json->at != '{' && *json->at != '[')) return refuse_unexpected(json);
    return open_container(json, *json->at == '{');
}

HOT bool read_key(json_parser *json) { return *json->at == '"' ? read_string(json) : refuse_unexpected(json); }

bool json_next(json_parser *json) {
    if (json->unfinished) return continue_token(json);
    if (!has_more(json)) return false;
    char byte = *json->at;
    switch (json->expects) {
    case COMMA_OR_END:
        if (byte != ',') return close_container(json);
        return in_object(json) ? pass(json, KEY) && read_key(json) : pass(json, VALUE) && read_value(json);
    case COLON:
        return byte == ':' ? pass(json, VALUE) && read_value(json) : refuse_unexpected(json);
    case KEY_OR_END:
        return byte == '}' ? close_container(json) : read_key(json);
    case KEY:
        return read_key(json);
    case VALUE_OR_END:
        return byte == ']' ? close_container(json) : read_value(json);
    case VALUE:
        return read_value(json);
    case NOTHING:
        return refuse_unexpected(json);
    default:
        return start_body(json);
    }
}

bool json_finish(json_parser *json) {
    if (json->expects == NOTHING || json->expects == BODY) return true;
    if (json->line)
        return json_refuse_syntax(json, json_offset(json),
                                  "the line ends before its record does; is the file cut short? JSON Lines has each "
                                  "record on one line, as `jq -c` writes it");
    return json_refuse_syntax(json, json_offset(json),
                              "the body ends before its JSON does; is a bracket or a quote missing?");
}

const char *json_describe(const json_parser *json) {
    const json_token *token = &json->token;
    switch (token->kind) {
    case JSON_OBJECT:
        return "an object";
    case JSON_ARRAY:
        return "an array";
    case JSON_OBJECT_END:
    case JSON_ARRAY_END:
        return "empty";
    case JSON_LONG_STRING:
        return "a string of over 1 KiB";
    default: {
        const char *quote = token->kind == JSON_KEY || token->kind == JSON_STRING ? "\"" : "";
        return phrase(json->memory, "%s%.*s%s", quote, (int)token->length, token->text, quote);
    }
    }
}
