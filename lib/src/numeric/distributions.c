#include "numeric/distributions.h"

#include <Rmath.h>
#include <float.h>

#include "numeric/beta_series.h"

#define IMPOSSIBLE ((bern_p_value){0, -INFINITY})

/* Rmath's pbeta is called only up to this log likelihood ratio (see bern_binomial_drop), and only where a shape is
 * small and fractional. Further out its logarithm can be wrong without notice, and it prints warnings. For large shapes
 * it is slow, and rounds n p. */
#define DEEP_TAIL_DROP 30
#define SUMMED_BELOW_VARIANCE 100
#define LEAST_COMPLEMENT 0.005 /* a tail this small is still good to 1e-12 as 1 less the other */
#define COMPLEMENT_DROP 5      /* beyond this it is smaller */

bern_p_value bern_p_from_log(double log_p) { return (bern_p_value){exp(log_p), log_p}; }

static bern_p_value p_from_value(double p) { return (bern_p_value){p, log(p)}; }

bern_p_value bern_p_complement(double complement) {
    return (bern_p_value){1 - complement, complement > 0 ? log1p(-complement) : 0};
}

static bern_p_value at_most_one(double value, double log_p) {
    return log_p >= 0 ? BERN_CERTAIN : (bern_p_value){value < 1 ? value : 1, log_p};
}

bern_p_value bern_p_scaled(bern_p_value p, double factor) {
    double log_p = p.log + log(factor);
    return at_most_one(p.value < DBL_MIN ? exp(log_p) : p.value * factor, log_p);
}

bern_p_value bern_p_sum(bern_p_value a, bern_p_value b) {
    return isinf(a.log) ? b : at_most_one(a.value + b.value, logspace_add(a.log, b.log));
}

/* ---- Normal and chi-squared ---- */

bern_p_value bern_normal_tail(double z) {
    if (z > 37) return bern_p_from_log(pnorm(z, 0, 1, false, true)); /* about to underflow */
    double smaller = erfc(fabs(z) * M_SQRT1_2) / 2;
    return z < 0 ? bern_p_complement(smaller) : p_from_value(smaller);
}

/* The z with P(Z > z) = tail. */
static double normal_quantile(double tail) { return qnorm(tail, 0, 1, false, false); }

double bern_normal_quantile_of_log(double log_tail) { return qnorm(log_tail, 0, 1, false, true); }

bern_p_value bern_normal_p_value(double z, bern_alternative alternative) {
    if (alternative == BERN_TWO_SIDED) return bern_p_scaled(bern_normal_tail(fabs(z)), 2);
    return bern_normal_tail(alternative == BERN_GREATER ? z : -z);
}

double bern_critical_z(double level, bern_alternative alternative) {
    if (alternative != BERN_TWO_SIDED) return normal_quantile(1 - level);
    if (level > 1e-4) return normal_quantile((1 - level) / 2);
    double z = level / M_SQRT_2dPI; /* 1 - level would round the level away: invert the series of erf */
    return z + z * z * z / 6;
}

bern_p_value bern_chi_squared_tail(double statistic, double df) {
    return bern_p_from_log(pchisq(statistic, df, false, true));
}

/* ---- The binomial probability, split as in Loader's saddle-point form ---- */

static bool is_whole(double count) { return count < 0x1p63 && (double)(int64_t)count == count; }

/* Stirling's series is good to 1e-16 from k = 16 on. */
double bern_stirling_error(double k) {
    int sign;
    if (k < 16) return lgamma_r(k + 1, &sign) - (k + 0.5) * log(k) + k - M_LN_SQRT_2PI;
    double r = 1 / k, w = r * r;
    return r * (1. / 12 - w * (1. / 360 - w * (1. / 1260 - w * (1. / 1680 - w * (1. / 1188)))));
}

/* dbinom_raw has a table for small whole counts. It is given the smaller one, since it loses digits for x near n. */
double bern_binomial_log_peak(bern_split counts) {
    bern_split ordered = counts.x > counts.y ? bern_swapped(counts) : counts;
    if (ordered.x >= 16 || !is_whole(ordered.x))
        return bern_stirling_error(counts.n) - bern_stirling_error(counts.x) - bern_stirling_error(counts.y) -
               log(M_2PI * counts.x * counts.y / counts.n) / 2;
    counts = ordered;
    bern_chance share = bern_share(counts);
    return counts.x == 0 ? 0 : dbinom_raw(counts.x, counts.n, share.p, share.q, true);
}

/* count log(count / mean) - excess, where excess = count - mean. The two terms cancel as the mean nears the count;
 * there, with v = excess / (count + mean), it is excess v + 2 count (v^3 / 3 + v^5 / 5 + ...). */
static inline __attribute__((always_inline)) double cell_drop(double count, double mean, double excess) {
    if (count == 0) return mean;
    double v = excess / (count + mean), w = v * v;
    if (w < 0.01) {
        double later = 1. / 11 + w * (1. / 13 + w * (1. / 15 + w * (1. / 17)));
        return excess * v +
               2 * count * v * w * (1. / 3 + w * (1. / 5 + w * (1. / 7 + w * (1. / 9))) + w * w * (w * w) * later);
    }
    double ratio = count / mean;
    return count * (isinf(ratio) ? log(count) - log(mean) : log(ratio)) - excess;
}

double bern_binomial_drop(bern_split counts, bern_chance chance) {
    double excess = bern_excess(counts, chance);
    return cell_drop(counts.x, counts.n * chance.p, excess) + cell_drop(counts.y, counts.n * chance.q, -excess);
}

/* 2 cell_drop / excess, for u = excess / mean under 1e-3: the series of 2 ((1 + u) log(1 + u) - u) / u. */
static double near_cell(double u) {
    return u * ((1 - u * (1. / 3)) + u * u * ((1. / 6 - u * 0.1) + u * u * (1. / 15)));
}

/* The four cells of a 2 x 2 table differ from their means by one amount, its determinant over its total. */
double bern_pooling_deviance(bern_split a, bern_split b) {
    double x = a.x + b.x, y = a.y + b.y, n = a.n + b.n, determinant = a.x * b.y - a.y * b.x;
    double excess = determinant / n, unit = determinant / (a.n * b.n * x * y);
    double ax = unit * b.n * y, ay = unit * b.n * x, bx = unit * a.n * y, by = unit * a.n * x;
    if (fabs(ax + ay + bx + by) < 1e-3)
        return excess * (near_cell(ax) - near_cell(-ay) - near_cell(-bx) + near_cell(by));
    double p = x / n, q = y / n;
    return 2 * (cell_drop(a.x, a.n * p, excess) + cell_drop(a.y, a.n * q, -excess) + cell_drop(b.x, b.n * p, -excess) +
                cell_drop(b.y, b.n * q, excess));
}

double bern_binomial_log_pmf_at(bern_split counts, bern_chance chance) {
    return bern_binomial_log_peak(counts) - bern_binomial_drop(counts, chance);
}

double bern_binomial_log_pmf(double x, double n, double p) {
    return bern_binomial_log_pmf_at(bern_split_at(x, n), bern_chance_of(p));
}

/* ---- Beta and binomial tails ---- */

bern_beta bern_beta_of(bern_split shape) {
    return (bern_beta){shape, bern_binomial_log_peak(shape) + log(shape.x * (shape.y / shape.n))};
}

double bern_beta_log_density(const bern_beta *beta, bern_chance chance) {
    return beta->log_peak - bern_binomial_drop(beta->shape, chance);
}

/* log I_p(a, b) for p far below the mean: p^a q^b / B(a, b) over the even part of the incomplete beta function's
 * continued fraction, summed by Lentz's method. Written in terms of a - (a + b) p, nothing in it cancels. */
static double log_deep_tail(const bern_beta *beta, bern_chance chance, double drop) {
    bern_split shape = beta->shape;
    double a = shape.x, b = shape.y, p = chance.p, excess = bern_excess(shape, chance);
    double fraction = a * (excess + 1) / (a + 1), upper = fraction, lower = INFINITY;
    for (int m = 1; m < 100; m++) {
        double shared = m * (b - m) * p / (a + 2 * m - 1);
        double numerator = shared * (a + m - 1) * (shape.n + m - 1) * p / (a + 2 * m - 1);
        double denominator = m + shared + (a + m) * (excess + 1 + m * (1 + chance.q)) / (a + 2 * m + 1);
        upper = denominator + numerator / upper;
        lower = denominator + numerator / lower;
        fraction *= upper / lower;
        if (fabs(upper - lower) <= DBL_EPSILON * lower) break;
    }
    return beta->log_peak - drop - log(fraction);
}

/* For whole shapes, I_p(a, b) is the sum of the binomial probabilities of a, a + 1... in a + b - 1 trials. Each is
 * (b - j) p / ((a + j) q) times the one before, and the first is the density over a q. About 7 deviations' worth count.
 */
static bern_beta_point summed_tail(const bern_beta *beta, bern_chance chance, double drop) {
    double a = beta->shape.x, b = beta->shape.y, odds = chance.p / chance.q, sum = 1, term = 1;
    for (int j = 1; term > DBL_EPSILON / 4 * sum; j++) {
        term *= (b - j) * odds / (a + j);
        sum += term;
    }
    double density = exp(beta->log_peak - drop);
    return (bern_beta_point){density * sum / (a * chance.q), density};
}

/* For any shapes, I_p(a, b) is the density over a, times the hypergeometric series F(a + b, 1; a + 1; p), whose terms
 * are positive. That is quick for p up to 1/2. Above that it gives the complement, and NaN if too few digits are left.
 */
static bern_beta_point hypergeometric_tail(const bern_beta *beta, bern_chance chance, double drop) {
    bool is_mirrored = chance.p > chance.q;
    double a = is_mirrored ? beta->shape.y : beta->shape.x, p = is_mirrored ? chance.q : chance.p, sum = 1, term = 1;
    for (int j = 0; term > DBL_EPSILON / 4 * sum; j++) {
        term *= (beta->shape.n + j) * p / (a + (j + 1));
        sum += term;
    }
    double density = exp(beta->log_peak - drop), tail = density * sum / a;
    return (bern_beta_point){!is_mirrored ? tail : tail < 1 - LEAST_COMPLEMENT ? 1 - tail : NAN, density};
}

/* The tail away from the mean, at a p that is at most the mean. The density is NaN unless it comes for free. */
static bern_beta_point outer_tail(const bern_beta *beta, bern_chance chance, double drop) {
    bern_split shape = beta->shape;
    if (drop > DEEP_TAIL_DROP) return (bern_beta_point){exp(log_deep_tail(beta, chance, drop)), NAN};
    if (shape.x * shape.y < SUMMED_BELOW_VARIANCE * shape.n && is_whole(shape.x) && is_whole(shape.y))
        return summed_tail(beta, chance, drop);
    if (bern_beta_series_applies(shape, drop)) return bern_beta_series(shape, drop);
    if (chance.p <= chance.q || drop < COMPLEMENT_DROP) {
        bern_beta_point summed = hypergeometric_tail(beta, chance, drop);
        if (!isnan(summed.tail)) return summed;
    }
    return (bern_beta_point){chance.p <= chance.q ? pbeta(chance.p, shape.x, shape.y, true, false)
                                                  : pbeta(chance.q, shape.y, shape.x, false, false),
                             NAN};
}

bern_p_value bern_beta_below(const bern_beta *beta, bern_chance chance, double *slope) {
    bern_split shape = beta->shape;
    double drop = bern_binomial_drop(shape, chance);
    bool below = bern_excess(shape, chance) > 0;
    bern_beta_point outer = {0, NAN};
    bern_p_value tail;
    if (chance.p == 0 || chance.q == 0) {
        tail = chance.p == 0 ? IMPOSSIBLE : BERN_CERTAIN;
    } else if (below && drop > DEEP_TAIL_DROP) {
        tail = bern_p_from_log(log_deep_tail(beta, chance, drop));
    } else {
        bern_beta mirrored = bern_beta_mirrored(*beta);
        outer = below ? outer_tail(beta, chance, drop) : outer_tail(&mirrored, bern_opposite(chance), drop);
        tail = below ? p_from_value(outer.tail) : bern_p_complement(outer.tail);
    }
    if (slope) *slope = isnan(outer.density) ? exp(beta->log_peak - drop - tail.log) : outer.density / tail.value;
    return tail;
}

bern_p_value bern_beta_tail(bern_split shape, bern_chance chance, double *slope) {
    bern_beta beta = bern_beta_of(shape);
    return bern_beta_below(&beta, chance, slope);
}

bern_p_value bern_binomial_tail(bern_split counts, bern_chance chance) {
    if (counts.x <= 0) return BERN_CERTAIN;
    if (counts.y <= -1) return IMPOSSIBLE;
    return bern_beta_tail((bern_split){counts.x, counts.y + 1, counts.n + 1}, chance, NULL);
}

bern_p_value bern_binomial_at_least(double x, double n, double p) {
    return bern_binomial_tail(bern_split_at(x, n), bern_chance_of(p));
}

bern_p_value bern_binomial_at_most(double x, double n, double p) {
    return bern_binomial_tail(bern_split_at(n - x, n), bern_opposite(bern_chance_of(p)));
}
