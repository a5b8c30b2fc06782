/* What must hold of every comparison, on seeded input from 1 trial to 2^53 - 1. */
#include "bernoulli/compare.h"
#include "support/check.h"

#include <math.h>

#define ROUNDS 20000

/* Any size, with the successes or the failures often few or none. */
static bern_counts any_counts(uint64_t *seed) {
    uint64_t trials = 1 + test_below(seed, BERN_MAX_TRIALS >> test_below(seed, 53));
    uint64_t some = test_below(seed, trials + 1) >> (test_below(seed, 2) ? 0 : test_below(seed, 54));
    return (bern_counts){test_below(seed, 2) ? some : trials - some, trials};
}

/* Half the time within a few standard errors of `other`, where tests are undecided. */
static bern_counts any_rival(uint64_t *seed, bern_counts other) {
    bern_counts rival = any_counts(seed);
    if (test_below(seed, 2)) return rival;
    double n = (double)rival.trials, p = (double)other.successes / (double)other.trials;
    double x = n * p + (test_uniform(seed) - 0.5) * 12 * sqrt(1 + n * p * (1 - p));
    return (bern_counts){(uint64_t)fmin(n, fmax(0, x)), rival.trials};
}

/* One input that can be read as independent groups or as pairs. */
typedef struct {
    bern_method method;
    bool paired;
    bern_counts group, baseline;
} contest;

/* Melded intervals take twenty times as long, so they are one in ten. */
static contest any_contest(uint64_t *seed) {
    contest drawn = {.method = test_below(seed, 10) == 0 ? BERN_EXACT : BERN_WILSON};
    drawn.paired = test_below(seed, 3) == 0;
    drawn.group = any_counts(seed);
    drawn.baseline = any_rival(seed, drawn.group);
    return drawn;
}

/* What a bound may be off by, relative to itself, where score bounds are held to `for_scores`. */
static double tolerance_of(contest input, double for_scores) { return input.method == BERN_EXACT ? 1e-7 : for_scores; }

static bern_comparison against(contest input, double level, bern_alternative alternative, double margin) {
    bern_counts a = input.group, b = input.baseline;
    bern_pairs pairs = {(a.trials - a.successes + 1) / 3, (b.successes + 1) / 3, (a.successes + 1) / 3,
                        (b.trials - b.successes + 1) / 3};
    if (pairs.first_only + pairs.second_only == 0) pairs.neither++;
    bern_comparison result;
    bern_compare_options options = {input.method, level, alternative, margin, 0};
    assert_int_equal(input.paired ? bern_compare_paired(pairs, &options, &result)
                                  : bern_compare_groups(a, b, &options, &result),
                     BERN_OK);
    return result;
}

static bern_comparison compared(contest input, double level, bern_alternative alternative) {
    return against(input, level, alternative, 0);
}

static double any_level(uint64_t *seed) { return 1 - 0.49 * pow(10, -11 * pow(test_uniform(seed), 3)); }

static void assert_nested(bern_effect inner, bern_effect outer, double least, double most) {
    double slack = 1 + 1e-14; /* bounds next to the estimate may differ only by rounding */
    assert_true(least <= outer.bounds.lower && outer.bounds.upper <= most);
    assert_true(outer.bounds.lower <= fmax(inner.bounds.lower * slack, inner.bounds.lower / slack));
    assert_true(outer.bounds.upper >= fmin(inner.bounds.upper * slack, inner.bounds.upper / slack));
    assert_false(inner.estimate < inner.bounds.lower || inner.estimate > inner.bounds.upper);
}

TEST(bounds_hold_the_estimate_and_widen_with_the_level) {
    uint64_t seed = 1;
    for (int i = 0; i < ROUNDS; i++) {
        contest input = any_contest(&seed);
        double level = i % 10 ? any_level(&seed) : pow(10, -300 * test_uniform(&seed));
        bern_comparison inner = compared(input, level, BERN_TWO_SIDED);
        bern_comparison outer = compared(input, (1 + level) / 2, BERN_TWO_SIDED);
        assert_nested(inner.difference, outer.difference, -1, 1);
        if (input.paired) continue;
        assert_nested(inner.ratio, outer.ratio, 0, INFINITY);
        assert_nested(inner.odds_ratio, outer.odds_ratio, 0, INFINITY);
    }
}

TEST(exchanging_the_groups_mirrors_the_result) {
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        contest input = any_contest(&seed);
        double level = any_level(&seed);
        bern_comparison one = compared(input, level, BERN_GREATER);
        bern_comparison other =
            compared((contest){input.method, input.paired, input.baseline, input.group}, level, BERN_LESS);
        assert_close("difference", one.difference.bounds.lower, -other.difference.bounds.upper, 1e-12);
        assert_true(one.difference.bounds.upper == 1 && other.difference.bounds.lower == -1);
        if (!input.paired) assert_close("ratio", one.ratio.bounds.lower, 1 / other.ratio.bounds.upper, 1e-12);
        assert_close("log p", one.p_value.log, other.p_value.log, 1e-11);
    }
}

TEST(exchanging_successes_and_failures_negates_the_difference) {
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS; i++) {
        contest input = any_contest(&seed), flipped = input;
        if (input.paired) continue;
        flipped.group.successes = input.group.trials - input.group.successes;
        flipped.baseline.successes = input.baseline.trials - input.baseline.successes;
        assert_close("difference", compared(input, 0.95, BERN_TWO_SIDED).difference.bounds.lower,
                     -compared(flipped, 0.95, BERN_TWO_SIDED).difference.bounds.upper, tolerance_of(input, 1e-10));
    }
}

static bool excludes(bern_bounds bounds, double value) { return value < bounds.lower || value > bounds.upper; }

TEST(intervals_exclude_no_effect_exactly_when_the_test_rejects) {
    uint64_t seed = 4;
    int undecided = 0;
    for (int i = 0; i < ROUNDS; i++) {
        contest input = any_contest(&seed);
        bern_alternative side = test_below(&seed, 3);
        double p = compared(input, 0.95, side).p_value.value;
        if (!(p > 1e-6 && p < 0.49)) continue;
        undecided++;
        bern_comparison rejecting = compared(input, 1 - p * (1 + 1e-6), side);
        bern_comparison accepting = compared(input, 1 - p * (1 - 1e-6), side);
        assert_true(rejecting.p_value.value == p);
        assert_true(excludes(rejecting.difference.bounds, 0) && !excludes(accepting.difference.bounds, 0));
        if (input.paired) continue;
        assert_true(rejecting.ratio.bounds.lower > 1 - 1e-14 || rejecting.ratio.bounds.upper < 1 + 1e-14);
        assert_true(accepting.ratio.bounds.lower < 1 + 1e-14 && accepting.ratio.bounds.upper > 1 - 1e-14);
    }
    assert_true(undecided > ROUNDS / 20);
}

TEST(fisher_is_symmetric_at_every_size) {
    uint64_t seed = 5;
    for (int i = 0; i < ROUNDS; i++) {
        contest input = any_contest(&seed);
        bern_p_value both, exchanged, less, greater;
        bern_fisher_test(input.group, input.baseline, BERN_TWO_SIDED, &both);
        bern_fisher_test(input.baseline, input.group, BERN_TWO_SIDED, &exchanged);
        bern_fisher_test(input.group, input.baseline, BERN_LESS, &less);
        bern_fisher_test(input.group, input.baseline, BERN_GREATER, &greater);
        double tolerance = 1e-11 * (1 - both.log);
        assert_near("exchanged", both.log, exchanged.log, tolerance);
        assert_true(both.log <= 0 && both.log >= fmin(less.log, greater.log) - tolerance);
        assert_true(less.value + greater.value >= 1 - 1e-12);
    }
}

TEST(pairs_are_counted_without_those_missing_a_half) {
    uint64_t seed = 6, words[4][4];
    for (size_t items = 0; items <= 256; items++) {
        for (size_t i = 0; i < 16; i++) words[i / 4][i % 4] = test_random(&seed);
        bern_outcome_bits first = {words[0], items % 2 ? words[1] : NULL};
        bern_outcome_bits second = {words[2], items % 3 ? words[3] : NULL};
        uint64_t want[2][2] = {0};
        for (size_t i = 0; i < items; i++) {
            bool bit[4];
            for (size_t k = 0; k < 4; k++) bit[k] = words[k][i / 64] >> i % 64 & 1;
            if (!(first.missing && bit[1]) && !(second.missing && bit[3])) want[bit[0]][bit[2]]++;
        }
        bern_pairs got = bern_count_pairs(first, second, items);
        assert_true(got.both == want[1][1] && got.first_only == want[1][0]);
        assert_true(got.second_only == want[0][1] && got.neither == want[0][0]);
    }
}

/* A double resolves a margin to 1e-16 of itself, which must be a small part of the interval's width. */
TEST(a_margin_at_a_bound_has_the_p_value_of_the_level) {
    uint64_t seed = 7;
    int checked = 0;
    for (int i = 0; i < ROUNDS; i++) {
        contest input = any_contest(&seed);
        double level = any_level(&seed);
        bern_bounds bounds = compared(input, level, BERN_TWO_SIDED).difference.bounds;
        double margin = i % 2 ? bounds.lower : bounds.upper;
        if (fmin(bounds.upper - bounds.lower, 1 - fabs(margin)) <= 1e-7 * fabs(margin)) continue;
        assert_close("p", against(input, level, BERN_TWO_SIDED, margin).p_value.value, 1 - level, 1e-5);
        checked++;
    }
    assert_true(checked > ROUNDS / 2);
}

TEST(any_margin_has_a_p_value_that_rises_with_it) {
    uint64_t seed = 8;
    for (int i = 0; i < ROUNDS / 4; i++) {
        contest input = any_contest(&seed);
        double size = i % 4 ? pow(10, -20 * pow(test_uniform(&seed), 4)) : pow(10, -300 * test_uniform(&seed));
        size = fmin(size, nextafter(1, 0));
        double below = against(input, 0.95, BERN_GREATER, -size).p_value.log;
        double at = against(input, 0.95, BERN_GREATER, 0).p_value.log;
        double above = against(input, 0.95, BERN_GREATER, size).p_value.log;
        double slack = (at > -1e9 ? 1e-7 : 1e-3) * (1 - at); /* that far out, a margin is within rounding of an end */
        assert_true(isfinite(below) && below <= at + slack && at <= above + slack && above <= 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_hold_the_estimate_and_widen_with_the_level),
        cmocka_unit_test(exchanging_the_groups_mirrors_the_result),
        cmocka_unit_test(exchanging_successes_and_failures_negates_the_difference),
        cmocka_unit_test(intervals_exclude_no_effect_exactly_when_the_test_rejects),
        cmocka_unit_test(fisher_is_symmetric_at_every_size),
        cmocka_unit_test(pairs_are_counted_without_those_missing_a_half),
        cmocka_unit_test(a_margin_at_a_bound_has_the_p_value_of_the_level),
        cmocka_unit_test(any_margin_has_a_p_value_that_rises_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
