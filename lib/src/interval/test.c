/* The test of p = p0 that each method inverts. */
#include "interval/methods.h"
#include "numeric/distributions.h"
#include "numeric/roots.h"

/* Probabilities within this ratio of each other are ties, as in R's binom.test and SciPy's binomtest. */
#define TIE_TOLERANCE 1e-7

typedef struct {
    double trials;
    bern_chance p0;
    double log_limit;
} likelier_search;

static bool is_likelier(double count, const void *context) {
    const likelier_search *search = context;
    return bern_binomial_log_pmf_at(bern_split_at(count, search->trials), search->p0) > search->log_limit;
}

/* The same comparison for a fractional count, with digamma(k + 1) taken as log(k + 1/2). */
static bern_slope likelier_gap(double count, const void *context) {
    const likelier_search *search = context;
    bern_split counts = bern_split_at(count, search->trials);
    double x = counts.x + 0.5, y = counts.y + 0.5;
    return (bern_slope){bern_binomial_log_pmf_at(counts, search->p0) - search->log_limit,
                        log(y * search->p0.p / (x * search->p0.q)), -1 / x - 1 / y};
}

/* The tail from x outwards, plus the opposite tail from the first count beyond the mean that is no likelier. */
static bern_p_value minlike(bern_split counts, bern_chance p0) {
    double excess = bern_excess(counts, p0), n = counts.n;
    if (excess == 0) return BERN_CERTAIN;
    if (excess > 0) {
        counts = bern_swapped(counts);
        p0 = bern_opposite(p0);
    }
    bern_p_value own = bern_binomial_tail(bern_swapped(counts), bern_opposite(p0));
    likelier_search search = {n, p0, bern_binomial_log_pmf_at(counts, p0) + log1p(TIE_TOLERANCE)};
    if (isinf(own.log) || is_likelier(n, &search)) return own;

    double below_mean = counts.x + ceil(fabs(excess)) - 1, mirror = counts.x + 2 * fabs(excess);
    double guess = bern_root_until(likelier_gap, &search, n, below_mean, fmin(mirror, n - 0.5), 0.5);
    double last = bern_last_passing(is_likelier, &search, below_mean, n - 1, guess);
    return last == counts.x ? BERN_CERTAIN : bern_p_sum(own, bern_binomial_tail(bern_split_at(last + 1, n), p0));
}

/* With no successes the lower bound is 0 at every level, so there is no evidence for a greater p. */
static bern_p_value tail_of(const bern_method_row *row, bern_split counts, bern_chance p0) {
    return counts.x > 0 ? row->tail(counts, p0) : BERN_CERTAIN;
}

bern_p_value bern_p_value_of(const bern_method_row *row, bern_split counts, bern_chance p0,
                             bern_alternative alternative) {
    bern_p_value greater = alternative == BERN_LESS ? BERN_CERTAIN : tail_of(row, counts, p0);
    bern_p_value less =
        alternative == BERN_GREATER ? BERN_CERTAIN : tail_of(row, bern_swapped(counts), bern_opposite(p0));
    bern_p_value smaller = greater.log < less.log ? greater : less;
    return alternative == BERN_TWO_SIDED ? bern_p_scaled(smaller, row->two_sided_factor) : smaller;
}

bern_status bern_test_of(bern_method method, bern_counts counts, double p0, bern_alternative alternative,
                         bern_test *out) {
    const bern_method_row *row = bern_method_row_of(method);
    if (!row || !bern_is_sample(counts) || !bern_is_probability(p0) || alternative > BERN_GREATER) return BERN_EDOMAIN;
    bern_split split = bern_split_of(counts);
    bern_chance null = bern_chance_of(fabs(p0)); /* -0 would turn the sign of an infinity */
    *out = (bern_test){bern_p_value_of(row, split, null, alternative), {NAN, NAN}};
    if (alternative == BERN_TWO_SIDED && method == BERN_EXACT) out->minlike = minlike(split, null);
    return BERN_OK;
}
