/* A demonstration that a rate is at most p0: it passes if the upper bound is. */
#include "numeric/distributions.h"
#include "numeric/roots.h"
#include "plan/kinds.h"
#include "plan/search.h"

static double upper_bound(const bern_planner *planner, double x, double n) {
    if (x >= n) return 1;
    bern_lower_bound *lower = bern_method_row_of(planner->study.method)->lower;
    bool clipped;
    return bern_bounds_of(lower, bern_split_at(x, n), &planner->confidence, &clipped).upper;
}

typedef struct {
    const bern_planner *planner;
    double n;
} demonstration;

static bool passes(double x, const void *context) {
    const demonstration *self = context;
    return upper_bound(self->planner, x, self->n) <= self->planner->study.p0;
}

double bern_demonstration_power(const bern_planner *planner, double n) {
    double expected = n * planner->study.p0, guess = expected - bern_critical_guess(planner) * sqrt(expected);
    double allowed = bern_last_passing(passes, &(demonstration){planner, n}, -1, n, guess);
    return allowed < 0 ? 0 : bern_binomial_at_most(allowed, n, planner->study.p).value;
}

static double spare_rate(const bern_planner *planner, double n) {
    double upper = upper_bound(planner, (double)planner->study.successes, n);
    return (planner->study.p0 - upper) / upper;
}

double bern_demonstration_size(bern_planner *planner) {
    return bern_size_with_surplus(planner, spare_rate, -1, ((double)planner->study.successes + 3) / planner->study.p0);
}
