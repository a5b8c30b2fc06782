/* Score intervals: Miettinen and Nurminen's for independent probabilities, and Tango's for pairs.
 *
 * The statistic is Pearson's chi-squared at the likeliest pair (p1, p0) with the difference or ratio under test, times
 * (N - 1) / N. The usual route solves a cubic for that pair at each trial value, and loses most digits when events are
 * rare. Here the unknown is the Lagrange multiplier of the constraint, in which the pair is explicit and chi-squared is
 * convex and increasing. Newton's method therefore descends to the root from any start above it. */
#include "compare/methods.h"
#include "numeric/distributions.h"
#include "numeric/roots.h"

#include <float.h>
#include <math.h>

#define SETTLED 1e-14 /* a Newton step this small, relative to the root, is the last */

/* The positive root of a t^2 + b t = c, for a, c >= 0, without cancellation. */
static double positive_root(double a, double b, double c) {
    double radical = sqrt(b * b + 4 * a * c);
    return b > 0 ? 2 * c / (b + radical) : (radical - b) / (2 * a);
}

/* The square of the critical z; positive even at a level so small that the square would underflow. */
static double target_of(const bern_confidence *confidence) { return fmax(confidence->z * confidence->z, 1e-100); }

/* N / (N - 1). Effective counts may add up to less than the two trials that whole ones have at least. */
static double inflation_of(bern_two_groups groups) {
    double trials = fmax(2, groups.group.n + groups.baseline.n);
    return trials / (trials - 1);
}

/* ---- The difference ---- */

typedef struct {
    double p, q, n; /* the shares of successes and failures, and the trials */
} shares;

static shares shares_of(bern_split counts) { return (shares){counts.x / counts.n, counts.y / counts.n, counts.n}; }

/* With the Lagrange multiplier m, a group's constrained estimate is p - e, where m (p - e) (q + e) = n e. The group
 * then adds m e to chi-squared. Returns e, and adds the derivative of m e to *slope. */
static double pull(shares group, double multiplier, double *slope) {
    double t = multiplier / group.n, linear = 1 - t * (group.p - group.q);
    double e = positive_root(t, linear, t * group.p * group.q);
    if (e > 0) *slope += e + e / (2 * t * e + linear);
    return e;
}

/* The multiplier at which this group alone reaches the target: there p - e is Wilson's bound. */
static double multiplier_alone(shares group, double target) {
    if (group.p == 0) return INFINITY;
    return target / positive_root(group.n + target, target * (group.q - group.p), target * group.p * group.q);
}

/* How far the lower bound of the difference lies below the estimate. */
static double difference_reach(bern_split group, bern_split baseline, double target) {
    shares falling = shares_of(group), rising = shares_of(bern_swapped(baseline));
    double multiplier = fmin(multiplier_alone(falling, target), multiplier_alone(rising, target));
    if (isinf(multiplier)) return 0;
    for (;;) {
        double slope = 0, reach = pull(falling, multiplier, &slope) + pull(rising, multiplier, &slope);
        double excess = multiplier * reach - target, step = excess > 0 ? excess / slope : 0;
        multiplier -= step;
        if (!(step > SETTLED * multiplier)) return target / multiplier;
    }
}

typedef struct {
    shares falling, rising;
    double distance; /* from the estimate down to the difference under test */
} pull_equation;

static bern_slope pull_gap(double multiplier, const void *context) {
    const pull_equation *equation = context;
    double slope = 0;
    double pulled = pull(equation->falling, multiplier, &slope) + pull(equation->rising, multiplier, &slope);
    return (bern_slope){pulled - equation->distance, (slope - pulled) / multiplier, 0};
}

/* The greatest variance of a group's estimate at any rate from p down to p - `distance`. */
static double variance_within(shares group, double distance) { return group.p * (group.q + distance) / group.n; }

/* The multiplier that pulls the difference down by the equation's distance. A multiplier m leaves a group less than
 * n / m of its probability, which bounds the search. */
static double multiplier_of(const pull_equation *equation) {
    shares falling = equation->falling, rising = equation->rising;
    double distance = equation->distance;
    double variance = variance_within(falling, distance) + variance_within(rising, distance);
    double most = (falling.n + rising.n) / fmax(falling.p + rising.p - distance, DBL_EPSILON / 2);
    return bern_root(pull_gap, equation, 0, most, distance / variance);
}

/* That of the quadratic in pull(). Where it is near 0, the rounding of the multiplier is magnified in e. */
static double discriminant(shares group, double multiplier) {
    double t = multiplier / group.n, linear = 1 - t * (group.p - group.q);
    return linear * linear + 4 * t * t * group.p * group.q;
}

static bern_chance lowered(shares group, double by) {
    by = fmin(group.p, fmax(0, by));
    return (bern_chance){group.p - by, group.q + by};
}

bern_two_rates bern_likeliest_rates(bern_two_groups groups, double difference) {
    bern_split group = groups.group, baseline = groups.baseline;
    if (difference == 0) {
        bern_chance pooled = bern_share((bern_split){group.x + baseline.x, group.y + baseline.y, group.n + baseline.n});
        return (bern_two_rates){pooled, pooled};
    }
    double distance = bern_difference(groups) - difference;
    if (distance == 0) return (bern_two_rates){bern_share(group), bern_share(baseline)};
    bool group_falls = distance > 0;
    pull_equation equation = {shares_of(group_falls ? group : baseline),
                              shares_of(bern_swapped(group_falls ? baseline : group)), fabs(distance)};
    double multiplier = multiplier_of(&equation), slope = 0;
    /* The two moves add up to the distance, so only the more accurate one is worked out. */
    bool by_fall = discriminant(equation.falling, multiplier) > discriminant(equation.rising, multiplier);
    double move = pull(by_fall ? equation.falling : equation.rising, multiplier, &slope),
           other = equation.distance - move;
    bern_chance fallen = lowered(equation.falling, by_fall ? move : other);
    bern_chance risen = bern_opposite(lowered(equation.rising, by_fall ? other : move));
    return group_falls ? (bern_two_rates){fallen, risen} : (bern_two_rates){risen, fallen};
}

/* Pearson's chi-squared for a difference that lies `distance` below the estimate. */
static double difference_chi_squared(bern_split group, bern_split baseline, double distance) {
    return distance * multiplier_of(&(pull_equation){shares_of(group), shares_of(bern_swapped(baseline)), distance});
}

/* The same for equal probabilities, in closed form. */
static double pooled_chi_squared(bern_split group, bern_split baseline) {
    double cross = bern_cross(group, baseline);
    double margins = group.n * baseline.n * (group.x + baseline.x) * (group.y + baseline.y);
    return cross * cross * ((group.n + baseline.n) / margins);
}

static bern_p_value score_tail(bern_two_groups groups, double margin) {
    double distance = bern_difference(groups) - margin;
    if (distance == 0) return bern_normal_tail(0);
    if (distance < 0) groups = bern_groups_exchanged(groups);
    double chi_squared = margin == 0 ? pooled_chi_squared(groups.group, groups.baseline)
                                     : difference_chi_squared(groups.group, groups.baseline, fabs(distance));
    return bern_normal_tail(copysign(sqrt(chi_squared / inflation_of(groups)), distance));
}

/* ---- The ratio ---- */

/* The r in (0, 1] at which r^2 (near / (1 - r) + far / (offset + r)) = target, or 1 if it stays below the target.
 * The score statistics of a ratio and of paired outcomes both take this form. */
static double share_multiplier(double near, double far, double offset, double target) {
    double r = positive_root(near, target, target); /* where the first term alone reaches the target */
    if (far > 0) r = fmin(r, positive_root(far, -target, target * offset));
    if (near == 0 || r >= 1) return fmin(r, 1);
    for (;;) {
        double first = near * r / (1 - r), second = far * r / (offset + r);
        double slope = first * (2 - r) / (1 - r) + second * (2 * offset + r) / (offset + r);
        double step = (r * (first + second) - target) / slope;
        r -= step;
        if (!(step > SETTLED * r)) return r;
    }
}

/* With the multiplier m = r x1, the likeliest pair is p1 = (x1 - m) / (n1 - m) and p0 = (x0 + m) / (n0 + m), and
 * chi-squared is m^2 (q1 / (x1 - m) + q0 / (x0 + m)), where q is the share of failures seen. */
static double ratio_lower(bern_split group, bern_split baseline, double target) {
    if (group.x == 0) return 0;
    double x1 = group.x, y1 = group.y, x0 = baseline.x, n0 = baseline.n, q0 = shares_of(baseline).q;
    double r = share_multiplier(x1 * shares_of(group).q, x1 * q0, x0 / x1, target), m = r * x1;
    /* With no failures p1 stays at 1 until r = 1, and then falls to make up what chi-squared still lacks. */
    double p1 = y1 > 0 ? x1 * (1 - r) / (x1 * (1 - r) + y1) : x1 / (x1 + fmax(0, target - m * m * q0 / (x0 + m)));
    return p1 * (n0 + m) / (x0 + m);
}

/* ---- The odds ratio ---- */

/* The likeliest table has the margins of the one seen, with m moved from each cell of one diagonal to the other.
 * Chi-squared is m^2 times the sum of the reciprocals of its cells. */
static double odds_ratio_lower(bern_split group, bern_split baseline, double target) {
    double least_falling = fmin(group.x, baseline.y), least_rising = fmin(group.y, baseline.x);
    if (least_falling == 0) return 0;
    double m = fmin(positive_root(1, target, target * least_falling), positive_root(1, -target, target * least_rising));
    if (m >= least_falling) return 0; /* by rounding, at a huge target */
    for (;;) {
        double a = m / (group.x - m), b = m / (group.y + m), c = m / (baseline.x + m), d = m / (baseline.y - m);
        double slope = a * (2 + a) + b * (2 - b) + c * (2 - c) + d * (2 + d);
        double step = (m * (a + b + c + d) - target) / slope;
        if (!(step > SETTLED * m)) return (b / a) * (c / d);
        m -= step;
    }
}

static double difference_lower(bern_two_groups groups, const bern_confidence *confidence) {
    double target = target_of(confidence) * inflation_of(groups);
    return bern_difference(groups) - difference_reach(groups.group, groups.baseline, target);
}

static bern_lower_bounds score_lower(bern_two_groups groups, const bern_confidence *confidence) {
    double target = target_of(confidence) * inflation_of(groups);
    return (bern_lower_bounds){
        .difference = difference_lower(groups, confidence),
        .ratio = ratio_lower(groups.group, groups.baseline, target),
        .odds_ratio = odds_ratio_lower(groups.group, groups.baseline, target),
    };
}

/* ---- Pairs ---- */

/* Of n pairs, g gain, l lose and t tie. The likeliest shares with a lower difference than the one seen are in the
 * proportion g / (1 + r) : l / (1 - r) : t for some r in (0, 1]. Pearson's chi-squared for them is
 * r^2 (l (2g + t) / (1 - r) + g (2l + t) / (1 + r)) / n, and their difference is (g - l - chi^2 / r) / (n + chi^2). */
static bern_lower_bounds tango_lower(bern_changes pairs, const bern_confidence *confidence) {
    double gains = pairs.gains, losses = pairs.losses, ties = pairs.both + pairs.neither;
    double n = bern_changes_total(pairs), target = target_of(confidence);
    double r = share_multiplier(losses * (2 * gains + ties) / n, gains * (2 * losses + ties) / n, 1, target);
    return (bern_lower_bounds){(gains - losses - target / r) / (n + target), NAN, NAN};
}

/* At a difference d >= 0, g - l has the variance n (2 s + d (1 - d)), where the likeliest share s of losses solves
 * 2 n s^2 + ((2 n - g + l) d - g - l) s = l d (1 - d). */
static double tango_variance(bern_changes pairs, double d) {
    double n = bern_changes_total(pairs), g = pairs.gains, l = pairs.losses;
    double share = positive_root(2 * n, (2 * n - g + l) * d - g - l, l * d * (1 - d));
    return n * (2 * share + d * (1 - d));
}

static bern_p_value tango_tail(bern_changes pairs, double margin) {
    double excess = fma(-bern_changes_total(pairs), margin, pairs.gains - pairs.losses);
    double variance = tango_variance(margin < 0 ? bern_changes_exchanged(pairs) : pairs, fabs(margin));
    return bern_normal_tail(excess == 0 ? 0 : excess / sqrt(variance));
}

const bern_comparison_row bern_score_comparison = {
    .groups_name = "miettinen-nurminen",
    .pairs_name = "tango",
    .groups_lower = score_lower,
    .groups_difference_lower = difference_lower,
    .groups_tail = score_tail,
    .pairs_lower = tango_lower,
    .pairs_tail = tango_tail,
    .work = 3e3,
};
