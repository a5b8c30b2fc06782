/* The prior that is learnt from many groups. Expected values are from tests/reference/hierarchical.py. */
#include "bernoulli/hierarchical.h"
#include "hierarchical/beta_binomial.h"
#include "numeric/binomial_sampler.h"
#include "support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GROUPS = 100000, MOST_KINDS = 5 };
#define QUADRILLION UINT64_C(1000000000000000)

static bern_counts groups[MOST_GROUPS];
static bern_group_posterior fits[MOST_GROUPS];

static bern_status try_fit(size_t count, double level, bern_alternative side, bern_stop stop, bern_population *out) {
    void *workspace = malloc(bern_hierarchical_workspace(count));
    assert_non_null(workspace);
    bern_status status = bern_hierarchical_fit(groups, count, level, side, workspace, stop, fits, out);
    free(workspace);
    return status;
}

static bern_population fit(size_t count) {
    bern_population population;
    assert_int_equal(try_fit(count, 0.95, BERN_TWO_SIDED, (bern_stop){0}, &population), BERN_OK);
    return population;
}

typedef struct {
    uint64_t successes, trials, copies;
} kind;

static size_t list_groups(const kind kinds[MOST_KINDS]) {
    size_t count = 0;
    for (size_t i = 0; i < MOST_KINDS; i++)
        for (uint64_t copy = 0; copy < kinds[i].copies; copy++)
            groups[count++] = (bern_counts){kinds[i].successes, kinds[i].trials};
    return count;
}

static void assert_population(const char *label, bern_population got, const double want[5]) {
    double figures[] = {got.mean, got.mean_bounds.lower, got.mean_bounds.upper, got.new_group.lower,
                        got.new_group.upper};
    for (size_t i = 0; i < COUNT_OF(figures); i++) assert_close(label, figures[i], want[i], 0.01);
}

TEST(fits_match_a_dense_grid) {
    static const struct {
        const char *name;
        kind kinds[MOST_KINDS];
        double first[2], last[2]; /* the shapes of these two groups */
        double population[5];
    } cases[] = {
        {"three groups",
         {{3, 10, 1}, {19, 100, 1}, {240, 1000, 1}},
         {7.83937, 23.40277},
         {245.5365, 782.642},
         {0.2346725, 0.1421329, 0.4199909, 0.04887947, 0.5638738}},
        {"two groups",
         {{48, 80, 1}, {56, 70, 1}},
         {47.75127, 29.9638},
         {51.66593, 14.43831},
         {0.6836481, 0.3514278, 0.8728155, 0.08234289, 0.9934319}},
        {"two single trials",
         {{0, 1, 1}, {1, 1, 1}},
         {0.7225305, 1.113824},
         {1.113824, 0.7225305},
         {0.5, 0.06067862, 0.9393214, 0.0006533269, 0.9993467}},
        {"rare events",
         {{0, 15, 1}, {0, 900, 1}, {2, 3000, 1}, {1, 700, 1}, {7, 2600, 1}},
         {0.1581987, 69.27186},
         {5.959488, 2623.805},
         {0.001613725, 0.0005185687, 0.02460133, 1.425686e-06, 0.01847301}},
        {"no events",
         {{0, 1000000, 8}, {0, 10, 1}},
         {0.1419239, 2334205},
         {0.02, 145.8283},
         {5.114458e-08, 9.950141e-11, 0.006496256, 5.432567e-19, 2.631666e-05}},
        {"no events, and a thin tail",
         {{0, 1000000, 30}, {0, 10, 1}},
         {0.1289668, 7738052},
         {0.02, 472668.4},
         {8.156932e-09, 1.742521e-11, 1.045369e-07, 1.272221e-15, 1.246066e-07}},
        {"identical and empty",
         {{300000000000, 1000000000000, 3}, {0, 0, 1}},
         {4.500004e+11, 1.050001e+12},
         {680948.4, 1588879},
         {0.3, 0.2999973, 0.3000027, 0.2999947, 0.3000054}},
        {"100,000 groups",
         {{0, 20, 30000}, {1, 20, 35000}, {2, 20, 20000}, {4, 20, 14000}, {9, 20, 1000}},
         {2.132746, 48.29124},
         {11.12788, 39.27533},
         {0.07009932, 0.06965204, 0.070549, 0.009823612, 0.1821659}},
        {"100,000 identical rates",
         {{0, 2, 25000}, {1, 2, 50000}, {2, 2, 25000}},
         {327.4022, 329.3851},
         {329.3851, 327.4022},
         {0.5, 0.4978066, 0.5021934, 0.4574488, 0.5425513}},
        {"two modes in tau",
         {{100000000, 1000000000, 4}, {1, 100, 4}, {40, 100, 4}},
         {1e+08, 9e+08},
         {40.22576, 62.58569},
         {0.1739483, 0.09671628, 0.3109744, 0.0003351418, 0.710184}},
        {"rare failures",
         {{999, 1000, 3}, {999997, 1000000, 1}, {20, 20, 1}},
         {1160.511, 1.164764},
         {44.48947, 0.102582},
         {0.998568, 0.9324931, 0.9998483, 0.9466419, 1}},
        {"all or nothing",
         {{0, 50, 40}, {50, 50, 10}},
         {0.03124916, 50.00522},
         {49.58152, 0.1001026},
         {0.2395597, 0.1539564, 0.3462863, 1.660307e-53, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t count = list_groups(cases[i].kinds);
        assert_population(cases[i].name, fit(count), cases[i].population);
        assert_close(cases[i].name, fits[0].posterior.alpha, cases[i].first[0], 1e-3);
        assert_close(cases[i].name, fits[0].posterior.beta, cases[i].first[1], 1e-3);
        assert_close(cases[i].name, fits[count - 1].posterior.alpha, cases[i].last[0], 1e-3);
        assert_close(cases[i].name, fits[count - 1].posterior.beta, cases[i].last[1], 1e-3);
    }
}

static double log_beta(double a, double b) { return lgamma(a) + lgamma(b) - lgamma(a + b); }

TEST(every_kernel_gives_the_likelihood_of_the_log_gammas) {
    static const bern_split shapes[] = {{0.01, 0.3, 0.31}, {2.5, 40, 42.5}, {7, 1, 8}, {3000, 9000, 12000}};
    enum { COUNT = 37 };
    static double memory[2000];
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT; i++) {
        groups[i].trials = test_below(&seed, i % 2 ? 6 : 500);
        groups[i].successes = test_below(&seed, groups[i].trials + 1);
    }
    void *workspace = memory;
    bern_distinct distinct;
    bern_beta_binomial model;
    assert_true(bern_distinct_of(groups, COUNT, &workspace, &distinct));
    bern_beta_binomial_of(&distinct, &workspace, &model);
    for (const bern_split *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        double want = 0;
        for (size_t i = 0; i < COUNT; i++) {
            bern_split seen = bern_split_of(groups[i]);
            want += log_beta(shape->x + seen.x, shape->y + seen.y) - log_beta(shape->x, shape->y);
            want -= bern_log_likelihood(seen, bern_share(seen));
        }
        for (const bern_kernel *const *kernel = bern_kernels; *kernel; kernel++) {
            model.kernel = *kernel;
            if (model.kernel->usable())
                assert_near(model.kernel->name, bern_beta_binomial_log_likelihood(&model, *shape), want, 1e-7);
        }
    }
}

/* From a billion trials on, the rates are as good as known. */
TEST(groups_of_a_quadrillion_trials_keep_their_own_rates) {
    for (uint64_t i = 0; i < 4; i++) groups[i] = (bern_counts){(i + 1) * 100000000, 1000000000};
    bern_population known = fit(4);
    for (uint64_t i = 0; i < 4; i++) groups[i] = (bern_counts){(i + 1) * (QUADRILLION / 10), QUADRILLION};
    assert_population("population", fit(4),
                      (double[]){known.mean, known.mean_bounds.lower, known.mean_bounds.upper, known.new_group.lower,
                                 known.new_group.upper});
    for (size_t i = 0; i < 4; i++) assert_close("alpha", fits[i].posterior.alpha, (double)groups[i].successes, 1e-6);
    assert_near("best", fits[3].probability_best, 1, 1e-8);
}

/* With no trials at all, mu keeps its Beta(1/2, 1/2), whose quantile at t is sin^2(pi t / 2). */
TEST(empty_groups_leave_the_prior_at_any_level) {
    static const double levels[] = {0.6, 0.95, 1 - 1e-9};
    groups[0] = groups[1] = (bern_counts){0, 0};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        bern_population got;
        assert_int_equal(try_fit(2, levels[i], BERN_GREATER, (bern_stop){0}, &got), BERN_OK);
        assert_close("lower", got.mean_bounds.lower, pow(sin(M_PI_2 * (1 - levels[i])), 2), 0.01);
        assert_close("median", got.mean, 0.5, 0.01);
        assert_true(got.mean_bounds.upper == 1 && got.new_group.upper == 1 && fits[0].posterior.bounds.upper == 1);
    }
}

static double normal_draw(uint64_t *seed) {
    double radius = sqrt(-2 * log(test_uniform(seed)));
    return radius * cos(2 * M_PI * test_uniform(seed));
}

/* Draws a rate whose log odds are normal, and a group's successes at it. */
static double draw_group(uint64_t *seed, bern_counts *group, double centre, double spread) {
    double rate = 1 / (1 + (1 - centre) / centre * exp(-spread * normal_draw(seed)));
    bern_random random;
    bern_random_start(&random, test_random(seed), 0);
    bern_binomial_sampler sampler = bern_binomial_sampler_of(group->trials, rate);
    group->successes = bern_binomial_draw(&sampler, &random);
    return rate;
}

static void assert_in_order(double lower, double middle, double upper) {
    if (!(0 <= lower && lower <= middle && middle <= upper && upper <= 1)) fail_msg("%g, %g, %g", lower, middle, upper);
}

/* No events, 1e15 trials, all or nothing, and empty groups, in all mixtures. */
TEST(extreme_groups_give_figures_in_order_whatever_their_own_order) {
    static const size_t counts[] = {1, 2, 3, 8, 30, 200};
    static const double centres[] = {0.5, 1e-3, 1e-9, 1e-30, 1 - 1e-9}, spreads[] = {0, 1e-6, 0.5, 100};
    static bern_group_posterior before[200];
    uint64_t seed = 2;
    for (size_t run = 0; run < 120; run++) {
        size_t count = counts[run % 6];
        double most_digits = run % 7 % 2 ? 15.9 : 3, total = 0;
        for (size_t i = 0; i < count; i++) {
            groups[i].trials = (uint64_t)pow(10, most_digits * (run % 11 % 2 ? 1 : test_uniform(&seed)));
            if (i == 2) groups[i].trials = test_below(&seed, 3);
            draw_group(&seed, &groups[i], centres[run / 6 % 5], spreads[run / 30]);
        }
        bern_population population = fit(count);
        assert_in_order(population.mean_bounds.lower, population.mean, population.mean_bounds.upper);
        assert_in_order(population.new_group.lower, population.new_group.upper, 1);
        for (size_t i = 0; i < count; i++) {
            bern_posterior got = fits[i].posterior;
            assert_true(got.alpha > 0 && got.beta > 0 && isfinite(got.alpha + got.beta));
            assert_in_order(got.bounds.lower, got.mean, got.bounds.upper);
            assert_in_order(0, fits[i].probability_best, 1);
            total += fits[i].probability_best;
        }
        assert_near("the chances of being best", total, 1, 1e-8);
        bern_posterior_comparison compared;
        assert_int_equal(
            bern_compare_betas(&fits[0].posterior, &fits[count - 1].posterior, 0.95, BERN_TWO_SIDED, &compared),
            BERN_OK);
        assert_true(compared.difference.lower <= compared.difference.upper && compared.expected_loss >= 0);

        memcpy(before, fits, count * sizeof *fits);
        bern_counts first = groups[0];
        memmove(groups, groups + 1, (count - 1) * sizeof *groups);
        groups[count - 1] = first;
        bern_population again = fit(count);
        assert_memory_equal(&again, &population, sizeof again);
        for (size_t i = 0; i < count; i++) assert_memory_equal(&fits[i], &before[(i + 1) % count], sizeof *fits);
    }
}

/* Far from the mode of this row, the density is a long ramp behind a wall, which a parabola takes for a low peak. */
TEST(a_row_is_not_dropped_far_from_its_mode) {
    groups[0] = (bern_counts){8916091, 8912509381337441};
    groups[1] = (bern_counts){8911401, 8912509381337441};
    fit(2);
    assert_close("mean", fits[0].posterior.mean, 1.0004e-9, 1e-3);
}

typedef struct {
    double coverage, error_ratio; /* the share of rates within their bounds; the squared error over that of p_hat */
} performance;

/* Sizes are lognormal about `trials`, with a deviation of 1.5. */
static performance simulate(uint64_t *seed, size_t count, double trials, double centre, double spread) {
    static double rates[1000];
    double held = 0, all = 0, error = 0, plain_error = 0;
    for (size_t run = 0; run < 4 + 900 / count; run++) {
        for (size_t i = 0; i < count; i++) {
            groups[i].trials = 1 + (uint64_t)(trials * exp(1.5 * normal_draw(seed)));
            rates[i] = draw_group(seed, &groups[i], centre, spread);
        }
        fit(count);
        for (size_t i = 0; i < count; i++, all++) {
            bern_posterior got = fits[i].posterior;
            held += got.bounds.lower <= rates[i] && rates[i] <= got.bounds.upper;
            error += pow(got.mean - rates[i], 2);
            plain_error += pow((double)groups[i].successes / (double)groups[i].trials - rates[i], 2);
        }
    }
    return (performance){held / all, error / plain_error};
}

TEST(bounds_hold_the_true_rates_and_means_beat_p_hat) {
    static const size_t counts[] = {3, 10, 50, 300, 1000};
    static const struct {
        const char *name;
        double trials, centre, spread;
    } designs[] = {
        {"usual", 50, 0.1, 0.5}, {"rare", 300, 0.002, 0.7}, {"identical", 50, 0.2, 0}, {"far apart", 50, 0.1, 1.2}};
    uint64_t seed = 3;
    for (size_t d = 0; d < COUNT_OF(designs); d++)
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            performance got = simulate(&seed, counts[i], designs[d].trials, designs[d].centre, designs[d].spread);
            printf("%4zu groups, %-9s: held %.1f%%, squared error %.2f of p_hat's\n", counts[i], designs[d].name,
                   100 * got.coverage, got.error_ratio);
            assert_true(got.coverage >= 0.93);
            if (counts[i] >= 300) assert_true(got.error_ratio < (designs[d].spread < 1 ? 0.5 : 0.8));
        }
}

static bool always(void *context) { return context == NULL; }

TEST(it_stops_when_asked_and_refuses_impossible_counts) {
    bern_population population;
    groups[0] = groups[1] = (bern_counts){3, 10};
    assert_int_equal(try_fit(2, 0.95, BERN_TWO_SIDED, (bern_stop){always, NULL}, &population), BERN_ESTOPPED);
    assert_int_equal(try_fit(2, 1, BERN_TWO_SIDED, (bern_stop){0}, &population), BERN_EDOMAIN);
    assert_int_equal(try_fit(0, 0.95, BERN_TWO_SIDED, (bern_stop){0}, &population), BERN_EDOMAIN);
    groups[1].successes = 11;
    assert_int_equal(try_fit(2, 0.95, BERN_TWO_SIDED, (bern_stop){0}, &population), BERN_EDOMAIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fits_match_a_dense_grid),
        cmocka_unit_test(every_kernel_gives_the_likelihood_of_the_log_gammas),
        cmocka_unit_test(groups_of_a_quadrillion_trials_keep_their_own_rates),
        cmocka_unit_test(empty_groups_leave_the_prior_at_any_level),
        cmocka_unit_test(extreme_groups_give_figures_in_order_whatever_their_own_order),
        cmocka_unit_test(a_row_is_not_dropped_far_from_its_mode),
        cmocka_unit_test(bounds_hold_the_true_rates_and_means_beat_p_hat),
        cmocka_unit_test(it_stops_when_asked_and_refuses_impossible_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
