/* Seeded simulations of what is promised for clustered trials: coverage, false alarms, width and power. The hardest
 * cases run by default. With BERNOULLI_FULL_GRID=1 the whole grid runs, in some minutes, and prints each figure. */
#include "support/check.h"
#include "support/drawn_units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bernoulli/clusters.h"
#include "numeric/binomial_sampler.h"
#include "numeric/student.h"

enum { LARGE_POPULATION = 1 << 18, MOST_UNITS = 1000 };

/* ---- Populations ---- */

typedef enum { FEW_TRIALS, MANY_TRIALS, MOSTLY_SINGLE, SKEWED, VERY_SKEWED, TELLING, WEIGHTED, SIZES_COUNT } sizes;

/* A unit has exp(centre + spread z) trials, rounded up, for a normal z that also moves its log odds by `tilt` z. Its
 * weight is lognormal too. */
static const struct {
    const char *name;
    double centre, spread, tilt, weight_spread;
} size_laws[SIZES_COUNT] = {
    [FEW_TRIALS] = {"5 each", 1.6, 0, 0, 0},
    [MANY_TRIALS] = {"50 each", 3.9, 0, 0, 0},
    [MOSTLY_SINGLE] = {"mostly single", -0.5, 0.7, 0, 0},
    [SKEWED] = {"skewed", 1.5, 1, 0, 0},
    [VERY_SKEWED] = {"very skewed", 1, 1.5, 0, 0},
    [TELLING] = {"rate rises with size", 1.5, 1, 0.5, 0},
    [WEIGHTED] = {"weighted", -1, 0, 0, 1},
};

typedef struct {
    sizes law;
    double correlation, p;
} design;

/* Each unit has two sets of trials at its own rate. `changed` is the share whose second set has a new rate. */
typedef struct {
    bern_unit units[2][LARGE_POPULATION];
    double weights[LARGE_POPULATION], p[2];
} population;

static population everyone;
static size_t population_size = LARGE_POPULATION / 8; /* all of it for the whole grid */
static uint64_t seed;

static void populate(design plan, double changed, double second_scale) {
    bern_random random;
    bern_unit totals[2] = {0};
    seed = 12;
    bern_random_start(&random, seed, 0);
    for (size_t i = 0; i < population_size; i++) {
        double z = draw_normal(&seed), trials = ceil(exp(size_laws[plan.law].centre + size_laws[plan.law].spread * z));
        double p = 1 / (1 + (1 / plan.p - 1) * exp(size_laws[plan.law].tilt * (1 - z)));
        double rates[2] = {draw_rate(&seed, p, plan.correlation)};
        rates[1] = test_uniform(&seed) < changed ? draw_rate(&seed, p * second_scale, plan.correlation) : rates[0];
        everyone.weights[i] = exp(size_laws[plan.law].weight_spread * draw_normal(&seed));
        for (int set = 0; set < 2; set++) {
            bern_binomial_sampler sampler = bern_binomial_sampler_of((uint64_t)trials, rates[set]);
            everyone.units[set][i] = (bern_unit){(double)bern_binomial_draw(&sampler, &random), trials};
            totals[set].successes += everyone.weights[i] * everyone.units[set][i].successes;
            totals[set].trials += everyone.weights[i] * trials;
        }
    }
    for (int set = 0; set < 2; set++) everyone.p[set] = totals[set].successes / totals[set].trials;
}

/* ---- Samples ---- */

typedef struct {
    size_t people[MOST_UNITS];
    bern_unit units[MOST_UNITS];
    double weights[MOST_UNITS];
    bern_clustered fit;
} drawn;

/* The first `shared` units are those of `other`. */
static void draw(drawn *sample, int set, size_t count, const drawn *other, size_t shared) {
    bern_units data = {.units = sample->units, .count = count, .weights = sample->weights};
    for (size_t i = 0; i < count; i++) {
        size_t person = sample->people[i] = i < shared ? other->people[i] : test_random(&seed) % population_size;
        sample->units[i] = everyone.units[set][person];
        sample->weights[i] = everyone.weights[person];
        data.counts.successes += (uint64_t)sample->units[i].successes;
        data.counts.trials += (uint64_t)sample->units[i].trials;
    }
    assert_int_equal(bern_clustered_of(&data, &sample->fit), BERN_OK);
}

static drawn first, second;

typedef struct {
    double coverage, width; /* the mean width, over that of the plain t interval */
} performance;

static performance one_sample(size_t units, int runs) {
    double covered = 0, widths = 0, plain_widths = 0, t = bern_student_quantile(log(0.025), (double)units - 1);
    for (int run = 0; run < runs; run++) {
        bern_bounds bounds;
        draw(&first, 0, units, NULL, 0);
        assert_int_equal(bern_clustered_interval(BERN_EXACT, &first.fit, 0.95, BERN_TWO_SIDED, &bounds), BERN_OK);
        covered += bounds.lower <= everyone.p[0] && everyone.p[0] <= bounds.upper;
        widths += bounds.upper - bounds.lower;
        plain_widths += isnan(first.fit.std_error) ? 0 : 2 * t * first.fit.std_error;
    }
    return (performance){covered / runs, widths / plain_widths};
}

typedef struct {
    const char *name;
    double shared, baseline_size; /* as shares of the group's units */
    double changed, second_scale; /* of the population */
} layout;

enum { WITHIN, UNEQUAL, ACROSS, ACROSS_UNRELATED, MIXED, FEW_CHANGE, LAYOUT_COUNT };

static const layout layouts[LAYOUT_COUNT] = {
    [WITHIN] = {"A/A within", 0, 1, 0, 1}, [UNEQUAL] = {"A/A within, 4 to 1", 0, 0.25, 0, 1},
    [ACROSS] = {"A/A across", 1, 1, 0, 1}, [ACROSS_UNRELATED] = {"A/A across, half change", 1, 1, 0.5, 1},
    [MIXED] = {"A/A mixed", 0.5, 1, 0, 1}, [FEW_CHANGE] = {"A/B across, a tenth fall", 1, 1, 0.1, 0.1},
};

/* The coverage is that of the population's own difference, which in an A/A test is next to 0. It is found by the test
 * that the interval inverts, and only the first runs work out a width. */
static performance two_groups(const layout *arms, size_t units, int runs, int runs_with_width) {
    static bern_shared_unit shared[MOST_UNITS];
    for (uint32_t i = 0; i < units; i++) shared[i] = (bern_shared_unit){i, i};
    bern_clustered_groups groups = {&second.fit, &first.fit, shared, (size_t)(arms->shared * (double)units)};
    bern_compare_options options = {.method = BERN_EXACT, .level = 0.95, .margin = everyone.p[1] - everyone.p[0]};
    double t = bern_student_quantile(log(0.025), (double)units - 1), covered = 0, widths = 0, plain_widths = 0;
    for (int run = 0; run < runs; run++) {
        bern_p_value p_value;
        draw(&first, 0, (size_t)ceil(arms->baseline_size * (double)units), NULL, 0);
        draw(&second, 1, units, &first, groups.shared_count);
        assert_int_equal(bern_test_clustered(&groups, &options, &p_value), BERN_OK);
        covered += p_value.value >= 0.05;
        if (run >= runs_with_width) continue;
        bern_comparison result;
        double std_error;
        assert_int_equal(bern_compare_clustered(&groups, &options, &result), BERN_OK);
        assert_int_equal(bern_clustered_std_error(&groups, &std_error), BERN_OK);
        widths += result.difference.bounds.upper - result.difference.bounds.lower;
        plain_widths += 2 * t * std_error;
    }
    return (performance){covered / runs, widths / plain_widths};
}

/* ---- The promises ---- */

static void report(const char *what, design plan, size_t units, performance got) {
    print_message("%s, %s, correlation %g, p %g, %zu units: covers %.4f", what, size_laws[plan.law].name,
                  plan.correlation, plan.p, units, got.coverage);
    if (!isnan(got.width)) print_message(", width %.3f", got.width);
    print_message("\n");
}

/* A simulation can show only that a coverage is short by more than its own error: three standard errors among a few
 * designs, and four among the thousands of the whole grid. */
static double allowed_errors = 3;

static void assert_covers(const char *what, design plan, size_t units, performance got, double promised, int runs) {
    if (got.coverage >= promised - allowed_errors * sqrt(promised * (1 - promised) / runs)) return;
    report(what, plan, units, got);
    fail_msg("the promise is %g", promised);
}

TEST(intervals_cover_in_the_hardest_designs) {
    static const struct {
        design plan;
        size_t units;
    } cases[] = {
        {{SKEWED, 0.9, 0.02}, 100},     {{SKEWED, 0.3, 0.02}, 400},   {{VERY_SKEWED, 0.9, 0.02}, 200},
        {{MANY_TRIALS, 0.6, 0.02}, 30}, {{MANY_TRIALS, 0.6, 0.1}, 6}, {{SKEWED, 0.3, 0.3}, 12},
        {{WEIGHTED, 0, 0.02}, 200},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        populate(cases[i].plan, 0, 1);
        assert_covers("one sample", cases[i].plan, cases[i].units, one_sample(cases[i].units, 4000), 0.95, 4000);
    }
}

TEST(many_units_and_common_events_cost_little_width) {
    static const design cases[] = {
        {FEW_TRIALS, 0.9, 0.3}, {MANY_TRIALS, 0, 0.5}, {SKEWED, 0.3, 0.3}, {SKEWED, 0.05, 0.5}, {TELLING, 0.3, 0.5},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        populate(cases[i], 0, 1);
        /* Unequal units have some 30 degrees of freedom, and the plain interval takes 299. */
        double most = size_laws[cases[i].law].spread == 0 ? 0.06 : 0.15;
        assert_near("one sample", one_sample(300, 100).width, 1, most);
        assert_near("within groups", two_groups(&layouts[WITHIN], 300, 100, 100).width, 1, most);
    }
}

TEST(comparisons_keep_their_level_in_the_hardest_designs) {
    static const struct {
        int arms;
        design plan;
        size_t units;
    } cases[] = {
        {WITHIN, {SKEWED, 0.3, 0.3}, 6},      {UNEQUAL, {MANY_TRIALS, 0.3, 0.1}, 30},
        {ACROSS, {MANY_TRIALS, 0.3, 0.5}, 6}, {ACROSS_UNRELATED, {SKEWED, 0.6, 0.3}, 30},
        {MIXED, {FEW_TRIALS, 0.6, 0.5}, 12},  {FEW_CHANGE, {MANY_TRIALS, 0.9, 0.5}, 30},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const layout *arms = &layouts[cases[i].arms];
        populate(cases[i].plan, arms->changed, arms->second_scale);
        assert_covers(arms->name, cases[i].plan, cases[i].units, two_groups(arms, cases[i].units, 1000, 0), 0.95, 1000);
    }
}

/* ---- The whole grid ---- */

static const size_t grid_units[] = {6, 12, 30, 100, 300, 1000};

static void one_sample_design(design plan) {
    enum { RUNS = 4000 };
    populate(plan, 0, 1);
    for (size_t i = 0; i < COUNT_OF(grid_units); i++) {
        performance got = one_sample(grid_units[i], RUNS);
        if (got.coverage < 0.94) got = one_sample(grid_units[i], 10 * RUNS); /* to tell a fault from the runs' error */
        report("one sample", plan, grid_units[i], got);
        assert_true(got.coverage >= 0.94);
    }
}

static void two_group_design(design plan) {
    enum { RUNS = 1000 };
    for (const layout *arms = layouts; arms < layouts + LAYOUT_COUNT; arms++) {
        populate(plan, arms->changed, arms->second_scale);
        for (size_t i = 0; i + 1 < COUNT_OF(grid_units); i++) {
            performance got = two_groups(arms, grid_units[i], RUNS, 0);
            report(arms->name, plan, grid_units[i], got);
            if (arms->second_scale == 1) assert_covers(arms->name, plan, grid_units[i], got, 0.95, RUNS);
        }
    }
}

static void run_grid(void (*run_design)(design)) {
    static const double correlations[] = {0, 0.05, 0.3, 0.9}, rates[] = {0.02, 0.1, 0.5};
    population_size = LARGE_POPULATION;
    allowed_errors = 4;
    for (sizes law = 0; law < SIZES_COUNT; law++)
        for (size_t i = 0; i < (law == WEIGHTED ? 1 : COUNT_OF(correlations)); i++)
            for (size_t j = 0; j < COUNT_OF(rates); j++) run_design((design){law, correlations[i], rates[j]});
}

TEST(the_grid_of_single_samples) { run_grid(one_sample_design); }
TEST(the_grid_of_comparisons) { run_grid(two_group_design); }

int main(void) {
    const struct CMUnitTest hardest[] = {
        cmocka_unit_test(intervals_cover_in_the_hardest_designs),
        cmocka_unit_test(many_units_and_common_events_cost_little_width),
        cmocka_unit_test(comparisons_keep_their_level_in_the_hardest_designs),
    };
    const struct CMUnitTest grid[] = {cmocka_unit_test(the_grid_of_single_samples),
                                      cmocka_unit_test(the_grid_of_comparisons)};
    if (getenv("BERNOULLI_FULL_GRID")) return cmocka_run_group_tests(grid, NULL, NULL);
    return cmocka_run_group_tests(hardest, NULL, NULL);
}
