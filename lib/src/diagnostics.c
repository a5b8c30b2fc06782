/* The tests of runs and of drift, from a tally. */
#include "bernoulli/diagnostics.h"

#include <float.h>

#include "numeric/distributions.h"
#include "numeric/integers.h"

#define SUSPECT_BELOW 0.001
#define NORMAL_FROM_VARIANCE 25

/* With rare events the count of runs stays skewed even where its variance is large enough for the normal approximation,
 * which alone would raise up to 0.33% false alarms. There, a warning also needs a small exact p-value. */
#define SKEWED_BELOW_VARIANCE 100
#define CONFIRMED_BELOW 0.005

static bool is_mixed(bern_counts counts) {
    return bern_is_sample(counts) && counts.successes > 0 && counts.successes < counts.trials;
}

/* Given x and y, with t(k) = C(x - 1, k - 1) C(y - 1, k - 1) / C(n, x):
 *     P(R = 2k) = 2 t(k),    P(R = 2k + 1) = t(k) (n - 2k) / k,    t(k + 1) / t(k) = (x - k) (y - k) / k^2.
 * t(k) is x y / (n (n - 1)) times a hypergeometric probability, here a ratio of binomial ones at p = y / n. */
static double log_runs_term(bern_split counts, double k) {
    double x = counts.x, y = counts.y, n = counts.n;
    bern_chance share = bern_opposite(bern_share(counts));
    return bern_binomial_log_pmf_at(bern_split_at(k - 1, x - 1), share) +
           bern_binomial_log_pmf_at(bern_split_at(y - k, y - 1), share) -
           bern_binomial_log_pmf_at(bern_split_at(y - 1, n - 2), share) + log(x * y / (n * (n - 1)));
}

/* The sum of P(R = 2j) + P(R = 2j + 1) over all j beyond k in the direction `step`, in units of t(k). The terms fall
 * faster than a geometric series, and reach 0 at the ends of the support. */
static double runs_beyond(bern_split counts, double k, double step) {
    double sum = 0, term = 1;
    while (term > DBL_EPSILON / 16 * sum) {
        double j = step > 0 ? k : k - 1, gaps = (counts.x - j) * (counts.y - j);
        term *= step > 0 ? gaps / (j * j) : j * j / gaps;
        k += step;
        if (term == 0) break;
        sum += term / k;
    }
    return sum * counts.n; /* 2 + (n - 2j) / j = n / j */
}

/* Twice the smaller tail. The one away from the mean is summed, and the other follows from it. */
static bern_p_value exact_runs_p_value(bern_split counts, uint64_t runs, bool above_mean) {
    double k = floor((double)runs / 2), even = 2, odd = (counts.n - 2 * k) / k;
    bool is_odd = runs % 2;
    double seen = is_odd ? odd : even;
    double tail = (is_odd == above_mean ? seen : even + odd) + runs_beyond(counts, k, above_mean ? 1 : -1);
    bern_p_value outer = bern_p_from_log(log_runs_term(counts, k) + log(tail));
    double inner = 1 - outer.value * (1 - seen / tail);
    return bern_p_scaled(inner < outer.value ? (bern_p_value){inner, log(inner)} : outer, 2);
}

/* E R = 1 + 2 x y / n,    var R = 2 x y (2 x y - n) / (n^2 (n - 1)) */
bern_status bern_runs_of(const bern_tally *tally, bern_runs *out) {
    if (!is_mixed(tally->counts)) return BERN_EDOMAIN;
    bern_split counts = bern_split_of(tally->counts);
    bern_wide successes = tally->counts.successes, trials = tally->counts.trials;
    double n = counts.n, pairs = 2 * counts.x * counts.y, variance = pairs * (pairs - n) / (n * n * (n - 1));
    double excess = (double)((tally->runs - 1) * trials - 2 * successes * (trials - successes)) / n;
    double z = excess / sqrt(variance); /* undefined for two trials, which always make two runs */

    bool is_exact = variance < NORMAL_FROM_VARIANCE;
    bern_p_value p_value =
        is_exact ? exact_runs_p_value(counts, tally->runs, excess > 0) : bern_normal_p_value(z, BERN_TWO_SIDED);
    bool suspect = p_value.value < SUSPECT_BELOW;
    if (suspect && !is_exact && variance < SKEWED_BELOW_VARIANCE)
        suspect = exact_runs_p_value(counts, tally->runs, excess > 0).value < CONFIRMED_BELOW;
    *out = (bern_runs){tally->runs, 1 + pairs / n, z, p_value, suspect};
    return BERN_OK;
}

/* The positions of the successes sum to x (n - 1) / 2 on average, with variance p_hat q_hat n (n^2 - 1) / 12. A sum of
 * a few uniform positions has lighter tails than the normal, so rare events raise no false alarms. */
bern_status bern_drift_of(const bern_tally *tally, bern_drift *out) {
    if (!is_mixed(tally->counts)) return BERN_EDOMAIN;
    bern_split counts = bern_split_of(tally->counts);
    bern_wide twice_excess =
        2 * (bern_wide)tally->position_sum - (bern_wide)tally->counts.successes * (tally->counts.trials - 1);
    double n = counts.n, z = (double)twice_excess / sqrt(counts.x * counts.y * (n * n - 1) / (3 * n));
    bern_p_value p_value = bern_normal_p_value(z, BERN_TWO_SIDED);
    *out = (bern_drift){z, p_value, p_value.value < SUSPECT_BELOW};
    return BERN_OK;
}
