/* Numbers in bulk are rounded as strtod rounds them and checked as the tokenizer checks them, by every kernel. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/json/json_runs.h"
#include "support/check.h"
#include "support/json_tables.h"

enum { COUNT = 20000, LONGEST = 40, MARGIN = 200 };

/* A tie between two doubles that has few enough digits to be scanned, or the decimal on either side of it. */
static char *write_near_tie(char *at, uint64_t *seed) {
    int decimals = 1 + (int)test_below(seed, 6);
    uint64_t halves = test_random(seed) >> 10 | UINT64_C(1) << 53 | 1, fives = 1;
    for (int i = 0; i < decimals; i++) fives *= 5;
    uint64_t fraction = halves % (UINT64_C(1) << decimals) * fives + test_below(seed, 3) - 1;
    return at + sprintf(at, "%" PRIu64 ".%0*" PRIu64, halves >> decimals, decimals, fraction);
}

/* The midpoint of two doubles, rounded to as many digits as are scanned. */
static char *write_near_midpoint(char *at, uint64_t *seed) {
    long double midpoint = (long double)(test_random(seed) >> 10 | UINT64_C(1) << 53 | 1);
    return at + sprintf(at, "%.20Lf", midpoint / (long double)(UINT64_C(1) << (44 + test_below(seed, 16))));
}

static char *write_digits(char *at, uint64_t *seed, size_t count) {
    for (size_t i = 0; i < count; i++) *at++ = (char)('0' + test_below(seed, 10));
    return at;
}

static char *write_decimal(char *at, uint64_t *seed) {
    if (test_below(seed, 2)) *at++ = '-';
    uint64_t kind = test_below(seed, 8);
    if (kind == 0) return write_near_tie(at, seed);
    if (kind == 1) return write_near_midpoint(at, seed);
    size_t digits = test_below(seed, 23), whole = test_below(seed, 2) ? 0 : test_below(seed, digits + 1);
    *at++ = (char)(whole ? '1' + test_below(seed, 9) : '0');
    at = write_digits(at, seed, whole);
    if (digits > whole) at = write_digits(stpcpy(at, "."), seed, digits - whole > 20 && kind > 2 ? 20 : digits - whole);
    return test_below(seed, 300) == 0 ? stpcpy(at, "e-7") : at;
}

TEST(numbers_are_rounded_correctly) {
    static char text[COUNT * LONGEST];
    static double want[COUNT], got[COUNT];
    uint64_t seed = 1;
    char *at = stpcpy(text, "[0");
    for (size_t i = 0; i < COUNT; i++) {
        char *start = stpcpy(at, i % 3 ? "," : ",\n ");
        at = write_decimal(start, &seed);
        want[i] = strtod(start, NULL);
    }
    *at++ = ']';
    for (size_t rank = 0; kernel_at(rank); rank++) {
        json_parser json;
        json_start(&json, NULL, &(problem){0});
        json.kernel = kernel_at(rank);
        json_feed(&json, text, (size_t)(at - text));
        assert_true(json_next(&json) && json_next(&json));
        assert_int_equal(json_next_numbers(&json, got, COUNT), COUNT);
        assert_memory_equal(got, want, sizeof want);
    }
}

TEST(a_damaged_matrix_gives_the_same_rows_or_error) {
    static const char likely[] = "[[]],, \n--..00e1\"";
    uint64_t seed = 2;
    for (size_t round = 0; round < 8000; round++) {
        static const char *const numbers[] = {"0", "1", "-0", "10", "0.5", "-12.25", "100.0625"};
        char text[1024], *at = stpcpy(text, "[[");
        size_t width = round % 5 ? round % 5 : 60;
        for (size_t i = 0; i < 60; i++) {
            if (i > 0) at = stpcpy(at, i % width ? ", " : "],[");
            at = stpcpy(at, numbers[test_below(&seed, COUNT_OF(numbers))]);
        }
        size_t length = (size_t)(at - text);
        length += (size_t)sprintf(at, "]]%*s", MARGIN, "");
        text[2 + test_below(&seed, length - MARGIN)] = likely[test_below(&seed, sizeof likely - 1)];
        table_reading how = {.way = round % 5 ? AS_HELD : AS_LONE_COLUMN, .longest_piece = 1};
        recorded_rows want, got;
        read_json_table(&want, how, text, length);
        how.longest_piece = 0;
        for (size_t rank = 0; kernel_at(rank + 1); rank++) {
            kernel_force(kernel_at(rank));
            read_json_table(&got, how, text, length);
            if (!recorded_rows_same(&got, &want)) fail_msg("%s on %s", kernel_in_use()->name, text);
            recorded_rows_end(&got);
        }
        kernel_force(NULL);
        recorded_rows_end(&want);
    }
}

/* Without this, a kernel that always gave up would pass the tests above. */
TEST(vector_kernels_take_plain_numbers_and_rows) {
    const char rows[4 * MARGIN] = "                                ,[1, -2.5],\n [0.125,30],[1]";
    const char members[4 * MARGIN] = ",\"7\": \"no\", \"10\":0.5}";
    for (size_t rank = 0; kernel_at(rank + 1); rank++) {
        double values[NUMBER_BATCH];
        json_span span = {rows, strchr(rows, ','), rows + sizeof rows};
        assert_int_equal(kernel_at(rank)->scan_numbers(&span, 2, values, NUMBER_BATCH), 4);
        assert_memory_equal(values, ((double[]){1, -2.5, 0.125, 30}), 4 * sizeof(double));
        assert_string_equal(span.at, ",[1]");
        span.at = strstr(rows, ", -");
        assert_int_equal(kernel_at(rank)->scan_numbers(&span, 0, values, NUMBER_BATCH), 1);

        keyed_scalars keyed;
        span = (json_span){members, members, members + sizeof members};
        assert_int_equal(kernel_at(rank)->scan_keyed(&span, keyed.keys, keyed.values, KEYED_AT_ONCE), 2);
        assert_int_equal(keyed.keys[1], 10);
        assert_int_equal(keyed.values[0].kind, JSON_STRING);
    }
}

/* Keys that count up, then rise in steps, and then come in any order. */
static uint64_t key_at(size_t index, uint64_t scale) {
    if (index < 100) return index;
    return scale * (index < 200 ? 2 * index : 2 * (index * 7919 % 5003) + 201);
}

TEST(a_row_number_that_comes_again_is_found) {
    static const uint64_t scales[] = {1, UINT64_C(900000000000000)};
    enum { KEYS = 5000 };
    memory_budget budget = {.limit = SIZE_MAX};
    arena *memory = arena_create(&budget);
    for (size_t round = 0; round < 60; round++) {
        uint64_t scale = scales[round % 2], repeated, again = key_at(round * round, scale);
        row_numbers rows = {0};
        for (size_t i = 0; i < KEYS; i++) assert_true(row_numbers_add(&rows, memory, key_at(i, scale)));
        if (round % 3) assert_true(row_numbers_add(&rows, memory, again));
        assert_int_equal(row_numbers_repeat(&rows, memory, &repeated), round % 3 != 0);
        if (round % 3) assert_int_equal(repeated, again);
        assert_int_equal(row_number_at(&rows, round * round), again);
        assert_true(rows.unordered);
    }
    arena_destroy(memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_rounded_correctly),
        cmocka_unit_test(a_damaged_matrix_gives_the_same_rows_or_error),
        cmocka_unit_test(vector_kernels_take_plain_numbers_and_rows),
        cmocka_unit_test(a_row_number_that_comes_again_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
