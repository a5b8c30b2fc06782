/* Seeded simulations of designs that people run with clusters: that real differences are found, and that the corners
 * of the method keep their level. With BERNOULLI_FULL_GRID=1 each has ten times the runs, and prints its figures. */
#include "support/check.h"
#include "support/drawn_units.h"

#include <math.h>
#include <stdlib.h>

#include "numeric/student.h"

static drawn_units baseline, group;
static uint64_t seed = 19;
static int more_runs = 1;

/* Within three standard errors of the simulation. */
static void assert_at_least(const char *what, int hits, int runs, double promised) {
    double share = (double)hits / runs;
    if (more_runs > 1) print_message("%s: %.3f\n", what, share);
    if (share < promised - 3 * sqrt(promised * (1 - promised) / runs))
        fail_msg("%s: %.3f, where the promise is %g", what, share, promised);
}

static bool rejects(size_t shared, double margin) {
    bern_p_value p_value;
    bern_clustered_groups groups = {&group.fit, &baseline.fit, shared_in_order(), shared};
    bern_compare_options options = {.method = BERN_EXACT, .level = 0.95, .margin = margin};
    assert_int_equal(bern_test_clustered(&groups, &options, &p_value), BERN_OK);
    return p_value.value < 0.05;
}

static bool holds(bern_bounds bounds, double value) { return bounds.lower <= value && value <= bounds.upper; }

static bool covers(const bern_clustered *fit, double p) {
    bern_bounds bounds;
    assert_int_equal(bern_clustered_interval(BERN_EXACT, fit, 0.95, BERN_TWO_SIDED, &bounds), BERN_OK);
    return holds(bounds, p);
}

TEST(separate_units_find_a_difference_and_raise_few_false_alarms) {
    static const struct {
        const char *name;
        unit_law law;
        double p0, p, power;
        int runs;
    } cases[] = {
        {"1,000 users of 4", {1000, 4, 0, 0.3}, 0.1, 0.128, 0.76, 200},
        {"5 units of 1,000", {5, 1000, 0, 0.005}, 0.1, 0.15, 0.67, 1500},
        {"10 units of 1,000", {10, 1000, 0, 0.005}, 0.1, 0.131, 0.72, 1500},
        {"15 units of about 50", {15, 50, 0.5, 0.05}, 0.3, 0.43, 0.59, 1500},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int found = 0, quiet = 0, runs = cases[i].runs * more_runs;
        for (int run = 0; run < runs; run++) {
            draw_sample(&seed, cases[i].law, cases[i].p0, &baseline);
            draw_sample(&seed, cases[i].law, cases[i].p, &group);
            found += rejects(0, 0);
            draw_sample(&seed, cases[i].law, cases[i].p0, &group);
            quiet += !rejects(0, 0);
        }
        assert_at_least(cases[i].name, found, runs, cases[i].power);
        assert_at_least("with no difference", quiet, runs, 0.95);
    }
}

/* The group's log odds are `shift` above the baseline's in every unit. */
static void draw_shared(unit_law law, double p, double shift, uint64_t pass_at) {
    for (size_t i = 0; i < law.count; i++) {
        double rate = draw_rate(&seed, p, law.correlation), grown = rate * exp(shift);
        baseline.units[i] = draw_unit(&seed, law.size, rate);
        group.units[i] = draw_unit(&seed, law.size, grown / (grown + 1 - rate));
    }
    fit_drawn(&baseline, law.count, pass_at);
    fit_drawn(&group, law.count, pass_at);
}

static bool paired_t_rejects(size_t count) {
    double sum = 0, squares = 0, n = (double)count;
    for (size_t i = 0; i < count; i++) {
        double change = group.units[i].successes - baseline.units[i].successes;
        sum += change;
        squares += change * change;
    }
    return bern_student_tail(fabs(sum) / sqrt((n * squares - sum * sum) / (n - 1)), n - 1).value < 0.025;
}

TEST(shared_units_have_most_of_the_power_of_the_paired_t_test) {
    static const struct {
        const char *name;
        unit_law law;
        double p, shift, share_of_t;
    } cases[] = {
        {"30 questions of 32 tries", {30, 32, 0, 0.3}, 0.5, 0.32, 0.8},
        {"164 questions of 10 tries", {164, 10, 0, 0.3}, 0.5, 0.24, 0.95},
        {"14 days of 1,000", {14, 1000, 0, 0.005}, 0.1, 0.113, 0.93},
        {"8 sites of 200", {8, 200, 0, 0.05}, 0.3, 0.23, 0.6},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int found = 0, by_t = 0, runs = 600 * more_runs;
        for (int run = 0; run < runs; run++) {
            draw_shared(cases[i].law, cases[i].p, cases[i].shift, 0);
            found += rejects(cases[i].law.count, 0);
            by_t += paired_t_rejects(cases[i].law.count);
        }
        assert_at_least("the paired t test", by_t, runs, 0.7);
        assert_at_least(cases[i].name, found, by_t, cases[i].share_of_t);
    }
}

/* Rates are uniform, so pass@k is k / (k + 1). */
TEST(pass_at_k_keeps_its_level) {
    static const struct {
        size_t questions;
        uint64_t k;
    } cases[] = {{10, 1}, {30, 5}, {60, 9}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int covered = 0, quiet = 0, runs = 600 * more_runs;
        double k = (double)cases[i].k;
        for (int run = 0; run < runs; run++) {
            draw_shared((unit_law){cases[i].questions, 10, 0, 1. / 3}, 0.5, 0, cases[i].k);
            covered += covers(&group.fit, k / (k + 1));
            quiet += !rejects(cases[i].questions, 0);
        }
        assert_at_least("pass@k", covered, runs, 0.95);
        assert_at_least("its difference", quiet, runs, 0.95);
    }
}

TEST(one_unit_with_nearly_all_the_trials_is_still_one_unit) {
    static const size_t counts[] = {2, 6, 30};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        int covered = 0, runs = 500 * more_runs;
        for (int run = 0; run < runs; run++) {
            for (size_t unit = 0; unit < counts[i]; unit++)
                group.units[unit] = draw_unit(&seed, unit == 0 ? 1e6 : 200, draw_rate(&seed, 0.3, 0.05));
            fit_drawn(&group, counts[i], 0);
            covered += covers(&group.fit, 0.3);
        }
        assert_at_least("one large unit", covered, runs, 0.94);
    }
}

/* All events are kept, and one other row in `kept_one_in`. Each weight then has a lognormal factor of mean 1. */
TEST(oversampled_events_keep_their_level_and_precision) {
    static const struct {
        size_t rows;
        double p, kept_one_in, skew, most_width; /* over that of Wald's interval */
    } cases[] = {{1000, 0.01, 100, 0, 1.1}, {1000, 0.01, 20, 0.5, 1.1}, {300, 0.001, 200, 1, 2}, {60, 0.02, 10, 0, 2}};
    static double weights[MOST_DRAWN_UNITS];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int covered = 0, runs = 400 * more_runs;
        double p = cases[i].p, sampled = p / (p + (1 - p) / cases[i].kept_one_in), widths = 0, wald_widths = 0;
        for (int run = 0; run < runs; run++) {
            bern_units data = {group.units, cases[i].rows, {0, cases[i].rows}, weights, NULL, 0};
            for (size_t row = 0; row < data.count; row++) {
                bool is_event = test_uniform(&seed) < sampled;
                group.units[row] = (bern_unit){is_event, 1};
                data.counts.successes += is_event;
                weights[row] = (is_event ? 1 : cases[i].kept_one_in) *
                               exp(cases[i].skew * (draw_normal(&seed) - cases[i].skew / 2));
            }
            bern_bounds bounds;
            assert_int_equal(bern_clustered_of(&data, &group.fit), BERN_OK);
            assert_int_equal(bern_clustered_interval(BERN_EXACT, &group.fit, 0.95, BERN_TWO_SIDED, &bounds), BERN_OK);
            covered += holds(bounds, p);
            widths += bounds.upper - bounds.lower;
            wald_widths += data.counts.successes > 0 ? 2 * 1.96 * group.fit.std_error : 0;
        }
        assert_at_least("oversampled events", covered, runs, 0.95);
        assert_true(widths <= cases[i].most_width * wald_widths);
    }
}

/* Every unit gains 20 points, so the difference hardly varies between them, but the ratios do. */
TEST(ratios_on_shared_units_have_their_own_variance) {
    enum { UNITS = 40 };
    int ratios = 0, odds_ratios = 0, runs = 400 * more_runs;
    for (int run = 0; run < runs; run++) {
        for (size_t i = 0; i < UNITS; i++) {
            double rate = 0.2 * test_uniform(&seed);
            baseline.units[i] = draw_unit(&seed, 5000, rate);
            group.units[i] = draw_unit(&seed, 5000, rate + 0.2);
        }
        fit_drawn(&baseline, UNITS, 0);
        fit_drawn(&group, UNITS, 0);
        bern_comparison got;
        bern_clustered_groups groups = {&group.fit, &baseline.fit, shared_in_order(), UNITS};
        assert_int_equal(bern_compare_clustered(&groups, &(bern_compare_options){.level = 0.95}, &got), BERN_OK);
        ratios += holds(got.ratio.bounds, 3);
        odds_ratios += holds(got.odds_ratio.bounds, 27. / 7);
    }
    assert_at_least("the ratio", ratios, runs, 0.94);
    assert_at_least("the odds ratio", odds_ratios, runs, 0.94);
}

static int homogeneous_runs(const unit_law *laws, size_t count, double p, double last_p, int runs) {
    static drawn_units samples[8];
    const bern_clustered *fits[COUNT_OF(samples)];
    int kept = 0;
    for (int run = 0; run < runs; run++) {
        for (size_t i = 0; i < count; i++) {
            draw_sample(&seed, laws[i], i + 1 == count ? last_p : p, &samples[i]);
            fits[i] = &samples[i].fit;
        }
        bern_homogeneity result;
        assert_int_equal(bern_clustered_homogeneity(fits, count, &result), BERN_OK);
        kept += result.p_value.value >= 0.05;
    }
    return kept;
}

TEST(homogeneity_keeps_its_level_and_finds_a_group_that_differs) {
    const unit_law few = {6, 50, 0, 0.1}, stores = {10, 1000, 0, 0.005}, small = {40, 2, 0, 0.1},
                   large = {600, 2, 0, 0.1};
    int runs = 1000 * more_runs;
    assert_at_least("few units", homogeneous_runs((unit_law[]){few, few, few, few, few}, 5, 0.3, 0.3, runs), runs,
                    0.95);
    assert_at_least("stores", homogeneous_runs((unit_law[]){stores, stores, stores}, 3, 0.1, 0.1, runs), runs, 0.95);
    const unit_law unequal[] = {small, small, small, small, small, large};
    assert_at_least("rare events in unequal groups", homogeneous_runs(unequal, 6, 0.005, 0.005, runs / 2), runs / 2,
                    0.94);
    int kept = homogeneous_runs((unit_law[]){stores, stores, stores}, 3, 0.1, 0.135, runs);
    assert_at_least("a store that differs", runs - kept, runs, 0.7);
}

static int underdispersed_runs(unit_law law, double p, int runs) {
    int alarms = 0;
    for (int run = 0; run < runs; run++) {
        draw_sample(&seed, law, p, &group);
        alarms += bern_underdispersion_test((const bern_clustered *[]){&group.fit}, 1).value < 0.001;
    }
    return alarms;
}

TEST(independent_trials_are_not_underdispersed) {
    static const struct {
        unit_law law;
        double p;
    } cases[] = {{{2, 10, 0, 0}, 0.5}, {{3, 1000, 0, 0}, 0.3}, {{8, 4, 0, 0}, 0.5}, {{40, 3, 1.5, 0}, 0.03}};
    int runs = 3000 * more_runs;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_at_least("no alarm", runs - underdispersed_runs(cases[i].law, cases[i].p, runs), runs, 0.999);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separate_units_find_a_difference_and_raise_few_false_alarms),
        cmocka_unit_test(shared_units_have_most_of_the_power_of_the_paired_t_test),
        cmocka_unit_test(pass_at_k_keeps_its_level),
        cmocka_unit_test(one_unit_with_nearly_all_the_trials_is_still_one_unit),
        cmocka_unit_test(oversampled_events_keep_their_level_and_precision),
        cmocka_unit_test(ratios_on_shared_units_have_their_own_variance),
        cmocka_unit_test(homogeneity_keeps_its_level_and_finds_a_group_that_differs),
        cmocka_unit_test(independent_trials_are_not_underdispersed),
    };
    if (getenv("BERNOULLI_FULL_GRID")) more_runs = 10;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
