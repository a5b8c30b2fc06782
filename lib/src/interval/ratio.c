/* The methods that keep every p whose log-likelihood is within some drop of the maximum. */
#include "interval/methods.h"
#include "numeric/distributions.h"
#include "numeric/roots.h"

typedef struct {
    bern_split counts;
    double root; /* sqrt(2 drop) */
} drop_equation;

/* Solved for the root of the drop, which is nearly linear in the log-odds. */
static bern_slope root_gap(double shift, const void *context) {
    const drop_equation *equation = context;
    bern_split counts = equation->counts;
    bern_chance chance = bern_shifted(counts, shift);
    double root = sqrt(2 * bern_binomial_drop(counts, chance)), slope = -bern_excess(counts, chance) / root;
    return (bern_slope){root - equation->root, slope, (counts.n * chance.p * chance.q - slope * slope) / root};
}

static bern_chance lower_at_root(bern_split counts, double root) {
    if (counts.y == 0) return bern_nth_root(-root * root / 2, counts.n);
    double deviation = sqrt(counts.n / (counts.x * counts.y)), wald = root * deviation;
    double skew = (counts.y - counts.x) / counts.n * wald / 6;
    double shift = skew > 0 ? -wald * (1 + skew) : -wald / (1 - skew); /* right to second order in `wald` */
    if (wald < 1e-6) return bern_shifted(counts, shift);
    drop_equation equation = {counts, root};
    return bern_shifted(counts, bern_root_until(root_gap, &equation, 0, -BERN_MAX_SHIFT, shift, 2e-5 * deviation));
}

/* ---- Likelihood ratio: 2 (l(p_hat) - l(p)) <= z^2 ---- */

bern_chance bern_likelihood_lower(bern_split counts, const bern_confidence *confidence) {
    return lower_at_root(counts, confidence->z);
}

bern_p_value bern_likelihood_tail(bern_split counts, bern_chance p0) {
    return bern_normal_tail(copysign(sqrt(2 * bern_binomial_drop(counts, p0)), bern_excess(counts, p0)));
}

/* ---- Robbins's confidence sequence: (n + 1) P(X = x) > 1 - level ---- */

static double anytime_log_peak(bern_split counts) { return log(counts.n + 1) + bern_binomial_log_peak(counts); }

bern_chance bern_anytime_lower(bern_split counts, const bern_confidence *confidence) {
    return lower_at_root(counts, sqrt(2 * (anytime_log_peak(counts) - confidence->log_alpha)));
}

bern_p_value bern_anytime_tail(bern_split counts, bern_chance p0) {
    if (bern_excess(counts, p0) <= 0) return BERN_CERTAIN;
    return bern_p_from_log(fmin(anytime_log_peak(counts) - bern_binomial_drop(counts, p0), 0));
}
