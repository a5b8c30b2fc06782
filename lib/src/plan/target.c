/* One sample against a target. The test accepts p0 for one range of counts, and the power is the chance of a count
 * outside it.
 *
 * That power is saw-toothed in n: it drops each time an end of the range moves. The size sought lies past the last
 * tooth that dips too low. */
#include "numeric/distributions.h"
#include "plan/kinds.h"
#include "plan/search.h"

#define MOST_RANGES 4000 /* worked out in a search among the teeth */
#define FINE_TEETH 2000  /* from this deviation of the count on, teeth are under 2e-4 high and are not searched */

/* It counts the outcome that is rarer under p0, so that the range moves seldom. */
typedef struct {
    bern_lower_bound *lower;
    bern_confidence confidence;
    bern_chance null, truth;
} target_test;

static target_test test_of(const bern_planner *planner) {
    const bern_study *study = &planner->study;
    target_test test = {bern_method_row_of(study->method)->lower, planner->confidence, bern_chance_of(study->p0),
                        bern_chance_of(study->p)};
    if (study->p0 > 0.5) {
        bern_count_failures(&test.truth, &test.confidence);
        test.null = bern_opposite(test.null);
    }
    return test;
}

/* With n trials, the test accepts p0 at the counts first..last. */
typedef struct {
    double n, first, last;
} kept_range;

static kept_range kept_at(const target_test *test, double n) {
    bern_coverage kept = bern_coverage_at(test->lower, n, test->null, &test->confidence);
    return (kept_range){n, (double)kept.first, (double)kept.last};
}

/* Counts and both ends of the range rise with n, so no size from `fewer` to `more` has less power than this. */
static double least_power(const target_test *test, kept_range fewer, kept_range more) {
    bern_split above = bern_split_at(more.last + 1, fewer.n), below = bern_split_at(fewer.first - 1, more.n);
    return fmin(1, bern_binomial_tail(above, test->truth).value +
                       bern_binomial_tail(bern_swapped(below), bern_opposite(test->truth)).value);
}

double bern_target_power(const bern_planner *planner, double n) {
    target_test test = test_of(planner);
    kept_range kept = kept_at(&test, n);
    return least_power(&test, kept, kept);
}

/* With one more count kept at each end, the power lies below the rising line through the teeth's lowest points. */
static double power_below_teeth(const bern_planner *planner, double n) {
    target_test test = test_of(planner);
    kept_range kept = kept_at(&test, n), wider = {n, kept.first - 1, kept.last + 1};
    return least_power(&test, wider, wider);
}

typedef struct {
    target_test test;
    double power;
    int ranges_left;
} teeth_search;

/* The last size above fewer.n, and up to more.n, that falls short; or 0. After MOST_RANGES ranges, the search stops,
 * and takes the last size that it has not checked to fall short. */
static double last_short(teeth_search *search, kept_range fewer, kept_range more) {
    if (more.n - fewer.n == 1) return least_power(&search->test, more, more) < search->power ? more.n : 0;
    if (least_power(&search->test, fewer, more) >= search->power) return 0;
    if (search->ranges_left == 0) return more.n;
    search->ranges_left--;
    kept_range middle = kept_at(&search->test, fewer.n + floor((more.n - fewer.n) / 2));
    double found = last_short(search, middle, more);
    return found > 0 ? found : last_short(search, fewer, middle);
}

double bern_target_size(bern_planner *planner) {
    double p = planner->study.p, p0 = planner->study.p0;
    double enough = bern_size_with_power(planner, power_below_teeth, sqrt((p * (1 - p) + p0 * (1 - p0)) / 2));
    if (isinf(enough) || planner->stopped || sqrt(enough * p * (1 - p)) > FINE_TEETH) return enough;
    teeth_search search = {test_of(planner), planner->power, MOST_RANGES};
    return fmin(enough, last_short(&search, (kept_range){0}, kept_at(&search.test, enough)) + 1);
}
