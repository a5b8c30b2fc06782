/* The tests of runs and of drift: their values, and how often they warn. */
#include <math.h>

#include "bernoulli/diagnostics.h"
#include "support/check.h"

static bern_runs runs_of(bern_tally tally) {
    bern_runs runs;
    assert_int_equal(bern_runs_of(&tally, &runs), BERN_OK);
    return runs;
}

static bern_drift drift_of(bern_tally tally) {
    bern_drift drift;
    assert_int_equal(bern_drift_of(&tally, &drift), BERN_OK);
    return drift;
}

/* The first outcome is the lowest bit. */
static bern_tally tally_of(uint64_t bits, size_t count) {
    bern_tally tally = {0};
    bern_tally_add(&tally, &bits, count);
    return tally;
}

TEST(small_samples_match_worked_values) {
    bern_runs runs = runs_of(tally_of(0x37b, 10)); /* 1 1 0 1 1 1 1 0 1 1 */
    assert_int_equal(runs.count, 5);
    assert_close("expected", runs.expected, 4.2, 1e-15);
    assert_close("z", runs.z, 0.8 / sqrt(32. * 22 / 900), 1e-15);
    assert_close("p", runs.p_value.value, 14. / 15, 1e-14);
    assert_true(drift_of(tally_of(0x37b, 10)).z == 0);

    bern_drift rising = drift_of(tally_of(0xbb44, 16)); /* against R's prop.trend.test */
    assert_close("z", rising.z, 1.735443662549249, 1e-14);
    assert_close("p", rising.p_value.value, erfc(1.735443662549249 * M_SQRT1_2), 1e-14);
}

TEST(exact_p_values_match_a_count_of_all_arrangements) {
    enum { MOST = 16 };
    for (size_t n = 2; n <= MOST; n++) {
        double ways[MOST + 1][MOST + 1] = {{0}}, all[MOST + 1] = {0};
        for (uint64_t bits = 0; bits >> n == 0; bits++) {
            bern_tally tally = tally_of(bits, n);
            ways[tally.counts.successes][tally.runs]++;
            all[tally.counts.successes]++;
        }
        for (size_t x = 1; x < n; x++) {
            double fewer = 0;
            for (size_t runs = 2; runs <= n && ways[x][runs] > 0; runs++) {
                double want = fmin(1, 2 * fmin(fewer + ways[x][runs], all[x] - fewer) / all[x]);
                assert_close("p", runs_of((bern_tally){.counts = {x, n}, .runs = runs}).p_value.value, want, 1e-13);
                fewer += ways[x][runs];
            }
        }
    }
}

/* From sums of binomial coefficients in mpmath; the last row is past the variance of 25, and normal. */
TEST(p_values_of_runs_are_right_in_long_samples) {
    const struct {
        bern_tally tally;
        double want_log;
    } cases[] = {
        {{.counts = {2, 302}, .runs = 3}, -4.320815903628985},
        {{.counts = {50, 100}, .runs = 40}, -3.370962813303295},
        {{.counts = {50, 100}, .runs = 100}, -65.39754729089754},
        {{.counts = {1, 1000000000000000}, .runs = 2}, -33.15248203379079},
        {{.counts = {3000, 10000000}, .runs = 5995}, -2.075398188130008},
        {{.counts = {3000, 10000000}, .runs = 2}, -27328.42591048404},
        {{.counts = {999999999995, 1000000000000}, .runs = 9}, -23.94214166181961},
        {{.counts = {51, 102}, .runs = 40}, log(erfc(12 / sqrt(51. * 50 / 101) * M_SQRT1_2))},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_close("log p", runs_of(cases[i].tally).p_value.log, cases[i].want_log, 1e-12);
}

TEST(constant_data_have_no_order_to_check) {
    bern_tally ones = tally_of(UINT64_MAX, 20), zeros = tally_of(0, 20);
    assert_int_equal(bern_runs_of(&ones, &(bern_runs){0}), BERN_EDOMAIN);
    assert_int_equal(bern_drift_of(&zeros, &(bern_drift){0}), BERN_EDOMAIN);
}

TEST(streaks_alternation_and_drift_are_suspect) {
    assert_true(runs_of(tally_of(0xff00ff00ff00ff00, 64)).suspect);
    assert_true(runs_of(tally_of(0x5555555555555555, 64)).suspect);
    assert_true(runs_of((bern_tally){.counts = {100, 200}, .runs = 76}).suspect);
    assert_true(runs_of((bern_tally){.counts = {5, 100000}, .runs = 3}).suspect);
    bern_drift falling = drift_of(tally_of(0x0010204a5bb7efff, 64));
    assert_true(falling.suspect && falling.z < 0);
    assert_false(drift_of(tally_of(0x5555555555555555, 64)).suspect);
}

TEST(a_rare_event_at_an_end_or_two_side_by_side_are_not) {
    const bern_tally rare[] = {{.counts = {1, 1000}, .runs = 2, .position_sum = 999},
                               {.counts = {2, 1000}, .runs = 3, .position_sum = 1 + 2}};
    for (size_t i = 0; i < COUNT_OF(rare); i++) assert_false(runs_of(rare[i]).suspect || drift_of(rare[i]).suspect);
}

/* Independent trials, drawn as the geometric gaps between successes. */
static bern_tally independent_tally(uint64_t *seed, uint64_t n, double p) {
    bern_tally tally = {.counts = {0, n}};
    for (uint64_t next = 0;;) {
        uint64_t gap = (uint64_t)(log(test_uniform(seed)) / log1p(-p));
        tally.runs += gap > 0 && next < n;
        if (next + gap >= n) return tally;
        tally.runs += gap > 0 || next == 0;
        tally.counts.successes++;
        tally.position_sum += next + gap;
        next += gap + 1;
    }
}

TEST(independent_trials_rarely_raise_a_warning) {
    enum { SAMPLES = 20000 };
    static const struct {
        uint64_t n;
        double p;
    } cases[] = {{12, 0.5},    {30, 0.1},    {100, 0.5},     {120, 0.5},      {100, 0.97},       {300, 0.01},
                 {1000, 0.09}, {4100, 3e-4}, {10000, 0.002}, {1000000, 3e-5}, {1000000000, 2e-9}};
    uint64_t seed = 3;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int streaky = 0, drifting = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            bern_tally tally = independent_tally(&seed, cases[i].n, cases[i].p);
            if (tally.runs == 1) continue;
            streaky += runs_of(tally).suspect;
            drifting += drift_of(tally).suspect;
        }
        assert_in_range(streaky, 0, SAMPLES * 3 / 1000 - 1);
        assert_in_range(drifting, 0, SAMPLES * 3 / 1000 - 1);
    }
}

/* Among x rare events in n trials, the number of adjacent pairs is Poisson(x^2 / n), and each pair takes away two
 * runs. The normal p-value is at its worst here, just past the variance of 25. */
TEST(the_false_alarm_rate_holds_where_the_count_of_runs_is_most_skewed) {
    const uint64_t n = 1000000000000;
    for (uint64_t x = 2000000; x < 7000000; x += 10000) {
        double mean = (double)x * (double)x / (double)n, chance = exp(-mean), false_alarms = 0;
        for (uint64_t pairs = 0; pairs < 120; pairs++) {
            if (runs_of((bern_tally){.counts = {x, n}, .runs = 2 * (x - pairs) + 1}).suspect) false_alarms += chance;
            chance *= mean / (double)(pairs + 1);
        }
        assert_true(false_alarms > 0 && false_alarms < 0.003);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_samples_match_worked_values),
        cmocka_unit_test(exact_p_values_match_a_count_of_all_arrangements),
        cmocka_unit_test(p_values_of_runs_are_right_in_long_samples),
        cmocka_unit_test(constant_data_have_no_order_to_check),
        cmocka_unit_test(streaks_alternation_and_drift_are_suspect),
        cmocka_unit_test(a_rare_event_at_an_end_or_two_side_by_side_are_not),
        cmocka_unit_test(independent_trials_rarely_raise_a_warning),
        cmocka_unit_test(the_false_alarm_rate_holds_where_the_count_of_runs_is_most_skewed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
