/* The root finder and the search over counts. */
#include <math.h>

#include "numeric/roots.h"
#include "support/check.h"

static int calls;

/* x^3 - 2, with as many derivatives as the context says. */
static bern_slope cube(double x, const void *context) {
    int derivatives = *(const int *)context;
    calls++;
    return (bern_slope){x * x * x - 2, derivatives > 0 ? 3 * x * x : 0, derivatives > 1 ? 6 * x : 0};
}

TEST(a_fair_start_needs_few_calls) {
    static const int most_calls[] = {10, 6, 4};
    for (int derivatives = 0; derivatives <= 2; derivatives++) {
        calls = 0;
        assert_close("cube root", bern_root(cube, &derivatives, 0, INFINITY, 1), cbrt(2), 1e-14);
        assert_in_range(calls, 1, most_calls[derivatives]);
    }
}

TEST(any_start_finds_the_root) {
    static const double starts[] = {NAN, 0, -1e300, -3, 1e-300, 1e100, INFINITY};
    for (int derivatives = 0; derivatives <= 2; derivatives++)
        for (size_t i = 0; i < COUNT_OF(starts); i++)
            assert_close("cube root", bern_root(cube, &derivatives, -INFINITY, INFINITY, starts[i]), cbrt(2), 1e-13);
}

/* Falls from 1 to -infinity at the context's value, and gives a slope that points the wrong way. */
static bern_slope cliff(double x, const void *context) {
    calls++;
    return (bern_slope){x < *(const double *)context ? 1 : -INFINITY, 1, 0};
}

TEST(a_misleading_function_ends_by_bisection) {
    static const double edges[] = {-0.3, 1e-200, 0.9};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        calls = 0;
        assert_close("edge", bern_root(cliff, &edges[i], 1, -1, 0.5), edges[i], 1e-14);
        assert_in_range(calls, 1, 130);
    }
}

static bool is_at_most(double count, const void *context) {
    calls++;
    return count <= *(const double *)context;
}

TEST(the_search_over_counts_is_logarithmic_in_the_error_of_its_guess) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        uint64_t last = test_random(&seed) >> (11 + test_below(&seed, 53));
        double answer = (double)test_below(&seed, last + 1);
        double error = (double)(test_random(&seed) >> (10 + test_below(&seed, 54)));
        calls = 0;
        double found = bern_last_passing(is_at_most, &answer, 0, (double)last, answer + (i % 2 ? error : -error));
        assert_close("last", found, answer, 0);
        assert_true(calls <= 3 + 2 * log2(error + 1));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fair_start_needs_few_calls),
        cmocka_unit_test(any_start_finds_the_root),
        cmocka_unit_test(a_misleading_function_ends_by_bisection),
        cmocka_unit_test(the_search_over_counts_is_logarithmic_in_the_error_of_its_guess),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
