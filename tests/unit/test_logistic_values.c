/* Logistic regression against R's glm, closed forms, and Newton's method in 60-digit arithmetic (mpmath). */
#include <math.h>

#include "support/check.h"
#include "support/regression.h"

static const double dose[] = {1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6, 7},
                    treated[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1};
static const double cured[] = {0, 2, 3, 7, 9, 10, 1, 4, 4, 9, 8, 12, 0},
                    patients[] = {10, 12, 9, 14, 11, 10, 8, 13, 7, 11, 9, 12, 0};
static const double *const trial_columns[] = {dose, treated};
static const bern_design trial = {.rows = COUNT_OF(dose),
                                  .column_count = 2,
                                  .columns = trial_columns,
                                  .intercept = true,
                                  .successes = cured,
                                  .trials = patients};

static void assert_terms(const bern_logistic_result *fit, const double *estimates, const double *errors, size_t count,
                         double relative) {
    assert_int_equal(fit->terms, count);
    for (size_t j = 0; j < count; j++) {
        assert_close("estimate", fit->coefficients[j].estimate, estimates[j], relative);
        assert_close("std_error", fit->coefficients[j].std_error, errors[j], relative);
    }
}

TEST(counts_match_glm) {
    bern_logistic_result fit;
    assert_int_equal(try_fit(&trial, (bern_logistic_options){.level = 0.9}, &fit), BERN_OK);
    assert_terms(&fit, VALUES(-4.46663900157273, 1.20081563699144, 1.18544853441455),
                 VALUES(0.820832099013450, 0.202087050260928, 0.521422299960004), 3, 1e-10);
    const bern_coefficient *c = &fit.coefficients[1];
    assert_close("z", c->z, 5.94207117893493, 1e-10);
    assert_close("p", c->p_value.value, 2.81443154988056e-09, 1e-9);
    assert_close("lower", c->interval.lower, 0.868412019409824, 1e-10);
    assert_close("odds ratio", c->odds_ratio, exp(1.20081563699144), 1e-10);
    assert_close("its upper bound", c->odds_ratio_interval.upper, exp(1.53321925457305), 1e-10);
    assert_close("covariance 0 1", fit.covariance[1], -0.151594127555567, 1e-10);
    assert_close("covariance 2 0", fit.covariance[6], -0.237651049203881, 1e-10);
    assert_close("covariance 2 1", fit.covariance[7], 0.0341057505279011, 1e-10);
    assert_close("log-likelihood", fit.log_likelihood, -12.83882647430063, 1e-12);
    assert_close("deviance", fit.deviance, 3.58104448249098, 1e-12);
    assert_close("null deviance", fit.null_deviance, 73.07122372781765, 1e-12);
    assert_close("aic", fit.aic, 31.67765294860126, 1e-12);
    assert_close("cross-entropy", fit.cross_entropy, 0.412850472773354, 1e-12);
    assert_close("brier", fit.brier, 0.134234422941184, 1e-10);
    assert_close("auc", fit.auc, 0.887871853546911, 1e-14);
    assert_close("condition number", fit.condition_number, 1.39897347573387, 1e-9);
    assert_near("score", fit.max_abs_score, 0, 1e-9);
    assert_true(isnan(fit.penalized_log_likelihood));
}

TEST(no_intercept_matches_glm) {
    bern_design design = trial;
    design.intercept = false;
    bern_logistic_result fit = must_fit(&design, BERN_PENALTY_NONE);
    assert_terms(&fit, VALUES(0.233826976478923, -0.273730841725708), VALUES(0.0670286831375842, 0.356273192552695), 2,
                 1e-10);
    assert_close("null deviance", fit.null_deviance, 74.2158148447119, 1e-12);
    assert_close("aic", fit.aic, 82.0995222359680, 1e-12);
    assert_close("condition number", fit.condition_number, 2.14501414596736, 1e-9);
}

TEST(predictions_match_glm_at_any_offset) {
    for (int offset = 0; offset < 2; offset++) {
        double shift = offset * 1.7e12, shifted[COUNT_OF(dose)];
        for (size_t i = 0; i < COUNT_OF(dose); i++) shifted[i] = dose[i] + shift;
        bern_design design = DESIGN(COUNT_OF(dose), 3, COLUMNS(shifted, treated, treated), cured, patients);
        bern_logistic_result fit;
        bern_prediction got[4];
        assert_int_equal(try_fit(&design, (bern_logistic_options){.level = 0.9}, &fit), BERN_OK);
        const double *const *rows =
            COLUMNS(VALUES(2.5 + shift, 40 + shift, NAN, shift), VALUES(1, 0, 0, 0), VALUES(1, 0, 0, NAN));
        assert_int_equal(bern_logistic_predict(&fit, rows, 4, (bern_stop){0}, got), BERN_OK);
        assert_close("p", got[0].p_hat, 0.430661840131262, 1e-10);
        assert_close("lower", got[0].interval.lower, 0.291003838851245, 1e-10);
        assert_close("upper", got[0].interval.upper, 0.582297226324262, 1e-10);
        assert_near("far lower", got[1].interval.lower, 0.999999999999979, 1e-15);
        assert_true(isnan(got[2].p_hat) && isnan(got[3].p_hat) && isnan(got[3].interval.upper));
    }
}

TEST(given_coefficients_match_r) {
    void *workspace = regression_memory(bern_logistic_evaluate_workspace(&trial));
    bern_logistic_point point;
    assert_int_equal(bern_logistic_evaluate(&trial, VALUES(-2, 0.5, 0.25), (bern_stop){0}, workspace, &point), BERN_OK);
    assert_close("log-likelihood", point.scores.log_likelihood, -23.8278103407822, 1e-13);
    const double score[] = {8.75175260525235, 59.84712873771828, 7.35880934845961};
    const double dose_row[] = {-96.5948142079510, -416.7195201500028, -45.3176428944325};
    for (size_t j = 0; j < 3; j++) {
        assert_close("score", point.score[j], score[j], 1e-13);
        assert_close("hessian", point.hessian[3 + j], dose_row[j], 1e-13);
    }
    assert_int_equal(bern_logistic_evaluate(&trial, VALUES(0, NAN, 0), (bern_stop){0}, workspace, &point),
                     BERN_EDOMAIN);
}

TEST(a_hopeless_logit_is_not_clipped) {
    bern_design design = {.rows = 2, .column_count = 1, .columns = COLUMNS(VALUES(1, 2)), .successes = VALUES(0, 1)};
    void *workspace = regression_memory(bern_logistic_evaluate_workspace(&design));
    bern_logistic_point point;
    assert_int_equal(bern_logistic_evaluate(&design, VALUES(1e6), (bern_stop){0}, workspace, &point), BERN_OK);
    assert_close("log-likelihood", point.scores.log_likelihood, -1e6, 0);
    assert_close("brier", point.scores.brier, 0.5, 0);
    assert_close("score", point.score[0], -1, 0);
}

TEST(a_raw_cubic_in_the_year_keeps_its_digits) {
    owned_design *d = blank_design(16, 4);
    d->design.successes = VALUES(0, 0, 1, 0, 1, 1, 1, 0, 1, 0, 0, 0, 1, 0, 1, 1);
    for (size_t i = 0; i < 16; i++)
        for (size_t j = 0; j < 4; j++) d->x[j][i] = pow(2000 + (double)i, (double)j);
    bern_design centred = DESIGN(16, 3, d->design.columns + 1, d->design.successes, NULL);
    d->design.intercept = false; /* its column of ones stands in, and nothing can be centred */
    const bern_design *designs[] = {&centred, &d->design};
    for (size_t i = 0; i < 2; i++) {
        bern_logistic_result fit = must_fit(designs[i], BERN_PENALTY_NONE);
        assert_terms(&fit, VALUES(-207837660.000022, 310593.283880139, -154.716832074995, 0.0256898019219585),
                     VALUES(113357316.336046, 169401.369788097, 84.3843991797932, 0.0140115212613345), 4,
                     i ? 1e-7 : 1e-9);
    }
}

TEST(an_overlap_of_a_billionth_has_a_maximum) {
    bern_design design =
        DESIGN(8, 1, COLUMNS(VALUES(1, 2, 3, 4 + 0x1p-30, 4, 5, 6, 7)), VALUES(0, 0, 0, 0, 1, 1, 1, 1), NULL);
    bern_logistic_result fit = must_fit(&design, BERN_PENALTY_NONE);
    assert_terms(&fit, VALUES(-88.7228391022756, 22.1807097729867), VALUES(185363.79955254, 46340.9498813916), 2, 1e-6);
}

TEST(a_far_row_against_the_trend_flattens_it) {
    bern_design design = DESIGN(8, 1, COLUMNS(VALUES(1, 2, 3, 4, 5, 6, 7, 1e12)), VALUES(0, 0, 1, 0, 1, 0, 1, 0), NULL);
    bern_logistic_result fit = must_fit(&design, BERN_PENALTY_NONE);
    assert_terms(&fit, VALUES(-0.287682072348552, -2.62447267548449e-11),
                 VALUES(0.763762615832615, 5.77350269174175e-7), 2, 1e-9);
}

/* Two groups: the slope is the log odds ratio, and its variance the sum of the reciprocal cells (Woolf). */
TEST(huge_and_lopsided_counts_match_closed_forms) {
    static const double tables[][4] = {{3, 1e12, 1, 1}, {4e15, 5e15, 1e15, 2e15}, {1e15, 2, 7, 1e15}};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const double *t = tables[i];
        bern_design design = DESIGN(2, 1, COLUMNS(VALUES(0, 1)), VALUES(t[0], t[2]), VALUES(t[0] + t[1], t[2] + t[3]));
        bern_logistic_result fit = must_fit(&design, BERN_PENALTY_NONE);
        assert_terms(&fit, VALUES(log(t[0] / t[1]), log(t[2] / t[3] * t[1] / t[0])),
                     VALUES(sqrt(1 / t[0] + 1 / t[1]), sqrt(1 / t[0] + 1 / t[1] + 1 / t[2] + 1 / t[3])), 2, 1e-10);
        assert_near("deviance", fit.deviance, 0, 1e-6);
    }
}

TEST(collinear_terms_are_left_out_in_order) {
    uint64_t seed = 1;
    owned_design *d = random_design(&seed, 100, 8, 1);
    for (size_t i = 0; i < 100; i++) {
        d->x[1][i] = 1.7e12 + round(1e6 * d->x[1][i]);
        d->x[2][i] = d->x[1][i] / 1000;       /* the same time in seconds */
        d->x[3][i] = i % 2 ? 0.3 : 0.1 + 0.2; /* a constant, but for rounding */
        d->x[5][i] = 3 * d->x[0][i] - d->x[4][i] + 7;
        d->x[6][i] = 0;
    }
    bern_design reduced = DESIGN(100, 4, COLUMNS(d->x[0], d->x[1], d->x[4], d->x[7]), d->successes, NULL);
    bern_logistic_result fit = must_fit(&d->design, BERN_PENALTY_NONE), want = must_fit(&reduced, BERN_PENALTY_NONE);
    static const int place[] = {0, 1, 2, -1, -1, 3, -1, -1, 4};
    assert_int_equal(fit.rank, 5);
    assert_close("aic", fit.aic, want.aic, 1e-13);
    for (size_t j = 0; j < COUNT_OF(place); j++) {
        const bern_coefficient *c = &fit.coefficients[j];
        assert_int_equal(c->collinear, place[j] < 0);
        if (place[j] < 0)
            assert_true(isnan(c->estimate) && isnan(c->odds_ratio) && isnan(fit.covariance[j]));
        else
            assert_close("covariance", fit.covariance[j], want.covariance[place[j]], 1e-12);
    }
}

TEST(a_model_may_have_no_term_left) {
    bern_design design = {.rows = 2, .column_count = 1, .columns = COLUMNS(VALUES(0, 0)), .successes = VALUES(0, 1)};
    bern_logistic_result fit = must_fit(&design, BERN_PENALTY_NONE);
    assert_int_equal(fit.rank, 0);
    assert_close("log-likelihood", fit.log_likelihood, -2 * M_LN2, 1e-15);
}

TEST(arguments_outside_the_domain_are_refused) {
    const double *const *x = COLUMNS(VALUES(1, 2));
    const bern_design designs[] = {
        DESIGN(0, 1, x, cured, NULL),
        {.rows = 2, .successes = VALUES(0, 1)},
        DESIGN(2, 1, COLUMNS(VALUES(1, INFINITY)), VALUES(0, 1), NULL),
        DESIGN(2, 1, COLUMNS(VALUES(NAN, 1)), VALUES(0, 1), NULL),
        DESIGN(2, 1, x, VALUES(0, 2), NULL),
        DESIGN(2, 1, x, VALUES(0, 0.5), NULL),
        DESIGN(2, 1, x, VALUES(0, NAN), NULL),
        DESIGN(2, 1, x, VALUES(0, 3), VALUES(1, 2)),
        DESIGN(2, 1, x, VALUES(0, 0), VALUES(0, 0)),
        DESIGN(2, 1, x, VALUES(0, 1), VALUES(1, 0x1p53)),
    };
    bern_logistic_result fit;
    for (size_t i = 0; i < COUNT_OF(designs); i++)
        assert_int_equal(try_fit(&designs[i], (bern_logistic_options){.level = 0.95}, &fit), BERN_EDOMAIN);
    assert_int_equal(try_fit(&trial, (bern_logistic_options){.level = 1}, &fit), BERN_EDOMAIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_match_glm),
        cmocka_unit_test(no_intercept_matches_glm),
        cmocka_unit_test(predictions_match_glm_at_any_offset),
        cmocka_unit_test(given_coefficients_match_r),
        cmocka_unit_test(a_hopeless_logit_is_not_clipped),
        cmocka_unit_test(a_raw_cubic_in_the_year_keeps_its_digits),
        cmocka_unit_test(an_overlap_of_a_billionth_has_a_maximum),
        cmocka_unit_test(a_far_row_against_the_trend_flattens_it),
        cmocka_unit_test(huge_and_lopsided_counts_match_closed_forms),
        cmocka_unit_test(collinear_terms_are_left_out_in_order),
        cmocka_unit_test(a_model_may_have_no_term_left),
        cmocka_unit_test(arguments_outside_the_domain_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
