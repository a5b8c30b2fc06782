/* Simulations and their replays, against theory and pinned streams. */
#include "simulate/singles.h"
#include "support/check.h"
#include "support/goodness.h"

#include <math.h>
#include <stdlib.h>

static const bern_stop NEVER = {0};

static bern_experiment experiment_of(double p, double trials, double replicates, uint64_t seed) {
    return (bern_experiment){p, (uint64_t)trials, (uint64_t)replicates, seed, BERN_EXACT, 0.95};
}

static bern_simulation simulated(const bern_experiment *experiment) {
    bern_simulation simulation;
    assert_int_equal(bern_simulate(experiment, NEVER, &simulation), BERN_OK);
    return simulation;
}

static bern_replay *replay_of(const bern_experiment *experiment) {
    bern_simulation simulation = simulated(experiment);
    bern_replay *replay = malloc(bern_replay_size(experiment, &simulation));
    assert_int_equal(bern_replay_start(replay, experiment, &simulation, NEVER), BERN_OK);
    return replay;
}

static void assert_within_error(const char *label, bern_simulated share, double replicates) {
    assert_near(label, share.simulated, share.exact, 5 * sqrt(share.exact * (1 - share.exact) / replicates));
}

TEST(the_textbook_experiment) {
    bern_experiment experiment = experiment_of(0.8, 10, 10000, 1);
    bern_simulation s = simulated(&experiment);
    assert_near("mean", s.mean.simulated, 0.8, 3 * sqrt(0.016 / 10000));
    assert_near("variance", s.variance.simulated, 0.016, 3 * 0.016 * sqrt(2.025 / 10000));
    assert_close("theory", s.variance.exact, 0.016, 1e-14);
    assert_close("45 0.8^8 0.2^2", s.share_at_p.exact, 0.301989888, 1e-13);
    assert_close("Wald: 5 to 9 successes", s.wald_coverage.exact, 0.8862564352, 1e-13);
    assert_close("exact: 5 to 10 successes", s.method_coverage.exact, 0.9936306176, 1e-13);
}

static void check_bins(const bern_experiment *e, const bern_simulation *s) {
    double observed[BERN_MAX_BINS] = {0}, expected[BERN_MAX_BINS], total = 0;
    uint64_t width = s->bins[0].last - s->bins[0].first + 1;
    assert_in_range(s->bin_count, 1, BERN_MAX_BINS);
    for (size_t i = 0; i < s->bin_count; i++) {
        assert_int_equal(s->bins[i].first, s->lowest + i * width);
        assert_int_equal(s->bins[i].last, s->bins[i].first + width - 1);
        total += observed[i] = (double)s->bins[i].count;
        expected[i] = s->bins[i].expected;
    }
    assert_in_range(s->highest, s->bins[s->bin_count - 1].first, s->bins[s->bin_count - 1].last);
    assert_true(observed[0] > 0 && observed[s->bin_count - 1] > 0);
    assert_int_equal(total, e->replicates);
    assert_fits("histogram", observed, expected, s->bin_count);
}

/* A million million replicates show an error of a few parts in a million. */
TEST(summaries_agree_with_theory) {
    static const double cases[][3] = {
        {0.3, 1, 1e12},         {0.8, 10, 1e12},        {0.5, 1000, 1e12},        {0.999, 1000, 1e12},
        {0.37, 1e9, 1e12},      {1e-9, 3, 1e12},        {2e-15, 1e15, 1e12},      {1 - 2e-15, 1e15, 1e12},
        {1 - 1e-9, 1e15, 1e12}, {0.5, 1e6, 2000},       {0.3, 1e15, 2e5},         {1e-6, 1e15, 1e5},
        {1 - 1e-6, 1e15, 1e5},  {0.9, 0x1p53 - 1, 1e5}, {1 - 0x1p-53, 9e15, 1e9},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double p = cases[i][0], n = cases[i][1], replicates = cases[i][2], variance = p * (1 - p) / n;
        bern_experiment experiment = experiment_of(p, n, replicates, i);
        bern_simulation s = simulated(&experiment);
        double kurtosis = (1 - 6 * p * (1 - p)) / (n * p * (1 - p));
        assert_near("mean", s.mean.simulated, p, 5 * sqrt(variance / replicates) + 3e-16 * p);
        assert_close("variance", s.variance.simulated, variance, 5 * sqrt((2 + kurtosis) / replicates));
        assert_within_error("share at p", s.share_at_p, replicates);
        assert_within_error("Wald", s.wald_coverage, replicates);
        assert_within_error("method", s.method_coverage, replicates);
        check_bins(&experiment, &s);
    }
}

static double covers(const bern_experiment *e, bern_method method, uint64_t successes) {
    bern_bounds bounds;
    bern_interval(method, (bern_counts){successes, e->trials}, e->level, BERN_TWO_SIDED, &bounds);
    return bounds.lower <= e->p && e->p <= bounds.upper;
}

static void check_replay_against_summary(bern_experiment e) {
    bern_simulation s = simulated(&e);
    bern_replay *replay = replay_of(&e);
    double n = (double)e.trials, r = (double)e.replicates, sum = 0, squares = 0, at_p = 0, wald = 0, method = 0;
    uint64_t lowest = UINT64_MAX, highest = 0, width = s.bins[0].last - s.bins[0].first + 1;
    for (uint64_t i = 0; i < e.replicates; i++) {
        uint64_t successes = bern_replay_next(replay), offset = successes - s.lowest;
        assert_in_range(successes, s.lowest, s.highest);
        lowest = successes < lowest ? successes : lowest, highest = successes > highest ? successes : highest;
        sum += (double)offset, squares += (double)offset * (double)offset, at_p += (double)successes / n == e.p;
        wald += covers(&e, BERN_WALD, successes), method += covers(&e, e.method, successes);
        s.bins[offset / width].count--;
    }
    free(replay);
    assert_true(lowest == s.lowest && highest == s.highest);
    for (size_t i = 0; i < s.bin_count; i++) assert_int_equal(s.bins[i].count, 0);
    assert_close("mean", s.mean.simulated, ((double)lowest + sum / r) / n, 1e-15);
    assert_close("variance", s.variance.simulated, (squares - sum * sum / r) / (r - 1) / n / n, 1e-12);
    assert_close("share at p", s.share_at_p.simulated, at_p / r, 0);
    assert_close("Wald", s.wald_coverage.simulated, wald / r, 0);
    assert_close("method", s.method_coverage.simulated, method / r, 0);
}

TEST(a_replay_holds_the_replicates_that_were_summarised) {
    uint64_t seed = 1;
    for (int round = 0; round < 150; round++) {
        double rare = pow(10, -4 * test_uniform(&seed)), trials = pow(10, 15.9 * pow(test_uniform(&seed), 2));
        double replicates = 1 + pow(2000, test_uniform(&seed));
        bern_experiment e = experiment_of(round % 2 ? rare : 1 - rare, trials, replicates, seed);
        e.method = BERN_WILSON;
        check_replay_against_summary(e);
    }
    check_replay_against_summary(
        experiment_of(0.5, 20000, 10000, 1)); /* a multinomial draw with bins of several counts */
}

/* With few trials the extremes tie often, and with few replicates they are most of the draws. */
TEST(single_draws_are_independent_despite_their_known_extremes) {
    enum { ROUNDS = 20000, OUTCOMES = 81 };
    static const double mass[] = {0.49, 0.42, 0.09};
    double observed[OUTCOMES] = {0}, expected[OUTCOMES];
    for (int i = 0; i < OUTCOMES; i++)
        expected[i] = ROUNDS * mass[i % 3] * mass[i / 3 % 3] * mass[i / 9 % 3] * mass[i / 27];
    for (uint64_t seed = 0; seed < ROUNDS; seed++) {
        bern_experiment experiment = experiment_of(0.3, 2, 4, seed);
        bern_singles singles;
        bern_singles_start(&singles, &experiment);
        uint64_t outcome = 0;
        for (int i = 0; i < 4; i++) outcome = 3 * outcome + bern_singles_next(&singles);
        observed[outcome]++;
    }
    assert_fits("four draws together", observed, expected, OUTCOMES);
}

TEST(each_place_in_a_replay_is_binomial) {
    static const double cases[][3] = {{0.8, 10, 1}, {0.8, 10, 3}, {0.4, 1e15, 1}, {0.4, 1e15, 3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        binomial_cells first = binomial_cells_of((uint64_t)cases[i][1], cases[i][0]), last = first;
        for (uint64_t seed = 0; seed < 600; seed++) {
            bern_experiment experiment = experiment_of(cases[i][0], cases[i][1], cases[i][2], seed);
            bern_replay *replay = replay_of(&experiment);
            uint64_t successes = bern_replay_next(replay);
            binomial_cells_add(&first, successes);
            for (uint64_t place = 1; place < experiment.replicates; place++) successes = bern_replay_next(replay);
            binomial_cells_add(&last, successes);
            free(replay);
        }
        assert_binomial(&first);
        assert_binomial(&last);
    }
}

/* Two trials from each end of a row, so that every pattern of four has a known chance. */
static void check_samples(double p, uint64_t trials) {
    enum { ROWS = 20000 };
    bern_experiment experiment = experiment_of(p, (double)trials, ROWS, trials);
    bern_replay *counts = replay_of(&experiment), *samples = replay_of(&experiment);
    uint64_t *words = calloc((trials + 63) / 64, sizeof *words), places[] = {0, 1, trials - 2, trials - 1};
    double observed[16] = {0}, expected[16];
    for (int i = 0; i < 16; i++)
        expected[i] = ROWS * pow(p, __builtin_popcount(i)) * pow(1 - p, 4 - __builtin_popcount(i));
    for (int row = 0; row < ROWS; row++) {
        uint64_t successes = bern_replay_next_sample(samples, words), ones = 0, pattern = 0;
        for (uint64_t at = 0; at < trials; at += 64) ones += (uint64_t)__builtin_popcountll(words[at / 64]);
        assert_int_equal(ones, successes);
        assert_int_equal(bern_replay_next(counts), successes);
        for (int i = 0; i < 4; i++) pattern |= (words[places[i] / 64] >> places[i] % 64 & 1) << i;
        observed[pattern]++;
    }
    assert_fits("patterns", observed, expected, 16);
    free(words), free(counts), free(samples);
}

TEST(samples_are_independent_trials_with_their_replicates_count) {
    static const uint64_t sizes[] = {4, 31, 32, 64, 65, 1000};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_samples(0.03, sizes[i]);
        check_samples(0.5, sizes[i]);
        check_samples(0.8, sizes[i]);
    }
}

/* Users keep seeds, so these are a promise and not a check of the distribution. */
TEST(seeded_streams_do_not_change) {
    static const struct {
        double p, trials, replicates;
        uint64_t lowest, highest, first_three[3];
    } cases[] = {
        {0.8, 10, 20, 5, 10, {7, 8, 8}},
        {0.3, 1e6, 1e12, 296513, 303303, {299883, 299920, 300250}},
        {0.3, 1e15, 1000, 299999949228077, 300000054088287, {299999975389451, 300000028080429, 300000006558559}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_experiment experiment = experiment_of(cases[i].p, cases[i].trials, cases[i].replicates, 1);
        bern_simulation s = simulated(&experiment);
        assert_int_equal(s.lowest, cases[i].lowest);
        assert_int_equal(s.highest, cases[i].highest);
        bern_replay *replay = replay_of(&experiment);
        for (int j = 0; j < 3; j++) assert_int_equal(bern_replay_next(replay), cases[i].first_three[j]);
        free(replay);
    }
}

TEST(certain_outcomes_have_no_spread) {
    static const double cases[][2] = {{0, 7}, {1, 7}, {0, 1e15}, {1, 0x1p53 - 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_experiment experiment = experiment_of(cases[i][0], cases[i][1], 1e12, 1);
        bern_simulation s = simulated(&experiment);
        assert_true(s.mean.simulated == experiment.p && s.variance.simulated == 0);
        assert_true(s.share_at_p.simulated == 1 && s.share_at_p.exact == 1);
        assert_true(s.bin_count == 1 && s.bins[0].count == experiment.replicates && s.bins[0].expected == 1e12);
    }
}

TEST(no_estimate_equals_a_p_between_counts) {
    bern_experiment experiment = experiment_of(0.85, 10, 1, 1);
    bern_simulation s = simulated(&experiment);
    assert_true(s.share_at_p.simulated == 0 && s.share_at_p.exact == 0);
    assert_true(isnan(s.variance.simulated)); /* of one replicate */
}

static bool third_time(void *asked) { return ++*(int *)asked == 3; }

TEST(long_work_is_foreseen_and_can_be_stopped) {
    bern_experiment by_multinomial = experiment_of(0.5, 9e15, 1e12, 1), singly = experiment_of(0.5, 9e15, 1e9, 1);
    bern_experiment quick = experiment_of(0.5, 10, 1e12, 1);
    assert_true(bern_simulate_work(&by_multinomial) > 1e9 && bern_simulate_work(&singly) > 1e9);
    assert_true(bern_simulate_work(&quick) < 1e5);
    bern_simulation s;
    assert_int_equal(bern_simulate(&by_multinomial, (bern_stop){third_time, &(int){0}}, &s), BERN_ESTOPPED);
    assert_int_equal(bern_simulate(&singly, (bern_stop){third_time, &(int){0}}, &s), BERN_ESTOPPED);
}

TEST(the_domain_is_checked) {
    bern_experiment bad[] = {
        experiment_of(NAN, 10, 10, 1),
        experiment_of(1.1, 10, 10, 1),
        experiment_of(0.5, 0, 10, 1),
        experiment_of(0.5, 0x1p53, 10, 1),
        experiment_of(0.5, 10, 0, 1),
        experiment_of(0.5, 10, 1e12 + 1, 1),
        {0.5, 10, 10, 1, BERN_METHOD_COUNT, 0.95},
        {0.5, 10, 10, 1, BERN_EXACT, 1},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        bern_simulation s;
        assert_int_equal(bern_simulate(&bad[i], NEVER, &s), BERN_EDOMAIN);
        assert_true(isnan(bern_simulate_work(&bad[i])));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_textbook_experiment),
        cmocka_unit_test(summaries_agree_with_theory),
        cmocka_unit_test(a_replay_holds_the_replicates_that_were_summarised),
        cmocka_unit_test(single_draws_are_independent_despite_their_known_extremes),
        cmocka_unit_test(each_place_in_a_replay_is_binomial),
        cmocka_unit_test(samples_are_independent_trials_with_their_replicates_count),
        cmocka_unit_test(seeded_streams_do_not_change),
        cmocka_unit_test(certain_outcomes_have_no_spread),
        cmocka_unit_test(no_estimate_equals_a_p_between_counts),
        cmocka_unit_test(long_work_is_foreseen_and_can_be_stopped),
        cmocka_unit_test(the_domain_is_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
