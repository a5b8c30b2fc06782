/* Numbers to and from text, against the C library. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "base/number.h"
#include "support/check.h"

TEST(numbers_print_in_their_shortest_form) {
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0, "0"},
        {-0.0, "0"},
        {0.8, "0.8"},
        {-62.5, "-62.5"},
        {100000, "100000"},
        {0.1 + 0.2, "0.30000000000000004"},
        {0x1p53 - 1, "9007199254740991"},
        {1e16, "1e16"},
        {1e-6, "0.000001"},
        {7.5e-7, "7.5e-7"},
        {0.9999999999999999, "0.9999999999999999"},
        {5e-324, "5e-324"},
        {-DBL_MAX, "-1.7976931348623157e308"},
        {INFINITY, "Infinity"},
        {-INFINITY, "-Infinity"},
        {NAN, "NaN"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_string_equal(number_text(cases[i].value).text, cases[i].text);
}

TEST(every_double_reads_back_through_strtod) {
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        uint64_t bits = test_random(&seed);
        double value;
        memcpy(&value, &bits, sizeof value);
        if (i % 2) value = (double)(bits >> test_below(&seed, 64)) / pow(10, (double)test_below(&seed, 26));
        if (isfinite(value)) assert_true(strtod(number_text(value).text, NULL) == value);
    }
}

TEST(a_decimal_rounds_as_strtod_does) {
    uint64_t seed = 3;
    for (int i = 0; i < 200000; i++) {
        decimal value = {test_random(&seed) >> test_below(&seed, 64), -(int)test_below(&seed, 20)};
        if (i % 2) { /* on or beside a tie: an odd integer of 54 bits lies halfway between two doubles */
            value.exponent = -(int)test_below(&seed, 4);
            uint64_t tie = test_random(&seed) >> 11 | UINT64_C(1) << 53 | 1;
            value.digits = tie * powers_of_ten[-value.exponent] + test_below(&seed, 3) - 1;
        }
        char text[NUMBER_TEXT_SIZE];
        snprintf(text, sizeof text, "%" PRIu64 "e%d", value.digits, value.exponent);
        assert_close(text, decimal_nearest(value), strtod(text, NULL), 0);
    }
}

TEST(counts_print_as_printf_does) {
    uint64_t seed = 2;
    for (int i = 0; i < 100000; i++) {
        uint64_t count = i < 40 ? (uint64_t)pow(10, i >> 1) - i % 2 : test_random(&seed) >> test_below(&seed, 64);
        char got[NUMBER_TEXT_SIZE], want[NUMBER_TEXT_SIZE];
        *count_print(got, count) = '\0';
        snprintf(want, sizeof want, "%" PRIu64, count);
        assert_string_equal(got, want);
    }
}

TEST(a_count_is_exactly_whole_and_in_range) {
    static const char *const tens[] = {"10", "10.0", "1e1", "1E+1", "100e-1", "0.001e4", "+10", "10."};
    static const char *const others[] = {"10.5",
                                         "-1",
                                         "1e-999",
                                         "10.00000000000000000001",
                                         "9007199254740992",
                                         "9007199254740990.5",
                                         "1e999",
                                         "nan",
                                         "inf",
                                         "",
                                         "+",
                                         "1 0",
                                         "0x10"};
    uint64_t count;
    for (size_t i = 0; i < COUNT_OF(tens); i++)
        assert_true(count_read(tens[i], strlen(tens[i]), &count) && count == 10);
    for (size_t i = 0; i < COUNT_OF(others); i++) assert_false(count_read(others[i], strlen(others[i]), &count));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_print_in_their_shortest_form),
        cmocka_unit_test(every_double_reads_back_through_strtod),
        cmocka_unit_test(a_decimal_rounds_as_strtod_does),
        cmocka_unit_test(counts_print_as_printf_does),
        cmocka_unit_test(a_count_is_exactly_whole_and_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
