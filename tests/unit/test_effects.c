/* The effects of levels: against NumPy (tests/reference/cr2.py), and in simulation. */
#include <math.h>

#include "support/check.h"
#include "support/regression.h"

TEST(bounds_p_value_and_ratio_match_numpy) {
    static const double want[] = {-0.296511418359, 0.110290360746, 0.35818213898, INFINITY,
                                  0.833611929727,  0.564423048252, 1.23118439535};
    bern_logistic_result fit = must_fit_with(&example_design()->design, (bern_logistic_options){.effects = true});
    assert_effect(&fit.effects[6], want);
    assert_true(isnan(fit.effects[1].ratio.estimate));
}

/* Sums over every table of 25 and 150 trials that has a maximum. */
TEST(intervals_cover_stay_within_one_and_agree_with_their_p_values) {
    enum { BASE_TRIALS = 150, TRIALS = 25 };
    const double base_rate = 0.05, rate = 0.2;
    double covered = 0, all = 0;
    for (int base = 1; base < 25; base++) {
        for (int events = 1; events < TRIALS; events++) {
            bern_design design = DESIGN(2, 1, COLUMNS(VALUES(0, 1)), VALUES(base, events), VALUES(BASE_TRIALS, TRIALS));
            bern_marginal_effect got = must_fit_with(&design, (bern_logistic_options){.effects = true}).effects[1];
            assert_true(got.interval.lower > -1 && got.interval.upper < 1);
            assert_int_equal(got.p_value.value<0.05, got.interval.lower * got.interval.upper> 0);
            double chance = exp(base * log(base_rate / (1 - base_rate)) - lgamma(base + 1) -
                                lgamma(BASE_TRIALS - base + 1) + events * log(rate / (1 - rate)) - lgamma(events + 1) -
                                lgamma(TRIALS - events + 1) + lgamma(BASE_TRIALS) + lgamma(TRIALS));
            all += chance;
            if (got.interval.lower < rate - base_rate && rate - base_rate < got.interval.upper) covered += chance;
        }
        release_regressions(NULL);
    }
    assert_near("coverage", covered / all, 0.965, 0.015);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_p_value_and_ratio_match_numpy),
        cmocka_unit_test(intervals_cover_stay_within_one_and_agree_with_their_p_values),
    };
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
