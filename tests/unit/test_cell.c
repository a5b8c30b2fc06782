/* What a cell is. */
#include <string.h>

#include "formats/rows/cell.h"
#include "support/check.h"

TEST(numbers_are_read_as_people_write_them) {
    static const struct {
        const char *text;
        double value;
        decimal_mark mark;
        int as_thousands; /* of a ambiguous one */
    } cases[] = {
        {"12", 12, MARK_NONE, 0},
        {"+.5", 0.5, MARK_POINT, 0},
        {"5.", 5, MARK_POINT, 0},
        {"-1,5e3", -1500, MARK_COMMA, 0},
        {"1.234e2", 123.4, MARK_POINT, 0},
        {"0.234", 0.234, MARK_POINT, 0},
        {"1234.567", 1234.567, MARK_POINT, 0},
        {"123,45", 123.45, MARK_COMMA, 0},
        {"1.234", 1.234, MARK_POINT, 1234},
        {"-14,382", -14.382, MARK_COMMA, -14382},
        {"$1,200", 1.2, MARK_COMMA, 1200},
        {"1,234,567", 1234567, MARK_POINT, 0},
        {"1.234.567", 1234567, MARK_COMMA, 0},
        {"1,234.5", 1234.5, MARK_POINT, 0},
        {"1.234,50\u00a0\u20ac", 1234.5, MARK_COMMA, 0},
        {"1\u202f234,5", 1234.5, MARK_COMMA, 0},
        {"1'234.5", 1234.5, MARK_POINT, 0},
        {"12,34,567", 1234567, MARK_POINT, 0},
        {"8.90%", 8.9, MARK_POINT, 0},
        {"-\u00a35", -5, MARK_NONE, 0},
        {"$-5", -5, MARK_NONE, 0},
        {"\u22122.5", -2.5, MARK_POINT, 0},
        {"\u20b9 70", 70, MARK_NONE, 0},
        {"R$ 1.234,50", 1234.5, MARK_COMMA, 0},
        {"12,5 z\u0142", 12.5, MARK_COMMA, 0},
        {"($5.25)", -5.25, MARK_POINT, 0},
        {"$ (5)", -5, MARK_NONE, 0},
        {"1\u2009234", 1234, MARK_NONE, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        numeral got;
        if (!numeral_read(cases[i].text, strlen(cases[i].text), &got) || got.value != cases[i].value ||
            got.mark != cases[i].mark || got.ambiguous != (cases[i].as_thousands != 0) ||
            got.as_thousands != cases[i].as_thousands)
            fail_msg("%s was read as %.17g", cases[i].text, got.value);
    }
}

TEST(other_texts_are_no_numbers) {
    static const char *const words[] = {"",      "-",      "$",       "%",        ".",     "$5%",      "--5",
                                        "1.2.3", "1,23,4", "1.234.5", "1,234,56", "12 34", "1 234 56", "2024-01-02",
                                        "10:30", "5 kg",   "1e",      "1e999",    "inf",   "nan",      "0x10",
                                        "3+",    "<5",     "5\xa3",   "(5)",      "(-$5)", "kr",       "()"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        numeral got;
        if (numeral_read(words[i], strlen(words[i]), &got)) fail_msg("%s was read as %.17g", words[i], got.value);
    }
}

TEST(spaces_around_a_cell_are_no_part_of_it) {
    static const char text[] = " \t\u00a0voil\u00e0 \u00e0\u202f ";
    cell got = cell_trimmed((cell){.text = text, .length = sizeof text - 1, .form = CELL_BARE});
    assert_int_equal(got.length, strlen("voil\u00e0 \u00e0"));
    assert_memory_equal(got.text, "voil\u00e0 \u00e0", got.length);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_people_write_them),
        cmocka_unit_test(other_texts_are_no_numbers),
        cmocka_unit_test(spaces_around_a_cell_are_no_part_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
