/* P(X below the curve) = the integral of F_X dF_Y along it, plus the chance that Y lies past its end.
 *
 * The integrand is smooth and has one peak in the time t of the paths (beta_path.h), so the trapezoid rule converges
 * exponentially. Three choices keep it so at any shapes. The nodes are centred on the likeliest point of the curve, and
 * scaled by the curvature there. The side of the curve that is integrated is the one away from the mode, so a small
 * tail keeps its digits. And Y is the narrower variable, since the distribution function of that one would be a
 * step. */
#include "numeric/two_betas.h"

#include "numeric/roots.h"

#define MOST_DEVIATION 1.0  /* a wider integrand is flat, with edges of about this width */
#define STRETCH 0.4         /* times the deviation: how fast the nodes spread out */
#define ROUGHNESS 5e-4      /* the relative error allowed of every third node; that of them all is its cube or less */
#define NEARLY_NORMAL 1000  /* from these shapes on, the skewness is under 0.07 */
#define FAR_LOG_TAIL (-1e9) /* below this, rounding hides the shape of the peak, and its height is enough */

typedef struct {
    double first_step;       /* between nodes, in deviations of a narrow peak */
    double negligible;       /* a term this far below the sum is the last */
    double negligible_slope; /* the same for the derivative, whose terms fall more slowly by a small shape */
    int most_halvings;
    double last_z_gap; /* of a search for a quantile. Newton's last step squares it. */
    double narrow;     /* the three-node rule is used where a deviation of Y is under this share of the scale of F_X */
} precision;

/* A quantile is first sought roughly, with a third of the nodes, so that one fine integral usually settles it. */
static const precision rough = {.first_step = 0.9,
                                .negligible = 1e-6,
                                .negligible_slope = 1e-3,
                                .most_halvings = 0,
                                .last_z_gap = 1e-2,
                                .narrow = 0.2};
static const precision fine = {.first_step = 0.48,
                               .negligible = 1e-12,
                               .negligible_slope = 1e-6,
                               .most_halvings = 8,
                               .last_z_gap = 2e-5,
                               .narrow = 0.06};

/* ---- The likeliest point ---- */

/* The log-likelihood a log p + b log q along a path has the derivative `up` - `down`. */
typedef struct {
    double up, down, up_slope, down_slope;
    double information;
} pull;

/* Shapes are raised to 1/2. One near 0 would put the point far out where the integrand is flat, and not at the edge of
 * that stretch, where the nodes are needed. */
static pull pull_at(const bern_coordinate *variable, double t) {
    bern_position at = bern_path_at(&variable->path, t);
    double a = fmax(variable->beta.shape.x, 0.5), b = fmax(variable->beta.shape.y, 0.5);
    double p_rate = at.chance.q * at.rate, q_rate = at.chance.p * at.rate, bend = at.gone.q - at.gone.p;
    return (pull){a * p_rate, b * q_rate, a * p_rate * (bend - p_rate), b * q_rate * (bend + q_rate),
                  (a + b) * p_rate * q_rate};
}

/* log(down / up), which is nearly linear in t. */
static bern_slope imbalance(double t, const void *context) {
    const bern_curve *curve = context;
    pull x = pull_at(&curve->x, t), y = pull_at(&curve->y, t);
    double up = x.up + y.up, down = x.down + y.down;
    return (bern_slope){log(down / up), (x.down_slope + y.down_slope) / down - (x.up_slope + y.up_slope) / up, 0};
}

typedef struct {
    double centre, deviation;
    bool x_is_narrower, mode_is_below;
    double narrowness; /* the narrower variable's deviation over the other's */
} integrand_peak;

/* How many deviations the variable's mean lies above the path. */
static double height_above(const bern_coordinate *variable, double t) {
    bern_chance chance = bern_path_at(&variable->path, t).chance;
    bern_split shape = variable->beta.shape;
    return bern_excess(shape, chance) / sqrt(shape.n * chance.p * chance.q);
}

static integrand_peak peak_of(const bern_curve *curve) {
    bern_split a = curve->x.beta.shape, b = curve->y.beta.shape;
    double start = log((a.x + b.x) / (a.y + b.y)), reach = 100 + fabs(curve->x.path.lead) + fabs(curve->y.path.lead);
    double t = bern_root_until(imbalance, curve, -reach, reach, start, 1e-6);
    pull x = pull_at(&curve->x, t), y = pull_at(&curve->y, t);
    double curvature = (x.down_slope - x.up_slope) + (y.down_slope - y.up_slope);
    curvature = fmax(curvature, x.information + y.information);
    return (integrand_peak){t, fmin(MOST_DEVIATION, 1 / sqrt(curvature)), x.information > y.information,
                            height_above(&curve->x, t) < height_above(&curve->y, t),
                            sqrt(fmin(x.information, y.information) / fmax(x.information, y.information))};
}

/* ---- The integral ---- */

typedef struct {
    const bern_curve *curve;
    const precision *wanted;
    double centre, deviation;
    double log_unit;  /* of the sums */
    double thirds[3]; /* the terms, by their node's index modulo 3 */
    double slope;     /* the same for the derivative by the curve's value */
} sums;

/* How fast the log-odds of a position move with the curve's value. */
static double drift_at(const bern_coordinate *variable, const bern_position *at) {
    double of_ends = variable->drift.start * at->gone.q + variable->drift.end * at->gone.p;
    return of_ends / (at->chance.p * at->chance.q) + variable->drift.lead * at->rate;
}

/* The integrand is exp(log) times `factor`, and its derivative by the curve's value is exp(log) times `slope`. */
typedef struct {
    double log, factor, slope;
} node;

static node node_at(const bern_curve *curve, double t) {
    const bern_coordinate *x = &curve->x, *y = &curve->y;
    bern_position at_x = bern_path_at(&x->path, t), at_y = bern_path_at(&y->path, t);
    double slope, log_below = bern_path_log_below(&x->beta, &x->path, &at_x, &slope);
    return (node){log_below + bern_path_log_density(&y->beta, &y->path, &at_y), at_y.rate,
                  slope * (drift_at(x, &at_x) * at_y.rate + drift_at(y, &at_y) * at_x.rate)};
}

static double total_of(const sums *sum) { return sum->thirds[0] + sum->thirds[1] + sum->thirds[2]; }

/* Whether the next term of a falling series will be negligible. */
static bool is_last(double term, double previous, double negligible) {
    return term == 0 || (term < previous && term * (term / previous) < negligible);
}

/* Adds the nodes first, first + stride... until they no longer count. Node k is at sinh(c k step) / c deviations from
 * the centre. A narrow peak is normal and has c near 0; a wide one has exponential tails, which the sinh draws in. */
static void add_nodes(sums *sum, double step, int first, int stride) {
    double c = STRETCH * sum->deviation, previous = 0, previous_slope = 0;
    for (int k = first;; k += stride) {
        double spread = sinh(c * k * step);
        node at = node_at(sum->curve, sum->centre + sum->deviation * spread / c);
        double weight = exp(at.log - sum->log_unit) * sqrt(1 + spread * spread);
        if (!(weight > 0)) return;
        double term = weight * at.factor, slope = weight * at.slope;
        sum->thirds[(k % 3 + 3) % 3] += term;
        sum->slope += slope;
        if (is_last(term, previous, sum->wanted->negligible * total_of(sum)) &&
            is_last(slope, previous_slope, sum->wanted->negligible_slope * sum->slope))
            return;
        previous = term;
        previous_slope = slope;
    }
}

static bool is_smooth(const sums *sum) {
    double total = total_of(sum);
    for (int i = 0; i < 3; i++)
        if (fabs(3 * sum->thirds[i] - total) > ROUGHNESS * total) return false;
    return true;
}

typedef struct {
    double log, slope; /* the slope is the size of the log's derivative by the curve's value */
} log_tail;

static log_tail integrate(const bern_curve *curve, const precision *wanted, double centre, double deviation) {
    node peak = node_at(curve, centre);
    if (peak.log < FAR_LOG_TAIL)
        return (log_tail){peak.log + log(peak.factor * deviation * BERN_SQRT_2_PI), peak.slope / peak.factor};
    sums sum = {curve, wanted, centre, deviation, peak.log, {peak.factor}, peak.slope};
    double step = wanted->first_step / (1 + deviation);
    add_nodes(&sum, step, 1, 1);
    add_nodes(&sum, step, -1, -1);
    for (int halvings = 0; halvings < wanted->most_halvings && !is_smooth(&sum); halvings++) {
        double ones = sum.thirds[1]; /* node k becomes node 2 k */
        sum.thirds[1] = sum.thirds[2];
        sum.thirds[2] = ones;
        step /= 2;
        add_nodes(&sum, step, 1, 2);
        add_nodes(&sum, step, -1, -2);
    }
    return (log_tail){peak.log + log(total_of(&sum) * step * deviation), sum.slope / total_of(&sum)};
}

/* ---- A narrow Y, such as that of a thousand groups together ---- */

/* The time at which the path reaches this chance; not finite if it never does. */
static double time_of(const bern_path *path, bern_chance chance) {
    double gone = chance.p - path->before, left = chance.q - path->after;
    return log(chance.p < chance.q ? gone / (path->width - gone) : (path->width - left) / left) - path->lead;
}

/* The mean of F_X by the rule of three nodes that has the first four moments of Y. With skewness g and kurtosis k, one
 * node is the mean, and the others lie at u and v = g / 2 +- sqrt(k - 3 g^2 / 4) deviations, with the weights
 * 1 / (u (u - v)) and 1 / (v (v - u)). Where a deviation of Y is the share r of the scale on which F_X changes, the
 * relative error is about (r^6 + 4 g r^5) / 120. False if r is over `narrow`. */
static bool integrate_narrow(const bern_curve *curve, double narrow, log_tail *out) {
    const bern_coordinate *x = &curve->x, *y = &curve->y;
    bern_split shape = y->beta.shape;
    if (fmin(shape.x, shape.y) < NEARLY_NORMAL) return false;
    bern_chance mean = bern_share(shape);
    double n = shape.n, pq = mean.p * mean.q, deviation = sqrt(pq / (n + 1));
    double g = 2 * (mean.q - mean.p) * deviation * (n + 1) / (pq * (n + 2)),
           k = (3 * (n + 1) + 1.5 * g * g * (n + 2)) / (n + 3);
    double u = g / 2 + sqrt(k - 0.75 * g * g), v = g - u;
    const double nodes[] = {0, u, v}, weights[] = {1 + 1 / (u * v), 1 / (u * (u - v)), 1 / (v * (v - u))};
    double log_unit = 0, total = 0, total_slope = 0;
    for (int i = 0; i < 3; i++) {
        double t = time_of(&y->path, (bern_chance){mean.p + nodes[i] * deviation, mean.q - nodes[i] * deviation});
        if (!isfinite(t)) return false;
        bern_position at_x = bern_path_at(&x->path, t), at_y = bern_path_at(&y->path, t);
        double slope, log_below = bern_path_log_below(&x->beta, &x->path, &at_x, &slope);
        if (i == 0) {
            double steepness = 1 + at_x.rate * fmax(slope, sqrt(x->beta.shape.n * at_x.chance.p * at_x.chance.q));
            if (!(steepness * deviation < narrow * pq * at_y.rate && log_below > FAR_LOG_TAIL)) return false;
            log_unit = log_below;
        }
        double term = weights[i] * exp(log_below - log_unit);
        total += term;
        total_slope += term * slope * (drift_at(x, &at_x) + drift_at(y, &at_y) * at_x.rate / at_y.rate);
    }
    *out = (log_tail){log_unit + log(total), total_slope / total};
    return true;
}

/* ---- The two sides ---- */

/* 1 - the variable, with time reversed. */
static bern_coordinate mirrored(bern_coordinate variable) {
    bern_path path = variable.path;
    return (bern_coordinate){bern_beta_mirrored(variable.beta),
                             {path.after, path.width, path.before, -path.lead},
                             {variable.drift.end, variable.drift.start, variable.drift.lead}};
}

static bern_p_value past_the_end(const bern_coordinate *y) {
    bern_beta opposite = bern_beta_mirrored(y->beta);
    return bern_beta_below(&opposite, (bern_chance){y->path.after, y->path.before + y->path.width}, NULL);
}

/* The chance of the side of the curve that the mode is not on. */
static log_tail outer_tail(const bern_curve *given, const precision *wanted, bool *is_above) {
    integrand_peak peak = peak_of(given);
    bern_curve curve = peak.x_is_narrower ? (bern_curve){given->y, given->x} : *given;
    if (peak.x_is_narrower != peak.mode_is_below) { /* exchanging and mirroring each change the side */
        curve = (bern_curve){mirrored(curve.x), mirrored(curve.y)};
        peak.centre = -peak.centre;
    }
    *is_above = peak.mode_is_below;
    log_tail along;
    if (!(peak.narrowness < wanted->narrow && integrate_narrow(&curve, wanted->narrow, &along)))
        along = integrate(&curve, wanted, peak.centre, peak.deviation);
    double log_all = bern_p_sum(bern_p_from_log(fmin(0, along.log)), past_the_end(&curve.y)).log;
    return (log_tail){log_all, along.slope * exp(along.log - log_all)};
}

bern_p_value bern_curve_tail(const bern_curve *curve) {
    bool is_above;
    precision finest = fine;
    finest.narrow = 0;
    bern_p_value outer = bern_p_from_log(outer_tail(curve, &finest, &is_above).log);
    return is_above ? bern_p_complement(outer.value) : outer;
}

typedef struct {
    bern_curve_family *family;
    const void *context;
    double z;
    bern_bounds range;
    const precision *wanted;
} quantile_equation;

/* On the scale of normal quantiles the tail is nearly linear. */
static bern_slope z_gap(double value, const void *context) {
    const quantile_equation *equation = context;
    bern_curve curve = equation->family(value, equation->context);
    bool is_above;
    log_tail tail = outer_tail(&curve, equation->wanted, &is_above);
    double z = bern_normal_quantile_of_log(tail.log);
    double tail_over_density = z > 30 ? 1 / z : BERN_SQRT_2_PI * exp(tail.log + z * z / 2);
    double gap = equation->z + (is_above ? z : -z), end = gap > 0 ? equation->range.lower : equation->range.upper;
    bool is_past_range = fabs(value - end) < BERN_RANGE_END * fabs(end);
    return (bern_slope){is_past_range ? 0 : gap, tail.slope * tail_over_density, 0};
}

double bern_curve_quantile(bern_curve_family *family, const void *context, double z, bern_bounds range, double start) {
    quantile_equation roughly = {family, context, z, range, &rough}, finely = {family, context, z, range, &fine};
    double near = bern_root_within(z_gap, &roughly, range.lower, range.upper, start, rough.last_z_gap);
    return bern_root_within(z_gap, &finely, range.lower, range.upper, near, fine.last_z_gap);
}
