/* The fast path for plain decimals, against the C library's strtod. */
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/decimal_scan.h"

/* Scans from a heap block of just the room that the scan may read. Returns how far it got, or -1. */
static int scan(const char *text, char filler, double *value) {
    char *room = malloc(DECIMAL_SCAN_ROOM);
    assert_non_null(room);
    memcpy(memset(room, filler, DECIMAL_SCAN_ROOM), text, strnlen(text, DECIMAL_SCAN_ROOM));
    const char *end = decimal_scan(room, '.', value);
    int length = end ? (int)(end - room) : -1;
    free(room);
    return length;
}

static void expect_as_strtod(const char *text, char filler) {
    double got = 0, want = strtod(text, NULL);
    if (scan(text, filler, &got) != (int)strlen(text) || got != want) fail_msg("%s: got %a, want %a", text, got, want);
}

TEST(up_to_19_digits_are_correctly_rounded) {
    static const char fillers[] = ",/: \n\xb0\xba\xff";
    uint64_t seed = 1;
    for (int trial = 0; trial < 300000; trial++) {
        char text[32] = "-", *at = text + trial % 2;
        uint64_t count = 1 + test_below(&seed, 19), whole = 1 + test_below(&seed, count);
        for (uint64_t i = 0; i < count; i++) {
            if (i == whole) *at++ = '.';
            *at++ = (char)('0' + test_below(&seed, 10));
        }
        expect_as_strtod(text, fillers[test_below(&seed, sizeof fillers)]);
    }
}

TEST(ties_and_extremes) {
    static const char *const texts[] = {"9007199254740993",      "9007199254740995",    "4503599627370496.5",
                                        "4503599627370497.5",    "9999999999999999999", "0.9999999999999999999",
                                        "0.0000000000000000001", "0.00000000000000000", "999999999999999"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) expect_as_strtod(texts[i], ',');
}

TEST(the_rest_is_declined) {
    static const char *const texts[] = {
        "", "-", "+1", ".5", "1.", "-.5", "--1", "18446744073709551617", "1.0000000000000000001"};
    double value;
    for (size_t i = 0; i < COUNT_OF(texts); i++) assert_int_equal(scan(texts[i], ',', &value), -1);
    assert_int_equal(scan("-1111111111111111111111111.", '1', &value), -1);
    assert_int_equal(scan("1.5e3", ',', &value), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(up_to_19_digits_are_correctly_rounded),
        cmocka_unit_test(ties_and_extremes),
        cmocka_unit_test(the_rest_is_declined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
