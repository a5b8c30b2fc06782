/* Runs of decimal cells, by every kernel that has the scan, against strtod. */
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/rows/decimal_runs.h"
#include "support/check.h"

static char texts[BLOCK_ROWS][2 * CELL_READABLE];
static cell cells[BLOCK_ROWS];

static void set_cell(size_t row, const char *text) {
    snprintf(texts[row], sizeof texts[row], "%s777", text); /* what follows a cell is no part of it */
    cells[row] = (cell){.text = texts[row], .length = (uint32_t)strlen(text), .form = CELL_BARE};
}

static void check_run(uint64_t *seed, size_t count, size_t odd_row, const char *odd, uint64_t most_decimals) {
    double want[BLOCK_ROWS] = {0}, got[BLOCK_ROWS] = {0};
    for (size_t row = 0; row < count; row++) {
        char text[32];
        snprintf(text, sizeof text, "%.*f", (int)test_below(seed, most_decimals + 1), 2000 * test_uniform(seed) - 1000);
        want[row] = strtod(text, NULL);
        set_cell(row, row == odd_row ? odd : text);
    }
    decimal_runs runs;
    if (!decimal_runs_start(&runs, cells, count)) return;
    size_t read = decimal_runs_read(&runs, 0, got);
    if (odd_row >= count)
        assert_int_equal(read, count);
    else
        assert_in_range(read, 0, odd_row);
    for (size_t row = 0; row < read; row++) assert_close(texts[row], got[row], want[row], 0);
    if (odd_row + 1 >= count) return;
    assert_int_equal(decimal_runs_read(&runs, odd_row + 1, got), count - odd_row - 1);
    assert_close("after the odd cell", got[0], want[odd_row + 1], 0);
}

TEST(plain_decimals_are_exact_and_no_odd_cell_is_taken) {
    static const char *const odd[] = {"",
                                      "NA",
                                      "1,5",
                                      "1,",
                                      ",1",
                                      "1 5",
                                      "1.5 x",
                                      "007",
                                      "1e5",
                                      "1.",
                                      "-",
                                      "1.2.3",
                                      "8.9%",
                                      "1]",
                                      ".5",
                                      "-.5",
                                      "-01",
                                      "1-",
                                      "--1",
                                      "1\xff",
                                      "1/2",
                                      "1:",
                                      "0.11111111111111111111111111111111111"};
    uint64_t seed = 1;
    for (size_t rank = 0; kernel_at(rank); rank++) {
        kernel_force(kernel_at(rank));
        for (size_t count = 1; count <= BLOCK_ROWS; count++) {
            for (uint64_t most_decimals = 3; most_decimals <= 17; most_decimals += 14) { /* with 3, each fits a word */
                check_run(&seed, count, count, NULL, most_decimals);
                check_run(&seed, count, test_below(&seed, count), odd[count % COUNT_OF(odd)], most_decimals);
            }
        }
    }
    kernel_force(NULL);
}

/* Every text of up to six of these bytes, against the grammar of JSON's numbers without exponents. */
TEST(short_cells_are_taken_exactly_where_json_would) {
    static const char alphabet[] = "-.09x";
    regex_t grammar;
    assert_int_equal(regcomp(&grammar, "^-?(0|9[09]*)(\\.[09]+)?$", REG_EXTENDED | REG_NOSUB), 0);
    for (size_t rank = 0; kernel_at(rank)->scan_numbers; rank++) {
        kernel_force(kernel_at(rank));
        for (unsigned number = 1; number < 20000; number++) {
            char text[CELL_READABLE] = {0}, *end = text;
            for (unsigned rest = number; rest > 0; rest = (rest - 1) / 5) *end++ = alphabet[(rest - 1) % 5];
            set_cell(0, text);
            decimal_runs runs;
            double got, want = strtod(text, NULL);
            assert_true(decimal_runs_start(&runs, cells, 1));
            size_t read = decimal_runs_read(&runs, 0, &got);
            assert_int_equal(read, regexec(&grammar, text, 0, NULL, 0) == 0);
            if (read > 0) assert_memory_equal(&got, &want, sizeof got);
        }
    }
    kernel_force(NULL);
    regfree(&grammar);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(plain_decimals_are_exact_and_no_odd_cell_is_taken),
                                       cmocka_unit_test(short_cells_are_taken_exactly_where_json_would)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
