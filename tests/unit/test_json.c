/* The tokenizer's grammar, whole and a byte at a time. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/json/json.h"
#include "support/check.h"

/* The tokens with spaces between, or the error and its offset. */
static void assert_reads_in_pieces(const char *text, size_t piece, const char *want) {
    static const char *const brackets[] = {"{", "[", "}", "]"};
    memory_budget budget = {.limit = SIZE_MAX};
    problem fault = {.memory = arena_create(&budget)};
    json_parser json;
    json_start(&json, fault.memory, &fault);
    const char *got = "";
    for (size_t at = 0, length = strlen(text); at < length && !fault.code; at += piece) {
        json_feed(&json, text + at, length - at < piece ? length - at : piece);
        while (json_next(&json)) {
            json_kind kind = json.token.kind;
            const char *token = kind == JSON_NUMBER      ? phrase(fault.memory, "%.17g", json.token.number)
                                : kind <= JSON_ARRAY_END ? brackets[kind]
                                                         : json_describe(&json);
            got = phrase(fault.memory, "%s%s%s%s", got, *got ? " " : "", token, kind == JSON_KEY ? ":" : "");
        }
    }
    if (fault.code || !json_finish(&json))
        got = phrase(fault.memory, "%s at %" PRIu64, problem_types[fault.code].code, fault.position);
    if (strcmp(got, want) != 0) fail_msg("%.60s in pieces of %zu: got %.200s, want %.200s", text, piece, got, want);
    arena_destroy(fault.memory);
}

static void assert_reads(const char *text, const char *want) {
    static const size_t pieces[] = {1, 2, 3, 7, 1 << 20};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) assert_reads_in_pieces(text, pieces[i], want);
}

TEST(valid_text_gives_its_tokens) {
    assert_reads(" \r\n", "");
    assert_reads("\xef\xbb\xbf {\"a\" :\t[ ] ,\"\":{}}\n", "{ \"a\": [ ] \"\": { } }");
    assert_reads("[0,-12,0.5,1e2,-25E-2,12345678901234567890,1e999]",
                 "[ 0 -12 0.5 100 -0.25 1.2345678901234567e+19 inf ]");
    assert_reads("[true,false,null,NaN,Infinity,-Infinity]", "[ true false null NaN inf -inf ]");
    assert_reads("[\"a\\n\\\"\\/\\\\\",\"\\u00e9\\uD83D\\ude00\",\"\xe6\x97\xa5\"]",
                 "[ \"a\n\"/\\\" \"\xc3\xa9\xf0\x9f\x98\x80\" \"\xe6\x97\xa5\" ]");
}

TEST(an_error_names_its_byte) {
    static const struct {
        const char *text;
        int offset;
    } cases[] = {
        {"1", 0},
        {"a,b\n", 0},
        {"\xef\xbb[]", 2},
        {" \xef\xbb\xbf[]", 1},
        {"[1,0", 4},
        {"[1 0]", 3},
        {"[1,]", 3},
        {"[,1]", 1},
        {"[1}", 2},
        {"[]]", 2},
        {"{} x", 3},
        {"{1:2}", 1},
        {"{\"a\" 1}", 5},
        {"{\"a\":1,}", 7},
        {"{\"a\":}", 5},
        {"[01]", 1},
        {"[1.]", 1},
        {"[.5]", 1},
        {"[+1]", 1},
        {"[1e]", 1},
        {"[1.e2]", 1},
        {"[-]", 1},
        {"[1.0.0]", 1},
        {"[True]", 1},
        {"[nulll]", 1},
        {"[nan]", 1},
        {"['a']", 1},
        {"[\"a\nb\"]", 3},
        {"[\"\\x\"]", 2},
        {"[\"\\u12g4\"]", 2},
        {"[\"\\u0000\"]", 2},
        {"[\"\\ud800\"]", 2},
        {"[\"\\udc00\"]", 2},
        {"[\"\\ud800\\u0041\"]", 2},
        {"[\"\xff\"]", 1},
        {"[\"\xc3\"]", 1},
        {"[\"\xed\xa0\x80\"]", 1},
        {"[\"abc", 5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char want[40];
        snprintf(want, sizeof want, "malformed_body at %d", cases[i].offset);
        assert_reads(cases[i].text, want);
    }
}

static const char *padded(const char *before, char filler, size_t count, const char *after) {
    static char text[2 * MAX_TOKEN_BYTES];
    char *middle = stpcpy(text, before);
    memcpy((char *)memset(middle, filler, count) + count, after, strlen(after) + 1);
    return text;
}

TEST(tokens_and_nesting_have_limits) {
    assert_reads(padded("[1.", '0', MAX_TOKEN_BYTES - 2, "]"), "[ 1 ]");
    assert_reads(padded("[1.", '0', MAX_TOKEN_BYTES - 1, "]"), "too_large at 1");
    assert_reads(padded("{\"", 'k', MAX_TOKEN_BYTES, "\"}"), "malformed_body at 1027");
    assert_reads(padded("{\"", 'k', MAX_TOKEN_BYTES + 1, "\"}"), "too_large at 1");
    assert_reads(padded("[\"", 'v', MAX_TOKEN_BYTES + 1, "\\n\",2]"), "[ a string of over 1 KiB 2 ]");
    assert_reads(padded("", '[', MAX_NESTING, ""), "malformed_body at 32");
    assert_reads(padded("", '[', MAX_NESTING + 1, ""), "too_large at 32");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_text_gives_its_tokens),
        cmocka_unit_test(an_error_names_its_byte),
        cmocka_unit_test(tokens_and_nesting_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
