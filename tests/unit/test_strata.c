/* Pooling over strata, against tests/reference/clusters.py and strata.py. */
#include "support/check.h"

#include <math.h>

#include "bernoulli/strata.h"

static const bern_compare_options exact = {.method = BERN_EXACT, .level = 0.95};

/* The last lacks a group, and the reference does not have it. */
static const bern_stratum tables[] = {
    {{12, 40}, {5, 40}}, {{30, 50}, {41, 80}}, {{3, 3}, {2, 9}}, {{8, 100}, {9, 60}}, {{4, 6}, {0, 0}},
};

static bern_pooled pooled_of(const bern_stratum *strata, size_t count, const bern_compare_options *options) {
    bern_pooled pooled;
    assert_int_equal(bern_compare_strata(strata, count, options, &pooled), BERN_OK);
    return pooled;
}

static void assert_effect(const char *label, bern_effect got, double estimate, double lower, double upper) {
    assert_close(label, got.estimate, estimate, 1e-12);
    assert_close(label, got.bounds.lower, lower, 1e-12);
    assert_close(label, got.bounds.upper, upper, 1e-12);
}

TEST(pooled_figures_match_the_reference) {
    bern_pooled pooled = pooled_of(tables, COUNT_OF(tables), &exact);
    bern_comparison got = pooled.comparison;
    assert_effect("difference", got.difference, 0.05874229870405778, -0.02604505979500118, 0.14321358132109127);
    assert_effect("ratio", got.ratio, 1.217973985021679, 0.9203255976851795, 1.6118867408673823);
    assert_effect("odds ratio", got.odds_ratio, 1.401831129196338, 0.8523628690649161, 2.305509291998752);
    assert_close("p-value", got.p_value.value, 0.17276971253088413, 1e-12);
    assert_close("CMH", pooled.cmh.value, 0.17338947553942285, 1e-12);
    assert_int_equal(pooled.trials, 382);
    assert_close("Tarone", pooled.heterogeneity.statistic, 10.482756023022542, 1e-12);
}

TEST(one_side_is_tested_against_a_margin) {
    bern_compare_options options = {.level = 0.975, .alternative = BERN_GREATER, .margin = -0.05};
    bern_comparison got = pooled_of(tables, COUNT_OF(tables), &options).comparison;
    assert_effect("difference", got.difference, 0.05874229870405778, -0.02604505979500118, 1);
    assert_effect("ratio", got.ratio, 1.217973985021679, 0.9203255976851795, INFINITY);
    assert_close("p-value", got.p_value.value, 0.006211255638865317, 1e-12);
}

TEST(the_order_of_strata_changes_no_digit) {
    const bern_stratum shuffled[] = {tables[3], tables[4], tables[1], tables[0], tables[2]};
    bern_pooled first = pooled_of(tables, COUNT_OF(tables), &exact), second = pooled_of(shuffled, 5, &exact);
    assert_memory_equal(&first.comparison, &second.comparison, sizeof first.comparison);
    assert_true(first.heterogeneity.statistic == second.heterogeneity.statistic);
}

TEST(simpson_s_paradox_is_a_reversal) {
    const bern_stratum paradox[] = {{{9, 10}, {80, 100}}, {{30, 100}, {2, 10}}};
    assert_true(pooled_of(paradox, 2, &exact).reversal);
    const bern_stratum no_effect[] = {{{9, 10}, {90, 100}}, {{30, 100}, {3, 10}}};
    assert_false(pooled_of(no_effect, 2, &exact).reversal);
}

TEST(no_events_do_not_give_an_interval_of_no_width) {
    const bern_stratum none[] = {{{0, 30}, {0, 30}}, {{0, 20}, {0, 20}}};
    bern_pooled pooled = pooled_of(none, 2, &exact);
    assert_close("upper", pooled.comparison.difference.bounds.upper, 0.05630592162523951, 1e-12);
    assert_true(pooled.comparison.p_value.value == 1 && isnan(pooled.heterogeneity.statistic));

    const bern_stratum one_sided[] = {{{9, 30}, {0, 30}}, {{7, 20}, {0, 20}}};
    bern_effect ratio = pooled_of(one_sided, 2, &exact).comparison.ratio;
    assert_true(isinf(ratio.estimate) && ratio.bounds.lower > 1 && ratio.bounds.lower < 16);
}

TEST(rare_events_keep_their_digits) {
    const bern_stratum rare[] = {{{3, 1000000000000}, {1, 1000000000000}}, {{0, 100000000000}, {4, 3000000000000}}};
    bern_bounds got = pooled_of(rare, 2, &exact).comparison.difference.bounds;
    assert_close("lower", got.lower, -2.329160491666614e-12, 1e-9);
    assert_close("upper", got.upper, 6.32294113609279e-12, 1e-9);
}

static bern_homogeneity heterogeneity_of(const bern_stratum *strata, size_t count) {
    return pooled_of(strata, count, &exact).heterogeneity;
}

/* The last two strata have two and four fitted cells under 5. */
TEST(heterogeneity_has_a_p_value_under_cochran_s_rule) {
    const bern_stratum strata[] = {
        {{12, 40}, {5, 40}}, {{30, 50}, {41, 80}}, {{8, 100}, {9, 60}}, {{4, 30}, {2, 30}}, {{2, 6}, {3, 6}}};
    assert_close("p", heterogeneity_of(strata, 4).p_value.value, 0.10233164935010364, 1e-10);
    assert_true(isnan(heterogeneity_of(strata, 5).p_value.value));
}

/* Every fitted cell is 10. */
TEST(heterogeneity_has_no_p_value_where_many_strata_bias_it) {
    const bern_stratum kinds[] = {{{12, 20}, {8, 20}}, {{8, 20}, {12, 20}}, {{10, 20}, {10, 20}}};
    bern_stratum many[150];
    for (size_t i = 0; i < COUNT_OF(many); i++) many[i] = kinds[i % 3];
    assert_close("p", heterogeneity_of(many, 3).p_value.value, exp(-1.6), 1e-12); /* 3.2 on 2 df */
    assert_close("statistic", heterogeneity_of(many, 150).statistic, 160, 1e-12);
    assert_true(isnan(heterogeneity_of(many, 150).p_value.value));
}

static bern_counts any_counts(uint64_t *seed) {
    uint64_t trials = 1 + test_below(seed, UINT64_C(1) << test_below(seed, test_below(seed, 4) ? 8 : 50));
    uint64_t few = test_below(seed, trials < 3 ? trials + 1 : 3);
    const uint64_t choices[] = {0, trials, few, trials - few, test_below(seed, trials + 1)};
    return (bern_counts){choices[test_below(seed, COUNT_OF(choices))], trials};
}

TEST(bounds_agree_with_the_test_at_any_counts) {
    uint64_t seed = 1;
    for (int run = 0; run < 10000; run++) {
        bern_stratum strata[4];
        size_t count = 1 + test_below(&seed, COUNT_OF(strata));
        for (size_t i = 0; i < count; i++) {
            strata[i].group = any_counts(&seed);
            strata[i].baseline = any_counts(&seed);
        }
        bern_compare_options options = {
            .method = BERN_WILSON, .level = run % 5 ? 0.95 : 1 - 1e-9, .alternative = (bern_alternative)(run % 3)};
        if (run % 2) options.margin = 2 * test_uniform(&seed) - 1;
        bern_pooled pooled = pooled_of(strata, count, &options);
        bern_effect got = pooled.comparison.difference;
        assert_true(-1 <= got.bounds.lower && got.bounds.lower <= got.estimate);
        assert_true(got.estimate <= got.bounds.upper && got.bounds.upper <= 1);
        bool is_excluded = options.margin < got.bounds.lower || options.margin > got.bounds.upper;
        assert_true(is_excluded == (pooled.comparison.p_value.value < 1 - options.level));
        assert_true(isfinite(pooled.comparison.p_value.log) && !isinf(pooled.heterogeneity.p_value.log));
    }
}

TEST(groups_that_meet_in_no_stratum_are_refused) {
    const bern_stratum apart[] = {{{1, 5}, {0, 0}}, {{0, 0}, {2, 5}}};
    bern_pooled pooled;
    assert_int_equal(bern_compare_strata(apart, 2, &exact, &pooled), BERN_EDOMAIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pooled_figures_match_the_reference),
        cmocka_unit_test(one_side_is_tested_against_a_margin),
        cmocka_unit_test(the_order_of_strata_changes_no_digit),
        cmocka_unit_test(simpson_s_paradox_is_a_reversal),
        cmocka_unit_test(no_events_do_not_give_an_interval_of_no_width),
        cmocka_unit_test(rare_events_keep_their_digits),
        cmocka_unit_test(heterogeneity_has_a_p_value_under_cochran_s_rule),
        cmocka_unit_test(heterogeneity_has_no_p_value_where_many_strata_bias_it),
        cmocka_unit_test(bounds_agree_with_the_test_at_any_counts),
        cmocka_unit_test(groups_that_meet_in_no_stratum_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
