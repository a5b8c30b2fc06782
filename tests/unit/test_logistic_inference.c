/* Profiles, joint tests and the checks of a fit: against R (tests/reference/inference.R), and in
 * simulation. */
#include <math.h>

#include "support/check.h"
#include "support/regression.h"

enum { X = 0, G = 1, B = 2, X_BY_B = 3 };

TEST(a_factor_an_interaction_and_an_offset_match_glm) {
    static const double want[][2] = {{-0.87391130458910, 0.6643345685579}, {0.28042809344854, 0.1744841584251},
                                     {0.81698924148263, 0.6813237210115},  {0.43638145812570, 0.6257260300240},
                                     {0.72529900820839, 0.6629706161304},  {0.63772404269112, 0.6193824917695},
                                     {-0.20423363905770, 0.7786974584935}, {-0.08831305820824, 0.2394463754759}};
    bern_logistic_result fit = must_fit(&example_design()->design, BERN_PENALTY_NONE);
    assert_int_equal(fit.terms, COUNT_OF(want));
    for (size_t j = 0; j < fit.terms; j++) {
        assert_close("estimate", fit.coefficients[j].estimate, want[j][0], 1e-10);
        assert_close("std_error", fit.coefficients[j].std_error, want[j][1], 1e-9);
    }
    assert_close("null deviance", fit.null_deviance, 165.098118429429, 1e-12);
    assert_close("the model", fit.test.statistic, 165.098118429429 - 158.843944521149, 1e-10);
    assert_close("the factor", fit.features[G].test.statistic, 1.789182131593, 1e-9);
    assert_true(fit.test.df == 7 && fit.features[G].test.df == 4 && fit.features[X_BY_B].test.df == 1);
    assert_true(fit.features[X].test.df == 0 && fit.features[B].test.df == 0);
}

TEST(profiles_and_ratio_tests_match_refits_by_glm) {
    static const struct {
        size_t term;
        double lower, upper;
    } want[] = {{0, -2.2319800858410, 0.3961104816658},
                {3, -0.7886981324119, 1.6807327826592},
                {7, -0.5638747658491, 0.3799117790066}};
    bern_logistic_result fit =
        must_fit_with(&example_design()->design, (bern_logistic_options){.inference = BERN_INFERENCE_LIKELIHOOD});
    for (size_t i = 0; i < COUNT_OF(want); i++) {
        assert_close("lower", fit.coefficients[want[i].term].interval.lower, want[i].lower, 1e-8);
        assert_close("upper", fit.coefficients[want[i].term].interval.upper, want[i].upper, 1e-8);
    }
    assert_close("the factor", fit.features[G].test.statistic, 1.8213131244813, 1e-9);
    assert_close("the interaction", fit.features[X_BY_B].test.statistic, 0.1363765954777, 1e-9);
    assert_close("its term", fit.coefficients[7].p_value.value, erfc(sqrt(0.1363765954777 / 2)), 1e-9);
}

/* The share of tables of counts whose test of dispersion is under `limit`. */
static double share_overdispersed(size_t rows, int trials, double log_odds, double deviation, double limit) {
    enum { ROUNDS = 400 };
    uint64_t seed = rows;
    double count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        owned_design *d = blank_design(rows, 1);
        d->design.trials = d->trials;
        for (size_t i = 0; i < rows; i++) {
            d->x[0][i] = test_uniform(&seed);
            d->trials[i] = trials;
            double p = 1 / (1 + exp(-log_odds - d->x[0][i] - deviation * random_normal(&seed)));
            for (int trial = 0; trial < trials; trial++) d->successes[i] += test_uniform(&seed) < p;
        }
        count += must_fit(&d->design, BERN_PENALTY_NONE).dispersion.value < limit;
        release_regressions(NULL);
    }
    return count / ROUNDS;
}

TEST(dispersion_is_found_where_it_is_and_not_among_rare_events) {
    assert_near("large counts", share_overdispersed(20, 100, 0, 0, 0.05), 0.05, 0.03);
    assert_near("rare events", share_overdispersed(500, 5, -5.5, 0, 0.001), 0, 0.005);
    assert_true(share_overdispersed(20, 100, 0, 0.6, 0.001) > 0.95);
    assert_true(share_overdispersed(400, 3, 0, 1.5, 0.001) > 0.95);
}

TEST(events_are_few_for_the_terms_or_in_one_level) {
    static const struct {
        double events[2];
        bool few;
    } cases[] = {{{1, 7}, true}, {{4, 60}, true}, {{496, 300}, true}, {{5, 5}, false}, {{30, 60}, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_design design = DESIGN(2, 1, COLUMNS(VALUES(0, 1)), cases[i].events, VALUES(500, 500));
        assert_int_equal(must_fit(&design, BERN_PENALTY_NONE).few_events, cases[i].few);
    }
}

TEST(the_forecast_is_near_the_work_that_is_counted) {
    static const struct {
        size_t rows, columns;
        uint32_t levels;
        bern_logistic_options options;
    } cases[] = {
        {50, 2, 0, {0}},
        {20000, 20, 0, {0}},
        {3000, 90, 0, {0}},
        {20000, 3, 150, {0}},
        {5000, 3, 30, {.effects = true}},
        {2000, 4, 8, {.inference = BERN_INFERENCE_LIKELIHOOD}},
        {5000, 50, 0, {.inference = BERN_INFERENCE_LIKELIHOOD}},
        {300, 30, 0, {.inference = BERN_INFERENCE_LIKELIHOOD}},
        {25, 2, 0, {.penalty = BERN_PENALTY_FIRTH}},
        {300, 5, 0, {.penalty = BERN_PENALTY_FIRTH}},
        {3000, 4, 10, {.penalty = BERN_PENALTY_FIRTH}},
        {3000, 10, 0, {.penalty = BERN_PENALTY_FIRTH, .inference = BERN_INFERENCE_WALD}},
    };
    for (uint64_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t seed = i;
        owned_design *d = random_design(&seed, cases[i].rows, cases[i].columns, 1);
        if (cases[i].levels > 0) make_factor(d, &seed, cases[i].columns - 1, cases[i].levels);
        double ratio =
            bern_logistic_work(&d->design, &cases[i].options) / must_fit_with(&d->design, cases[i].options).work;
        if (!(ratio > 0.4 && ratio < 2.5)) fail_msg("case %zu: the forecast is %g times the work", (size_t)i, ratio);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_factor_an_interaction_and_an_offset_match_glm),
        cmocka_unit_test(profiles_and_ratio_tests_match_refits_by_glm),
        cmocka_unit_test(dispersion_is_found_where_it_is_and_not_among_rare_events),
        cmocka_unit_test(events_are_few_for_the_terms_or_in_one_level),
        cmocka_unit_test(the_forecast_is_near_the_work_that_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
