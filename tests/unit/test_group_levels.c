/* Seeded simulations of what is promised for strata and for many groups: the level of each test, and its power. A bound
 * on a rate leaves about three standard errors of the simulation. */
#include "support/check.h"

#include <math.h>

#include "bernoulli/clusters.h"
#include "bernoulli/ranking.h"
#include "bernoulli/strata.h"
#include "numeric/binomial_sampler.h"

enum { MOST = 1000 };

static const bern_compare_options exact = {.method = BERN_EXACT, .level = 0.95};
static const bern_compare_options score = {.method = BERN_WILSON, .level = 0.95};
static bern_random generator;

static int reseed(void **state) {
    (void)state;
    bern_random_start(&generator, 1, 0);
    return 0;
}

static bern_counts draw(uint64_t trials, double p) {
    bern_binomial_sampler sampler = bern_binomial_sampler_of(trials, p);
    return (bern_counts){bern_binomial_draw(&sampler, &generator), trials};
}

static void assert_rate(const char *label, int hits, int runs, double least, double most) {
    double rate = (double)hits / runs;
    if (rate < least || rate > most) fail_msg("%s: %.4f is not in [%g, %g]", label, rate, least, most);
}

/* ---- Strata ---- */

/* The baseline's rate is 0.5, 1 and 1.5 times `p` in turn. */
typedef struct {
    const char *name;
    size_t strata;
    uint64_t group_trials, baseline_trials;
    double p;
} layout;

typedef double group_rate(double baseline, double effect, size_t stratum);

static double plus(double baseline, double difference, size_t stratum) {
    (void)stratum;
    return baseline + difference;
}

static double times_odds(double baseline, double ratio, size_t stratum) {
    (void)stratum;
    return ratio * baseline / (1 - baseline + ratio * baseline);
}

static double odds_in_turn(double baseline, double ratio, size_t stratum) {
    return times_odds(baseline, stratum % 2 ? ratio : 1 / ratio, stratum);
}

static bern_pooled draw_pooled(layout each, group_rate *rate, double effect, const bern_compare_options *options) {
    static bern_stratum strata[MOST];
    for (size_t i = 0; i < each.strata; i++) {
        double p = each.p * (0.5 + 0.5 * (double)(i % 3));
        strata[i].group = draw(each.group_trials, rate(p, effect, i));
        strata[i].baseline = draw(each.baseline_trials, p);
    }
    bern_pooled pooled;
    assert_int_equal(bern_compare_strata(strata, each.strata, options, &pooled), BERN_OK);
    return pooled;
}

static bool holds(bern_bounds bounds, double value) { return bounds.lower <= value && value <= bounds.upper; }

TEST(the_pooled_difference_covers_in_sparse_strata_and_agrees_with_its_test) {
    static const struct {
        layout layout;
        double difference;
    } cases[] = {
        {{"a small group", 6, 5, 50, 0.02}, 0.06},
        {{"rare events", 3, 20, 20, 0.01}, 0.04},
        {{"matched pairs", 21, 1, 1, 0.3}, 0.2},
    };
    enum { RUNS = 1500 };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int covered = 0;
        for (int run = 0; run < RUNS; run++) {
            bern_comparison got = draw_pooled(cases[i].layout, plus, cases[i].difference, &score).comparison;
            covered += holds(got.difference.bounds, cases[i].difference);
            assert_true(holds(got.difference.bounds, got.difference.estimate));
            assert_true((got.p_value.value < 0.05) == !holds(got.difference.bounds, 0));
        }
        assert_rate(cases[i].layout.name, covered, RUNS, 0.935, 0.995);
    }
}

/* The group has more of a rare harm by just the margin, and then no more than the baseline. */
TEST(non_inferiority_keeps_its_level_and_its_power) {
    bern_compare_options options = {.method = BERN_WILSON, .level = 0.975, .alternative = BERN_LESS, .margin = 0.05};
    enum { RUNS = 2000 };
    int false_claims = 0, true_claims = 0;
    for (int run = 0; run < RUNS; run++) {
        bern_comparison got = draw_pooled((layout){"", 3, 25, 100, 0.02}, plus, 0.05, &options).comparison;
        assert_true((got.p_value.value < 0.025) == (got.difference.bounds.upper < 0.05));
        false_claims += got.p_value.value < 0.025;
        true_claims += draw_pooled((layout){"", 3, 100, 100, 0.04}, plus, 0, &options).comparison.p_value.value < 0.025;
    }
    assert_rate("false claims", false_claims, RUNS, 0, 0.035);
    assert_rate("true claims", true_claims, RUNS, 0.78, 1);
}

static int count_heterogeneous(layout each, group_rate *rate, double ratio, int runs) {
    bern_compare_options one_bound = {.method = BERN_WILSON, .level = 0.95, .alternative = BERN_LESS};
    int alarms = 0;
    for (int run = 0; run < runs; run++)
        alarms += draw_pooled(each, rate, ratio, &one_bound).heterogeneity.p_value.value < 0.05;
    return alarms;
}

TEST(heterogeneity_keeps_its_level_in_small_strata_and_finds_a_real_one) {
    static const layout layouts[] = {
        {"strata of four", 100, 2, 2, 0.4}, {"rare events", 30, 20, 20, 0.03},
        {"few strata", 5, 2, 2, 0.5},       {"at the edge of Cochran's rule", 12, 25, 100, 0.25},
        {"many strata", 90, 25, 25, 0.4},
    };
    enum { RUNS = 600 };
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        assert_rate(layouts[i].name, count_heterogeneous(layouts[i], times_odds, 2, RUNS), RUNS, 0, 0.077);
    assert_rate("power", count_heterogeneous((layout){"", 6, 50, 50, 0.3}, odds_in_turn, 3, 200), 200, 0.8, 1);
}

/* ---- Many groups ---- */

/* One group of its own size, and others, of which the first has `factor` times the rate. */
static int count_inhomogeneous(size_t count, uint64_t odd_size, uint64_t size, double p, double factor, int runs) {
    static bern_counts groups[MOST];
    int alarms = 0;
    for (int run = 0; run < runs; run++) {
        for (size_t i = 0; i < count; i++) groups[i] = draw(i == 0 ? odd_size : size, i == 1 ? factor * p : p);
        bern_homogeneity test;
        assert_int_equal(bern_homogeneity_of(groups, count, &test), BERN_OK);
        alarms += test.p_value.value < 0.05;
    }
    return alarms;
}

TEST(homogeneity_keeps_its_level_with_rare_events_and_tiny_groups) {
    enum { RUNS = 3000 };
    assert_rate("unequal groups", count_inhomogeneous(20, 10000, 50, 0.002, 1, RUNS), RUNS, 0.03, 0.07);
    assert_rate("groups of two", count_inhomogeneous(100, 2, 2, 0.03, 1, RUNS), RUNS, 0, 0.062);
    assert_rate("single trials", count_inhomogeneous(20, 2, 1, 0.5, 1, RUNS), RUNS, 0, 0.062);
    assert_rate("power", count_inhomogeneous(20, 10000, 50, 0.002, 50, RUNS), RUNS, 0.8, 1);
}

TEST(homogeneity_keeps_its_level_where_groups_expect_next_to_nothing) {
    enum { RUNS = 2000 };
    assert_rate("a stray trial", count_inhomogeneous(6, 1, 10000, 0.001, 1, RUNS), RUNS, 0.01, 0.065);
    assert_rate("a lone small group", count_inhomogeneous(2, 10000, 50, 0.002, 1, RUNS), RUNS, 0, 0.065);
    assert_rate("two small groups", count_inhomogeneous(3, 10000, 50, 0.001, 1, RUNS), RUNS, 0, 0.065);
    assert_rate("an event or two in all", count_inhomogeneous(1000, 100, 100, 1.5e-5, 1, 200), 200, 0, 0.065);
    assert_rate("power beside a stray trial", count_inhomogeneous(6, 1, 10000, 0.001, 4, RUNS), RUNS, 0.9, 1);
}

/* Ten long rows vary a little more than is expected, by 10 on 9 degrees of freedom. */
TEST(one_short_row_does_not_make_rare_events_overdispersed) {
    bern_count_rows rows = {0};
    for (uint64_t i = 0; i < 10; i++) bern_count_rows_add(&rows, (bern_counts){i % 2 ? 110 : 90, 100000000}, 1);
    bern_count_rows_add(&rows, (bern_counts){0, 2}, 1);
    bern_dispersion evidence = {0};
    bern_dispersion_add_group(&evidence, &rows);
    assert_true(bern_dispersion_test(&evidence).value > 0.2);
}

/* Two groups in 200 parts. In the first, the smaller group gets `first_share` and not its planned tenth. */
static int count_misallocated(double first_share, bool anytime, int runs) {
    enum { PARTS = 200, TRIALS = 200 };
    int alarms = 0;
    for (int run = 0; run < runs; run++) {
        uint64_t sizes[PARTS][2], totals[2] = {0};
        for (size_t i = 0; i < PARTS; i++) {
            totals[0] += sizes[i][0] = draw(TRIALS, i == 0 ? first_share : 0.1).successes;
            totals[1] += sizes[i][1] = TRIALS - sizes[i][0];
        }
        bern_partitioned_sizes data = {(double[]){1, 9}, totals, (const uint64_t *)sizes, 2, PARTS, anytime};
        bern_allocation test;
        assert_int_equal(bern_allocation_test_parts(&data, &test), BERN_OK);
        alarms += test.p_value.value < 0.05 && (first_share == 0.1 || test.worst_part == 0);
    }
    return alarms;
}

TEST(allocation_within_parts_keeps_its_level_and_finds_the_broken_part) {
    assert_rate("false alarms", count_misallocated(0.1, false, 1000), 1000, 0.015, 0.07);
    assert_rate("power", count_misallocated(0.25, false, 100), 100, 0.9, 1);
    assert_rate("false alarms at any time", count_misallocated(0.1, true, 100), 100, 0, 0.05);
    assert_rate("power at any time", count_misallocated(0.25, true, 100), 100, 0.85, 1);
}

static bern_p_value p_value_of(bern_counts group, bern_counts baseline) {
    bern_p_value p_value;
    assert_int_equal(bern_test_groups(group, baseline, &exact, &p_value), BERN_OK);
    return p_value;
}

/* Sizes run from 4 to 2,048. The fourth group, which is the largest, has `factor` times the rate. */
static int count_outliers(size_t count, double p, double factor, int runs) {
    static bern_counts groups[MOST], rest[MOST];
    static bern_p_value p_values[MOST], *workspace[MOST];
    int alarms = 0;
    for (int run = 0; run < runs; run++) {
        for (size_t i = 0; i < count; i++) groups[i] = draw(UINT64_C(4) << (i * 3 % 10), i == 3 ? factor * p : p);
        assert_int_equal(bern_rest_of(groups, count, rest), BERN_OK);
        for (size_t i = 0; i < count; i++) p_values[i] = p_value_of(groups[i], rest[i]);
        bern_holm(p_values, count, workspace);
        bool found = false;
        for (size_t i = 0; i < count; i++) found |= p_values[i].value < 0.05 && (factor == 1 || i == 3);
        alarms += found;
    }
    return alarms;
}

TEST(each_against_the_rest_keeps_its_level_and_finds_an_outlier) {
    assert_rate("3 groups", count_outliers(3, 0.3, 1, 2000), 2000, 0, 0.05);
    assert_rate("30 groups", count_outliers(30, 0.3, 1, 1000), 1000, 0.01, 0.05);
    assert_rate("1,000 groups with rare events", count_outliers(1000, 0.002, 1, 200), 200, 0, 0.05);
    assert_rate("power", count_outliers(300, 0.1, 1.4, 100), 100, 0.85, 1);
}

/* Counts the runs in which some group's bounds miss one of its true ranks, and adds up the widths. Groups come in
 * `tiers` of equal size, each `step` below the one before. */
static int count_misranked(size_t tiers, double step, int runs, size_t *widths) {
    enum { GROUPS = 12, PAIRS = GROUPS * (GROUPS - 1) / 2 };
    size_t a_tier = GROUPS / tiers;
    int misses = 0;
    for (int run = 0; run < runs; run++) {
        bern_counts groups[GROUPS];
        bern_ordered_pair pairs[PAIRS];
        bern_p_value p_values[PAIRS], *workspace[PAIRS];
        bern_rank_bounds ranks[GROUPS];
        size_t count = 0;
        for (size_t i = 0; i < GROUPS; i++) {
            size_t tier = i / a_tier;
            groups[i] = draw(500, 0.7 - step * (double)tier);
            for (size_t j = 0; j < i; j++) {
                bool is_higher = groups[i].successes > groups[j].successes;
                pairs[count] = (bern_ordered_pair){is_higher ? i : j, is_higher ? j : i, 1};
                p_values[count++] = p_value_of(groups[i], groups[j]);
            }
        }
        bern_holm(p_values, PAIRS, workspace);
        for (size_t i = 0; i < PAIRS; i++) pairs[i].p_value = p_values[i].value;
        assert_int_equal(bern_ranks_of(pairs, PAIRS, GROUPS, 0.95, ranks), BERN_OK);
        bool missed = false;
        for (size_t i = 0; i < GROUPS; i++) {
            size_t first = i / a_tier * a_tier + 1;
            missed |= ranks[i].lower > first || ranks[i].upper < first + a_tier - 1;
            *widths += ranks[i].upper - ranks[i].lower + 1;
        }
        misses += missed;
    }
    return misses;
}

TEST(ranks_hold_together_and_tell_tiers_apart) {
    enum { RUNS = 1000 };
    size_t widths = 0;
    assert_rate("identical groups", count_misranked(1, 0, RUNS, &widths), RUNS, 0.01, 0.05);
    widths = 0;
    assert_rate("three tiers", count_misranked(3, 0.15, RUNS, &widths), RUNS, 0, 0.05);
    assert_rate("places a group, of which 4 are its tier's", (int)widths, 12 * RUNS, 3.9, 4.4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_pooled_difference_covers_in_sparse_strata_and_agrees_with_its_test, reseed),
        cmocka_unit_test_setup(non_inferiority_keeps_its_level_and_its_power, reseed),
        cmocka_unit_test_setup(heterogeneity_keeps_its_level_in_small_strata_and_finds_a_real_one, reseed),
        cmocka_unit_test_setup(homogeneity_keeps_its_level_with_rare_events_and_tiny_groups, reseed),
        cmocka_unit_test_setup(homogeneity_keeps_its_level_where_groups_expect_next_to_nothing, reseed),
        cmocka_unit_test(one_short_row_does_not_make_rare_events_overdispersed),
        cmocka_unit_test_setup(allocation_within_parts_keeps_its_level_and_finds_the_broken_part, reseed),
        cmocka_unit_test_setup(each_against_the_rest_keeps_its_level_and_finds_an_outlier, reseed),
        cmocka_unit_test_setup(ranks_hold_together_and_tell_tiers_apart, reseed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
