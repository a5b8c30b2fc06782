/* The default comparison: its values, from tests/reference/melded.py or in closed form, and its promises. */
#include "bernoulli/compare.h"
#include "compare/methods.h"
#include "numeric/distributions.h"
#include "support/check.h"

#include <math.h>

#define MAX BERN_MAX_TRIALS

static bern_comparison of_groups(bern_method method, bern_counts group, bern_counts baseline, double level) {
    bern_comparison got;
    assert_int_equal(
        bern_compare_groups(group, baseline, &(bern_compare_options){.method = method, .level = level}, &got), BERN_OK);
    return got;
}

static bern_comparison of_pairs(bern_pairs pairs, double level) {
    bern_comparison got;
    assert_int_equal(bern_compare_paired(pairs, &(bern_compare_options){.level = level}, &got), BERN_OK);
    return got;
}

TEST(lower_bounds_of_groups_match_references) {
    static const struct {
        bern_counts group, baseline;
        double alpha, difference, ratio, odds_ratio;
    } cases[] = {
        {{56, 70}, {48, 80}, 0.05, 0.04012453781, 1.059134935, 1.210649952},
        {{1, 100}, {100, 100000}, 0.05, -0.0007564221774, 0.2506732181, 0.2504816262},
        {{1, 1}, {0, 1}, 0.05, -0.7763932023, 0.05, 0.005990223425},
        {{1, 2}, {1, 2}, 0x1p-30, -0.9999847411, 3.492459655e-10, 4.839715674e-12},
        {{5, 56}, {0, 29}, 0.25, 0.002301525538, 1.040410235, 1.043485857},
        {{150, 150}, {99000, 100000}, 0.05, -0.01430024856, 0.9855555246, 0.4049539446},
        {{8279, 45489}, {8502, 44700}, 0x1p-40, -0.02674835185, 0.8660817348, 0.8381146766},
        {{1, MAX}, {0, MAX}, 0.05, -3.325930946e-16, 0.02564102564, 0.02564102564},
        {{40, MAX}, {3, 10}, 0.05, -0.6524528501, 6.162299933e-15, 2.243777067e-15},
        {{3, 10}, {300000000, 1000000000}, 0x1p-20, -0.2984118152, 0.005294390063, 0.00371196881},
        {{3000, 10000000000000}, {2000, 10000000000000}, 0.05, 8.605794669e-11, 1.417010783, 1.417010783},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_comparison got = of_groups(BERN_EXACT, cases[i].group, cases[i].baseline, 1 - cases[i].alpha);
        assert_close("difference", got.difference.bounds.lower, cases[i].difference, 1e-8);
        assert_close("ratio", got.ratio.bounds.lower, cases[i].ratio, 1e-8);
        assert_close("odds ratio", got.odds_ratio.bounds.lower, cases[i].odds_ratio, 1e-7); /* SciPy rounds 1 - p */
    }
}

TEST(lower_bounds_of_pairs_match_references) {
    static const struct {
        bern_pairs pairs;
        double alpha, difference;
    } cases[] = {
        {{0, 0, 4, 96}, 0.05, -0.009121055808},       {{0, 16, 8, 62}, 0.05, -0.2144815182},
        {{0, 0, 1, 1}, 0.05, -0.7763932023},          {{0, 2, 30, 1}, 0x1p-20, 0.04640580004},
        {{0, 150, 86, 1364}, 0x1p-30, -0.1014633194}, {{0, 1000, 1200, 1000000000000000}, 0.05, 1.070768558e-13},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_close("difference", of_pairs(cases[i].pairs, 1 - cases[i].alpha).difference.bounds.lower,
                     cases[i].difference, 1e-8);
}

TEST(a_count_at_its_end_leaves_the_exact_bound_of_the_other_group) {
    bern_comparison none = of_groups(BERN_EXACT, (bern_counts){0, 101}, (bern_counts){0, MAX}, 0.95);
    assert_close("lower", none.difference.bounds.lower, log(0.025) / (double)MAX, 1e-12);
    assert_close("upper", none.difference.bounds.upper, 1 - pow(0.025, 1 / 101.0), 1e-12);
    assert_true(none.ratio.bounds.lower == 0 && isinf(none.odds_ratio.bounds.upper) && none.p_value.value == 1);
    bern_comparison all = of_groups(BERN_EXACT, (bern_counts){7, 7}, (bern_counts){MAX, MAX}, 0.95);
    assert_close("ratio", all.ratio.bounds.lower, pow(0.025, 1 / 7.0), 1e-12);
    assert_true(isnan(all.odds_ratio.estimate) && all.odds_ratio.bounds.lower == 0);
    assert_close("no pair differs", of_pairs((bern_pairs){20, 0, 0, 10}, 0.95).difference.bounds.upper,
                 1 - pow(0.025, 1 / 30.0), 1e-12);
    assert_close("every pair gains", of_pairs((bern_pairs){0, 0, 2, 0}, 0.95).difference.bounds.lower,
                 2 * sqrt(0.025) - 1, 1e-12);
}

/* The skew and the correction for continuity are then below 1e-8 of a bound. */
TEST(at_the_largest_counts_the_bounds_are_normal) {
    bern_counts group = {MAX / 2 + 1000000000, MAX}, baseline = {MAX / 2, MAX};
    double difference = 1e9 / (double)MAX, reach = 1.959963984540054 * sqrt(0.5 / (double)MAX);
    bern_comparison got = of_groups(BERN_EXACT, group, baseline, 0.95);
    assert_close("difference", got.difference.bounds.lower, difference - reach, 1e-7);
    assert_close("ratio", log(got.ratio.bounds.upper), 2 * (difference + reach), 1e-6);
    assert_close("odds ratio", log(got.odds_ratio.bounds.lower), 4 * (difference - reach), 1e-6);
}

/* 3 of 3 against 0 of 3 has a p-value of 1 / 10, and a bound of 0 at that level. */
TEST(a_p_value_at_the_level_agrees_with_the_bounds) {
    for (int step = -3; step <= 3; step += 2) {
        bern_comparison got = of_groups(BERN_EXACT, (bern_counts){3, 3}, (bern_counts){0, 3}, 0.9 + step * 1e-14);
        assert_close("p", got.p_value.value, 0.1, 1e-14);
        assert_int_equal(got.difference.bounds.lower > 0, step < 0);
        assert_int_equal(got.odds_ratio.bounds.lower > 1, step < 0);
    }
}

TEST(fractional_counts_have_bounds_at_any_tail) {
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        double cells[4], z = pow(10, 12 * pow(test_uniform(&seed), 4));
        for (size_t k = 0; k < 4; k++) cells[k] = pow(10, 6 * test_uniform(&seed) - 2);
        bern_two_groups groups = {
            {cells[0], cells[1], cells[0] + cells[1]}, {cells[2], cells[3], cells[2] + cells[3]}, BERN_EVEN_SPLIT};
        double log_alpha = bern_normal_p_value(z, BERN_TWO_SIDED).log;
        bern_confidence confidence = {BERN_TWO_SIDED, log_alpha, log_alpha, z};
        bern_comparison got =
            bern_groups_comparison(bern_comparison_row_of(i % 2 ? BERN_EXACT : BERN_WILSON), groups, 0, &confidence);
        assert_true(got.difference.bounds.lower < got.difference.bounds.upper);
        assert_true(got.ratio.bounds.lower >= 0 && got.ratio.bounds.lower < got.ratio.bounds.upper);
        assert_true(got.odds_ratio.bounds.lower >= 0 && got.odds_ratio.bounds.lower < got.odds_ratio.bounds.upper);
        assert_int_equal(got.p_value.log<log_alpha, got.difference.bounds.lower> 0 || got.difference.bounds.upper < 0);
    }
}

/* ---- Coverage, by enumeration ---- */

static double binomial(uint64_t successes, uint64_t trials, double p) {
    double x = (double)successes, n = (double)trials;
    return exp(lgamma(n + 1) - lgamma(x + 1) - lgamma(n - x + 1) + x * log(p) + (n - x) * log1p(-p));
}

static bool holds(bern_effect effect, double truth) {
    return effect.bounds.lower <= truth && truth <= effect.bounds.upper;
}

enum { RATES = 16, EFFECTS = 3 };

/* The rates run up to `most_rate`, and the counts to `most_successes`. A count beyond that is taken as a miss. */
typedef struct {
    uint64_t trials, most_successes;
    double most_rate;
} arm;

static double rate_of(arm of, int step) { return of.most_rate * pow((step + 1.0) / RATES, 2); }

static void add_coverage(bern_comparison got, double chance, double p1, double p0, double *covered) {
    if (holds(got.difference, p1 - p0)) covered[0] += chance;
    if (holds(got.ratio, p1 / p0)) covered[1] += chance;
    if (holds(got.odds_ratio, p1 * (1 - p0) / (p0 * (1 - p1)))) covered[2] += chance;
}

static double least_coverage(bern_method method, arm group, arm baseline) {
    double covered[RATES * RATES][EFFECTS] = {0}, least = 1;
    for (uint64_t x1 = 0; x1 <= group.most_successes; x1++) {
        for (uint64_t x0 = 0; x0 <= baseline.most_successes; x0++) {
            bern_comparison got =
                of_groups(method, (bern_counts){x1, group.trials}, (bern_counts){x0, baseline.trials}, 0.95);
            double chances[2][RATES];
            for (int i = 0; i < RATES; i++) {
                chances[0][i] = binomial(x1, group.trials, rate_of(group, i));
                chances[1][i] = binomial(x0, baseline.trials, rate_of(baseline, i));
            }
            for (int i = 0; i < RATES; i++)
                for (int j = 0; j < RATES; j++)
                    add_coverage(got, chances[0][i] * chances[1][j], rate_of(group, i), rate_of(baseline, j),
                                 covered[i * RATES + j]);
        }
    }
    for (int i = 0; i < RATES * RATES; i++)
        for (int effect = 0; effect < EFFECTS; effect++) least = fmin(least, covered[i][effect]);
    return least;
}

TEST(groups_are_never_covered_less_than_the_level) {
    static const arm designs[][2] = {
        {{1, 1, 0.999}, {2, 2, 0.999}},
        {{20, 20, 0.99}, {25, 25, 0.99}},
        {{3, 3, 0.99}, {200, 200, 0.99}},
        {{150, 12, 0.015}, {100000, 150, 0.001}},
        {{1000000, 35, 1.5e-5}, {1000000000, 35, 1.5e-8}},
    };
    for (size_t i = 0; i < COUNT_OF(designs); i++)
        assert_true(least_coverage(BERN_EXACT, designs[i][0], designs[i][1]) >= 0.95);
    assert_true(least_coverage(BERN_WILSON, designs[3][0], designs[3][1]) < 0.9); /* the grid is a hard one */
}

static double least_paired_coverage(arm changes) {
    double covered[RATES][RATES] = {0}, least = 1;
    uint64_t n = changes.trials;
    for (uint64_t differing = 0; differing <= changes.most_successes; differing++) {
        for (uint64_t gains = 0; gains <= differing; gains++) {
            bern_effect got = of_pairs((bern_pairs){0, differing - gains, gains, n - differing}, 0.95).difference;
            for (int i = 0; i < RATES; i++) {
                for (int j = 0; j < RATES; j++) {
                    double share = rate_of(changes, i), gaining = rate_of((arm){.most_rate = 0.999}, j);
                    if (holds(got, share * (2 * gaining - 1)))
                        covered[i][j] += binomial(differing, n, share) * binomial(gains, differing, gaining);
                }
            }
        }
    }
    for (int i = 0; i < RATES; i++)
        for (int j = 0; j < RATES; j++) least = fmin(least, covered[i][j]);
    return least;
}

TEST(pairs_are_never_covered_less_than_the_level) {
    static const arm designs[] = {{2, 2, 0.999}, {30, 30, 0.999}, {100000, 35, 1.5e-4}};
    for (size_t i = 0; i < COUNT_OF(designs); i++) assert_true(least_paired_coverage(designs[i]) >= 0.95);
}

/* ---- Many comparisons ---- */

/* By the geometric gaps between successes. */
static bern_counts drawn(uint64_t *seed, uint64_t trials, double p) {
    bern_counts counts = {0, trials};
    for (double position = 0;; counts.successes++) {
        position += ceil(log(test_uniform(seed)) / log1p(-p));
        if (position > (double)trials) return counts;
    }
}

/* Of 4,000 experiments in which 20 groups of 50 and a baseline of 100,000 all have a rate of 0.001. */
static double share_with_a_false_finding(bern_method method) {
    enum { EXPERIMENTS = 4000, GROUPS = 20 };
    uint64_t seed = 2;
    int with_finding = 0;
    for (int experiment = 0; experiment < EXPERIMENTS; experiment++) {
        bern_counts baseline = drawn(&seed, 100000, 0.001);
        bern_p_value p_values[GROUPS], *workspace[GROUPS];
        for (int i = 0; i < GROUPS; i++)
            assert_int_equal(bern_test_groups(drawn(&seed, 50, 0.001), baseline,
                                              &(bern_compare_options){.method = method}, &p_values[i]),
                             BERN_OK);
        bern_holm(p_values, GROUPS, workspace);
        double least = 1;
        for (int i = 0; i < GROUPS; i++) least = fmin(least, p_values[i].value);
        if (least < 0.05) with_finding++;
    }
    return (double)with_finding / EXPERIMENTS;
}

TEST(holm_keeps_its_promise_with_rare_events_and_unequal_groups) {
    assert_true(share_with_a_false_finding(BERN_EXACT) <= 0.05);
    assert_true(share_with_a_false_finding(BERN_WILSON) > 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lower_bounds_of_groups_match_references),
        cmocka_unit_test(lower_bounds_of_pairs_match_references),
        cmocka_unit_test(a_count_at_its_end_leaves_the_exact_bound_of_the_other_group),
        cmocka_unit_test(at_the_largest_counts_the_bounds_are_normal),
        cmocka_unit_test(a_p_value_at_the_level_agrees_with_the_bounds),
        cmocka_unit_test(fractional_counts_have_bounds_at_any_tail),
        cmocka_unit_test(groups_are_never_covered_less_than_the_level),
        cmocka_unit_test(pairs_are_never_covered_less_than_the_level),
        cmocka_unit_test(holm_keeps_its_promise_with_rare_events_and_unequal_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
