/* Plans. Reference values are those of tests/reference/plans.py. */
#include "support/check.h"

#include <math.h>

#include "bernoulli/compare.h"
#include "bernoulli/plan.h"
#include "numeric/binomial_sampler.h"
#include "numeric/distributions.h"

static const bern_stop never;

static bern_plan_point point_at(const bern_study *study, uint64_t trials) {
    bern_plan_point point;
    assert_int_equal(bern_plan_at(study, trials, &point), BERN_OK);
    return point;
}

static uint64_t trials_for(const bern_study *study, double power) {
    uint64_t trials;
    assert_int_equal(bern_plan_trials(study, power, never, &trials), BERN_OK);
    return trials;
}

/* ---- Values ---- */

TEST(powers_match_references) {
    static const struct {
        bern_study_kind kind;
        bern_method method;
        bern_alternative alternative;
        double p, p0;
        uint64_t trials;
        double ratio_or_discordant, power, tolerance;
    } cases[] = {
        {BERN_STUDY_TARGET, BERN_EXACT, BERN_TWO_SIDED, 0.56, 0.5, 100, 0, 0.1830140684163, 1e-11},
        {BERN_STUDY_TARGET, BERN_WILSON, BERN_LESS, 0.985, 0.99, 3000, 0, 0.8354613791174, 1e-11},
        {BERN_STUDY_GROUPS, BERN_EXACT, BERN_TWO_SIDED, 0.35, 0.3, 150, 1, 0.1251613766503, 1e-9},
        {BERN_STUDY_GROUPS, BERN_EXACT, BERN_LESS, 0.001, 0.01, 600, 3, 0.8211466905728, 1e-9},
        {BERN_STUDY_GROUPS, BERN_WILSON, BERN_GREATER, 0.97, 0.9, 400, 0.25, 0.813533547931, 1e-9},
        {BERN_STUDY_GROUPS, BERN_WILSON, BERN_TWO_SIDED, 0.51, 0.5, 20000, 1, 0.5179929539963, 1e-9},
        {BERN_STUDY_GROUPS, BERN_WILSON, BERN_TWO_SIDED, 0.504, 0.5, 100000, 1, 0.4317376220149, 1e-4},
        {BERN_STUDY_GROUPS, BERN_WILSON, BERN_TWO_SIDED, 0.502, 0.5, 170000, 1, 0.2144704613592, 1e-3},
        {BERN_STUDY_GROUPS, BERN_WILSON, BERN_TWO_SIDED, 0.202, 0.2, 300000, 4, 0.6856520611963, 1e-3},
        {BERN_STUDY_PAIRS, BERN_EXACT, BERN_TWO_SIDED, 0.6, 0.7, 80, 0.14, 0.6023407318001, 1e-9},
        {BERN_STUDY_PAIRS, BERN_EXACT, BERN_GREATER, 0.55, 0.45, 300, 0.9, 0.5474504003375, 1e-9},
        {BERN_STUDY_PAIRS, BERN_WILSON, BERN_TWO_SIDED, 0.503, 0.5, 300000, 0.6, 0.5641194953256, 1e-3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_study study = {cases[i].kind,
                            cases[i].method,
                            0.95,
                            cases[i].alternative,
                            cases[i].p,
                            cases[i].p0,
                            .trials_ratio = cases[i].ratio_or_discordant,
                            .discordant = cases[i].ratio_or_discordant};
        assert_near("power", point_at(&study, cases[i].trials).power, cases[i].power, cases[i].tolerance);
    }
}

TEST(a_target_takes_the_size_past_the_last_dip) {
    static const struct {
        bern_method method;
        bern_alternative alternative;
        double p, p0;
        uint64_t trials;
    } cases[] = {
        {BERN_EXACT, BERN_TWO_SIDED, 0.6, 0.5, 210},
        {BERN_EXACT, BERN_LESS, 0.003, 0.01, 1049},
        {BERN_WILSON, BERN_GREATER, 0.99, 0.96, 185},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_study study = {BERN_STUDY_TARGET,    cases[i].method, 0.95,
                            cases[i].alternative, cases[i].p,      .p0 = cases[i].p0};
        assert_int_equal(trials_for(&study, 0.8), cases[i].trials);
    }
}

TEST(a_precision_takes_the_size_whose_expected_width_fits) {
    static const struct {
        double p, wanted;
        uint64_t trials;
        double half_width, power;
    } cases[] = {
        {0.3, 0.05, 340, 0.04992789091336, 0.4795512757655},
        {0.999, 0.001, 4844, 0.0009999145953207, 0.4682029415623},
        {0.1, 0.002, 86930, 0.001999990928451, 0.4983462306368},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_study study = {BERN_STUDY_PRECISION, .level = 0.95, .p = cases[i].p, .half_width = cases[i].wanted};
        assert_int_equal(trials_for(&study, NAN), cases[i].trials);
        assert_close("half-width", point_at(&study, cases[i].trials).half_width, cases[i].half_width, 1e-9);
        assert_near("power", point_at(&study, cases[i].trials).power, cases[i].power, 1e-9);
    }
}

TEST(no_failures_need_the_closed_form) {
    static const double limits[] = {0.3, 0.01, 1e-6, 1e-11};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        bern_study study = {BERN_STUDY_DEMONSTRATION, BERN_EXACT, 0.95, BERN_LESS, .p0 = limits[i]};
        uint64_t trials = trials_for(&study, NAN);
        assert_int_equal(trials, ceil(log(0.05) / log1p(-limits[i])));
        double p;
        assert_int_equal(bern_plan_rate(&study, trials, 0.8, never, &p), BERN_OK);
        assert_close("p", p, -expm1(log(0.8) / (double)trials), 1e-8);
    }
}

/* ---- Against the tests themselves ---- */

/* The counts of an experiment: successes of the group and of the baseline, or gains and losses. */
static bool succeeds(const bern_study *study, uint64_t n, uint64_t x, uint64_t other) {
    bern_compare_options options = {study->method, study->level, study->alternative, study->margin,
                                    study->trials_ratio / (1 + study->trials_ratio)};
    bern_counts counts = {x, study->kind == BERN_STUDY_GROUPS ? bern_study_group_trials(study, n) : n};
    bern_test test;
    bern_bounds bounds;
    switch (study->kind) {
    case BERN_STUDY_PRECISION:
        assert_int_equal(bern_interval(study->method, counts, study->level, study->alternative, &bounds), BERN_OK);
        return bounds.upper - bounds.lower <= 2 * study->half_width;
    case BERN_STUDY_DEMONSTRATION:
        assert_int_equal(bern_interval(study->method, counts, study->level, study->alternative, &bounds), BERN_OK);
        return bounds.upper <= study->p0;
    case BERN_STUDY_TARGET:
        assert_int_equal(bern_test_of(study->method, counts, study->p0, study->alternative, &test), BERN_OK);
        break;
    case BERN_STUDY_GROUPS:
        assert_int_equal(bern_test_groups(counts, (bern_counts){other, n}, &options, &test.p_value), BERN_OK);
        break;
    default:
        assert_int_equal(bern_test_paired((bern_pairs){n - x - other, other, x, 0}, &options, &test.p_value), BERN_OK);
    }
    return test.p_value.value < 1 - study->level;
}

/* The first count is binomial, and so is the second given the first. */
typedef struct {
    uint64_t n;
    double p;
} binomial;

static double loss_share(const bern_study *study) { return (study->discordant - study->p + study->p0) / 2; }

static binomial other_count(const bern_study *study, uint64_t n) {
    if (study->kind == BERN_STUDY_PAIRS) return (binomial){n, loss_share(study)};
    return (binomial){study->kind == BERN_STUDY_GROUPS ? n : 0, study->p0};
}

static binomial own_count(const bern_study *study, uint64_t n, uint64_t other) {
    if (study->kind == BERN_STUDY_PAIRS)
        return (binomial){n - other, (study->discordant - loss_share(study)) / (1 - loss_share(study))};
    return (binomial){study->kind == BERN_STUDY_GROUPS ? bern_study_group_trials(study, n) : n, study->p};
}

static double chance_of(binomial count, uint64_t x) {
    return count.n == 0 ? 1 : exp(bern_binomial_log_pmf((double)x, (double)count.n, count.p));
}

/* The counts above this one have a negligible chance. */
static uint64_t last_likely(binomial count) {
    double mean = (double)count.n * count.p;
    return (uint64_t)fmin((double)count.n, mean + 8 * sqrt(mean) + 20);
}

static double enumerated_power(const bern_study *study, uint64_t n) {
    double power = 0;
    for (uint64_t other = 0; other <= last_likely(other_count(study, n)); other++) {
        double of_other = chance_of(other_count(study, n), other);
        binomial own = own_count(study, n, other);
        for (uint64_t x = 0; of_other > 1e-12 && x <= last_likely(own); x++) {
            double chance = of_other * chance_of(own, x);
            if (chance > 1e-12 && succeeds(study, n, x, other)) power += chance;
        }
    }
    return power;
}

static double any_rate(uint64_t *seed) {
    double p = pow(test_uniform(seed), 2);
    return test_below(seed, 4) ? p : 1 - p;
}

static bern_study any_study(bern_study_kind kind, uint64_t *seed) {
    static const bern_method comparing[] = {BERN_EXACT, BERN_WILSON, BERN_ANYTIME};
    bool compares = bern_study_compares(kind);
    bern_study study = {kind, .level = 1 - 0.3 * pow(0.01, test_uniform(seed))};
    study.method = compares ? comparing[test_below(seed, 3)] : test_below(seed, BERN_METHOD_COUNT);
    study.p = any_rate(seed);
    study.p0 = any_rate(seed);
    study.half_width = 0.02 + 0.2 * test_uniform(seed);
    study.margin = compares && test_below(seed, 2) ? (test_uniform(seed) - 0.5) / 2 : 0;
    study.trials_ratio = test_below(seed, 2) ? 1 : pow(4, 2 * test_uniform(seed) - 1);
    bern_bounds range = bern_discordant_range(study.p, study.p0);
    study.discordant = range.lower + (range.upper - range.lower) * test_uniform(seed);
    if (kind == BERN_STUDY_DEMONSTRATION) study.alternative = test_below(seed, 2) ? BERN_LESS : BERN_TWO_SIDED;
    if (kind >= BERN_STUDY_TARGET && test_below(seed, 2))
        study.alternative = study.p > bern_study_null(&study) ? BERN_GREATER : BERN_LESS;
    return study;
}

TEST(powers_are_sums_over_every_outcome) {
    uint64_t seed = 1;
    for (int i = 0; i < 250; i++) {
        bern_study study = any_study(i % BERN_STUDY_KIND_COUNT, &seed);
        uint64_t trials = 1 + test_below(&seed, study.method == BERN_WILSON ? 400 : 60);
        assert_near("power", point_at(&study, trials).power, enumerated_power(&study, trials), 1e-8);
    }
}

TEST(powers_are_such_sums_where_the_edge_is_hard_to_interpolate) {
    static const struct {
        const char *label;
        bern_method method;
        bern_alternative alternative;
        double level, p, p0, margin, trials_ratio;
        uint64_t trials;
    } cases[] = {
        {"next to the centre", BERN_WILSON, BERN_LESS, 0.51, 0.00040544, 0.00041, 0, 0.561, 4312},
        {"both sides count", BERN_EXACT, BERN_TWO_SIDED, 0.1, 4.69e-9, 2.94e-9, 0, 0.252, 8621006285},
        {"few events, by score", BERN_WILSON, BERN_LESS, 0.95, 0.163, 0.163, 0.109, 90.4, 16},
        {"few events, melded", BERN_EXACT, BERN_GREATER, 0.95, 0.000549, 0.000549, -0.000346, 0.0289, 72584},
        {"evidence that falls at first", BERN_ANYTIME, BERN_TWO_SIDED, 0.95, 2.48e-7, 2.48e-7, 0.0023, 0.00205,
         1367805},
        {"evidence that turns back", BERN_ANYTIME, BERN_TWO_SIDED, 0.95, 0.000112, 0.000112, -0.00849, 927, 748},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_study study = {.kind = BERN_STUDY_GROUPS,
                            .method = cases[i].method,
                            .level = cases[i].level,
                            .alternative = cases[i].alternative,
                            .p = cases[i].p,
                            .p0 = cases[i].p0,
                            .margin = cases[i].margin,
                            .trials_ratio = cases[i].trials_ratio};
        uint64_t trials = cases[i].trials;
        assert_near(cases[i].label, point_at(&study, trials).power, enumerated_power(&study, trials), 1e-8);
    }
}

static uint64_t draw(binomial count, bern_random *random) {
    if (count.n == 0) return 0;
    bern_binomial_sampler sampler = bern_binomial_sampler_of(count.n, count.p);
    return bern_binomial_draw(&sampler, random);
}

TEST(experiments_of_the_planned_size_succeed_as_often_as_planned) {
    enum { RUNS = 1000 };
    static const bern_study studies[] = {
        {BERN_STUDY_PRECISION, .p = 0.2, .half_width = 0.02},
        {BERN_STUDY_DEMONSTRATION, .alternative = BERN_LESS, .p = 0.004, .p0 = 0.01, .successes = 3},
        {BERN_STUDY_TARGET, .p = 0.93, .p0 = 0.9},
        {BERN_STUDY_GROUPS, .p = 0.012, .p0 = 0.01, .trials_ratio = 0.5},
        {BERN_STUDY_GROUPS, .alternative = BERN_GREATER, .p = 0.8, .p0 = 0.8, .margin = -0.05, .trials_ratio = 1},
        {BERN_STUDY_GROUPS, .alternative = BERN_LESS, .p = 0.2999, .p0 = 0.3, .trials_ratio = 3},
        {BERN_STUDY_PAIRS, .p = 0.74, .p0 = 0.7, .discordant = 0.14},
        {BERN_STUDY_PAIRS, .alternative = BERN_GREATER, .p = 0.7, .p0 = 0.7, .margin = -0.001, .discordant = 0.3},
    };
    bern_random random;
    bern_random_start(&random, 2, 0);
    for (size_t i = 0; i < COUNT_OF(studies) * BERN_METHOD_COUNT; i++) {
        bern_study study = studies[i / BERN_METHOD_COUNT];
        study.method = i % BERN_METHOD_COUNT;
        study.level = 0.95;
        uint64_t trials = trials_for(&study, 0.8), successes = 0;
        for (int run = 0; run < RUNS; run++) {
            uint64_t other = draw(other_count(&study, trials), &random);
            successes += succeeds(&study, trials, draw(own_count(&study, trials, other), &random), other);
        }
        double power = point_at(&study, trials).power;
        assert_near("share of successes", (double)successes / RUNS, power, 4 * sqrt(power * (1 - power) / RUNS));
        if (study.kind >= BERN_STUDY_TARGET) assert_true(power >= 0.8 && power < 0.85);
    }
}

/* ---- Searches ---- */

TEST(a_size_has_the_power_where_one_fewer_has_not) {
    uint64_t seed = 3;
    for (int i = 0; i < 150; i++) {
        bern_study study = any_study(BERN_STUDY_TARGET + i % 3, &seed);
        study.design_effect = i % 4 ? 1 : 1 + 3 * test_uniform(&seed);
        double power = 0.4 + 0.59 * test_uniform(&seed);
        uint64_t trials = trials_for(&study, power);
        assert_true(point_at(&study, trials).power >= power);
        if (trials > bern_study_trials_range(&study).least) assert_true(point_at(&study, trials - 1).power < power);
        for (uint64_t more = trials; study.kind == BERN_STUDY_TARGET && more < trials + 200; more++)
            assert_true(point_at(&study, more).power >= power);
    }
}

TEST(a_solved_rate_has_the_power_on_the_side_of_the_alternative) {
    uint64_t seed = 4;
    int solved = 0;
    for (int i = 0; i < 90; i++) {
        bern_study study = any_study(BERN_STUDY_TARGET + i % 3, &seed);
        uint64_t trials = (uint64_t)pow(10, 2 + 6 * test_uniform(&seed));
        bern_bounds rates = bern_study_rates(&study);
        assert_int_equal(bern_plan_rate(&study, trials, 0.9, never, &study.p), BERN_OK);
        if (isnan(study.p) || study.p == rates.lower || study.p == rates.upper) continue;
        solved++;
        assert_int_equal(study.p < bern_study_null(&study), study.alternative == BERN_LESS);
        assert_near("power", point_at(&study, trials).power, 0.9 + 1e-4, 1e-4);
    }
    assert_true(solved > 45);
}

TEST(a_curve_holds_the_answer_and_is_good_to_a_thousandth) {
    uint64_t seed = 5;
    for (int i = 0; i < 30; i++) {
        bern_study study = any_study(i % BERN_STUDY_KIND_COUNT, &seed);
        uint64_t trials = trials_for(&study, 0.8);
        bern_plan_curve curve;
        assert_int_equal(bern_plan_curve_of(&study, trials, never, &curve), BERN_OK);
        assert_int_equal(curve.count, BERN_CURVE_POINTS);
        const bern_plan_point *own = &curve.points[trials < 25 ? trials - 1 : 24];
        assert_true(own->trials == trials && own->power == point_at(&study, trials).power);
        for (size_t k = 1; k < curve.count; k++) {
            assert_true(curve.points[k].trials > curve.points[k - 1].trials);
            assert_near("power", curve.points[k].power, point_at(&study, curve.points[k].trials).power, 1e-3);
        }
    }
}

/* ---- Limits ---- */

TEST(what_is_out_of_reach_has_no_answer) {
    for (bern_study_kind kind = 0; kind < BERN_STUDY_KIND_COUNT; kind++) {
        bern_study study = {kind, .level = 0.95, .p = 2e-20, .p0 = 1e-20, .half_width = 1e-20, .discordant = 2e-20};
        assert_int_equal(trials_for(&study, 0.8), 0);
    }
    bern_study study = {BERN_STUDY_GROUPS, .level = 0.95, .p0 = 0.9};
    assert_int_equal(bern_plan_rate(&study, 10, 0.8, never, &study.p), BERN_OK);
    assert_true(isnan(study.p));
}

TEST(studies_outside_the_domain_are_refused) {
    static const bern_study studies[] = {
        {BERN_STUDY_KIND_COUNT, .level = 0.95},
        {BERN_STUDY_TARGET, BERN_METHOD_COUNT, .level = 0.95},
        {BERN_STUDY_TARGET, .level = 0.5, .alternative = BERN_LESS},
        {BERN_STUDY_TARGET, .level = 0.95, .p = NAN},
        {BERN_STUDY_TARGET, .level = 0.95, .design_effect = 0.5},
        {BERN_STUDY_TARGET, .level = 0.95, .design_effect = INFINITY},
        {BERN_STUDY_TARGET, .level = 0.95, .comparisons = UINT64_MAX},
        {BERN_STUDY_PRECISION, .level = 0.95},
        {BERN_STUDY_DEMONSTRATION, .level = 0.95, .p0 = 0.1, .alternative = BERN_GREATER},
        {BERN_STUDY_GROUPS, .level = 0.95, .margin = 1},
        {BERN_STUDY_GROUPS, .level = 0.95, .trials_ratio = -1},
        {BERN_STUDY_PAIRS, .level = 0.95, .p = 0.5, .p0 = 0.4, .discordant = 0.05},
    };
    bern_plan_point point;
    for (size_t i = 0; i < COUNT_OF(studies); i++)
        assert_int_equal(bern_plan_at(&studies[i], 10, &point), BERN_EDOMAIN);
    bern_study fine = {BERN_STUDY_TARGET, .level = 0.95, .p = 0.6, .p0 = 0.5};
    assert_int_equal(bern_plan_at(&fine, 0, &point), BERN_EDOMAIN);
    assert_int_equal(bern_plan_trials(&fine, 0.04, never, &point.trials), BERN_EDOMAIN);
}

static bool always(void *context) {
    (void)context;
    return true;
}

TEST(searches_and_curves_heed_a_stop) {
    bern_study study = {BERN_STUDY_GROUPS, .level = 0.95, .p = 0.3, .p0 = 0.2};
    bern_stop stop = {.asked = always};
    uint64_t trials;
    bern_plan_curve curve;
    assert_int_equal(bern_plan_trials(&study, 0.8, stop, &trials), BERN_ESTOPPED);
    assert_int_equal(bern_plan_rate(&study, 100, 0.8, stop, &study.p), BERN_ESTOPPED);
    assert_int_equal(bern_plan_curve_of(&study, 100, stop, &curve), BERN_ESTOPPED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(powers_match_references),
        cmocka_unit_test(a_target_takes_the_size_past_the_last_dip),
        cmocka_unit_test(a_precision_takes_the_size_whose_expected_width_fits),
        cmocka_unit_test(no_failures_need_the_closed_form),
        cmocka_unit_test(powers_are_sums_over_every_outcome),
        cmocka_unit_test(powers_are_such_sums_where_the_edge_is_hard_to_interpolate),
        cmocka_unit_test(experiments_of_the_planned_size_succeed_as_often_as_planned),
        cmocka_unit_test(a_size_has_the_power_where_one_fewer_has_not),
        cmocka_unit_test(a_solved_rate_has_the_power_on_the_side_of_the_alternative),
        cmocka_unit_test(a_curve_holds_the_answer_and_is_good_to_a_thousandth),
        cmocka_unit_test(what_is_out_of_reach_has_no_answer),
        cmocka_unit_test(studies_outside_the_domain_are_refused),
        cmocka_unit_test(searches_and_curves_heed_a_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
