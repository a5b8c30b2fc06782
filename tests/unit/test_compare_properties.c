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

/* One input that any of the three kinds of comparison can read. */
typedef struct {
    enum { SCORE, ANYTIME, PAIRED, KINDS } kind;
    bern_counts group, baseline;
} contest;

static contest any_contest(uint64_t *seed) {
    contest drawn = {.kind = test_below(seed, KINDS), .group = any_counts(seed)};
    drawn.baseline = any_rival(seed, drawn.group);
    return drawn;
}

static bern_comparison compared(contest input, double level, bern_alternative alternative) {
    bern_counts a = input.group, b = input.baseline;
    bern_pairs pairs = {(a.trials - a.successes + 1) / 3, (b.successes + 1) / 3, (a.successes + 1) / 3,
                        (b.trials - b.successes + 1) / 3};
    if (pairs.first_only + pairs.second_only == 0) pairs.neither++;
    bern_comparison result;
    bern_status status = input.kind == PAIRED    ? bern_compare_pairs(pairs, level, alternative, &result)
                         : input.kind == ANYTIME ? bern_compare_anytime(a, b, level, alternative, &result)
                                                 : bern_compare(a, b, level, alternative, &result);
    assert_int_equal(status, BERN_OK);
    return result;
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
        if (input.kind != PAIRED) assert_nested(inner.ratio, outer.ratio, 0, INFINITY);
    }
}

TEST(exchanging_the_groups_mirrors_the_result) {
    uint64_t seed = 2;
    for (int i = 0; i < ROUNDS; i++) {
        contest input = any_contest(&seed);
        double level = any_level(&seed);
        bern_comparison one = compared(input, level, BERN_GREATER);
        bern_comparison other = compared((contest){input.kind, input.baseline, input.group}, level, BERN_LESS);
        assert_close("difference", one.difference.bounds.lower, -other.difference.bounds.upper, 1e-12);
        assert_true(one.difference.bounds.upper == 1 && other.difference.bounds.lower == -1);
        if (input.kind != PAIRED) assert_close("ratio", one.ratio.bounds.lower, 1 / other.ratio.bounds.upper, 1e-12);
        if (input.kind != ANYTIME) assert_close("log p", one.p_value.log, other.p_value.log, 1e-11);
    }
}

TEST(exchanging_successes_and_failures_negates_the_difference) {
    uint64_t seed = 3;
    for (int i = 0; i < ROUNDS; i++) {
        contest input = any_contest(&seed), flipped = input;
        if (input.kind == PAIRED) continue;
        flipped.group.successes = input.group.trials - input.group.successes;
        flipped.baseline.successes = input.baseline.trials - input.baseline.successes;
        assert_close("difference", compared(input, 0.95, BERN_TWO_SIDED).difference.bounds.lower,
                     -compared(flipped, 0.95, BERN_TWO_SIDED).difference.bounds.upper, 1e-10);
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
        if (input.kind == PAIRED) continue;
        assert_true(rejecting.ratio.bounds.lower > 1 - 1e-14 || rejecting.ratio.bounds.upper < 1 + 1e-14);
        assert_true(accepting.ratio.bounds.lower < 1 + 1e-14 && accepting.ratio.bounds.upper > 1 - 1e-14);
    }
    assert_true(undecided > ROUNDS / 20);
}

TEST(fisher_is_symmetric_at_every_size) {
    uint64_t seed = 5;
    for (int i = 0; i < ROUNDS; i++) {
        contest input = any_contest(&seed);
        if (bern_fisher_seconds(input.group, input.baseline) > 1e-4) continue;
        bern_p_value both, exchanged, less, greater;
        bern_fisher_test(input.group, input.baseline, BERN_TWO_SIDED, &both);
        bern_fisher_test(input.baseline, input.group, BERN_TWO_SIDED, &exchanged);
        bern_fisher_test(input.group, input.baseline, BERN_LESS, &less);
        bern_fisher_test(input.group, input.baseline, BERN_GREATER, &greater);
        if (isnan(less.value)) continue;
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

/* Whether two groups with the same p ever seem to differ, looked at after each of 10,000 trials. */
static bool ever_differ(contest arms, uint64_t seed) {
    while (arms.group.trials + arms.baseline.trials < 10000) {
        bern_counts *next = arms.group.trials > arms.baseline.trials ? &arms.baseline : &arms.group;
        next->trials++;
        next->successes += test_uniform(&seed) < 0.3;
        if (arms.baseline.trials > 0 && excludes(compared(arms, 0.95, BERN_TWO_SIDED).difference.bounds, 0))
            return true;
    }
    return false;
}

TEST(only_anytime_survives_repeated_looks_at_equal_groups) {
    enum { EXPERIMENTS = 60 };
    uint64_t seed = 7;
    int false_alarms[KINDS] = {0};
    for (int i = 0; i < EXPERIMENTS; i++) {
        uint64_t trials_seed = test_random(&seed);
        false_alarms[SCORE] += ever_differ((contest){.kind = SCORE}, trials_seed);
        false_alarms[ANYTIME] += ever_differ((contest){.kind = ANYTIME}, trials_seed);
    }
    assert_in_range(false_alarms[ANYTIME], 0, EXPERIMENTS / 20);
    assert_in_range(false_alarms[SCORE], EXPERIMENTS / 3, EXPERIMENTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_hold_the_estimate_and_widen_with_the_level),
        cmocka_unit_test(exchanging_the_groups_mirrors_the_result),
        cmocka_unit_test(exchanging_successes_and_failures_negates_the_difference),
        cmocka_unit_test(intervals_exclude_no_effect_exactly_when_the_test_rejects),
        cmocka_unit_test(fisher_is_symmetric_at_every_size),
        cmocka_unit_test(pairs_are_counted_without_those_missing_a_half),
        cmocka_unit_test(only_anytime_survives_repeated_looks_at_equal_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
