/* Exact coverage. Bounds rise with the count, so the counts whose interval holds p form one range: two searches find
 * its ends, and two binomial tails its probability. */
#include "interval/methods.h"
#include "numeric/distributions.h"
#include "numeric/roots.h"

typedef struct {
    bern_lower_bound *lower;
    const bern_confidence *confidence;
    double trials;
    bern_chance p;
    double slack; /* relative */
} reach_search;

/* With few trials and a p that is a short binary fraction, a tail can equal its share of 1 - level exactly: p is then
 * the bound itself, and is held whichever way that was rounded. */
static double slack_for_ties(double trials, bern_chance p) {
    double steps = fmin(p.p, p.q) * 0x1p16;
    return trials <= 64 && steps == floor(steps) ? 1e-14 : 0;
}

static bool reaches_down_to_p(double count, const void *context) {
    const reach_search *search = context;
    bern_chance bound = search->lower(bern_split_at(count, search->trials), search->confidence), p = search->p;
    return p.p <= p.q ? bound.p <= p.p * (1 + search->slack) : bound.q >= p.q * (1 - search->slack);
}

/* The greatest count whose lower bound is at most p. Wald's condition, (k - n p)^2 <= z^2 k (n - k) / n, is Wilson's
 * with the roles of k / n and p exchanged. That solves it for Wald, unless the root is within rounding of a whole
 * number, and is a good guess for the others. */
static double last_count(bern_lower_bound *lower, double n, bern_chance p, const bern_confidence *confidence) {
    reach_search search = {lower, confidence, n, p, slack_for_ties(n, p)};
    double guess = n * bern_wilson_lower((bern_split){n * p.q, n * p.p, n}, confidence).q;
    double fraction = guess - floor(guess), rounding = 1e-13 * guess;
    if (lower == bern_wald_lower && fraction > rounding && fraction < 1 - rounding) return guess - fraction;
    return bern_last_passing(reaches_down_to_p, &search, 0, n, guess);
}

static double difference_of_tails(double first, double last, double n, bern_chance p) {
    return bern_binomial_tail(bern_split_at(first, n), p).value -
           bern_binomial_tail(bern_split_at(last + 1, n), p).value;
}

/* A range to one side of the mean is the difference of the two small tails, not of two near 1. */
double bern_range_probability(double first, double last, double n, bern_chance p) {
    return first > n * p.p ? difference_of_tails(first, last, n, p)
                           : difference_of_tails(n - last, n - first, n, bern_opposite(p));
}

bern_coverage bern_coverage_at(bern_lower_bound *lower, double trials, bern_chance p,
                               const bern_confidence *confidence) {
    double n = trials;
    double first = confidence->alternative == BERN_GREATER ? 0 : n - last_count(lower, n, bern_opposite(p), confidence);
    double last = confidence->alternative == BERN_LESS ? n : last_count(lower, n, p, confidence);
    return (bern_coverage){(uint64_t)first, (uint64_t)last,
                           first > last ? 0 : bern_range_probability(first, last, n, p)};
}

bern_status bern_coverage_of(bern_method method, uint64_t trials, double p, double level, bern_alternative alternative,
                             bern_coverage *out) {
    const bern_method_row *row = bern_method_row_of(method);
    bern_confidence confidence;
    if (!row || !bern_is_sample((bern_counts){0, trials}) || !bern_is_probability(p) ||
        !bern_confidence_of(level, alternative, &confidence))
        return BERN_EDOMAIN;
    *out = bern_coverage_at(row->lower, (double)trials, bern_chance_of(p), &confidence);
    return BERN_OK;
}
