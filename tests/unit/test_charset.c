/* Bodies in a declared character set. The bytes are those that Python's codecs give. */
#include <string.h>

#include "formats/guess/csv_reader.h"
#include "formats/rows/charset.h"
#include "support/check.h"
#include "support/recorded_rows.h"

#define BYTES(text) (text), sizeof(text) - 1

/* The caller ends `got`. */
static bool read_as(recorded_rows *got, const char *charset, const char *body, size_t length, size_t piece) {
    recorded_rows_start(got);
    arena *memory = got->fault.memory;
    row_reader *csv = csv_reader_new(&got->sink, &(table_dialect){.header = HEADER_ABSENT}, memory, &got->fault);
    row_reader *reader = charset_reader_new(csv, charset, memory, &got->fault);
    return reader && feed_in_pieces(reader, body, length, piece, 0);
}

TEST(text_becomes_utf_8_however_it_is_cut) {
    static const struct {
        const char *charset, *body;
        size_t length;
        const char *rows;
    } cases[] = {
        {"windows-1252", BYTES("K\xf6ln,\x80\n"), "1:K\u00f6ln|\u20ac\n"},
        {"UTF-16", BYTES("\xff\xfez\0,\0\x3d\xd8\x00\xde"), "1:z|\U0001f600\n"},
        {"utf-16", BYTES("\xfe\xff\0z\0,\xd8\x3d\xde\x00"), "1:z|\U0001f600\n"},
        {"utf-16le", BYTES("\xff\xfez\0"), "1:z\n"},
        {"Shift_JIS", BYTES("\x83\x7c,1"), "1:\u30dd|1\n"},
        {"iso-2022-jp", BYTES("\x1b$B%,\x1b(B,1"), "1:\u30ac|1\n"},
        {"windows-1258", BYTES("1,a"), "1:1|a\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t piece = 1; piece <= cases[i].length; piece++) {
            recorded_rows got;
            assert_true(read_as(&got, cases[i].charset, cases[i].body, cases[i].length, piece));
            assert_string_equal(got.rows.text, cases[i].rows);
            recorded_rows_end(&got);
        }
}

TEST(a_piece_may_grow_past_the_buffer) {
    static char body[100000];
    for (size_t i = 0; i < sizeof body; i++) body[i] = "\x80\n"[i % 2];
    recorded_rows got;
    assert_true(read_as(&got, "cp1252", body, sizeof body, sizeof body));
    assert_int_equal(got.row_count, 50000);
    assert_non_null(strstr(got.rows.text, "\n50000:\u20ac\n"));
    recorded_rows_end(&got);
}

TEST(stating_utf_8_changes_nothing) {
    static const char *const spellings[] = {NULL, "utf-8", "UTF8", "utf_8", "utf-8-sig"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        recorded_rows got;
        assert_true(read_as(&got, spellings[i], BYTES("K\xf6ln\n"), 2));
        assert_string_equal(got.rows.text, "1:K\xf6ln\n");
        recorded_rows_end(&got);
    }
}

TEST(refusals_name_charset) {
    static const struct {
        const char *charset, *body;
        size_t length;
        problem_code code;
        uint64_t offset;
    } cases[] = {
        {"klingon", BYTES("1"), PROBLEM_UNSUPPORTED_ENCODING, 0},
        {"", BYTES("1"), PROBLEM_UNSUPPORTED_ENCODING, 0},
        {"ascii//IGNORE", BYTES("1"), PROBLEM_UNSUPPORTED_ENCODING, 0},
        {"windows-1252", BYTES("ab\x81z"), PROBLEM_MALFORMED_BODY, 2},
        {"utf-16le", BYTES("z\0\x3d\xd8z\0"), PROBLEM_MALFORMED_BODY, 2},
        {"utf-16le", BYTES("z\0z"), PROBLEM_MALFORMED_BODY, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t piece = 1; piece <= cases[i].length; piece++) {
            recorded_rows got;
            assert_false(read_as(&got, cases[i].charset, cases[i].body, cases[i].length, piece));
            assert_int_equal(got.fault.code, cases[i].code);
            assert_int_equal(got.fault.position, cases[i].offset);
            assert_non_null(strstr(got.fault.detail, "charset"));
            recorded_rows_end(&got);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_becomes_utf_8_however_it_is_cut),
        cmocka_unit_test(a_piece_may_grow_past_the_buffer),
        cmocka_unit_test(stating_utf_8_changes_nothing),
        cmocka_unit_test(refusals_name_charset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
