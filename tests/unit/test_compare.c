/* Comparisons against references. Those in the tables come from mpmath at 110 digits, by the definitions: bisection on
 * the score statistic with its closed-form cubic or quadratic, and sums of hypergeometric terms. */
#include "bernoulli/compare.h"
#include "support/check.h"

#include <math.h>

#define MAX BERN_MAX_TRIALS

typedef struct {
    bern_counts group, baseline;
    double level;
    bern_bounds difference, ratio;
} reference;

static const bern_compare_options score = {.method = BERN_WILSON, .level = 0.95};

static void assert_bounds(const char *label, bern_bounds got, bern_bounds want) {
    assert_close(label, got.lower, want.lower, 1e-11);
    assert_close(label, got.upper, want.upper, 1e-11);
}

static void assert_references(const reference *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bern_comparison got;
        bern_compare_options options = {.method = BERN_WILSON, .level = cases[i].level};
        assert_int_equal(bern_compare_groups(cases[i].group, cases[i].baseline, &options, &got), BERN_OK);
        assert_bounds("difference", got.difference.bounds, cases[i].difference);
        assert_bounds("ratio", got.ratio.bounds, cases[i].ratio);
    }
}

TEST(score_intervals_match_references) {
    static const reference cases[] = {
        {{56, 70}, {48, 80}, 0.95, {0.052829713245845, 0.33817294001587}, {1.0790471195344, 1.6721453590898}},
        {{0, 10}, {0, 20}, 0.95, {-0.16576022754217, 0.28438133953438}, {0, INFINITY}},
        {{10, 10}, {0, 20}, 0.95, {0.71561866046562, 1}, {6.0328102514554, INFINITY}},
        {{0, 16}, {15, 72}, 0.95, {-0.31637015888002, -0.0055741429407693}, {0, 0.97145073245119}},
        {{7, 7}, {30, 30}, 0.95, {-0.36062350593649, 0.11629983219054}, {0.63937649406351, 1.1316055336719}},
        {{1, 1}, {0, 1}, 1 - 1e-12, {-0.96142285721619, 1}, {0.019667937814571, INFINITY}},
        {{1, 1}, {1, MAX}, 1 - 1e-12, {0.019288571391903, 1}, {87713941241939, 4.7580747125991e+17}},
        {{3, 10000000},
         {9, 20000000},
         0.95,
         {-6.0962790846378e-07, 4.6237956199492e-07},
         {0.19524913878481, 2.2762935927874}},
        {{0, MAX}, {2, MAX}, 0.95, {-8.0968417331257e-16, 2.0444299816337e-16}, {0, 1.9207294103471}},
        {{MAX, MAX},
         {9007199254740988, MAX},
         1 - 1e-12,
         {-5.3117700607396e-15, 6.2933436563931e-15},
         {0.99999999999999, 1}},
        {{5, 5},
         {999999, 1000000},
         0.5,
         {-0.083398109508841, 1.9392809549863e-06},
         {0.91660180709304, 1.0000019392847}},
        {{4503599627370495, MAX},
         {4503599600000000, MAX},
         0.95,
         {-1.1564134259445e-08, 1.7641605008322e-08},
         {0.99999997687173, 1.0000000352832}},
        {{23, 46},
         {917411, 1835198},
         0.001,
         {1.004451268365e-05, 0.00019483801225371},
         {1.000020093142, 1.0003897558805}},
    };
    assert_references(cases, COUNT_OF(cases));
}

TEST(tango_intervals_match_references) {
    static const struct {
        bern_pairs pairs;
        double level;
        bern_bounds difference;
    } cases[] = {
        {{53, 16, 8, 9}, 0.95, {-0.206910770622, 0.019658922719051}},
        {{8, 3, 1, 2}, 0.95, {-0.43266385169804, 0.16697451229843}},
        {{4, 0, 0, 6}, 0.95, {-0.27753279986289, 0.27753279986289}},
        {{0, 0, 1, 0}, 1 - 1e-12, {-0.96142285721619, 1}},
        {{0, 5, 5, 0}, 0.95, {-0.52681381897487, 0.52681381897487}},
        {{0, 0, 3, 1000000000000000}, 0.95, {-8.4145882069412e-16, 8.8211880923297e-15}},
        {{1000000000000000, 2, 1, 1000000000000000}, 1 - 1e-12, {-2.6894287544061e-14, 2.5421991782959e-14}},
        {{1, 0, 1000000, 0}, 0.5, {0.9999980607216, 0.99999948434554}},
        {{1000000000000000, 1000000000000000, 1000000010000000, 1000000000000000},
         0.95,
         {-1.9413063520665e-08, 2.4413063508165e-08}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_comparison got;
        bern_compare_options options = {.method = BERN_WILSON, .level = cases[i].level};
        assert_int_equal(bern_compare_paired(cases[i].pairs, &options, &got), BERN_OK);
        assert_bounds("difference", got.difference.bounds, cases[i].difference);
        assert_true(isnan(got.ratio.estimate));
    }
}

TEST(groups_without_events_are_ordinary) {
    bern_comparison got;
    assert_int_equal(bern_compare_groups((bern_counts){0, 101}, (bern_counts){0, 105}, &score, &got), BERN_OK);
    assert_true(got.difference.estimate == 0 && isnan(got.ratio.estimate));
    assert_true(got.p_value.value == 1 && got.p_value.log == 0);
}

static bern_p_value fisher(bern_counts group, bern_counts baseline, bern_alternative alternative) {
    bern_p_value p_value;
    assert_int_equal(bern_fisher_test(group, baseline, alternative, &p_value), BERN_OK);
    return p_value;
}

TEST(fisher_matches_references) {
    static const struct {
        bern_counts group, baseline;
        double log_p[3]; /* two-sided, less, greater */
    } cases[] = {
        {{3, 4}, {1, 4}, {-0.7221347174332, -0.0143887374521, -1.4152818979931}},
        {{0, 16}, {15, 72}, {-2.7667392298458, -3.3128034223272, 0}},
        {{22, 22}, {0, 102}, {-55.594015255061, 0, -55.594015255061}},
        {{3, 10000000}, {9, 20000000}, {-0.27239430683145, -0.93375574545602, -0.19982089229109}},
        {{0, MAX}, {2, MAX}, {-0.69314718055995, -1.3862943611199, 0}},
        {{MAX, MAX}, {9007199254740961, MAX}, {-20.101268236238, 0, -20.794415416798}},
        {{1, 1}, {1, MAX}, {-36.043653389117, 0, -36.043653389117}},
        {{5000, 10000}, {100, 10000}, {-3866.0542506755, 0, -3866.747397856}},
        {{500040000, 1000000000}, {1000000000, 2000000000}, {-3.2475756576345, -0.019622999740422, -3.9406600619445}},
        {{1000000000000000, MAX}, {2000000000000000, MAX}, {-2.0322506830553e+14, -2.0322506830554e+14, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (bern_alternative side = BERN_TWO_SIDED; side <= BERN_GREATER; side++)
            assert_close("log p", fisher(cases[i].group, cases[i].baseline, side).log, cases[i].log_p[side], 1e-10);
}

static uint64_t choose(uint64_t n, uint64_t k) {
    uint64_t ways = k <= n;
    for (uint64_t i = 0; i < k && ways; i++) ways = ways * (n - i) / (i + 1);
    return ways;
}

/* In integers a tie is a tie. */
static void assert_fisher_by_counting(bern_counts group, bern_counts baseline) {
    uint64_t successes = group.successes + baseline.successes, ways[3] = {0};
    uint64_t seen = choose(group.trials, group.successes) * choose(baseline.trials, baseline.successes);
    for (uint64_t x = 0; x <= successes; x++) {
        uint64_t these = choose(group.trials, x) * choose(baseline.trials, successes - x);
        if (these <= seen) ways[BERN_TWO_SIDED] += these;
        if (x <= group.successes) ways[BERN_LESS] += these;
        if (x >= group.successes) ways[BERN_GREATER] += these;
    }
    double all = (double)choose(group.trials + baseline.trials, successes);
    for (bern_alternative side = BERN_TWO_SIDED; side <= BERN_GREATER; side++)
        assert_close("p", fisher(group, baseline, side).value, (double)ways[side] / all, 1e-12);
}

TEST(fisher_matches_counting_for_every_small_table) {
    for (uint64_t n1 = 1; n1 <= 24; n1++)
        for (uint64_t n0 = 1; n0 <= 24; n0++)
            for (uint64_t x1 = 0; x1 <= n1; x1++)
                for (uint64_t x0 = 0; x0 <= n0; x0++)
                    assert_fisher_by_counting((bern_counts){x1, n1}, (bern_counts){x0, n0});
}

/* At such counts the hypergeometric distribution is normal, with a variance of n / 8, and symmetric. */
TEST(fisher_reaches_the_largest_counts) {
    bern_p_value got = fisher((bern_counts){MAX / 2, MAX}, (bern_counts){MAX / 2 - 100000000, MAX}, BERN_TWO_SIDED);
    assert_close("p", got.value, erfc((50000000 - 0.5) / sqrt((double)MAX / 4)), 1e-7);
}

TEST(mcnemar_matches_binomial_sums) {
    static const struct {
        bern_pairs pairs;
        bern_alternative alternative;
        double p;
    } cases[] = {
        {{1, 1, 7, 12}, BERN_TWO_SIDED, 18 / 256.0}, {{1, 1, 7, 12}, BERN_GREATER, 9 / 256.0},
        {{1, 1, 7, 12}, BERN_LESS, 255 / 256.0},     {{0, 3, 4, 0}, BERN_TWO_SIDED, 1},
        {{5, 0, 0, 5}, BERN_TWO_SIDED, 1},           {{5, 0, 0, 5}, BERN_GREATER, 1},
    };
    bern_p_value got;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(bern_mcnemar_test(cases[i].pairs, cases[i].alternative, &got), BERN_OK);
        assert_close("p", got.value, cases[i].p, 1e-14);
    }
    assert_int_equal(bern_mcnemar_test((bern_pairs){0, 0, 5001, 0}, BERN_TWO_SIDED, &got), BERN_OK);
    assert_close("log p", got.log, -5000 * log(2), 1e-14);
}

TEST(homogeneity_matches_scipy) {
    bern_homogeneity got;
    const bern_counts arms[] = {{130, 1000}, {100, 1000}, {150, 1100}, {95, 900}};
    assert_int_equal(bern_homogeneity_of(arms, COUNT_OF(arms), &got), BERN_OK);
    assert_close("statistic", got.statistic, 9.32716489267441, 1e-13);
    assert_close("p", got.p_value.value, 0.025242933635625076, 1e-13);
    assert_close("least expected", got.least_expected, 900 * 475 / 4000.0, 1e-15);
    assert_true(got.df == 3 && !got.unreliable);
}

TEST(homogeneity_keeps_its_digits_at_the_edges) {
    bern_homogeneity got;
    assert_int_equal(bern_homogeneity_of((bern_counts[]){{MAX, MAX}, {MAX - 3, MAX}}, 2, &got), BERN_OK);
    assert_close("two cells of 1.5^2 / 1.5", got.statistic, 3, 1e-14);
    assert_true(got.unreliable);
    assert_int_equal(bern_homogeneity_of((bern_counts[]){{0, 10}, {0, 20}}, 2, &got), BERN_OK);
    assert_true(got.statistic == 0 && got.p_value.value == 1 && got.unreliable);
}

TEST(holm_steps_down_and_keeps_logs) {
    const double raw[] = {0.04, 0.01, 0.6, 0.011, 0.7}, adjusted[] = {0.12, 0.05, 1, 0.05, 1};
    bern_p_value p_values[6] = {[5] = {0, -2000}}, *workspace[6];
    for (size_t i = 0; i < 5; i++) p_values[i] = (bern_p_value){raw[i], log(raw[i])};
    bern_holm(p_values, 6, workspace);
    for (size_t i = 0; i < 5; i++) {
        assert_close("p", p_values[i].value, adjusted[i], 1e-15);
        assert_close("log p", p_values[i].log, log(adjusted[i]), 1e-15);
    }
    assert_close("log of an underflow", p_values[5].log, -2000 + log(6), 1e-15);
}

TEST(arguments_outside_the_domain_are_refused) {
    const bern_counts fine = {1, 2}, bad[] = {{0, 0}, {3, 2}, {1, MAX + 1}};
    bern_comparison comparison;
    bern_homogeneity homogeneity;
    bern_p_value p_value;
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_int_equal(bern_compare_groups(fine, bad[i], &score, &comparison), BERN_EDOMAIN);
        assert_int_equal(bern_compare_groups(bad[i], fine, &score, &comparison), BERN_EDOMAIN);
        assert_int_equal(bern_fisher_test(bad[i], fine, BERN_LESS, &p_value), BERN_EDOMAIN);
        assert_int_equal(bern_homogeneity_of((bern_counts[]){fine, bad[i]}, 2, &homogeneity), BERN_EDOMAIN);
    }
    bern_compare_options too_low = {.level = 0.5, .alternative = BERN_LESS};
    assert_int_equal(bern_compare_groups(fine, fine, &too_low, &comparison), BERN_EDOMAIN);
    assert_int_equal(bern_compare_paired((bern_pairs){0}, &score, &comparison), BERN_EDOMAIN);
    assert_int_equal(bern_mcnemar_test((bern_pairs){0, 0, 2, UINT64_MAX}, BERN_LESS, &p_value), BERN_EDOMAIN);
}

/* From tests/reference/score_odds_ratio.py. */
TEST(score_odds_ratios_match_references) {
    static const struct {
        bern_counts group, baseline;
        double lower;
    } cases[] = {
        {{56, 70}, {48, 80}, 1.281573193263},
        {{1, 1}, {0, 1}, 0.06776534222485},
        {{5, 56}, {0, 29}, 0.69587120027649},
        {{1, MAX}, {1000000000000000, 3000000000000000}, 3.9196325060143e-17},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_comparison got;
        assert_int_equal(bern_compare_groups(cases[i].group, cases[i].baseline, &score, &got), BERN_OK);
        assert_close("odds ratio", got.odds_ratio.bounds.lower, cases[i].lower, 1e-12);
    }
}

TEST(benjamini_and_hochberg_scale_by_rank_and_keep_the_order) {
    static const double given[] = {0.04, 0.001, 0.9, 0.03, 0.03}, want[] = {0.05, 0.005, 0.9, 0.05, 0.05};
    bern_p_value p_values[5], *workspace[5];
    for (size_t i = 0; i < 5; i++) p_values[i] = (bern_p_value){given[i], log(given[i])};
    bern_benjamini_hochberg(p_values, 5, workspace);
    for (size_t i = 0; i < 5; i++) {
        assert_close("p", p_values[i].value, want[i], 1e-14);
        assert_close("log p", p_values[i].log, log(want[i]), 1e-14);
    }
}

TEST(an_allocation_is_tested_exactly_where_a_group_is_expected_to_be_small) {
    bern_p_value got;
    assert_int_equal(bern_allocation_test((uint64_t[]){90, 110, 200}, (double[]){1, 1, 2}, 3, &got), BERN_OK);
    assert_close("chi-squared is 2, on 2 degrees of freedom", got.value, exp(-1), 1e-12);
    assert_int_equal(bern_allocation_test((uint64_t[]){1, 49}, (double[]){0.1, 99.9}, 2, &got), BERN_OK);
    assert_close("where Pearson's test gives 2e-5", got.value, 2 * (1 - pow(0.999, 50)), 1e-12);
    assert_int_equal(bern_allocation_test((uint64_t[]){9, 0, 0}, (double[]){1, 1, 1}, 3, &got), BERN_OK);
    assert_close("three groups", got.value, 6 * pow(3, -9), 1e-12);
    assert_int_equal(bern_allocation_test((uint64_t[]){9, 0}, (double[]){1, 0}, 2, &got), BERN_EDOMAIN);
    assert_int_equal(bern_allocation_test((uint64_t[]){0, 0}, (double[]){1, 1}, 2, &got), BERN_EDOMAIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(score_intervals_match_references),
        cmocka_unit_test(tango_intervals_match_references),
        cmocka_unit_test(groups_without_events_are_ordinary),
        cmocka_unit_test(fisher_matches_references),
        cmocka_unit_test(fisher_matches_counting_for_every_small_table),
        cmocka_unit_test(fisher_reaches_the_largest_counts),
        cmocka_unit_test(mcnemar_matches_binomial_sums),
        cmocka_unit_test(homogeneity_matches_scipy),
        cmocka_unit_test(homogeneity_keeps_its_digits_at_the_edges),
        cmocka_unit_test(holm_steps_down_and_keeps_logs),
        cmocka_unit_test(arguments_outside_the_domain_are_refused),
        cmocka_unit_test(score_odds_ratios_match_references),
        cmocka_unit_test(benjamini_and_hochberg_scale_by_rank_and_keep_the_order),
        cmocka_unit_test(an_allocation_is_tested_exactly_where_a_group_is_expected_to_be_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
