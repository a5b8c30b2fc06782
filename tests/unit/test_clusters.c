/* Clustered trials: values from clusters.py and cluster_intervals.py in tests/reference/, and seeded properties. */
#include "support/check.h"

#include <math.h>

#include "bernoulli/clusters.h"
#include "numeric/student.h"

enum { MOST_UNITS = 40, EXTREME_RUNS = 1500 };

static const bern_unit baseline_units[] = {{3, 4}, {0, 7}, {5, 5}, {2, 9}, {1, 2}};
static const bern_unit group_units[] = {{6, 6}, {4, 8}, {2, 3}, {1, 10}};
static const double baseline_weights[] = {1, 2.5, 0.5, 1, 4}, group_weights[] = {0.5, 1, 4, 3};
static const bern_shared_unit in_both[] = {{0, 2}, {1, 3}, {2, 4}};
static const bern_compare_options exact = {.method = BERN_EXACT, .level = 0.95};

static bern_units counted(bern_units data) {
    for (size_t i = 0; i < data.count; i++) {
        uint64_t copies = data.copies ? data.copies[i] : 1;
        data.counts.successes += copies * (uint64_t)data.units[i].successes;
        data.counts.trials += copies * (uint64_t)data.units[i].trials;
    }
    return data;
}

static bern_clustered fit_of(bern_units data) {
    bern_clustered fit;
    data = counted(data);
    assert_int_equal(bern_clustered_of(&data, &fit), BERN_OK);
    return fit;
}

static bern_bounds interval_of(bern_method method, const bern_clustered *fit, double level, bern_alternative side) {
    bern_bounds bounds;
    assert_int_equal(bern_clustered_interval(method, fit, level, side, &bounds), BERN_OK);
    return bounds;
}

static bern_comparison comparison_of(const bern_clustered_groups *groups, const bern_compare_options *options) {
    bern_comparison result;
    assert_int_equal(bern_compare_clustered(groups, options, &result), BERN_OK);
    return result;
}

static size_t draw_units(uint64_t *seed, uint64_t most_trials, bern_unit *units, double *weights) {
    size_t count = 2 + test_below(seed, MOST_UNITS - 1);
    double rarity = 0.1 + 8 * test_uniform(seed);
    for (size_t i = 0; i < count; i++) {
        double trials = (double)(1 + test_below(seed, most_trials));
        units[i] = (bern_unit){floor(pow(test_uniform(seed), rarity) * (trials + 1)), trials};
        weights[i] = exp(4 * test_uniform(seed));
    }
    return count;
}

TEST(errors_are_the_linearised_ones) {
    static const double want[2][4] = {
        {0.4074074074074075, 0.19245986695901926, 0.07407407407407393, 0.2147501597669191},
        {0.2804878048780488, 0.1595075185006598, 0.05913483663138533, 0.21132040001416294},
    };
    for (int weighted = 0; weighted < 2; weighted++) {
        bern_clustered baseline =
            fit_of((bern_units){.units = baseline_units, .count = 5, .weights = weighted ? baseline_weights : NULL});
        bern_clustered group =
            fit_of((bern_units){.units = group_units, .count = 4, .weights = weighted ? group_weights : NULL});
        double std_error;
        bern_clustered_groups groups = {&group, &baseline, in_both, COUNT_OF(in_both)};
        assert_int_equal(bern_clustered_std_error(&groups, &std_error), BERN_OK);
        const double got[] = {baseline.p_hat, baseline.std_error, comparison_of(&groups, &exact).difference.estimate,
                              std_error};
        for (size_t i = 0; i < COUNT_OF(got); i++) assert_close("statsmodels", got[i], want[weighted][i], 1e-13);
    }
}

TEST(pass_at_k_matches_exact_fractions) {
    static const struct {
        bern_counts counts;
        uint64_t k;
        double want;
    } cases[] = {
        {{3, 200}, 10, 0.1433074463225217},
        {{40, 2000}, 100, 0.8741342924115981},
        {{1, 1000000000000000}, 5, 5e-15},
        {{50, 1000000}, 60, 0.0029956675172536844},
        {{0, 9}, 9, 0},
        {{2, 9}, 8, 1},
    };
    double got;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(bern_pass_at(cases[i].counts, cases[i].k, &got), BERN_OK);
        assert_close("pass@k", got, cases[i].want, 1e-12);
    }
    assert_int_equal(bern_pass_at((bern_counts){1, 3}, 4, &got), BERN_EDOMAIN);
    bern_clustered mean = fit_of((bern_units){.units = baseline_units, .count = 5, .pass_at = 2});
    assert_close("mean", mean.p_hat, 0.6833333333333333, 1e-14);
    assert_close("error", mean.std_error, 0.2048034287907418, 1e-14);
}

TEST(student_matches_scipy) {
    static const double cases[][3] = {{2.5, 1, 0.12111894159084341},
                                      {0.3, 4.7, 0.38849423796699856},
                                      {-1.2, 9, 0.8696134013047693},
                                      {40, 2.5, 7.09781714524669e-05},
                                      {6, 1e7, 9.86621366683891e-10}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_close("tail", bern_student_tail(cases[i][0], cases[i][1]).value, cases[i][2], 1e-11);
        assert_close("quantile", bern_student_quantile(log(cases[i][2]), cases[i][1]), fmax(cases[i][0], 0), 1e-11);
    }
}

TEST(with_no_events_each_unit_counts_as_one_trial) {
    static const bern_unit units[] = {{0, 50}, {0, 50}, {0, 50}, {0, 50}};
    bern_clustered fit = fit_of((bern_units){.units = units, .count = 4});
    assert_true(isnan(fit.std_error));
    assert_close("upper", interval_of(BERN_EXACT, &fit, 0.95, BERN_TWO_SIDED).upper, 1 - pow(0.025, 0.25), 1e-14);
}

/* Equal units, few units, all-or-nothing ones, one with most of the trials, and few events. */
TEST(the_interval_follows_its_formula) {
    static const struct {
        bern_unit units[6];
        size_t count;
        double df;
        bern_bounds bounds;
    } cases[] = {
        {{{280, 1000}, {310, 1000}, {335, 1000}, {290, 1000}, {305, 1000}}, 5, 4, {0.2777336260071, 0.3312557151565}},
        {{{410, 3600}, {395, 3500}, {60, 700}}, 3, 1.1993843364806, {0.08163178854916, 0.1461672644852}},
        {{{3, 4}, {0, 7}, {5, 5}, {2, 9}, {1, 2}}, 5, 2.5124392241762, {0.0004024801434167, 0.9953623691404}},
        {{{900, 3000}, {10, 100}, {90, 200}, {25, 50}, {60, 300}, {7, 40}},
         6,
         1.0891328200956,
         {0.09701700108153, 0.5759502967596}},
        {{{0, 200}, {1, 200}, {14, 200}, {0, 200}, {2, 200}, {9, 200}}, 6, 5, {5.311623554404e-06, 0.212052429085}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_clustered fit = fit_of((bern_units){.units = cases[i].units, .count = cases[i].count});
        bern_bounds bounds = interval_of(BERN_EXACT, &fit, 0.95, BERN_TWO_SIDED);
        assert_close("df", fit.df, cases[i].df, 1e-11);
        assert_close("lower", bounds.lower, cases[i].bounds.lower, 1e-8);
        assert_close("upper", bounds.upper, cases[i].bounds.upper, 1e-8);
    }
}

TEST(only_many_skewed_units_limit_the_degrees_of_freedom) {
    static const struct {
        uint64_t small_units;
        double small_size, df;
    } cases[] = {{78, 1, 21.816125622692}, {79, 1, 6.871495032351}, {79, 10, 65.455277274645}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_unit units[] = {{12, 20}, {0, 20}, {0, cases[i].small_size}};
        uint64_t copies[] = {2, 20, cases[i].small_units};
        assert_close("df", fit_of((bern_units){.units = units, .count = 3, .copies = copies}).df, cases[i].df, 1e-11);
    }
}

/* 500 events at a hundredth of the weight of the 500 others tell their rate to some 6%, as 1,000 trials could not. */
TEST(oversampled_events_keep_their_precision) {
    static const bern_unit units[] = {{1, 1}, {0, 1}};
    static const double weights[][2] = {{1, 100}, {100, 1}};
    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        bern_clustered fit =
            fit_of((bern_units){.units = units, .count = 2, .weights = weights[i], .copies = (uint64_t[]){500, 500}});
        bern_bounds bounds = interval_of(BERN_EXACT, &fit, 0.95, BERN_TWO_SIDED);
        assert_close("width", bounds.upper - bounds.lower, 2 * 1.96 * fit.std_error, 0.1);
    }
}

TEST(a_comparison_follows_its_formula) {
    static const bern_unit before[] = {{96, 900}, {141, 1000}, {64, 800}, {110, 1200}, {177, 1100}, {103, 1000}};
    static const bern_unit after[] = {{119, 900}, {158, 1000}, {92, 800}, {127, 1200}, {219, 1100}, {114, 1000}};
    static const bern_shared_unit all[] = {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}};
    static const bern_bounds want[] = {{-0.02796524863, 0.07553889331}, {0.008287406221, 0.03784750967}};
    bern_clustered baseline = fit_of((bern_units){.units = before, .count = 6});
    bern_clustered group = fit_of((bern_units){.units = after, .count = 6});
    for (size_t i = 0; i < COUNT_OF(want); i++) {
        bern_bounds got =
            comparison_of(&(bern_clustered_groups){&group, &baseline, all, 6 * i}, &exact).difference.bounds;
        assert_close("lower", got.lower, want[i].lower, 1e-6);
        assert_close("upper", got.upper, want[i].upper, 1e-6);
    }
}

static void assert_holds(const char *what, bern_bounds bounds, double estimate) {
    if (!(bounds.lower <= bounds.upper && (isnan(estimate) || (bounds.lower <= estimate && estimate <= bounds.upper))))
        fail_msg("%s: %g is not from %g to %g", what, estimate, bounds.lower, bounds.upper);
}

/* Its trials, or where an outcome was oversampled, the count of that outcome. */
static void assert_worth_no_more_than_seen(const bern_clustered *fit) {
    bern_counts seen = fit->data.counts;
    if (fit->successes + fit->failures <= (1 + 1e-14) * (double)seen.trials) return;
    assert_true(fit->successes <= (double)seen.successes || fit->failures <= (double)(seen.trials - seen.successes));
    assert_true(fit->successes + fit->failures <= (1 + 1e-14) * (double)BERN_MAX_TRIALS);
}

static bern_clustered draw_extreme(uint64_t *seed, bern_unit *units, double *weights) {
    static const double scales[] = {1, 1, 1e-300, 1e-100, 1e-17, 1e-6, 1e6, 1e17, 1e100};
    static const double sizes[] = {1, 1, 2, 10, 1e4, 1e14};
    size_t count = 1 + test_below(seed, 6);
    for (size_t i = 0; i < count; i++) {
        double trials = sizes[test_below(seed, COUNT_OF(sizes))];
        const double successes[] = {0, 1, floor(trials / 3), trials - 1, trials};
        units[i] = (bern_unit){successes[test_below(seed, COUNT_OF(successes))], trials};
        weights[i] = scales[test_below(seed, COUNT_OF(scales))];
    }
    return fit_of((bern_units){.units = units, .count = count, .weights = weights});
}

TEST(extreme_weights_and_levels_give_counts_that_every_method_takes) {
    static const double levels[] = {0.95, 0.95, 0.6, 1 - 1e-12}, margins[] = {0, 0.3, -1e-9};
    static const bern_shared_unit first[] = {{0, 0}};
    uint64_t seed = 6;
    for (int run = 0; run < EXTREME_RUNS; run++) {
        bern_unit units[2][MOST_UNITS];
        double weights[2][MOST_UNITS];
        bern_clustered group = draw_extreme(&seed, units[0], weights[0]);
        bern_clustered baseline = draw_extreme(&seed, units[1], weights[1]);
        assert_worth_no_more_than_seen(&group);
        assert_true(group.df >= 0 && group.df <= (double)group.units - 1);
        bern_compare_options options = {.alternative = run % 3};
        options.method = run % 2 ? BERN_EXACT : test_below(&seed, BERN_ANYTIME);
        options.level = levels[test_below(&seed, COUNT_OF(levels))];
        options.margin = margins[test_below(&seed, COUNT_OF(margins))];
        bern_bounds bounds = interval_of(options.method, &group, options.level, options.alternative);
        assert_holds("the rate", bounds, options.method == BERN_EXACT ? group.p_hat : NAN);
        bern_test test;
        assert_int_equal(bern_clustered_test(options.method, &group, 0.23, options.alternative, &test), BERN_OK);
        assert_true(test.p_value.value >= 0 && test.p_value.value <= 1);
        bool is_outside = bounds.lower > 0.23 || bounds.upper < 0.23;
        assert_int_equal(test.p_value.value < 1 - options.level, is_outside);
        bern_clustered_groups groups = {&group, &baseline, first, test_below(&seed, 2)};
        bern_pairs pairs;
        if (bern_clustered_pairs(&groups, &pairs)) continue;
        bern_comparison got = comparison_of(&groups, &options);
        assert_holds("the difference", got.difference.bounds, got.difference.estimate);
        assert_holds("the ratio", got.ratio.bounds, got.ratio.estimate);
        assert_holds("the odds ratio", got.odds_ratio.bounds, got.odds_ratio.estimate);
        assert_true(got.p_value.value >= 0 && got.p_value.value <= 1);
    }
}

TEST(single_trials_give_the_plain_and_the_paired_results) {
    uint64_t seed = 1;
    for (int run = 0; run < 100; run++) {
        bern_unit units[2][MOST_UNITS] = {0};
        bern_shared_unit shared[MOST_UNITS];
        double unused[MOST_UNITS];
        size_t count = draw_units(&seed, 1, units[0], unused);
        uint64_t cells[2][2] = {0};
        for (uint32_t i = 0; i < count; i++) {
            units[1][i] = (bern_unit){(double)test_below(&seed, 2), 1};
            shared[i] = (bern_shared_unit){i, i};
            cells[units[0][i].successes > 0][units[1][i].successes > 0]++;
        }
        bern_clustered baseline = fit_of((bern_units){.units = units[0], .count = count});
        bern_clustered group = fit_of((bern_units){.units = units[1], .count = count});
        bern_compare_options options = {.method = run % BERN_ANYTIME, .level = 0.9, .margin = run % 3 * 0.05};
        bern_bounds plain, bounds = interval_of(options.method, &baseline, 0.9, BERN_TWO_SIDED);
        assert_int_equal(bern_interval(options.method, baseline.data.counts, 0.9, BERN_TWO_SIDED, &plain), BERN_OK);
        assert_memory_equal(&bounds, &plain, sizeof plain);

        bern_comparison want, got = comparison_of(&(bern_clustered_groups){&group, &baseline, NULL, 0}, &options);
        assert_int_equal(bern_compare_groups(group.data.counts, baseline.data.counts, &options, &want), BERN_OK);
        assert_memory_equal(&got, &want, sizeof want);
        got = comparison_of(&(bern_clustered_groups){&group, &baseline, shared, count}, &options);
        bern_pairs pairs = {cells[1][1], cells[1][0], cells[0][1], cells[0][0]};
        assert_int_equal(bern_compare_paired(pairs, &options, &want), BERN_OK);
        assert_memory_equal(&got, &want, sizeof want);
    }
}

TEST(a_test_at_a_bound_has_the_interval_s_level) {
    uint64_t seed = 2;
    for (int run = 0; run < 3000; run++) {
        bern_unit units[MOST_UNITS];
        double weights[MOST_UNITS], level = 0.6 + 0.39 * test_uniform(&seed);
        size_t count = draw_units(&seed, 12, units, weights);
        bern_clustered fit = fit_of((bern_units){.units = units, .count = count, .weights = weights});
        bern_method method = run % BERN_ANYTIME;
        bern_alternative side = run % 3;
        bern_bounds bounds = interval_of(method, &fit, level, side);
        assert_true(bounds.lower >= 0 && bounds.lower <= bounds.upper && bounds.upper <= 1);
        double bound = side == BERN_LESS ? bounds.upper : bounds.lower;
        if (bound < 1e-30 || bound > 1 - 1e-6) continue;
        bern_test test;
        assert_int_equal(bern_clustered_test(method, &fit, bound, side, &test), BERN_OK);
        assert_close(bern_method_name(method), test.p_value.value, 1 - level, 1e-6);
    }
}

static bool excludes(bern_effect effect, double value) {
    return effect.bounds.lower > value || effect.bounds.upper < value;
}

TEST(a_comparison_agrees_with_itself) {
    uint64_t seed = 3;
    for (int run = 0; run < 600; run++) {
        bern_unit units[2][MOST_UNITS];
        bern_shared_unit shared[MOST_UNITS];
        double weights[MOST_UNITS];
        size_t counts[] = {draw_units(&seed, 9, units[0], weights), draw_units(&seed, 9, units[1], weights)};
        size_t shared_count = test_below(&seed, 1 + (counts[0] < counts[1] ? counts[0] : counts[1]));
        for (uint32_t i = 0; i < shared_count; i++) {
            shared[i] = (bern_shared_unit){i, i};
            if (test_below(&seed, 2)) units[1][i] = units[0][i];
        }
        bern_clustered group = fit_of((bern_units){.units = units[0], .count = counts[0]});
        bern_clustered baseline = fit_of((bern_units){.units = units[1], .count = counts[1]});
        bern_clustered_groups groups = {&group, &baseline, shared, shared_count};
        bern_compare_options options = {.method = run % 2, .level = 0.9, .alternative = run % 3};
        bern_comparison result = comparison_of(&groups, &options);
        bern_p_value alone;
        assert_int_equal(bern_test_clustered(&groups, &options, &alone), BERN_OK);
        assert_true(alone.value == result.p_value.value);
        bool significant = result.p_value.value < 0.1;
        assert_int_equal(excludes(result.difference, 0), significant);
        assert_int_equal(excludes(result.ratio, 1), significant);
        assert_int_equal(excludes(result.odds_ratio, 1), significant);
        options.margin =
            options.alternative == BERN_LESS ? result.difference.bounds.upper : result.difference.bounds.lower;
        if (fabs(options.margin) < 0.9)
            assert_close("margin", comparison_of(&groups, &options).p_value.value, 0.1, 1e-4);
    }
}

/* One in 50 could differ wholly, and be missed a third of the time. */
TEST(groups_that_agree_on_every_unit_may_still_differ) {
    bern_unit units[50];
    bern_shared_unit shared[50];
    for (uint32_t i = 0; i < 50; i++) {
        units[i] = (bern_unit){10 * (i % 2), 10};
        shared[i] = (bern_shared_unit){i, i};
    }
    bern_clustered fit = fit_of((bern_units){.units = units, .count = 50});
    bern_bounds bounds = comparison_of(&(bern_clustered_groups){&fit, &fit, shared, 50}, &exact).difference.bounds;
    assert_close("upper", bounds.upper, 1 - pow(0.025, 1. / 50), 0.3);
}

TEST(units_of_no_weight_lend_no_precision) {
    static const bern_unit units[] = {{2, 10}, {9, 10}, {5, 10}, {1, 10}};
    bern_clustered few = fit_of((bern_units){.units = units, .count = 3});
    bern_clustered padded = fit_of((bern_units){
        .units = units, .count = 4, .weights = (double[]){1, 1, 1, 0}, .copies = (uint64_t[]){1, 1, 1, 100}});
    assert_close("lower", interval_of(BERN_EXACT, &padded, 0.8, BERN_TWO_SIDED).lower,
                 interval_of(BERN_EXACT, &few, 0.8, BERN_TWO_SIDED).lower, 0.3);
}

TEST(the_order_of_units_changes_no_digit) {
    uint64_t seed = 4;
    for (int run = 0; run < 200; run++) {
        bern_unit units[2][MOST_UNITS];
        double weights[2][MOST_UNITS];
        size_t count = draw_units(&seed, 1000, units[0], weights[0]);
        for (size_t i = 0; i < count; i++) {
            units[1][count - 1 - i] = units[0][i];
            weights[1][count - 1 - i] = weights[0][i];
        }
        double figures[2][3];
        for (int order = 0; order < 2; order++) {
            bern_clustered fit = fit_of((bern_units){.units = units[order], .count = count, .weights = weights[order]});
            figures[order][0] = fit.p_hat;
            figures[order][1] = fit.std_error;
            figures[order][2] = interval_of(BERN_EXACT, &fit, 0.95, BERN_TWO_SIDED).upper;
        }
        assert_memory_equal(figures[0], figures[1], sizeof figures[0]);
    }
}

TEST(what_is_outside_the_domain_is_refused) {
    bern_clustered fit = fit_of((bern_units){.units = group_units, .count = 4});
    bern_bounds bounds;
    assert_int_equal(bern_clustered_interval(BERN_ANYTIME, &fit, 0.95, BERN_TWO_SIDED, &bounds), BERN_EDOMAIN);
    const bern_units bad[] = {
        {.units = group_units, .count = 0},
        {.units = group_units, .count = 4, .pass_at = 4},
        {.units = group_units, .count = 2, .weights = (double[]){0, 0}},
        {.units = group_units, .count = 2, .weights = (double[]){1, -1}},
        {.units = group_units, .count = 2, .weights = (double[]){1, INFINITY}},
        {.units = group_units, .count = 2, .weights = (double[]){1, NAN}},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        bern_units data = counted(bad[i]);
        assert_int_equal(bern_clustered_of(&data, &fit), BERN_EDOMAIN);
    }
}

static double dispersion_of(const bern_count_rows *rows) {
    bern_dispersion evidence = {0};
    bern_dispersion_add_group(&evidence, rows);
    return bern_dispersion_test(&evidence).value;
}

TEST(overdispersion_of_long_rows_is_pearson_s_test) {
    static const uint64_t successes[] = {50300, 49500, 50100, 50650};
    bern_count_rows rows = {0};
    for (size_t i = 0; i < COUNT_OF(successes); i++) bern_count_rows_add(&rows, (bern_counts){successes[i], 100000}, 1);
    assert_close("SciPy", dispersion_of(&rows), 3.8578100846385336e-06, 1e-3);
}

TEST(short_rows_and_rare_events_are_not_overdispersed) {
    enum { RUNS = 5000 };
    uint64_t seed = 5;
    int alarms = 0;
    for (int run = 0; run < RUNS; run++) {
        bern_count_rows rows = {0};
        for (int i = 0; i < 40; i++) {
            bern_counts row = {0, i % 4 ? 1 + i % 3 : 60};
            for (uint64_t trial = 0; trial < row.trials; trial++) row.successes += test_uniform(&seed) < 0.01;
            bern_count_rows_add(&rows, row, 1);
        }
        alarms += dispersion_of(&rows) < 0.001;
    }
    assert_in_range(alarms, 0, RUNS * 2 / 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_the_linearised_ones),
        cmocka_unit_test(pass_at_k_matches_exact_fractions),
        cmocka_unit_test(student_matches_scipy),
        cmocka_unit_test(with_no_events_each_unit_counts_as_one_trial),
        cmocka_unit_test(the_interval_follows_its_formula),
        cmocka_unit_test(only_many_skewed_units_limit_the_degrees_of_freedom),
        cmocka_unit_test(oversampled_events_keep_their_precision),
        cmocka_unit_test(a_comparison_follows_its_formula),
        cmocka_unit_test(extreme_weights_and_levels_give_counts_that_every_method_takes),
        cmocka_unit_test(single_trials_give_the_plain_and_the_paired_results),
        cmocka_unit_test(a_test_at_a_bound_has_the_interval_s_level),
        cmocka_unit_test(a_comparison_agrees_with_itself),
        cmocka_unit_test(groups_that_agree_on_every_unit_may_still_differ),
        cmocka_unit_test(units_of_no_weight_lend_no_precision),
        cmocka_unit_test(the_order_of_units_changes_no_digit),
        cmocka_unit_test(what_is_outside_the_domain_is_refused),
        cmocka_unit_test(overdispersion_of_long_rows_is_pearson_s_test),
        cmocka_unit_test(short_rows_and_rare_events_are_not_overdispersed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
