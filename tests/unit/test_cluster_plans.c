/* Plans for clusters, held to seeded simulations of the fits that they plan for. With BERNOULLI_FULL_GRID=1 each has
 * ten times the runs, and prints its figures. */
#include "support/check.h"
#include "support/drawn_units.h"

#include <math.h>
#include <stdlib.h>

#include "bernoulli/plan.h"

static drawn_units baseline, group;
static uint64_t seed = 23;
static int runs = 1000;

static unit_law law_of(const bern_study *study, uint64_t units) {
    return (unit_law){units, study->cluster_size, 0, (study->design_effect - 1) / (study->cluster_size - 1)};
}

static bern_bounds drawn_interval(const bern_study *study, uint64_t units) {
    bern_bounds bounds;
    draw_sample(&seed, law_of(study, units), study->p, &group);
    assert_int_equal(bern_clustered_interval(study->method, &group.fit, study->level, study->alternative, &bounds),
                     BERN_OK);
    return bounds;
}

/* A unit's rate r in the baseline is r + (1 - r) gain in the group. Its correlation gives the discordant share, and the
 * differences have the design effect 1 + (size - 1) gain^2 var(r) / (discordant - difference^2). */
static void draw_pairs(const bern_study *study, uint64_t units) {
    double gain = (study->p - study->p0) / (1 - study->p0), both = (study->p + study->p0 - study->discordant) / 2;
    double correlation = (both - study->p * study->p0) / ((1 - gain) * study->p0 * (1 - study->p0));
    for (size_t i = 0; i < units; i++) {
        double rate = draw_rate(&seed, study->p0, correlation);
        baseline.units[i] = draw_unit(&seed, study->cluster_size, rate);
        group.units[i] = draw_unit(&seed, study->cluster_size, rate + (1 - rate) * gain);
    }
    fit_drawn(&baseline, units, 0);
    fit_drawn(&group, units, 0);
}

static bool comparison_rejects(const bern_study *study, uint64_t units) {
    bern_clustered_groups groups = {&group.fit, &baseline.fit, shared_in_order(), 0};
    if (study->kind == BERN_STUDY_PAIRS) {
        draw_pairs(study, units);
        groups.shared_count = units;
    } else {
        draw_sample(&seed, law_of(study, units), study->p0, &baseline);
        draw_sample(&seed, law_of(study, bern_study_group_trials(study, units)), study->p, &group);
    }
    bern_p_value p_value;
    bern_compare_options options = {study->method, study->level, study->alternative, study->margin, 0};
    assert_int_equal(bern_test_clustered(&groups, &options, &p_value), BERN_OK);
    return p_value.value < 1 - study->level;
}

static bool succeeds(const bern_study *study, uint64_t units) {
    if (bern_study_compares(study->kind)) return comparison_rejects(study, units);
    bern_bounds bounds = drawn_interval(study, units);
    return bounds.upper < study->p0 || (study->kind == BERN_STUDY_TARGET && bounds.lower > study->p0);
}

static bern_plan_point planned(const bern_study *study) {
    uint64_t trials;
    bern_plan_point point;
    assert_int_equal(bern_plan_trials(study, 0.8, (bern_stop){0}, &trials), BERN_OK);
    assert_int_equal(bern_plan_at(study, trials, &point), BERN_OK);
    return point;
}

static void assert_reaches_its_power(const bern_study *study, bern_plan_point point) {
    uint64_t units = bern_study_clusters(study, point.trials);
    int successes = 0;
    for (int run = 0; run < runs; run++) successes += succeeds(study, units);
    double reached = (double)successes / runs;
    if (getenv("BERNOULLI_FULL_GRID"))
        print_message("kind %d, %g against %g, %d units of %g: planned %.3f, reached %.3f\n", study->kind, study->p,
                      study->p0, (int)units, study->cluster_size, point.power, reached);
    assert_near("power", reached, point.power, 0.05);
}

#define STUDY(which, rate, null, size, effect, ...)                                                                    \
    {                                                                                                                  \
        .kind = BERN_STUDY_##which, .level = 0.95, .p = (rate), .p0 = (null), .cluster_size = (size),                  \
        .design_effect = (effect), __VA_ARGS__                                                                         \
    }

TEST(a_plan_for_80_percent_reaches_it_within_five_points) {
    static const bern_study studies[] = {
        STUDY(GROUPS, 0.145, 0.1, 200, 2, .method = BERN_EXACT),
        STUDY(GROUPS, 0.16, 0.1, 1000, 6, .method = BERN_EXACT),
        STUDY(GROUPS, 0.43, 0.3, 50, 3.5, .method = BERN_WILSON),
        STUDY(GROUPS, 0.4, 0.3, 100, 1, .method = BERN_EXACT),
        STUDY(GROUPS, 0.025, 0.01, 200, 3, .method = BERN_EXACT),
        STUDY(GROUPS, 0.3, 0.2, 4, 2, .method = BERN_EXACT),
        STUDY(GROUPS, 0.01, 0.001, 100, 2, .method = BERN_EXACT),
        STUDY(GROUPS, 0.3, 0.05, 20, 10, .method = BERN_EXACT),
        STUDY(GROUPS, 0.01, 0.0003, 100, 1.5, .method = BERN_EXACT),
        STUDY(GROUPS, 0.8, 0.9, 40, 3, .trials_ratio = 3),
        STUDY(GROUPS, 0.7, 0.7, 30, 2, .margin = -0.08, .alternative = BERN_GREATER),
        STUDY(PAIRS, 0.56, 0.5, 32, 1.11, .discordant = 0.35),
        STUDY(PAIRS, 0.75, 0.7, 10, 1.15, .discordant = 0.2),
        STUDY(PAIRS, 0.112, 0.1, 1000, 1, .discordant = 0.188),
        STUDY(TARGET, 0.36, 0.3, 1000, 6, .method = BERN_EXACT),
        STUDY(TARGET, 0.05, 0.02, 50, 3, .method = BERN_EXACT),
        STUDY(TARGET, 0.005, 0.02, 100, 2, .alternative = BERN_LESS),
        STUDY(TARGET, 0.03, 0.01, 200, 8, .method = BERN_EXACT),
        STUDY(TARGET, 0.05, 0.1, 10, 4, .method = BERN_EXACT),
        STUDY(TARGET, 0.95, 0.9, 20, 2, .method = BERN_WILSON),
    };
    for (size_t i = 0; i < COUNT_OF(studies); i++) {
        bern_plan_point point = planned(&studies[i]), fewer;
        assert_int_equal(bern_plan_at(&studies[i], point.trials - 1, &fewer), BERN_OK);
        assert_true(point.power >= 0.8 && fewer.power < 0.8);
        assert_reaches_its_power(&studies[i], point);
    }
}

/* With no events each unit is one trial, and 0.95^59 is the first power under 0.05. */
TEST(a_demonstration_needs_as_many_units_as_it_would_trials) {
    bern_study study = STUDY(DEMONSTRATION, 0.001, 0.05, 20, 2, .alternative = BERN_LESS);
    assert_int_equal(planned(&study).trials, 59 * 20);
    study.successes = 6;
    study.p = 0.02;
    assert_reaches_its_power(&study, planned(&study));
}

TEST(a_plan_for_a_precision_has_that_mean_half_width) {
    static const bern_study studies[] = {
        STUDY(PRECISION, 0.3, 0, 1000, 6, .half_width = 0.04),
        STUDY(PRECISION, 0.98, 0, 50, 3, .half_width = 0.015),
    };
    for (size_t i = 0; i < COUNT_OF(studies); i++) {
        bern_plan_point point = planned(&studies[i]);
        double sum = 0, narrow = 0;
        for (int run = 0; run < runs; run++) {
            bern_bounds bounds = drawn_interval(&studies[i], bern_study_clusters(&studies[i], point.trials));
            sum += (bounds.upper - bounds.lower) / 2;
            narrow += (bounds.upper - bounds.lower) / 2 <= studies[i].half_width;
        }
        assert_true(point.half_width <= studies[i].half_width);
        assert_close("half-width", sum / runs, point.half_width, 0.05);
        assert_near("power", narrow / runs, point.power, 0.1);
    }
}

/* At a rate of 0 these ten units would show nothing. */
TEST(a_rate_is_found_where_the_farthest_has_no_power) {
    bern_study study = STUDY(TARGET, 0, 0.1, 1000, 6, .alternative = BERN_LESS);
    assert_int_equal(bern_plan_rate(&study, 10000, 0.8, (bern_stop){0}, &study.p), BERN_OK);
    assert_reaches_its_power(&study, (bern_plan_point){.trials = 10000, .power = 0.8});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plan_for_80_percent_reaches_it_within_five_points),
        cmocka_unit_test(a_demonstration_needs_as_many_units_as_it_would_trials),
        cmocka_unit_test(a_plan_for_a_precision_has_that_mean_half_width),
        cmocka_unit_test(a_rate_is_found_where_the_farthest_has_no_power),
    };
    if (getenv("BERNOULLI_FULL_GRID")) runs *= 10;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
