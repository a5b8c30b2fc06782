/* The comparisons that hold at every look. Reference values are those of tests/reference/anytime.py. */
#include "support/check.h"

#include <math.h>

#include "bernoulli/anytime.h"
#include "compare/anytime.h"

static const bern_compare_options at_95 = {.method = BERN_ANYTIME, .level = 0.95};

static bern_comparison of_groups(bern_counts group, bern_counts baseline, bern_compare_options options) {
    bern_comparison result;
    assert_int_equal(bern_compare_groups(group, baseline, &options, &result), BERN_OK);
    return result;
}

static bern_comparison of_pairs(bern_pairs pairs, bern_compare_options options) {
    bern_comparison result;
    assert_int_equal(bern_compare_paired(pairs, &options, &result), BERN_OK);
    return result;
}

static bern_compare_options with_share(double share) {
    bern_compare_options options = at_95;
    options.share = share;
    return options;
}

/* ---- Values ---- */

typedef struct {
    double difference, ratio, log_p; /* lower bounds */
} reference;

/* Close to the reference, and on its safe side but for the reference's own twelve digits. */
static void assert_safely_close(bern_comparison got, reference want) {
    assert_close("difference", got.difference.bounds.lower, want.difference, 1e-7);
    assert_close("ratio", got.ratio.bounds.lower, want.ratio, 1e-7);
    assert_close("log p", got.p_value.log, want.log_p, 1e-7);
    assert_true(got.difference.bounds.lower <= want.difference + 1e-12);
    assert_true(got.ratio.bounds.lower <= want.ratio * (1 + 1e-11));
    assert_true(got.p_value.log >= want.log_p * (1 + 1e-11));
}

TEST(groups_match_references) {
    static const struct {
        bern_counts group, baseline;
        double share;
        reference want;
    } cases[] = {
        {{300, 1000}, {200, 1000}, 0.5, {0.03404712187239, 1.136750471571, -10.27849038208}},
        {{9, 10}, {0, 12}, 0.5, {0.1674476006873, 1.52559618752, -4.931305204425}},
        {{40, 40}, {25, 40}, 0.5, {0.1058702596738, 1.129655470803, -6.742434792052}},
        {{1400, 900000}, {100, 100000}, 0.9, {0.0001388838963321, 1.087578224185, -6.983303193416}},
        {{1400, 900000}, {100, 100000}, 0.5, {-0.0001716373065365, 0.8970576240061, 0}},
        {{500400000, 1000000000}, {500000000, 1000000000}, 0.5, {0.0003041143162385, 1.000608145581, -147.2675194271}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_safely_close(of_groups(cases[i].group, cases[i].baseline, with_share(cases[i].share)), cases[i].want);
}

TEST(pairs_match_references) {
    static const struct {
        bern_pairs pairs;
        reference want;
    } cases[] = {
        {{600, 40, 100, 260}, {0.02123169280881, 1.032134937, -10.37279057757}},
        {{0, 0, 12, 0}, {0.1705673337873, 1.411286752329, -4.685232555183}},
        {{5, 200, 320, 10000000}, {4.374889036154e-06, 1.179712275727, -11.19454357867}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_safely_close(of_pairs(cases[i].pairs, at_95), cases[i].want);
}

TEST(sizes_match_references) {
    static const struct {
        size_t count;
        uint64_t sizes[3];
        double shares[3], log_p;
    } cases[] = {
        {2, {5000, 5000}, {1, 1}, 0},
        {2, {50000, 51500}, {50, 50}, -7.515144131565},
        {3, {0, 40, 45}, {0.2, 0.4, 0.4}, -13.62477744884},
        {3, {1000000000000, 2000000000000, 7000040000000}, {1, 2, 7}, -17.88986294651},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_p_value got;
        assert_int_equal(bern_allocation_test_anytime(cases[i].sizes, cases[i].shares, cases[i].count, &got), BERN_OK);
        assert_close("log p", got.log, cases[i].log_p, 1e-8);
    }
}

TEST(sizes_outside_the_domain_are_refused_and_tiny_shares_are_not) {
    const uint64_t sizes[] = {3, 4}, too_many[] = {3, BERN_MAX_TRIALS + 1};
    bern_p_value got;
    assert_int_equal(bern_allocation_test_anytime(sizes, (double[]){1, 0}, 2, &got), BERN_EDOMAIN);
    assert_int_equal(bern_allocation_test_anytime(sizes, (double[]){1, NAN}, 2, &got), BERN_EDOMAIN);
    assert_int_equal(bern_allocation_test_anytime(sizes, (double[]){1e308, 1e308}, 2, &got), BERN_EDOMAIN);
    assert_int_equal(bern_allocation_test_anytime(sizes, (double[]){1, 1}, 1, &got), BERN_EDOMAIN);
    assert_int_equal(bern_allocation_test_anytime(too_many, (double[]){1, 1}, 2, &got), BERN_EDOMAIN);
    assert_int_equal(bern_allocation_test_anytime(sizes, (double[]){1e-300, 1e300}, 2, &got), BERN_OK);
    assert_true(isfinite(got.log) && got.log < -100);
}

/* ---- Width ---- */

static void assert_within(bern_effect difference, double variance, double errors) {
    double reach = fmax(difference.estimate - difference.bounds.lower, difference.bounds.upper - difference.estimate);
    if (!(reach <= errors * sqrt(variance))) fail_msg("a bound is %g standard errors off", reach / sqrt(variance));
}

static double variance_of(bern_counts counts) {
    double n = (double)counts.trials, p = (double)counts.successes / n;
    return p * (1 - p) / n;
}

TEST(bounds_lie_within_the_promised_standard_errors) {
    static const double rates[] = {0.001, 0.02, 0.2, 0.5}, lifts[] = {1, 1.3}, ratios[] = {1, 2, 9};
    for (size_t design = 0; design < COUNT_OF(rates) * COUNT_OF(lifts) * COUNT_OF(ratios); design++) {
        double p = rates[design % 4], lift = lifts[design / 4 % 2], ratio = ratios[design / 8];
        for (uint64_t events = 30; (double)events / p <= 1e6; events = events < 300 ? 300 : events * 3 / 2) {
            double n = round((double)events / p), errors = events < 300 ? 4.4 : 3.75;
            bern_counts baseline = {events, (uint64_t)n};
            bern_counts group = {(uint64_t)(lift * ratio * (double)events), (uint64_t)(ratio * n)};
            assert_within(of_groups(group, baseline, with_share(ratio / (1 + ratio))).difference,
                          variance_of(group) + variance_of(baseline), errors);
            uint64_t gains = (uint64_t)(lift * (double)events), pairs = baseline.trials + gains;
            bern_effect paired = of_pairs((bern_pairs){0, events, gains, pairs - events - gains}, at_95).difference;
            double discordant = (double)(events + gains) / (double)pairs;
            assert_within(paired, (discordant - paired.estimate * paired.estimate) / (double)pairs, errors);
        }
    }
}

/* ---- Properties at any size ---- */

static bern_counts any_counts(uint64_t *seed) {
    double n = floor(pow(9e15, pow(test_uniform(seed), 2))), x = floor(pow(n + 1, test_uniform(seed))) - 1;
    return (bern_counts){(uint64_t)(test_below(seed, 2) ? x : n - x), (uint64_t)n};
}

static bern_counts any_rival(uint64_t *seed, bern_counts other) {
    if (test_below(seed, 3) == 0) return any_counts(seed);
    double n = (double)other.trials, x = (double)other.successes;
    x += (test_uniform(seed) - 0.5) * 16 * sqrt(1 + x * (n - x) / n);
    return (bern_counts){(uint64_t)fmin(n, fmax(0, x)), other.trials};
}

static bern_comparison of_either(bool paired, bern_counts group, bern_counts baseline, bern_compare_options options) {
    if (!paired) return of_groups(group, baseline, options);
    uint64_t both = (group.trials - group.successes) / 4, neither = (baseline.trials - baseline.successes) / 4 + 1;
    return of_pairs((bern_pairs){both, baseline.successes / 4, group.successes / 4, neither}, options);
}

static bool excludes(bern_bounds bounds, double value) { return value < bounds.lower || value > bounds.upper; }

TEST(a_margin_at_a_bound_has_the_p_value_of_the_level) {
    uint64_t seed = 1;
    for (int i = 0; i < 400; i++) {
        bern_counts group = any_counts(&seed), baseline = any_rival(&seed, group);
        bern_compare_options options = with_share(test_below(&seed, 2) ? 0.5 : test_uniform(&seed));
        options.level = 1 - 0.49 * pow(1e-9, test_uniform(&seed));
        options.alternative = test_below(&seed, 3);
        bern_effect difference = of_either(i % 2, group, baseline, options).difference;
        options.margin = options.alternative == BERN_LESS ? difference.bounds.upper : difference.bounds.lower;
        if (fabs(options.margin) > 0.9999 || fabs(options.margin - difference.estimate) < 1e-5 * fabs(options.margin))
            continue; /* a double has too few digits of such a bound */
        double log_p = of_either(i % 2, group, baseline, options).p_value.log;
        assert_near("log p", log_p, log1p(-options.level), 1e-4);
    }
}

TEST(all_effects_exclude_no_change_exactly_when_the_test_rejects) {
    uint64_t seed = 2;
    int rejected = 0;
    for (int i = 0; i < 400; i++) {
        bern_counts group = any_counts(&seed), baseline = any_rival(&seed, group);
        bern_comparison got = of_either(i % 2, group, baseline, at_95);
        bool rejects = got.p_value.value < 0.05;
        rejected += rejects;
        assert_true(got.p_value.log <= 0);
        assert_int_equal(excludes(got.difference.bounds, 0), rejects);
        if ((double)group.trials > 1e13) continue; /* a ratio of rates next to 1 may round to 1 */
        assert_int_equal(excludes(got.ratio.bounds, 1), rejects);
        if (i % 2 == 0) assert_int_equal(excludes(got.odds_ratio.bounds, 1), rejects);
    }
    assert_in_range(rejected, 40, 360);
}

static bern_counts failures_of(bern_counts counts) {
    return (bern_counts){counts.trials - counts.successes, counts.trials};
}

TEST(counting_failures_mirrors_the_difference_and_the_odds_ratio) {
    uint64_t seed = 3;
    for (int i = 0; i < 100; i++) {
        bern_counts group = any_counts(&seed), baseline = any_rival(&seed, group);
        bern_compare_options options = with_share(test_uniform(&seed));
        bern_comparison one = of_groups(group, baseline, options);
        bern_comparison other = of_groups(failures_of(group), failures_of(baseline), options);
        assert_close("difference", one.difference.bounds.lower, -other.difference.bounds.upper, 1e-6);
        assert_close("odds ratio", one.odds_ratio.bounds.lower, 1 / other.odds_ratio.bounds.upper, 1e-6);
    }
}

/* ---- The guarantee ---- */

TEST(the_weights_of_the_tilts_add_up_to_1) {
    double sum = 0;
    for (size_t i = 0; i < BERN_TILT_COUNT; i++) sum += bern_tilts[i].weight;
    assert_close("sum", sum, 1, 1e-15);
}

typedef struct {
    double p, p_baseline, share; /* the chance that a trial goes to the group */
    double planned;
    int looks;
} experiment;

/* No likelihood ratio against the truth exceeds that of the estimates, so most looks need no test. */
static bool ever_misses(experiment design, uint64_t *seed) {
    bern_compare_options options = with_share(design.planned);
    options.margin = design.p - design.p_baseline;
    bern_counts arms[2] = {0};
    double rates[2] = {design.p, design.p_baseline}, drops[2] = {0};
    for (int look = 0; look < design.looks; look++) {
        int arm = test_uniform(seed) > design.share;
        arms[arm].trials++;
        arms[arm].successes += test_uniform(seed) < rates[arm];
        drops[arm] = bern_binomial_drop(bern_split_of(arms[arm]), bern_chance_of(rates[arm]));
        if (drops[0] + drops[1] < log(40) || arms[1 - arm].trials == 0) continue;
        bern_p_value p_value;
        assert_int_equal(bern_test_groups(arms[0], arms[1], &options, &p_value), BERN_OK);
        if (p_value.value < 0.05) return true;
    }
    return false;
}

enum { EXPERIMENTS = 200 };

TEST(groups_looked_at_after_every_trial_seldom_miss) {
    static const experiment designs[] = {
        {0.5, 0.5, 0.5, 0.5, 1000},      {0.3, 0.2, 0.5, 0.5, 1000},   {0.5, 0.3, 0.9, 0.9, 1000},
        {0.1, 0.1, 0.1, 0.5, 1000},      {0.02, 0.02, 0.8, 0.8, 2000}, {0.001, 0.001, 0.5, 0.5, 10000},
        {0.003, 0.001, 0.1, 0.1, 10000},
    };
    uint64_t seed = 4;
    int all_misses = 0;
    for (size_t i = 0; i < COUNT_OF(designs); i++) {
        int misses = 0;
        for (int run = 0; run < EXPERIMENTS; run++) misses += ever_misses(designs[i], &seed);
        assert_in_range(misses, 0, EXPERIMENTS / 20);
        all_misses += misses;
    }
    assert_true(all_misses > 0);
}

enum { PAIRS = 120 };

/* The exact chance that some look at up to PAIRS pairs rejects the true difference. `running` is that of each count of
 * gains and losses, with no rejection yet. */
static double chance_ever_to_miss(double gain, double loss) {
    bern_compare_options options = at_95;
    options.margin = gain - loss;
    double running[PAIRS + 1][PAIRS + 1] = {{1}}, missed = 0;
    for (int n = 1; n <= PAIRS; n++)
        for (int gains = n; gains >= 0; gains--)
            for (int losses = n - gains; losses >= 0; losses--) {
                double *chance = &running[gains][losses];
                *chance *= 1 - gain - loss;
                if (gains > 0) *chance += gain * running[gains - 1][losses];
                if (losses > 0) *chance += loss * running[gains][losses - 1];
                bern_p_value p_value = {0}; /* so that a count too unlikely to test is a miss */
                if (*chance > 1e-9)
                    bern_test_paired((bern_pairs){0, losses, gains, n - gains - losses}, &options, &p_value);
                if (p_value.value >= 0.05) continue;
                missed += *chance;
                *chance = 0;
            }
    return missed;
}

TEST(pairs_looked_at_after_every_one_seldom_miss) {
    static const double shares[][2] = {{0.5, 0.5}, {0.3, 0.1}, {0.02, 0.05}, {0.9, 0.01}};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        double missed = chance_ever_to_miss(shares[i][0], shares[i][1]);
        assert_true(missed > 0.001 && missed <= 0.05);
    }
}

static int alarms_at(double true_share, uint64_t seed) {
    int alarms = 0;
    for (int run = 0; run < EXPERIMENTS; run++) {
        uint64_t sizes[2] = {0};
        bern_p_value p_value = {1, 0};
        for (int look = 0; look < 1000 && p_value.value >= 0.05; look++) {
            sizes[test_uniform(&seed) > true_share]++;
            assert_int_equal(bern_allocation_test_anytime(sizes, (double[]){3, 7}, 2, &p_value), BERN_OK);
        }
        alarms += p_value.value < 0.05;
    }
    return alarms;
}

TEST(a_split_looked_at_after_every_trial_alarms_only_when_broken) {
    assert_in_range(alarms_at(0.3, 5), 0, EXPERIMENTS / 20);
    assert_in_range(alarms_at(0.4, 6), EXPERIMENTS * 19 / 20, EXPERIMENTS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_match_references),
        cmocka_unit_test(pairs_match_references),
        cmocka_unit_test(sizes_match_references),
        cmocka_unit_test(sizes_outside_the_domain_are_refused_and_tiny_shares_are_not),
        cmocka_unit_test(bounds_lie_within_the_promised_standard_errors),
        cmocka_unit_test(a_margin_at_a_bound_has_the_p_value_of_the_level),
        cmocka_unit_test(all_effects_exclude_no_change_exactly_when_the_test_rejects),
        cmocka_unit_test(counting_failures_mirrors_the_difference_and_the_odds_ratio),
        cmocka_unit_test(the_weights_of_the_tilts_add_up_to_1),
        cmocka_unit_test(groups_looked_at_after_every_trial_seldom_miss),
        cmocka_unit_test(pairs_looked_at_after_every_one_seldom_miss),
        cmocka_unit_test(a_split_looked_at_after_every_trial_alarms_only_when_broken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
