/* Changes over time: against tests/reference/changes.py, against plain searches, and by seeded simulation. */
#include "support/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bernoulli/changes.h"
#include "numeric/binomial_sampler.h"

enum { MOST = 20000 };
static bern_counts periods[MOST];
static size_t firsts[MOST];

static size_t partition(size_t count, double correlation, double penalty) {
    void *workspace = malloc(bern_segments_workspace(count));
    size_t found = 0;
    bern_series series = {.periods = periods, .count = count, .correlation = correlation, .penalty = penalty};
    assert_int_equal(bern_segments_of(&series, workspace, firsts, &found), BERN_OK);
    free(workspace);
    return found;
}

static size_t segments(size_t count, size_t series) {
    double correlation, penalty;
    assert_int_equal(bern_period_correlation(periods, count, &correlation), BERN_OK);
    assert_int_equal(bern_change_penalty(count, series, 0.95, &penalty), BERN_OK);
    return partition(count, correlation, penalty);
}

/* ---- Known values ---- */

TEST(a_noisy_step_matches_the_reference) {
    static const bern_counts noisy[] = {{31, 1000}, {60, 1400}, {38, 900},   {75, 1500},  {41, 1300},  {52, 1000},
                                        {29, 1100}, {66, 1200}, {160, 1000}, {131, 1000}, {189, 1000}, {142, 1000}};
    for (size_t i = 0; i < COUNT_OF(noisy); i++) periods[i] = noisy[i];
    double correlation;
    assert_int_equal(bern_period_correlation(noisy, 12, &correlation), BERN_OK);
    assert_close("correlation", correlation, 0.009849880363607257, 1e-11);
    assert_int_equal(segments(12, 1), 2);
    assert_int_equal(firsts[1], 8);
    bern_bounds bounds;
    assert_int_equal(bern_segment_interval(BERN_EXACT, noisy, 8, correlation, 0.95, BERN_TWO_SIDED, &bounds), BERN_OK);
    assert_close("lower", bounds.lower, 0.02839058698134564, 1e-10);
    assert_close("upper", bounds.upper, 0.05886607916498095, 1e-10);
}

TEST(neighbours_of_one_trial_each_are_left_out) {
    static const bern_counts rare[] = {{0, 300},  {1, 280}, {0, 1},   {0, 1},   {2, 350}, {0, 310},
                                       {14, 290}, {0, 305}, {1, 330}, {0, 260}, {0, 300}, {1, 320}};
    static const bern_counts single[] = {{0, 1}, {1, 1}, {0, 1}, {1, 1}}, all_or_nothing[] = {{0, 9}, {9, 9}, {0, 9}};
    double correlation;
    assert_int_equal(bern_period_correlation(rare, 12, &correlation), BERN_OK);
    assert_close("rare", correlation, 0.013329418571329634, 1e-11);
    assert_int_equal(bern_period_correlation(single, 4, &correlation), BERN_OK);
    assert_true(correlation == 0);
    assert_int_equal(bern_period_correlation(all_or_nothing, 3, &correlation), BERN_OK);
    assert_true(correlation == 1);
}

TEST(the_penalty_is_student_s_quantile_squared) {
    double penalty;
    assert_int_equal(bern_change_penalty(12, 1, 0.95, &penalty), BERN_OK);
    assert_close("12 periods", penalty, 16.22803361368184, 1e-9);
    assert_int_equal(bern_change_penalty(365, 20, 0.99, &penalty), BERN_OK);
    assert_close("20 series", penalty, 24.526779328791445, 1e-9);
    periods[0] = (bern_counts){1, 2};
    assert_int_equal(segments(1, 1), 1);
}

TEST(arguments_outside_the_domain_are_refused) {
    double value;
    bern_bounds bounds;
    const bern_counts empty[] = {{1, 2}, {0, 0}}, too_many[] = {{0, BERN_MAX_TRIALS}, {0, 1}};
    assert_int_equal(bern_period_correlation(empty, 0, &value), BERN_EDOMAIN);
    assert_int_equal(bern_period_correlation(empty, 2, &value), BERN_EDOMAIN);
    assert_int_equal(bern_period_correlation(too_many, 2, &value), BERN_EDOMAIN);
    assert_int_equal(bern_change_penalty(5, 0, 0.95, &value), BERN_EDOMAIN);
    assert_int_equal(bern_segment_interval(BERN_EXACT, empty, 1, NAN, 0.95, BERN_LESS, &bounds), BERN_EDOMAIN);
    bern_series series = {.periods = empty, .count = 1, .penalty = NAN};
    assert_int_equal(bern_segments_of(&series, NULL, NULL, NULL), BERN_EDOMAIN);
}

/* ---- The optimum ---- */

static uint64_t draw(uint64_t *seed, uint64_t trials, double p) {
    bern_random random;
    bern_random_start(&random, test_random(seed), 0);
    bern_binomial_sampler sampler = bern_binomial_sampler_of(trials, p);
    return bern_binomial_draw(&sampler, &random);
}

/* Effective successes and failures before each period. */
static double successes_before[MOST + 1], failures_before[MOST + 1];

static void add_up(size_t count, double correlation) {
    for (size_t i = 0; i < count; i++) {
        double x = (double)periods[i].successes, n = (double)periods[i].trials,
               weight = 1 / (1 + (n - 1) * correlation);
        successes_before[i + 1] = successes_before[i] + x * weight;
        failures_before[i + 1] = failures_before[i] + (n - x) * weight;
    }
}

/* Minus twice the log-likelihood, which differs from the deviance by the same for every partition. */
static double cost_of(size_t first, size_t end) {
    double x = successes_before[end] - successes_before[first], y = failures_before[end] - failures_before[first];
    return -2 * ((x > 0 ? x * log(x / (x + y)) : 0) + (y > 0 ? y * log(y / (x + y)) : 0));
}

static double least_of_all_partitions(size_t count, double penalty) {
    double least = INFINITY;
    for (unsigned changes = 0; 2 * changes < 1U << count; changes++) {
        double cost = 0;
        for (size_t first = 0, end = 1; end <= count; end++) {
            if (end < count && !(changes >> (end - 1) & 1)) continue;
            cost += cost_of(first, end) + penalty;
            first = end;
        }
        least = fmin(least, cost);
    }
    return least;
}

static double least_without_pruning(size_t count, double penalty) {
    static double least[MOST + 1];
    for (size_t end = 1; end <= count; end++) {
        least[end] = INFINITY;
        for (size_t first = 0; first < end; first++)
            least[end] = fmin(least[end], least[first] + cost_of(first, end) + penalty);
    }
    return least[count];
}

static void assert_optimal(uint64_t *seed, size_t count, double (*search)(size_t count, double penalty)) {
    static const double rates[] = {0, 1e-4, 0.01, 0.02, 0.1, 0.11, 0.5, 0.97, 1}, correlations[] = {0, 0, 1e-3, 0.3, 1};
    uint64_t most_trials = (uint64_t)pow(10, 5 * test_uniform(seed));
    double p = 0.1, correlation = correlations[test_below(seed, COUNT_OF(correlations))];
    double penalty = test_below(seed, 20) ? 30 * pow(test_uniform(seed), 2) : 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || test_below(seed, count) < 3) p = rates[test_below(seed, COUNT_OF(rates))];
        uint64_t trials = 1 + test_below(seed, most_trials);
        periods[i] = (bern_counts){draw(seed, trials, p), trials};
    }
    add_up(count, correlation);
    size_t found = partition(count, correlation, penalty);
    assert_int_equal(firsts[0], 0);
    double cost = 0;
    for (size_t i = 0; i < found; i++) cost += cost_of(firsts[i], i + 1 < found ? firsts[i + 1] : count) + penalty;
    assert_near("cost", cost, search(count, penalty), 1e-9 + 1e-11 * cost);
}

TEST(the_partition_is_the_best_of_all) {
    uint64_t seed = 1;
    for (size_t run = 0; run < 1000; run++) assert_optimal(&seed, 1 + run % 10, least_of_all_partitions);
}

TEST(pruning_keeps_the_optimum_of_long_series) {
    uint64_t seed = 2;
    for (size_t run = 0; run < 150; run++) assert_optimal(&seed, 20 + run, least_without_pruning);
}

TEST(the_largest_counts_keep_their_digits) {
    uint64_t trials = BERN_MAX_TRIALS / 100;
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        for (size_t i = 0; i < 100; i++) {
            uint64_t events = i < 70 ? 1000 : 1100;
            periods[i] = (bern_counts){mirrored ? trials - events : events, trials};
        }
        assert_int_equal(segments(100, 1), 2);
        assert_int_equal(firsts[1], 70);
    }
    for (size_t i = 0; i < 100; i++) periods[i] = (bern_counts){trials / 3, trials};
    assert_int_equal(segments(100, 1), 1);
}

static bool count_and_go_on(void *calls) { return ++*(size_t *)calls == SIZE_MAX; }
static bool stop_at_once(void *unused __attribute__((unused))) { return true; }

/* The stop is asked after each 65,536 steps of a piece. Without pruning it would be asked 3,000 times. */
TEST(a_long_steady_series_keeps_few_pieces_and_can_be_stopped) {
    uint64_t seed = 3;
    for (size_t i = 0; i < MOST; i++) periods[i] = (bern_counts){draw(&seed, 1000, 0.1), 1000};
    size_t calls = 0, found;
    bern_series series = {periods, MOST, 0, 25, {count_and_go_on, &calls}};
    void *workspace = malloc(bern_segments_workspace(MOST));
    assert_int_equal(bern_segments_of(&series, workspace, firsts, &found), BERN_OK);
    assert_int_equal(found, 1);
    assert_in_range(calls, 1, 10);
    series.stop.asked = stop_at_once;
    assert_int_equal(bern_segments_of(&series, workspace, firsts, &found), BERN_ESTOPPED);
    free(workspace);
}

/* ---- False alarms and power ---- */

typedef struct {
    const char *label;
    size_t count, groups;
    double trials, volume_spread; /* the median, and the standard deviation of the logarithm */
    double p, noise;              /* the same of each period's odds */
    size_t from, to;              /* the periods whose odds are multiplied by `factor` */
    double factor;
} scenario;

static double normal(uint64_t *seed) {
    double radius = sqrt(-2 * log(test_uniform(seed)));
    return radius * cos(2 * M_PI * test_uniform(seed));
}

static void simulate(uint64_t *seed, const scenario *design) {
    for (size_t i = 0; i < design->count; i++) {
        double odds = design->p / (1 - design->p) * exp(design->noise * normal(seed));
        if (i >= design->from && i < design->to) odds *= design->factor;
        uint64_t trials = (uint64_t)ceil(design->trials * exp(design->volume_spread * normal(seed)));
        periods[i] = (bern_counts){draw(seed, trials, odds / (1 + odds)), trials};
    }
}

TEST(steady_series_raise_under_5_percent_false_alarms) {
    static const scenario steady[] = {
        {"a fortnight", 14, 1, 1000, 0, .p = 0.1},
        {"a year", 365, 1, 1000, 0.3, .p = 0.01},
        {"rare events", 60, 1, 200, 0.3, .p = 0.001},
        {"single trials", 100, 1, 1, 0, .p = 0.3},
        {"uneven volumes", 60, 1, 300, 1.5, .p = 0.05},
        {"noisy days", 60, 1, 20000, 0.5, .p = 0.1, .noise = 0.1},
        {"six noisy days", 6, 1, 20000, 0.5, .p = 0.1, .noise = 0.1},
        {"many groups", 20, 20, 2000, 0.5, .p = 0.05, .noise = 0.1},
    };
    enum { RUNS = 300 };
    uint64_t seed = 4;
    for (const scenario *design = steady; design < steady + COUNT_OF(steady); design++) {
        int alarms = 0;
        for (int run = 0; run < RUNS; run++) {
            bool changed = false;
            for (size_t group = 0; group < design->groups; group++) {
                simulate(&seed, design);
                changed |= segments(design->count, design->groups) > 1;
            }
            alarms += changed;
        }
        if (alarms >= RUNS / 20) fail_msg("%s: %d false alarms in %d runs", design->label, alarms, RUNS);
    }
}

/* The method's weak spot, which docs/over-time.md owns to: a day's rate has a correlation of 0.02 among 200 trials. */
TEST(rare_events_in_bursts_raise_more_false_alarms_unless_taken_by_the_week) {
    int runs = getenv("BERNOULLI_FULL_GRID") ? 4000 : 300, by_day = 0, by_week = 0;
    enum { DAYS = 70, TRIALS = 200 };
    uint64_t seed = 8;
    for (int run = 0; run < runs; run++) {
        bern_counts weeks[DAYS / 7] = {0};
        for (size_t day = 0; day < DAYS; day++) {
            uint64_t events = 0; /* Polya's urn gives the beta-binomial, here with the shapes 0.49 and 48.51 */
            for (int trial = 0; trial < TRIALS; trial++)
                events += test_uniform(&seed) * (49 + trial) < 0.49 + (double)events;
            periods[day] = (bern_counts){events, TRIALS};
            weeks[day / 7].successes += events;
            weeks[day / 7].trials += TRIALS;
        }
        by_day += segments(DAYS, 1) > 1;
        memcpy(periods, weeks, sizeof weeks);
        by_week += segments(DAYS / 7, 1) > 1;
    }
    print_message("bursts: false alarms in %d of %d runs by the day, and %d by the week\n", by_day, runs, by_week);
    assert_true(by_day < runs / 6 && by_week < runs / 20);
}

static bool changes_near(size_t found, size_t period) {
    for (size_t i = 1; i < found; i++)
        if (firsts[i] + 1 >= period && firsts[i] <= period + 1) return true;
    return false;
}

TEST(a_step_a_burst_and_one_bad_day_are_found_in_nine_runs_of_ten) {
    static const scenario changed[] = {
        {"a tripled rate in a fortnight", 14, 1, 2000, 0.3, 0.01, 0, 7, 14, 3},
        {"a doubled rate, for a week", 90, 1, 2000, 0.3, 0.01, 0, 83, 90, 2},
        {"a step among noisy days", 60, 1, 20000, 0.5, 0.1, 0.1, 40, 60, 1.5},
        {"a burst", 60, 1, 1000, 0.3, 0.01, 0, 30, 34, 4},
        {"one bad day", 60, 1, 1000, 0.3, 0.01, 0, 30, 31, 6},
        {"a bad last day", 30, 1, 1000, 0.3, 0.01, 0, 29, 30, 5},
    };
    enum { RUNS = 100 };
    uint64_t seed = 5;
    for (const scenario *design = changed; design < changed + COUNT_OF(changed); design++) {
        int hits = 0;
        for (int run = 0; run < RUNS; run++) {
            simulate(&seed, design);
            size_t found = segments(design->count, 1);
            hits +=
                changes_near(found, design->from) && (design->to == design->count || changes_near(found, design->to));
        }
        if (hits < RUNS * 9 / 10) fail_msg("%s: found in %d of %d runs", design->label, hits, RUNS);
    }
}

/* ---- A request each day, with the last 60 days. docs/over-time.md has the figures of BERNOULLI_FULL_GRID=1. ---- */

enum { WINDOW = 60, YEAR = 365 };
static bern_counts all_days[WINDOW + YEAR];

static void simulate_days(uint64_t *seed, const scenario *design) {
    simulate(seed, design);
    memcpy(all_days, periods, design->count * sizeof *periods);
}

/* Whether the window that starts on this day has a change in its last week. */
static bool alarms_on(size_t day) {
    memcpy(periods, all_days + day, WINDOW * sizeof *periods);
    return firsts[segments(WINDOW, 1) - 1] >= WINDOW - 7;
}

TEST(a_daily_request_alarms_falsely_less_than_once_a_year) {
    static const scenario steady[] = {
        {"1% of 1,000", WINDOW + YEAR, 1, 1000, 0.3, .p = 0.01},
        {"10% of 20,000, noisy", WINDOW + YEAR, 1, 20000, 0.3, .p = 0.1, .noise = 0.1},
    };
    int years = getenv("BERNOULLI_FULL_GRID") ? 200 : 30;
    uint64_t seed = 6;
    for (const scenario *design = steady; design < steady + COUNT_OF(steady); design++) {
        int alarms = 0, years_with_one = 0;
        for (int year = 0; year < years; year++) {
            simulate_days(&seed, design);
            int before = alarms;
            bool yesterday = false;
            for (size_t day = 0; day < YEAR; day++) {
                bool today = alarms_on(day);
                alarms += today && !yesterday;
                yesterday = today;
            }
            years_with_one += alarms > before;
        }
        print_message("%s: %d runs of days with an alarm, in %d of %d years\n", design->label, alarms, years_with_one,
                      years);
        assert_true(alarms < years);
    }
}

TEST(a_daily_request_mostly_sees_a_doubled_rate_in_three_days) {
    static const scenario doubled = {"1% to 2% of 1,000", WINDOW + 14, 1, 1000, 0.3, 0.01, 0, WINDOW, WINDOW + 14, 2};
    int runs = getenv("BERNOULLI_FULL_GRID") ? 2000 : 100, in_three_days = 0, in_a_week = 0;
    uint64_t seed = 7;
    for (int run = 0; run < runs; run++) {
        simulate_days(&seed, &doubled);
        size_t day = 1;
        while (day <= 7 && !alarms_on(day)) day++;
        in_three_days += day <= 3;
        in_a_week += day <= 7;
    }
    print_message("%s: seen in %d of %d runs in three days, and %d in a week\n", doubled.label, in_three_days, runs,
                  in_a_week);
    assert_true(2 * in_three_days > runs && 10 * in_a_week > 9 * runs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_noisy_step_matches_the_reference),
        cmocka_unit_test(neighbours_of_one_trial_each_are_left_out),
        cmocka_unit_test(the_penalty_is_student_s_quantile_squared),
        cmocka_unit_test(arguments_outside_the_domain_are_refused),
        cmocka_unit_test(the_partition_is_the_best_of_all),
        cmocka_unit_test(pruning_keeps_the_optimum_of_long_series),
        cmocka_unit_test(the_largest_counts_keep_their_digits),
        cmocka_unit_test(a_long_steady_series_keeps_few_pieces_and_can_be_stopped),
        cmocka_unit_test(steady_series_raise_under_5_percent_false_alarms),
        cmocka_unit_test(rare_events_in_bursts_raise_more_false_alarms_unless_taken_by_the_week),
        cmocka_unit_test(a_step_a_burst_and_one_bad_day_are_found_in_nine_runs_of_ten),
        cmocka_unit_test(a_daily_request_alarms_falsely_less_than_once_a_year),
        cmocka_unit_test(a_daily_request_mostly_sees_a_doubled_rate_in_three_days),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
