/* Each contrast is a family of curves in the unit square. Its quantiles are sought on a scale that has no ends: the log
 * of a ratio, and atanh of a difference. */
#include "compare/contrasts.h"

#include "numeric/two_betas.h"

#define ATANH_OF_ONE 20.0 /* tanh rounds to 1 from here on */
#define MOST_ATANH 100.0
#define MOST_LOG_RATIO 390.0    /* a ratio under 1e-152 is taken as 0 */
#define LEAST_DIFFERENCE 1e-100 /* and so is a difference nearer to 0 than this */
#define TINY_SHAPE 0.05

typedef struct {
    bern_beta x, y;
} two_betas;

static two_betas betas_of(bern_split x, bern_split y) { return (two_betas){bern_beta_of(x), bern_beta_of(y)}; }

static bern_curve exchanged(bern_curve curve) { return (bern_curve){curve.y, curve.x}; }

/* |tanh(value)|, with its complement. */
static bern_chance size_of_tanh(double value) {
    double grown = expm1(2 * fabs(value));
    return (bern_chance){grown / (grown + 2), 2 / (grown + 2)};
}

/* The derivative of atanh's inverse, 1 - size^2. */
static double drift_of(bern_chance size) { return size.q * (1 + size.p); }

/* ---- Where a search begins ---- */

/* The method of variance estimates recovery (MOVER): with medians m and quantiles q, the quantile of X - Y is about mx
 * - my - sqrt((mx - qx)^2 + (my - qy)^2). */
static double recovered(double x_median, double x_quantile, double y_median, double y_quantile) {
    return x_median - y_median - hypot(x_median - x_quantile, y_median - y_quantile);
}

/* The median of Beta(a, b) is about (a - 1/3) / (a + b - 2/3), for shapes of 1 or more. */
static bern_chance rough_median(bern_split shape) {
    double a = fmax(shape.x - 1. / 3, shape.x / 3), b = fmax(shape.y - 1. / 3, shape.y / 3);
    return (bern_chance){a / (a + b), b / (a + b)};
}

static bern_chance upper_quantile(bern_split shape, const bern_confidence *confidence) {
    return bern_opposite(bern_beta_lower(bern_swapped(shape), confidence));
}

typedef double chance_scale(bern_chance chance);

static double as_p(bern_chance chance) { return chance.p; }
static double as_minus_q(bern_chance chance) { return -chance.q; }
static double as_log_odds(bern_chance chance) { return log(chance.p / chance.q); }

static double rough_lower(chance_scale *scale, bern_split x, bern_split y, const bern_confidence *confidence) {
    return recovered(scale(rough_median(x)), scale(bern_beta_lower(x, confidence)), scale(rough_median(y)),
                     scale(upper_quantile(y, confidence)));
}

/* ---- The difference ---- */

/* The line on which `higher` exceeds `lower` by `size`. */
static bern_curve parallel(bern_beta higher, bern_beta lower, bern_chance size) {
    return (bern_curve){{higher, {.before = size.p, .width = size.q}, {.start = drift_of(size)}},
                        {lower, {.width = size.q, .after = size.p}, {.end = drift_of(size)}}};
}

static bern_curve difference_line(const two_betas *betas, double sign, bern_chance size) {
    return sign > 0 ? parallel(betas->x, betas->y, size) : exchanged(parallel(betas->y, betas->x, size));
}

static bern_curve difference_curve(double value, const void *betas) {
    return difference_line(betas, value, size_of_tanh(value));
}

bern_p_value bern_difference_tail(bern_split x, bern_split y, double difference) {
    two_betas betas = betas_of(x, y);
    bern_curve curve = difference_line(&betas, difference, bern_chance_of(fabs(difference)));
    return bern_curve_tail(&curve);
}

static double atanh_inside(double difference) {
    return fabs(difference) < 1 ? atanh(difference) : copysign(ATANH_OF_ONE, difference);
}

/* Where both variables have a tiny shape at one end, much of their difference is 0 to any double. A search would be
 * slow to close in on that step. */
static bool is_quantile_zero(bern_split x, bern_split y, const bern_confidence *confidence) {
    if (fmax(x.x, y.x) > TINY_SHAPE && fmax(x.y, y.y) > TINY_SHAPE) return false;
    double log_tail = confidence->log_twice_tail - M_LN2;
    return bern_difference_tail(x, y, -LEAST_DIFFERENCE).log <= log_tail &&
           bern_difference_tail(x, y, LEAST_DIFFERENCE).log >= log_tail;
}

double bern_difference_lower(bern_split x, bern_split y, const bern_confidence *confidence) {
    if (is_quantile_zero(x, y, confidence)) return 0;
    two_betas betas = betas_of(x, y);
    double start = rough_lower(x.x < x.y ? as_p : as_minus_q, x, y, confidence);
    bern_bounds range = {-MOST_ATANH, MOST_ATANH};
    return tanh(bern_curve_quantile(difference_curve, &betas, confidence->z, range, atanh_inside(start)));
}

/* ---- The ratio and the odds ratio ---- */

static bern_coordinate whole(bern_beta beta) { return (bern_coordinate){.beta = beta, .path = BERN_WHOLE_PATH}; }

static bern_curve ratio_curve(double log_ratio, const void *context) {
    const two_betas *betas = context;
    double width = exp(-fabs(log_ratio));
    bern_path shorter = {.width = width, .after = -expm1(-fabs(log_ratio))};
    if (log_ratio < 0) return (bern_curve){{betas->x, shorter, {.end = width}}, whole(betas->y)};
    return (bern_curve){whole(betas->x), {betas->y, shorter, {.end = width}}};
}

static bern_curve odds_ratio_curve(double log_ratio, const void *context) {
    const two_betas *betas = context;
    return (bern_curve){{betas->x, {.width = 1, .lead = log_ratio}, {.lead = 1}}, whole(betas->y)};
}

static double lower_by_log(bern_curve_family *family, chance_scale *scale, bern_split x, bern_split y,
                           const bern_confidence *confidence) {
    two_betas betas = betas_of(x, y);
    double start = fmax(rough_lower(scale, x, y, confidence), 0.5 - MOST_LOG_RATIO);
    bern_bounds range = {-MOST_LOG_RATIO, MOST_LOG_RATIO};
    double log_ratio = bern_curve_quantile(family, &betas, confidence->z, range, start);
    return exp(fabs(log_ratio) < (1 - BERN_RANGE_END) * MOST_LOG_RATIO ? log_ratio : copysign(INFINITY, log_ratio));
}

double bern_ratio_lower(bern_split x, bern_split y, const bern_confidence *confidence) {
    if (fmax(x.y, y.y) <= TINY_SHAPE && is_quantile_zero(x, y, confidence)) return 1; /* both are next to 1 */
    return lower_by_log(ratio_curve, bern_chance_log, x, y, confidence);
}

double bern_odds_ratio_lower(bern_split x, bern_split y, const bern_confidence *confidence) {
    return lower_by_log(odds_ratio_curve, as_log_odds, x, y, confidence);
}

/* ---- The net gain of pairs: S is `x`, and B is `y` ---- */

/* The hyperbola S (1 - 2 M) = size, where M is the share of the minority among the pairs that differ. As S goes from
 * `size` to 1, M goes from 0 to (1 - size) / 2, at odds that are 1 / size times those of S. */
static bern_curve net_gain_hyperbola(const two_betas *betas, double sign, bern_chance size) {
    double drift = drift_of(size);
    bern_curve curve = {
        {betas->x, {.before = size.p, .width = size.q}, {.start = drift}},
        {sign > 0 ? bern_beta_mirrored(betas->y) : betas->y,
         {.width = size.q / 2, .after = (1 + size.p) / 2, .lead = -log(size.p)},
         {.end = drift / 2, .lead = drift / size.p}},
    };
    return sign > 0 ? curve : exchanged(curve);
}

static bern_curve net_gain_curve(double value, const void *betas) {
    return net_gain_hyperbola(betas, value, size_of_tanh(value));
}

bern_p_value bern_net_gain_tail(bern_split differing, bern_split gaining, double gain) {
    two_betas betas = betas_of(differing, gaining);
    bern_curve curve = net_gain_hyperbola(&betas, gain, bern_chance_of(fabs(gain)));
    return bern_curve_tail(&curve);
}

double bern_net_gain_lower(bern_split differing, bern_split gaining, double sign, const bern_confidence *confidence) {
    two_betas betas = betas_of(differing, gaining);
    double s = rough_median(differing).p, lean = 2 * rough_median(gaining).p - 1;
    double far_s = (sign > 0 ? bern_beta_lower(differing, confidence) : upper_quantile(differing, confidence)).p;
    double far_lean = 2 * bern_beta_lower(gaining, confidence).p - 1;
    double start = s * lean - hypot(s * (lean - far_lean), (s - far_s) * far_lean);
    if (!(start * sign > 0)) start = s * far_lean;
    bern_bounds range = sign > 0 ? (bern_bounds){0, MOST_ATANH} : (bern_bounds){-MOST_ATANH, 0};
    return tanh(bern_curve_quantile(net_gain_curve, &betas, confidence->z, range, atanh_inside(start)));
}
