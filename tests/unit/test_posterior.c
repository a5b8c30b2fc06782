/* Posteriors. Expected values are from tests/reference/melded.py, or in closed form. */
#include "bernoulli/posterior.h"
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

static bern_posterior_comparison compared(bern_counts group, bern_counts baseline, bern_prior prior) {
    bern_posterior_comparison got;
    assert_int_equal(bern_compare_posteriors(group, baseline, prior, 0.95, BERN_TWO_SIDED, &got), BERN_OK);
    return got;
}

static bern_status find_best(const bern_counts *groups, size_t count, bern_prior prior, bern_stop stop, double *out) {
    void *workspace = malloc(bern_probability_best_workspace(count));
    assert_non_null(workspace);
    bern_status status = bern_probability_best(groups, count, prior, workspace, stop, out);
    free(workspace);
    return status;
}

TEST(comparisons_match_references) {
    static const struct {
        bern_counts group, baseline;
        bern_prior prior;
        double greater, loss, difference, ratio;
    } cases[] = {
        {{56, 70}, {48, 80}, {1, 1}, 0.995929539, 9.530155681e-05, 0.05136850822, 1.076469715},
        {{0, 20}, {0, 50}, {0.5, 0.5}, 0.6399025373, 0.004571292543, -0.03749356812, 0.003868359358},
        {{0, 1000}, {2, 30}, {0.05, 0.05}, 1.685747115e-05, 0.06805632883, -0.1796643988, 9.846839116e-35},
        {{3, 3}, {990, 1000}, {2.5, 0.7}, 0.143873258, 0.1032047993, -0.4200990925, 0.5754022621},
        {{300, 1000}, {200, 1000}, {2, 5}, 0.9999998775, 4.300337916e-10, 0.06170656589, 1.282095556},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_posterior_comparison got = compared(cases[i].group, cases[i].baseline, cases[i].prior);
        bern_posterior_comparison exchanged = compared(cases[i].baseline, cases[i].group, cases[i].prior);
        assert_close("greater", got.probability_greater, cases[i].greater, 1e-8);
        assert_close("loss", got.expected_loss, cases[i].loss, 1e-7);
        assert_close("difference", got.difference.lower, cases[i].difference, 1e-8);
        assert_close("ratio", got.ratio.lower, cases[i].ratio, 1e-7);
        assert_close("upper difference", exchanged.difference.upper, -cases[i].difference, 1e-8);
        assert_close("upper ratio", exchanged.ratio.upper, 1 / cases[i].ratio, 1e-7);
    }
}

/* Beta(a, 1) has the distribution function p^a. So of several, each is the greatest in proportion to its a; the log of
 * the ratio of two with one a is Laplace's variable; and their expected loss is 1 / (a + 1) - 1 / (2 a + 1). */
TEST(powers_have_closed_forms) {
    bern_counts groups[] = {{1, 1}, {5, 5}, {1000, 1000}, {20, 20}};
    double chances[4];
    assert_int_equal(find_best(groups, 4, (bern_prior){1, 1}, (bern_stop){0}, chances), BERN_OK);
    for (size_t i = 0; i < 4; i++) assert_near("best", chances[i], (double)(groups[i].trials + 1) / 1030, 1e-9);
    bern_posterior_comparison equal = compared(groups[1], groups[1], (bern_prior){1, 1});
    assert_close("ratio", equal.ratio.lower, pow(0.05, 1 / 6.0), 1e-8);
    assert_close("loss", equal.expected_loss, 1 / 7.0 - 1 / 13.0, 1e-9);
    bern_counts most = {BERN_MAX_TRIALS, BERN_MAX_TRIALS};
    assert_close("a small chance", compared(groups[0], most, (bern_prior){1, 1}).probability_greater, 0x1p-52, 1e-8);
}

/* With no successes and a tiny first shape a, log p is about -E / a for an exponential E, so that much of the mass lies
 * below the least double. Two groups then differ by log(n0 / n1) in log p, and a shift of d moves a chance by a d / 2.
 */
TEST(a_prior_near_zero_loses_no_mass) {
    static const double shapes[] = {1e-4, 1e-6, BERN_MIN_PRIOR};
    bern_counts groups[] = {{0, 1000000}, {0, 100000000}, {0, 1000000}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        bern_prior prior = {shapes[i], 1};
        bern_posterior_comparison got = compared(groups[0], groups[1], prior);
        assert_near("greater", got.probability_greater, 0.5 + shapes[i] * log(100) / 2,
                    1e-8 + 20 * shapes[i] * shapes[i]);
        assert_true(got.ratio.lower == 0 && isinf(got.ratio.upper) && fabs(got.difference.lower) < 1e-100);
        double chances[3];
        assert_int_equal(find_best(groups, 3, prior, (bern_stop){0}, chances), BERN_OK);
        assert_near("best", chances[1], 1 / 3.0, 1e-8 + 5 * shapes[i]);
    }
}

/* From tests/reference/tiny_prior.py. */
TEST(a_prior_near_zero_has_precise_bounds) {
    assert_close("difference",
                 compared((bern_counts){0, 20}, (bern_counts){0, 50}, (bern_prior){0.001, 0.001}).difference.lower,
                 -8.048184843e-14, 1e-7);
}

TEST(the_best_of_groups_of_very_unequal_sizes_matches_references) {
    static const bern_counts groups[] = {{0, 2}, {3, 10}, {310, 1000}, {300000000, 1000000000}, {25, 100}};
    static const double want[] = {0.1550356291, 0.4230845625, 0.2973419859, 0.08079108507, 0.04374673746};
    double got[COUNT_OF(groups)];
    assert_int_equal(find_best(groups, COUNT_OF(groups), (bern_prior){0.5, 0.5}, (bern_stop){0}, got), BERN_OK);
    for (size_t i = 0; i < COUNT_OF(groups); i++) assert_near("best", got[i], want[i], 1e-9);
}

/* Beta(a, 1) again: thousands of different variables, many of them repeated, and one that is only the prior. */
TEST(the_best_of_thousands_has_its_closed_form) {
    enum { COUNT = 5000 };
    static bern_counts groups[COUNT];
    static double got[COUNT];
    uint64_t seed = 1;
    double total = 0.5;
    for (size_t i = 1; i < COUNT; i++) {
        groups[i].successes = groups[i].trials = (uint64_t)exp(9 * test_uniform(&seed));
        total += (double)groups[i].trials + 0.5;
    }
    assert_int_equal(find_best(groups, COUNT, (bern_prior){0.5, 1}, (bern_stop){0}, got), BERN_OK);
    for (size_t i = 0; i < COUNT; i++) assert_close("best", got[i], ((double)groups[i].trials + 0.5) / total, 1e-7);
}

static bool always(void *context) { return context == NULL; }

TEST(thousands_of_equal_groups_share_the_chance) {
    enum { COUNT = 2000 };
    static bern_counts groups[COUNT];
    static double got[COUNT];
    for (size_t i = 0; i < COUNT; i++) groups[i] = (bern_counts){30, 1000};
    assert_int_equal(find_best(groups, COUNT, (bern_prior){1, 1}, (bern_stop){0}, got), BERN_OK);
    assert_close("best", got[COUNT - 1], 1.0 / COUNT, 1e-9);
    assert_int_equal(find_best(groups, COUNT, (bern_prior){1, 1}, (bern_stop){always, NULL}, got), BERN_ESTOPPED);
}

TEST(one_sample_has_the_sides_that_are_asked_for) {
    bern_posterior got;
    bern_counts none = {0, 9};
    assert_int_equal(bern_posterior_of(none, (bern_prior){1, 1}, 0.95, BERN_LESS, &got), BERN_OK);
    assert_true(got.alpha == 1 && got.beta == 10 && got.bounds.lower == 0);
    assert_close("mean", got.mean, 1 / 11.0, 1e-15);
    assert_close("upper", got.bounds.upper, 1 - pow(0.05, 0.1), 1e-12);
    assert_int_equal(bern_posterior_of(none, (bern_prior){0, 1}, 0.95, BERN_LESS, &got), BERN_EDOMAIN);
    assert_int_equal(bern_posterior_of(none, (bern_prior){1, NAN}, 0.95, BERN_LESS, &got), BERN_EDOMAIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comparisons_match_references),
        cmocka_unit_test(powers_have_closed_forms),
        cmocka_unit_test(a_prior_near_zero_loses_no_mass),
        cmocka_unit_test(a_prior_near_zero_has_precise_bounds),
        cmocka_unit_test(the_best_of_groups_of_very_unequal_sizes_matches_references),
        cmocka_unit_test(the_best_of_thousands_has_its_closed_form),
        cmocka_unit_test(thousands_of_equal_groups_share_the_chance),
        cmocka_unit_test(one_sample_has_the_sides_that_are_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
