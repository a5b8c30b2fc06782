/* The likelihood, the estimate and the Wald interval. */
#include <math.h>

#include "bernoulli/estimate.h"
#include "bernoulli/likelihood.h"
#include "support/check.h"

static bern_likelihood likelihood_of(bern_counts counts) {
    bern_likelihood likelihood;
    assert_int_equal(bern_likelihood_of(counts, &likelihood), BERN_OK);
    return likelihood;
}

static bern_point point_at(bern_counts counts, double p) {
    bern_likelihood likelihood = likelihood_of(counts);
    bern_point point;
    assert_int_equal(bern_likelihood_at(&likelihood, p, &point), BERN_OK);
    return point;
}

static bern_estimate estimate_of(bern_counts counts) {
    bern_estimate estimate;
    assert_int_equal(bern_estimate_of(counts, &estimate), BERN_OK);
    return estimate;
}

static bern_wald wald_of(bern_counts counts, bern_alternative alternative) {
    bern_wald wald;
    assert_int_equal(bern_wald_of(counts, 0.95, alternative, &wald), BERN_OK);
    return wald;
}

TEST(points_match_closed_forms) {
    const double fair = -10 * M_LN2;
    const struct {
        bern_counts counts;
        bern_point want;
    } cases[] = {
        {{8, 10}, {0.5, fair, 1. / 1024, 1 / (1024 * pow(0.8, 8) * 0.04), 12, -40, M_LN2, log(45) + fair}},
        {{0, 1000000}, {1e-20, -1e-14, 1 - 1e-14, 1 - 1e-14, -1e6, -1e6, 1e-20, -1e-14}},
        {{5, 5}, {1, 0, 1, 1, 5, -5, 0, 0}},
        {{0, 5}, {0, 0, 1, 1, -5, -5, 0, 0}},
        {{8, 10}, {-0.0, -INFINITY, 0, 0, INFINITY, -INFINITY, INFINITY, -INFINITY}},
        {{8, 10}, {1, -INFINITY, 0, 0, -INFINITY, -INFINITY, INFINITY, -INFINITY}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_point want = cases[i].want, got = point_at(cases[i].counts, want.p);
        assert_close("log_likelihood", got.log_likelihood, want.log_likelihood, 1e-14);
        assert_close("likelihood", got.likelihood, want.likelihood, 1e-14);
        assert_close("relative_likelihood", got.relative_likelihood, want.relative_likelihood, 1e-14);
        assert_close("score", got.score, want.score, 1e-14);
        assert_close("second_derivative", got.second_derivative, want.second_derivative, 1e-14);
        assert_close("cross_entropy", got.cross_entropy, want.cross_entropy, 1e-14);
        assert_close("log_binomial", got.log_binomial, want.log_binomial, 1e-14);
    }
}

/* From mpmath at 50 digits. */
TEST(digits_survive_at_1e15_trials) {
    bern_point point = point_at((bern_counts){300000040000000, 1000000000000000}, 0.3);
    assert_close("relative_likelihood", point.relative_likelihood, 0.022158730317445043, 1e-13);
    assert_close("score", point.score, 190476190.52905824, 1e-14);
    assert_close("log_binomial", point.log_binomial, -21.217526609511632, 1e-14);
    bern_counts one_failure = {999999999999999, 1000000000000000};
    assert_close("maximum", likelihood_of(one_failure).max_log_likelihood, -35.538776394910685, 1e-14);
}

TEST(derivatives_match_finite_differences) {
    uint64_t seed = 2;
    for (int i = 0; i < 5000; i++) {
        uint64_t n = (uint64_t)pow(9e15, test_uniform(&seed));
        bern_counts counts = {test_below(&seed, n + 1), n};
        double p = 0.001 + 0.998 * test_uniform(&seed), h = 1e-4 * p * (1 - p);
        bern_point at = point_at(counts, p), below = point_at(counts, p - h), above = point_at(counts, p + h);
        double width = above.p - below.p;
        assert_near("score", at.score, (above.log_likelihood - below.log_likelihood) / width,
                    1e-7 * (double)n / (p * (1 - p)));
        assert_close("second derivative", at.second_derivative, (above.score - below.score) / width, 1e-6);
    }
}

TEST(the_default_range_ends_where_the_likelihood_is_a_millionth) {
    static const bern_counts samples[] = {{8, 10}, {0, 25}, {25, 25}, {1, 1000000000000}, {300000000, 1000000000}};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        bern_counts counts = samples[i];
        bern_likelihood likelihood = likelihood_of(counts);
        bern_bounds range = bern_likelihood_range(&likelihood);
        assert_true(range.lower <= likelihood.p_hat && likelihood.p_hat <= range.upper);
        assert_close("lower", point_at(counts, range.lower).relative_likelihood, counts.successes ? 1e-6 : 1, 1e-9);
        assert_close("upper", point_at(counts, range.upper).relative_likelihood,
                     counts.successes < counts.trials ? 1e-6 : 1, 1e-9);
    }
}

TEST(grid_points_are_round_and_end_exactly) {
    assert_true(bern_grid_point(0, 1, 11, 3) == 0.3);
    assert_true(bern_grid_point(0.2, 0.9, 8, 7) == 0.9);
    assert_true(bern_grid_point(0.2, 0.9, 1, 0) == 0.2);
}

TEST(eight_of_ten_is_estimated_as_in_the_textbook) {
    bern_estimate estimate = estimate_of((bern_counts){8, 10});
    assert_true(estimate.p_hat == 0.8 && estimate.score == 0 && estimate.variance == 0.16 && !estimate.boundary);
    assert_true(estimate.second_derivative == -62.5 && estimate.information == 62.5);
    assert_close("std_error", estimate.std_error, sqrt(0.016), 1e-15);
    assert_close("cross_entropy", estimate.cross_entropy, -0.8 * log(0.8) - 0.2 * log(0.2), 1e-15);

    bern_wald wald = wald_of((bern_counts){8, 10}, BERN_TWO_SIDED);
    assert_close("lower", wald.bounds.lower, 0.8 - 1.959963984540054 * sqrt(0.016), 1e-15);
    assert_true(wald.bounds.upper == 1 && wald.clipped && wald.unreliable);
    assert_close("coverage: 5 to 9 successes", wald.coverage, 0.8862564352, 1e-14);
}

TEST(wald_flags_only_what_is_wrong) {
    bern_wald large = wald_of((bern_counts){300, 1000}, BERN_TWO_SIDED);
    assert_false(large.clipped || large.unreliable);
    bern_wald one_side = wald_of((bern_counts){8, 10}, BERN_GREATER);
    assert_true(one_side.bounds.upper == 1 && !one_side.clipped);
}

/* Two failures in very many trials: their count is Poisson(2), and the interval holds p for 1 to 7 of them. */
TEST(wald_coverage_is_right_where_p_hat_rounds_towards_one) {
    double poisson = exp(-2) * (2 + 2 + 8. / 6 + 16. / 24 + 32. / 120 + 64. / 720 + 128. / 5040);
    bern_counts counts = {BERN_MAX_TRIALS / 3 * 2 - 2, BERN_MAX_TRIALS / 3 * 2};
    assert_close("coverage", wald_of(counts, BERN_TWO_SIDED).coverage, poisson, 1e-12);
}

TEST(the_boundary_has_a_slope_and_no_wald_interval) {
    for (uint64_t successes = 0; successes <= 25; successes += 25) {
        bern_estimate estimate = estimate_of((bern_counts){successes, 25});
        assert_true(estimate.boundary && isnan(estimate.std_error) && estimate.second_derivative == -25);
        assert_true(estimate.score == (successes ? 25 : -25));
        assert_true(estimate.log_likelihood == 0 && !signbit(estimate.log_likelihood));
        bern_wald wald = wald_of((bern_counts){successes, 25}, BERN_TWO_SIDED);
        assert_true(isnan(wald.bounds.lower) && isnan(wald.coverage) && !wald.unreliable);
    }
}

TEST(arguments_outside_the_domain_are_refused) {
    bern_likelihood likelihood = likelihood_of((bern_counts){1, 2});
    assert_int_equal(bern_likelihood_at(&likelihood, NAN, &(bern_point){0}), BERN_EDOMAIN);
    assert_int_equal(bern_likelihood_of((bern_counts){3, 2}, &likelihood), BERN_EDOMAIN);
    assert_int_equal(bern_estimate_of((bern_counts){0, 0}, &(bern_estimate){0}), BERN_EDOMAIN);
    assert_int_equal(bern_wald_of((bern_counts){1, 2}, 95, BERN_TWO_SIDED, &(bern_wald){0}), BERN_EDOMAIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_match_closed_forms),
        cmocka_unit_test(digits_survive_at_1e15_trials),
        cmocka_unit_test(derivatives_match_finite_differences),
        cmocka_unit_test(the_default_range_ends_where_the_likelihood_is_a_millionth),
        cmocka_unit_test(grid_points_are_round_and_end_exactly),
        cmocka_unit_test(eight_of_ten_is_estimated_as_in_the_textbook),
        cmocka_unit_test(wald_flags_only_what_is_wrong),
        cmocka_unit_test(wald_coverage_is_right_where_p_hat_rounds_towards_one),
        cmocka_unit_test(the_boundary_has_a_slope_and_no_wald_interval),
        cmocka_unit_test(arguments_outside_the_domain_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
