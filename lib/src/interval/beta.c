/* The methods whose tail is an incomplete beta function I_p(a, b). Rmath's own quantile prints warnings and fails in
 * far tails, so the bounds are roots of the tail. */
#include "interval/methods.h"
#include "numeric/distributions.h"
#include "numeric/roots.h"

/* A shape near 0 can have a quantile beyond any double. One that is further than this is taken as 0 or 1. */
#define FARTHEST_SHIFT 600

/* I_p(a, b) - discount P(X = a) = exp(log_tail), where X ~ Binomial(a + b - 1, p). */
typedef struct {
    bern_beta beta;
    double discount;
    double log_tail;
} beta_equation;

/* The curvature at which Halley's step is the root of log I_p's Taylor series to the fourth power, so that a fair start
 * needs no second tail. With the excess e = a - n p and v = n p q, the slope s has s' = s (e - s), and e' = -v. The
 * step y solves y + A y^2 + B y^3 + C y^4 = Newton's step, and Newton's over y is a power series in Newton's. */
static double effective_curvature(bern_split shape, bern_chance chance, double slope, double newton) {
    double v = shape.n * chance.p * chance.q, u = bern_excess(shape, chance) - slope;
    double du = -v - slope * u, second = u * u + du, ddu = -v * (chance.q - chance.p) - slope * second;
    double A = u / 2, B = second / 6, C = (u * (second + 2 * du) + ddu) / 24;
    if (!(newton * newton * (v + u * u) < 0.01)) return slope * u;
    return 2 * slope * (A + newton * (B - A * A + newton * (C + A * (2 * A * A - 3 * B))));
}

/* The log of the left side over the right, against the log-odds. Derivatives are taken relative to I_p. */
static bern_slope beta_gap(double shift, const void *context) {
    const beta_equation *equation = context;
    bern_split shape = equation->beta.shape;
    bern_chance chance = bern_shifted(shape, shift);
    double slope, log_tail = bern_beta_below(&equation->beta, chance, &slope).log;
    double gap = log_tail - equation->log_tail;
    if (equation->discount == 0)
        return (bern_slope){gap, slope, effective_curvature(shape, chance, slope, -gap / slope)};
    double excess = bern_excess(shape, chance), bend = slope * excess;
    double cut = equation->discount * slope / (shape.x * chance.q), score = excess + chance.p;
    slope = (slope - cut * score) / (1 - cut);
    bend = (bend - cut * (score * score - (shape.n - 1) * chance.p * chance.q)) / (1 - cut);
    return (bern_slope){gap + log1p(-fmin(cut, equation->discount)), slope, bend - slope * slope};
}

/* The Cornish-Fisher expansion of the log-odds of a beta variable, z deviations below its centre. */
static double approximate_shift(double a, double b, double z) {
    double over_a = 1 / (2 * fmax(a, 1) - 1), over_b = 1 / (2 * fmax(b, 1) - 1);
    double over_h = (over_a + over_b) / 2, lambda = (z * z - 3) / 6;
    return 2 * ((over_b - over_a) * (lambda + 5. / 6 - 2. / 3 * over_h) - z * sqrt(over_h * (1 + lambda * over_h)));
}

static bern_chance beta_lower(bern_split shape, double discount, const bern_confidence *confidence) {
    double a = shape.x, b = shape.y, information = a * b / shape.n;
    beta_equation equation = {bern_beta_of(shape), discount, confidence->log_twice_tail - M_LN2};
    double start = approximate_shift(a + discount, b - discount, confidence->z);
    if (discount > 0) start += log((a + discount) / (b - discount) * (b / a));
    double last_step = (discount > 0 ? 5e-5 : 4e-3) / sqrt(fmax(information, discount > 0 ? 0.25 : 1));
    double shift = bern_root_until(beta_gap, &equation, -FARTHEST_SHIFT, FARTHEST_SHIFT, start, last_step);
    if (fabs(shift) > FARTHEST_SHIFT - 1) return bern_chance_of(shift > 0 ? 1 : 0);
    return bern_shifted(shape, shift);
}

bern_chance bern_beta_lower(bern_split shape, const bern_confidence *confidence) {
    return beta_lower(shape, 0, confidence);
}

/* ---- Clopper-Pearson: P(X >= x) = I_p(x, y + 1) ---- */

static bern_split exact_shape(bern_split counts) { return (bern_split){counts.x, counts.y + 1, counts.n + 1}; }

bern_chance bern_exact_lower(bern_split counts, const bern_confidence *confidence) {
    if (counts.y == 0) return bern_nth_root(confidence->log_twice_tail - M_LN2, counts.n);
    return beta_lower(exact_shape(counts), 0, confidence);
}

/* ---- Mid-p: P(X > x) + P(X = x) / 2 ---- */

bern_chance bern_mid_p_lower(bern_split counts, const bern_confidence *confidence) {
    if (counts.y == 0) return bern_nth_root(confidence->log_twice_tail, counts.n);
    return beta_lower(exact_shape(counts), 0.5, confidence);
}

/* The mean of P(X >= x) and P(X > x), with a logarithm that keeps its digits near 0 too. */
bern_p_value bern_mid_p_tail(bern_split counts, bern_chance p0) {
    bern_p_value with = bern_binomial_tail(counts, p0);
    bern_p_value without = bern_binomial_tail(bern_split_at(counts.x + 1, counts.n), p0);
    if (isinf(with.log)) return with;
    double log_ratio = fmin(without.log - with.log, 0); /* logs near -1e18 may round the wrong way apart */
    return (bern_p_value){(with.value + without.value) / 2, with.log + log1p(expm1(log_ratio) / 2)};
}

/* ---- Jeffreys: the posterior Beta(x + 1/2, y + 1/2) ---- */

static bern_split jeffreys_shape(bern_split counts) {
    return (bern_split){counts.x + 0.5, counts.y + 0.5, counts.n + 1};
}

bern_chance bern_jeffreys_lower(bern_split counts, const bern_confidence *confidence) {
    return beta_lower(jeffreys_shape(counts), 0, confidence);
}

bern_p_value bern_jeffreys_tail(bern_split counts, bern_chance p0) {
    return bern_beta_tail(jeffreys_shape(counts), p0, NULL);
}
