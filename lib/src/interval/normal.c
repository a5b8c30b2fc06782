/* The methods that rest on the normal approximation. */
#include "interval/methods.h"
#include "numeric/distributions.h"
#include "numeric/roots.h"

/* With no excess the statistic is 0, even where the variance is 0 too. */
static bern_p_value excess_tail(double excess, double deviation) {
    return bern_normal_tail(excess == 0 ? 0 : excess / deviation);
}

/* ---- Wald: p_hat - z / sqrt(-l''(p_hat)) ---- */

bern_chance bern_wald_lower(bern_split counts, const bern_confidence *confidence) {
    bern_chance share = bern_share(counts);
    double margin = counts.y > 0 ? confidence->z / sqrt(bern_information(counts)) : 0;
    return (bern_chance){share.p - margin, share.q + margin};
}

bern_p_value bern_wald_tail(bern_split counts, bern_chance p0) {
    return excess_tail(bern_excess(counts, p0), sqrt(counts.x * counts.y / counts.n));
}

/* ---- Wilson: the smaller root of (x - n p)^2 = z^2 n p q ---- */

/* The usual formula subtracts nearly equal terms for small x. Dividing the product of the roots by the larger one
 * does not. */
bern_chance bern_wilson_lower(bern_split counts, const bern_confidence *confidence) {
    double x = counts.x, y = counts.y, n = counts.n, z = confidence->z;
    double reach = z * z / 2 + z * sqrt(x * y / n + z * z / 4);
    return (bern_chance){x / n * (x / (x + reach)), (y + reach) / (n + z * z)};
}

static double binomial_deviation(double n, bern_chance p) { return sqrt(n * p.p) * sqrt(p.q); }

bern_p_value bern_wilson_tail(bern_split counts, bern_chance p0) {
    return excess_tail(bern_excess(counts, p0), binomial_deviation(counts.n, p0));
}

/* The continuity correction takes half a success away. */
bern_chance bern_wilson_cc_lower(bern_split counts, const bern_confidence *confidence) {
    if (counts.x <= 0.5) return (bern_chance){0, 1};
    return bern_wilson_lower((bern_split){counts.x - 0.5, counts.y + 0.5, counts.n}, confidence);
}

bern_p_value bern_wilson_cc_tail(bern_split counts, bern_chance p0) {
    return excess_tail(bern_excess(counts, p0) - 0.5, binomial_deviation(counts.n, p0));
}

/* ---- Agresti-Coull: Wald, after adding z^2 / 2 successes and as many failures ---- */

bern_chance bern_agresti_coull_lower(bern_split counts, const bern_confidence *confidence) {
    double added = confidence->z * confidence->z / 2;
    return bern_wald_lower((bern_split){counts.x + added, counts.y + added, counts.n + 2 * added}, confidence);
}

static bern_slope cubic(double w, const void *coefficients) {
    const double *c = coefficients;
    return (bern_slope){((c[3] * w + c[2]) * w + c[1]) * w + c[0], (3 * c[3] * w + 2 * c[2]) * w + c[1],
                        6 * c[3] * w + 2 * c[2]};
}

/* The w = z^2 that puts a bound at p <= 1/2. With d = x - n p and h = 1/2 - p it solves
 * (d + h w)^2 (n + w) = w (x + w / 2) (y + w / 2), a cubic whose coefficients change sign at most once. At p = 0 and
 * x >= n / 4 there is no root: no level takes the bound that far, and w is infinite. */
static double agresti_coull_z_squared(bern_split counts, bern_chance chance) {
    double n = counts.n, p = chance.p, variance = p * chance.q, d = bern_excess(counts, chance);
    if (d * d == 0) return 0;
    const double coefficients[] = {d * d * n, d * d + d * (1 - 2 * p) * n - counts.x * counts.y,
                                   (counts.x - n / 4) - p * (n + 2 * d) - n * variance, -variance};
    return bern_root(cubic, coefficients, INFINITY, 0, d * d / (n * variance));
}

bern_p_value bern_agresti_coull_tail(bern_split counts, bern_chance p0) {
    double w = p0.p <= p0.q ? agresti_coull_z_squared(counts, p0)
                            : agresti_coull_z_squared(bern_swapped(counts), bern_opposite(p0));
    return bern_normal_tail(copysign(sqrt(w), bern_excess(counts, p0)));
}
