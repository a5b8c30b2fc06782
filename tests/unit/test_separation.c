/* The verdict on separation, against a linear programme and on designs built to have one. */
#include <math.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/regression.h"

/* Ties, dummies, counts, and no intercept, all from integer arithmetic so that every machine makes the same designs. */
static const bern_design *small_design(uint64_t *seed) {
    static const int64_t spans[] = {2, 3, 5, 41, 2001};
    size_t rows = 4 + test_below(seed, 22), columns = 1 + test_below(seed, 5);
    owned_design *d = blank_design(rows, columns);
    int64_t logits[32] = {0};
    for (size_t j = 0; j < columns; j++) {
        int64_t span = spans[test_below(seed, COUNT_OF(spans))], effect = (int64_t)test_below(seed, 5) - 2;
        bool next_level = span == 2 && j > 0 && test_below(seed, 2); /* 0 wherever the column before is not */
        for (size_t i = 0; i < rows; i++) {
            int64_t x =
                next_level && d->x[j - 1][i] != 0 ? 0 : (int64_t)test_below(seed, (uint64_t)span) - (span - 1) / 2;
            d->x[j][i] = (double)x / (span > 5 ? 10 : 1);
            logits[i] += 100 * effect * x / span;
        }
    }
    d->design.intercept = test_below(seed, 4) > 0;
    bool counted = test_below(seed, 3) == 0;
    if (counted) d->design.trials = d->trials;
    for (size_t i = 0; i < rows; i++) {
        d->trials[i] = counted && i > 0 ? (double)test_below(seed, 4) : 1;
        for (int trial = 0; trial < d->trials[i]; trial++)
            d->successes[i] += (int64_t)test_below(seed, 200) - 100 < logits[i];
    }
    return &d->design;
}

/* Two hexadecimal digits a design, with bit j set where SciPy's linprog finds a direction that moves term j and along
 * which no row's likelihood falls. Collinear terms were left out first. */
static const char verdicts[] =
    "3f001f030000001f1f00003f1b1f00000f001f003f00003f00003f0f0f171f2f02003f00070000000000000f3f001f003f03040700000000"
    "00000304010f03000000003f021f1f1f000f0000001f070f1f001f2f0f0100000000000800000f031f000017003f0700003f0000003f071f"
    "0f00370000001f1f00003f001b0f00000000000000000007000000000000170f0007000307000003003f0007001f00020000071f0000003e"
    "3f01010b00000007003f1f0000000f3f0007003f001f00000302000000141b031f00001d0f030f0007003f0000041f3f1f031f073f1f020f"
    "0000000001000f00003f011f0800000700000000000000000000040200000002000003001f00040000000000000f0000000000003f1f001f"
    "0f000000003f031f000f00003b04001f1f000f1f011f0f0000070300000f3f00000000001f1f1f000107003f0000000f003f0f0000000000"
    "00000000000000001f0f00001f003f000f00001f1f020f1f003f00003f07001f0300373f00000000000700070000003f000000001f020000"
    "00000402000f08000f000f00031f00040003000000000000000002000000071f00373f000f00000007000f070c0500000000000000000300"
    "04003f0001003f3f00001f00001f3f3f1f00071f1f1f00070f000204003f1f000f0008000005000000141f0004001000003f1f020f1f000f"
    "00000f3f0b000300003f0000003d00030f3f0002000000003f00103f00003f00003f0300003f00003f3f3f00020f0000000f00000000001f";

/* The first undetermined column that is the outcome in other units is blamed alone, with the intercept unless its two
 * values are opposite. */
static uint64_t terms_to_blame(const bern_design *design, uint64_t undetermined) {
    for (size_t j = 0; design->intercept && j < design->column_count; j++) {
        double values[2] = {NAN, NAN};
        bool repeats = undetermined >> (j + 1) & 1;
        for (size_t i = 0; i < design->rows; i++) {
            double counts[2] = {(design->trials ? design->trials[i] : 1) - design->successes[i], design->successes[i]};
            for (size_t outcome = 0; outcome < 2; outcome++) {
                if (counts[outcome] == 0) continue;
                if (isnan(values[outcome])) values[outcome] = design->columns[j][i];
                if (values[outcome] != design->columns[j][i]) repeats = false;
            }
        }
        if (repeats && fabs(values[0] - values[1]) > 0) return (UINT64_C(2) << j) + (values[0] != -values[1]);
    }
    return undetermined;
}

TEST(verdicts_match_a_linear_programme) {
    uint64_t seed = 1;
    for (const char *digits = verdicts; *digits; digits += 2) {
        const bern_design *design = small_design(&seed);
        uint64_t undetermined = strtoul((char[]){digits[0], digits[1], 0}, NULL, 16);
        uint64_t want = terms_to_blame(design, undetermined), got = infinite_terms(design);
        if (got != want)
            fail_msg("design %td: terms %#x, not %#x", (digits - verdicts) / 2, (unsigned)got, (unsigned)want);
        release_regressions(NULL);
    }
}

TEST(a_threshold_separates_in_any_units) {
    static const double changes[][2] = {{1, 0}, {1e-200, 0}, {1e200, 0}, {1, 1.7e12}};
    static const double steps[] = {1, 2, 3, 4, 4, 5, 6};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        owned_design *d = blank_design(COUNT_OF(steps), 1);
        for (size_t row = 0; row < COUNT_OF(steps); row++) d->x[0][row] = steps[row] * changes[i][0] + changes[i][1];
        d->design.successes = VALUES(0, 0, 0, 1, 1, 1, 1);
        assert_int_equal(infinite_terms(&d->design), 3);
        d->design.successes = VALUES(0, 0, 0, 0, 1, 1, 1); /* the outcomes meet in a tie */
        assert_int_equal(infinite_terms(&d->design), 3);
        d->design.successes = VALUES(0, 0, 1, 0, 1, 1, 1);
        assert_int_equal(infinite_terms(&d->design), 0);
    }
}

TEST(one_row_among_thousands_decides) {
    enum { ROWS = 5000, COLUMN_COUNT = 20 };
    uint64_t seed = 2;
    owned_design *d = random_design(&seed, ROWS, COLUMN_COUNT, 1);
    for (size_t i = 0; i < ROWS; i++) d->x[6][i] = i == 4321;
    assert_int_equal(infinite_terms(&d->design), 1 << 7);
    for (size_t i = 0; i < ROWS; i++) d->x[6][i] = i != 4321; /* now that row is the reference level */
    assert_int_equal(infinite_terms(&d->design), 1 << 7 | 1);
    d->x[6][17] = 0;
    d->successes[17] = 1 - d->successes[4321];
    assert_int_equal(infinite_terms(&d->design), 0);

    for (size_t i = 0; i < ROWS; i++) {
        d->x[6][i] = test_uniform(&seed);
        d->successes[i] = d->x[0][i] + d->x[1][i] > 0.2;
    }
    assert_int_equal(infinite_terms(&d->design), (1 << (COLUMN_COUNT + 1)) - 1);
    d->x[0][99] = d->x[1][99] = 0.5;
    d->successes[99] = 0;
    for (size_t j = 2; j < COLUMN_COUNT; j++) d->x[j][99] = 0.1;
    assert_int_equal(infinite_terms(&d->design), 0);
}

TEST(nearly_collinear_terms_are_not_blamed) {
    uint64_t seed = 3;
    owned_design *d = random_design(&seed, 200, 4, 1);
    for (size_t i = 0; i < 200; i++) {
        double year = 2005 + round(15 * d->x[0][i]);
        d->x[0][i] = year;
        d->x[1][i] = year * year;
        d->x[2][i] = year * year * year;
        d->x[3][i] = i < 20 ? d->successes[i] : 0;
    }
    assert_int_equal(infinite_terms(&d->design), 1 << 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_match_a_linear_programme),
        cmocka_unit_test(a_threshold_separates_in_any_units),
        cmocka_unit_test(one_row_among_thousands_decides),
        cmocka_unit_test(nearly_collinear_terms_are_not_blamed),
    };
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
