/* Firth's penalty against its definition. */
#include <math.h>

#include "support/check.h"
#include "support/regression.h"

#define HALF_CHI_SQUARED_95 1.920729410347062

/* Maxima, bounds and tests of the penalised likelihood by mpmath's root finder, in 30 digits. */
TEST(a_separated_design_matches_exact_arithmetic) {
    bern_design design =
        DESIGN(11, 2, COLUMNS(VALUES(1, 2, 3, 4, 5, 6, 7, 8, 2, 5, 7), VALUES(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1)),
               VALUES(0, 0, 1, 0, 0, 1, 0, 1, 1, 1, 1), NULL);
    static const struct {
        double estimate, std_error, lower, upper, p;
    } want[] = {
        {-1.644122122762, 1.692598202751, -5.729406993642, 1.118670662073, 0.2556452401657},
        {0.263986725493, 0.3173339097867, -0.2732901929263, 0.987745717423, 0.3430558246469},
        {2.411595327039, 1.918291430683, -0.3439678858239, 7.510127993675, 0.09148740469794},
    };
    bern_logistic_result fit = must_fit(&design, BERN_PENALTY_FIRTH);
    assert_close("penalised log-likelihood", fit.penalized_log_likelihood, -4.263049445574259, 1e-13);
    for (size_t j = 0; j < COUNT_OF(want); j++) {
        const bern_coefficient *c = &fit.coefficients[j];
        assert_close("estimate", c->estimate, want[j].estimate, 1e-10);
        assert_close("std_error", c->std_error, want[j].std_error, 1e-10);
        assert_close("lower", c->interval.lower, want[j].lower, 1e-8);
        assert_close("upper", c->interval.upper, want[j].upper, 1e-8);
        assert_close("odds ratio", c->odds_ratio_interval.upper, exp(want[j].upper), 1e-7);
        assert_close("p", c->p_value.value, want[j].p, 1e-9);
    }
}

/* In a saturated model the penalty adds a half to each cell. */
TEST(two_groups_get_half_a_count_a_cell) {
    static const double tables[][4] = {{0, 10, 10, 0}, {0, 1, 1, 0}, {3, 7, 5, 0}, {0, 1e9, 2, 1e9}, {0, 5, 0, 8}};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const double *t = tables[i];
        bern_design design = DESIGN(2, 1, COLUMNS(VALUES(0, 1)), VALUES(t[0], t[2]), VALUES(t[0] + t[1], t[2] + t[3]));
        bern_logistic_result fit = must_fit(&design, BERN_PENALTY_FIRTH);
        double base = log((t[0] + 0.5) / (t[1] + 0.5));
        assert_close("log odds ratio", fit.coefficients[1].estimate, log((t[2] + 0.5) / (t[3] + 0.5)) - base, 1e-9);
        const double bounds[] = {fit.coefficients[0].interval.lower, fit.coefficients[0].interval.upper};
        for (size_t side = 0; side < 2; side++) {
            double fall = (t[0] + 0.5) * (base - bounds[side]) +
                          (t[0] + t[1] + 1) * (log1p(exp(bounds[side])) - log1p(exp(base)));
            assert_close("fall at the bound", fall, HALF_CHI_SQUARED_95, 1e-7);
        }
        bern_prediction prediction;
        assert_int_equal(bern_logistic_predict(&fit, COLUMNS(VALUES(0)), 1, (bern_stop){0}, &prediction), BERN_OK);
        double margin = sqrt(2 * HALF_CHI_SQUARED_95) * fit.coefficients[0].std_error;
        assert_close("prediction", prediction.interval.upper, 1 / (1 + exp(-base - margin)), 1e-9);
    }
}

/* With the whole model's penalty, the fit without the factor is the pooled share of those same cells. */
TEST(a_factor_is_tested_as_its_table_with_half_a_count_a_cell) {
    static const double successes[] = {0, 3, 9, 1, 4, 7}, trials[] = {8, 10, 9, 12, 6, 20};
    static const uint32_t codes[] = {0, 1, 2, 3, 4, 5};
    bern_design design = DESIGN(6, 1, COLUMNS(NULL), successes, trials);
    design.factors = &(bern_factor){codes, 6, 2};
    double pooled = (24 + 3.0) / (65 + 6), statistic = 0;
    for (size_t i = 0; i < design.rows; i++) {
        double k = successes[i] + 0.5, n = trials[i] + 1;
        statistic += 2 * (k * log(k / n / pooled) + (n - k) * log((1 - k / n) / (1 - pooled)));
    }
    bern_logistic_result fit = must_fit(&design, BERN_PENALTY_FIRTH);
    assert_close("the factor", fit.features[0].test.statistic, statistic, 1e-9);
    assert_close("the model", fit.test.statistic, statistic, 1e-9);
}

TEST(a_far_row_does_not_trap_the_fit_near_the_null_model) {
    uint64_t seed = 1;
    owned_design *d = random_design(&seed, 501, 1, 1);
    d->x[0][500] = 1e4;
    d->successes[500] = 1;
    double with_row = must_fit(&d->design, BERN_PENALTY_FIRTH).coefficients[1].estimate;
    d->design.rows = 500;
    assert_close("slope", with_row, must_fit(&d->design, BERN_PENALTY_FIRTH).coefficients[1].estimate, 1e-9);
}

/* The bound is the root of a profile that SciPy's Nelder-Mead maximised from 24 starts. Following the
 * estimate's own maximum gives 1.486. */
TEST(a_bound_lies_on_the_highest_maximum) {
    const double *first = VALUES(0.67, 1.02, -1.67, 0.7, -1.08, -0.05, 0.75, 1.11, -0.93, 0.58, -0.78, -2.49);
    const double *second = VALUES(-2.83, -0.96, 0.28, -0.44, 0.03, 1.41, 0.19, -0.21, 0.58, -0.21, 0.23, 0.69);
    bern_design design = DESIGN(12, 2, COLUMNS(first, second), VALUES(0, 0, 0, 1, 0, 1, 1, 1, 0, 1, 0, 0), NULL);
    assert_close("upper", must_fit(&design, BERN_PENALTY_FIRTH).coefficients[0].interval.upper, 2.1990255, 1e-6);

    owned_design *padded = blank_design(1500, 2);
    padded->design.trials = padded->trials;
    padded->x[0][1] = 1e300;
    for (size_t i = 0; i < design.rows; i++) {
        padded->x[0][50 * i] = first[i];
        padded->x[1][50 * i] = second[i];
        padded->successes[50 * i] = design.successes[i];
        padded->trials[50 * i] = 1;
    }
    assert_close("with rows of no trials", must_fit(&padded->design, BERN_PENALTY_FIRTH).coefficients[0].interval.upper,
                 2.1990255, 1e-6);
}

/* The same rows, and many more that touch only a further column. The column of ones is the intercept of the first. */
static bern_logistic_result fit_with_other_rows(size_t others, size_t different) {
    static const double rows[][3] = {{0.67, -2.83, 0}, {1.02, -0.96, 0}, {-1.67, 0.28, 0}, {0.7, -0.44, 1},
                                     {-1.08, 0.03, 0}, {-0.05, 1.41, 1}, {0.75, 0.19, 1},  {1.11, -0.21, 1},
                                     {-0.93, 0.58, 0}, {0.58, -0.21, 1}, {-0.78, 0.23, 0}, {-2.49, 0.69, 0}};
    owned_design *d = blank_design(COUNT_OF(rows) + others, 4);
    d->design.intercept = false;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        d->x[0][i] = 1;
        d->x[1][i] = rows[i][0];
        d->x[2][i] = rows[i][1];
        d->successes[i] = rows[i][2];
    }
    for (size_t i = COUNT_OF(rows); i < d->design.rows; i++) {
        d->x[3][i] = 1 + (double)(i % different) / (double)different;
        d->successes[i] = i % 3 == 0;
    }
    return must_fit(&d->design, BERN_PENALTY_FIRTH);
}

TEST(equal_rows_do_not_cut_the_search_and_a_cut_is_reported) {
    bern_logistic_result fit = fit_with_other_rows(100000, 1);
    assert_close("upper", fit.coefficients[0].interval.upper, 2.1990255, 1e-6);
    assert_false(fit.search_was_cut);
    fit = fit_with_other_rows(2000, 2000);
    assert_close("among different rows", fit.coefficients[0].interval.upper, 2.1990255, 1e-6);
    assert_true(fit_with_other_rows(70000, 70000).search_was_cut);
}

/* Both by SciPy's maximisation from 24 starts. The estimates' own maxima give p = 0.048, and a bound above 0. */
TEST(a_test_takes_the_highest_maximum_and_its_interval_follows) {
    bern_design design = DESIGN(20, 2,
                                COLUMNS(VALUES(1, 7, 3, 4, 59, 3, 16, 4, 1, 6, 1, 3, 0, 0, 1, 6, 4, 4, 2, 2),
                                        VALUES(1, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0)),
                                VALUES(0, 1, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 1, 0, 1, 0), NULL);
    assert_near("p", must_fit(&design, BERN_PENALTY_FIRTH).coefficients[2].p_value.value, 0.0729, 1e-4);
    design = DESIGN(15, 2,
                    COLUMNS(VALUES(21, 1, 7, 4, 6, 2, 2, 296, 3, 1, 1, 1, 4, 1, 4),
                            VALUES(0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1)),
                    VALUES(1, 0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1), NULL);
    bern_coefficient skewed = must_fit(&design, BERN_PENALTY_FIRTH).coefficients[1];
    assert_near("p", skewed.p_value.value, 0.281, 1e-3);
    assert_true(skewed.interval.lower < 0);
}

/* The first step along this intercept's profile slips to a local maximum that is far below the target everywhere. */
TEST(a_bound_is_found_after_a_slip_to_a_lower_maximum) {
    bern_design design = DESIGN(13, 1, COLUMNS(VALUES(5, 2, 3, 2, 3, 0, 0, 0, 0, 33, 0, 1, 0)),
                                VALUES(1, 0, 1, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0), NULL);
    bern_coefficient intercept = must_fit(&design, BERN_PENALTY_FIRTH).coefficients[0];
    assert_true(intercept.interval.lower < intercept.estimate && intercept.estimate < intercept.interval.upper);
}

TEST(tiny_designs_always_get_finite_bounds_around_the_estimate) {
    uint64_t seed = 2;
    for (int round = 0; round < 300; round++) {
        owned_design *d = random_design(&seed, 5 + test_below(&seed, 15), 1 + test_below(&seed, 4), 1);
        d->design.intercept = round % 4 != 0;
        bern_logistic_result fit = must_fit(&d->design, BERN_PENALTY_FIRTH);
        for (const bern_coefficient *c = fit.coefficients; c < fit.coefficients + fit.terms; c++) {
            assert_true(isfinite(c->interval.upper - c->interval.lower));
            assert_true(c->interval.lower < c->estimate && c->estimate < c->interval.upper);
            assert_int_equal(c->p_value.value<0.05, c->interval.lower> 0 || c->interval.upper < 0);
        }
        release_regressions(NULL);
    }
}

TEST(complete_separation_that_would_take_too_long_is_refused_with_a_forecast) {
    uint64_t seed = 3;
    owned_design *d = random_design(&seed, 2000, 10, 1);
    bern_logistic_options options = {.penalty = BERN_PENALTY_FIRTH, .level = 0.95};
    options.most_work = 2 * bern_logistic_work(&d->design, &options);
    bern_logistic_result fit;
    assert_int_equal(try_fit(&d->design, options, &fit), BERN_OK);
    for (size_t i = 0; i < d->design.rows; i++) d->successes[i] = d->x[0][i] > d->x[1][i];
    assert_int_equal(try_fit(&d->design, options, &fit), BERN_ESTOPPED);
    assert_true(fit.work > options.most_work);
}

/* The two rows of each group disagree, so the deviance is huge; the test is that of the pooled 2 x 2 table. */
TEST(a_huge_deviance_keeps_the_ratio_test_and_refuses_an_asymmetric_profile) {
    bern_design design =
        DESIGN(4, 1, COLUMNS(VALUES(0, 0, 1, 1)), VALUES(0, 2e12, 1e13, 8e12), VALUES(1e13, 1e13, 1e13, 1e13));
    double half_statistic = 4e13 * (0.1 * log(0.2) + 0.9 * log(1.8));
    assert_close("log p", must_fit(&design, BERN_PENALTY_FIRTH).coefficients[1].p_value.log, -half_statistic, 1e-9);
    design.successes = VALUES(0, 2e12, 0, 0);
    design.trials = VALUES(1e13, 1e13, 1, 2);
    bern_logistic_result fit;
    bern_logistic_options options = {.penalty = BERN_PENALTY_FIRTH, .level = 0.95};
    assert_int_equal(try_fit(&design, options, &fit), BERN_ENOCONVERGE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_separated_design_matches_exact_arithmetic),
        cmocka_unit_test(two_groups_get_half_a_count_a_cell),
        cmocka_unit_test(a_factor_is_tested_as_its_table_with_half_a_count_a_cell),
        cmocka_unit_test(a_far_row_does_not_trap_the_fit_near_the_null_model),
        cmocka_unit_test(a_bound_lies_on_the_highest_maximum),
        cmocka_unit_test(equal_rows_do_not_cut_the_search_and_a_cut_is_reported),
        cmocka_unit_test(a_test_takes_the_highest_maximum_and_its_interval_follows),
        cmocka_unit_test(a_bound_is_found_after_a_slip_to_a_lower_maximum),
        cmocka_unit_test(tiny_designs_always_get_finite_bounds_around_the_estimate),
        cmocka_unit_test(complete_separation_that_would_take_too_long_is_refused_with_a_forecast),
        cmocka_unit_test(a_huge_deviance_keeps_the_ratio_test_and_refuses_an_asymmetric_profile),
    };
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
