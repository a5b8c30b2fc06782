/* What must hold for every method, on seeded samples of every size. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "bernoulli/interval.h"
#include "support/check.h"

#define DRAWS 30000

typedef struct {
    bern_method method;
    bern_counts counts;
    double level;
    bern_alternative alternative;
} request;

/* Sizes and error rates are spread over their orders of magnitude, and counts crowd both ends. */
static request random_request(uint64_t *seed) {
    uint64_t n = test_below(seed, 20) ? (uint64_t)pow(9e15, pow(test_uniform(seed), 2)) : BERN_MAX_TRIALS;
    uint64_t x = test_below(seed, 3) ? (uint64_t)pow((double)n + 1, test_uniform(seed)) - 1 : test_below(seed, n + 1);
    request r = {.counts = {test_below(seed, 2) ? x : n - x, n}};
    r.method = (bern_method)test_below(seed, BERN_METHOD_COUNT);
    r.alternative = (bern_alternative)test_below(seed, 3);
    r.level = 1 - 0.5 * pow(2e-12, test_uniform(seed));
    if (r.alternative == BERN_TWO_SIDED && test_below(seed, 4) == 0) r.level = 1 - r.level;
    return r;
}

static bern_bounds interval_of(request r) {
    bern_bounds bounds;
    assert_int_equal(bern_interval(r.method, r.counts, r.level, r.alternative, &bounds), BERN_OK);
    return bounds;
}

static bern_test test_of(request r, double p0) {
    bern_test test;
    assert_int_equal(bern_test_of(r.method, r.counts, p0, r.alternative, &test), BERN_OK);
    return test;
}

static bern_coverage coverage_of(request r, double p) {
    bern_coverage coverage;
    assert_int_equal(bern_coverage_of(r.method, r.counts.trials, p, r.level, r.alternative, &coverage), BERN_OK);
    return coverage;
}

static bool holds(request r, uint64_t successes, double p) {
    r.counts.successes = successes;
    bern_bounds bounds = interval_of(r);
    return bounds.lower <= p && p <= bounds.upper;
}

static void require(bool condition, const char *what, request r) {
    if (!condition)
        fail_msg("%s: %s, %.0f of %.0f, level %.17g, alternative %d", what, bern_method_name(r.method),
                 (double)r.counts.successes, (double)r.counts.trials, r.level, (int)r.alternative);
}

TEST(bounds_are_ordered_and_exact_at_the_edges) {
    uint64_t seed = 1;
    for (int i = 0; i < DRAWS; i++) {
        request r = random_request(&seed);
        if (r.alternative == BERN_TWO_SIDED && i % 8 == 0) r.level = pow(1e-320, test_uniform(&seed));
        bern_bounds b = interval_of(r);
        require(0 <= b.lower && b.lower <= b.upper && b.upper <= 1, "order", r);
        require(b.upper > 0 || r.method == BERN_WALD, "empty", r);
        if (r.counts.successes == 0 || r.alternative == BERN_LESS) require(b.lower == 0, "lower", r);
        if (r.counts.successes == r.counts.trials || r.alternative == BERN_GREATER) require(b.upper == 1, "upper", r);
    }
}

TEST(bounds_swap_with_successes_and_failures) {
    static const bern_alternative opposite[] = {BERN_TWO_SIDED, BERN_GREATER, BERN_LESS};
    uint64_t seed = 2;
    for (int i = 0; i < DRAWS; i++) {
        request r = random_request(&seed), swapped = r;
        swapped.counts.successes = r.counts.trials - r.counts.successes;
        swapped.alternative = opposite[r.alternative];
        bern_bounds a = interval_of(r), b = interval_of(swapped);
        require(fabs(a.lower + b.upper - 1) <= DBL_EPSILON && fabs(a.upper + b.lower - 1) <= DBL_EPSILON, "swap", r);
    }
}

TEST(bounds_widen_with_the_level) {
    uint64_t seed = 3;
    for (int i = 0; i < DRAWS; i++) {
        request r = random_request(&seed), surer = r;
        surer.level = 1 - (1 - r.level) * (0.01 + 0.98 * test_uniform(&seed));
        bern_bounds inner = interval_of(r), outer = interval_of(surer);
        require(outer.lower <= inner.lower && inner.upper <= outer.upper, "nesting", r);
    }
}

/* The p-value passes 1 - level within 1e-12 of the bound. Wald-like bounds are differences, good to that share of
 * their larger term. */
static void check_bound(request r, double bound, double outwards) {
    if (bound == 0 || bound > 0.999) return;
    bool is_difference = r.method == BERN_WALD || r.method == BERN_AGRESTI_COULL;
    double step = outwards * 1e-12 * (bound + (is_difference ? 1 / (double)r.counts.trials : 0));
    double alpha = 1 - r.level;
    require(test_of(r, fmax(bound + step, 0)).p_value.value <= alpha * (1 + 1e-12), "outside", r);
    require(test_of(r, fmax(bound - step, 0)).p_value.value >= alpha * (1 - 1e-12), "inside", r);
}

TEST(the_p_value_at_a_bound_is_one_minus_the_level) {
    uint64_t seed = 4;
    for (int i = 0; i < DRAWS; i++) {
        request r = random_request(&seed);
        bern_bounds bounds = interval_of(r);
        if (bounds.upper - bounds.lower < 1e-11 * bounds.upper) continue; /* a step inwards would pass through */
        check_bound(r, bounds.lower, -1);
        check_bound(r, bounds.upper, 1);
    }
}

static double random_p(uint64_t *seed) {
    static const double edges[] = {0, 1, DBL_TRUE_MIN, 1e-310, 1e-150, 1 - DBL_EPSILON / 2};
    if (test_below(seed, 3) == 0) return edges[test_below(seed, COUNT_OF(edges))];
    return test_below(seed, 2) ? test_uniform(seed) : pow(1e-18, test_uniform(seed));
}

static bool is_p_value(bern_p_value p) {
    return p.value >= 0 && p.value <= 1 && p.log <= 0 && fabs(exp(p.log) - p.value) <= 1e-12 * p.value + DBL_MIN;
}

TEST(a_test_rejects_exactly_outside_its_interval) {
    uint64_t seed = 5;
    for (int i = 0; i < DRAWS; i++) {
        request r = random_request(&seed);
        double p0 = random_p(&seed);
        bern_test test = test_of(r, p0);
        require(is_p_value(test.p_value), "p-value", r);
        if (r.method == BERN_EXACT && r.alternative == BERN_TWO_SIDED) require(is_p_value(test.minlike), "minlike", r);
        bern_bounds b = interval_of(r);
        if (p0 > 0.999 && (b.upper >= p0 && b.upper - p0 < DBL_EPSILON)) continue; /* no double tells them apart */
        require((test.p_value.value < 1 - r.level) == (p0 < b.lower || p0 > b.upper), "duality", r);
    }
}

TEST(nothing_is_printed) {
    FILE *capture = tmpfile();
    assert_non_null(capture);
    fflush(stdout);
    int saved = dup(STDOUT_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    uint64_t seed = 6;
    for (int i = 0; i < DRAWS; i++) {
        request r = random_request(&seed);
        bern_bounds b = interval_of(r);
        test_of(r, i % 2 ? random_p(&seed) : fmin(1, b.upper * 3 * test_uniform(&seed)));
    }
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    assert_int_equal(lseek(fileno(capture), 0, SEEK_END), 0);
    fclose(capture);
}

TEST(coverage_matches_enumeration_and_exact_never_falls_short) {
    uint64_t seed = 7;
    for (int i = 0; i < 6000; i++) {
        request r = random_request(&seed);
        if (i % 2) r.method = BERN_EXACT;
        uint64_t n = r.counts.trials = 1 + test_below(&seed, 60);
        double p = i % 50 < 2 ? (double)test_below(&seed, 2) : pow(test_uniform(&seed), 1 + i % 3);
        if (p == 1) r.level = 0.95; /* at higher levels, upper bounds round to 1 */
        bern_coverage coverage = coverage_of(r, p);
        double sum = 0, ways = 1;
        for (uint64_t k = 0; k <= n; k++) {
            bool held = holds(r, k, p);
            require(held == (coverage.first <= k && k <= coverage.last), "range", r);
            if (held) sum += ways * pow(p, (double)k) * pow(1 - p, (double)(n - k));
            ways *= (double)(n - k) / (double)(k + 1);
        }
        assert_close("coverage", coverage.probability, sum, 1e-11);
        if (r.method == BERN_EXACT) require(sum >= r.level - 1e-14, "short", r);
    }
}

TEST(coverage_tends_to_the_level_in_huge_samples) {
    for (bern_method method = 0; method < BERN_METHOD_COUNT; method++) {
        request r = {method, {0, 1000000000000000}, 0.9, BERN_TWO_SIDED};
        bern_coverage c = coverage_of(r, 0.003);
        assert_near(bern_method_name(method), c.probability, method == BERN_ANYTIME ? 1 : 0.9, 1e-6);
        require(holds(r, c.first, 0.003) && !holds(r, c.first - 1, 0.003), "first", r);
        require(holds(r, c.last, 0.003) && !holds(r, c.last + 1, 0.003), "last", r);
    }
}

/* The share of experiments in which the 95% interval misses p at some look, with a look after every trial. */
static double share_ever_missing(bern_method method, double p) {
    enum { LOOKS = 10000, EXPERIMENTS = 1000 };
    static bern_coverage holding[LOOKS + 1];
    request r = {method, {0, 0}, 0.95, BERN_TWO_SIDED};
    for (r.counts.trials = 1; r.counts.trials <= LOOKS; r.counts.trials++) holding[r.counts.trials] = coverage_of(r, p);
    uint64_t seed = 8;
    int missed = 0;
    for (int experiment = 0; experiment < EXPERIMENTS; experiment++)
        for (uint64_t n = 1, x = 0; n <= LOOKS; n++) {
            x += test_uniform(&seed) < p;
            if (holding[n].first <= x && x <= holding[n].last) continue;
            r.counts.trials = n;
            assert_false(holds(r, x, p));
            missed++;
            break;
        }
    return (double)missed / EXPERIMENTS;
}

TEST(anytime_survives_a_look_after_every_trial_and_exact_does_not) {
    double anytime = share_ever_missing(BERN_ANYTIME, 0.3), exact = share_ever_missing(BERN_EXACT, 0.3);
    print_message("missed p at some look: anytime %.1f%%, exact %.1f%%\n", 100 * anytime, 100 * exact);
    assert_true(anytime > 0 && anytime <= 0.05);
    assert_true(exact > 0.4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_are_ordered_and_exact_at_the_edges),
        cmocka_unit_test(bounds_swap_with_successes_and_failures),
        cmocka_unit_test(bounds_widen_with_the_level),
        cmocka_unit_test(the_p_value_at_a_bound_is_one_minus_the_level),
        cmocka_unit_test(a_test_rejects_exactly_outside_its_interval),
        cmocka_unit_test(nothing_is_printed),
        cmocka_unit_test(coverage_matches_enumeration_and_exact_never_falls_short),
        cmocka_unit_test(coverage_tends_to_the_level_in_huge_samples),
        cmocka_unit_test(anytime_survives_a_look_after_every_trial_and_exact_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
