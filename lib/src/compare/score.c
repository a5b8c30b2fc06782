/* Score intervals for the difference and the ratio of independent probabilities (Miettinen and Nurminen, 1985).
 *
 * The statistic is Pearson's chi-squared at the likeliest pair (p1, p0) with the difference or ratio under test, times
 * (N - 1) / N. The usual route solves a cubic for that pair at each trial value, and loses most digits when events are
 * rare. Here the unknown is the Lagrange multiplier of the constraint, in which the pair is explicit and chi-squared is
 * convex and increasing. Newton's method therefore descends to the root from any start above it. */
#include "compare/shared.h"
#include "numeric/distributions.h"

#include <math.h>

#define SETTLED 1e-14 /* a Newton step this small, relative to the root, is the last */

/* The positive root of a t^2 + b t = c, for a, c >= 0, without cancellation. */
static double positive_root(double a, double b, double c) {
    double radical = sqrt(b * b + 4 * a * c);
    return b > 0 ? 2 * c / (b + radical) : (radical - b) / (2 * a);
}

/* ---- The difference ---- */

typedef struct {
    double p, q, n; /* the shares of successes and failures, and the trials */
} shares;

static shares shares_of(bern_counts counts) {
    double n = (double)counts.trials;
    return (shares){(double)counts.successes / n, (double)(counts.trials - counts.successes) / n, n};
}

/* A multiplier m pulls a group's probability down from p by the e with m (p - e) (q + e) = n e. The group then adds
 * m e to chi-squared. Returns e, and adds the derivative of m e to *slope. */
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
static double difference_margin(bern_counts group, bern_counts baseline, double target) {
    shares falling = shares_of(group), rising = shares_of(bern_flipped(baseline));
    double multiplier = fmin(multiplier_alone(falling, target), multiplier_alone(rising, target));
    if (isinf(multiplier)) return 0;
    for (;;) {
        double slope = 0, margin = pull(falling, multiplier, &slope) + pull(rising, multiplier, &slope);
        double excess = multiplier * margin - target, step = excess > 0 ? excess / slope : 0;
        multiplier -= step;
        if (!(step > SETTLED * multiplier)) return target / multiplier;
    }
}

/* ---- The ratio ---- */

double bern_score_multiplier(double near, double far, double offset, double target) {
    double r = positive_root(near, target, target); /* where the first term alone reaches the target */
    if (far > 0) r = fmin(r, positive_root(far, -target, target * offset));
    if (near == 0) return r;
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
static double ratio_lower(bern_counts group, bern_counts baseline, double target) {
    if (group.successes == 0) return 0;
    double x1 = (double)group.successes, y1 = (double)(group.trials - group.successes);
    double x0 = (double)baseline.successes, n0 = (double)baseline.trials, q0 = shares_of(baseline).q;
    double r = bern_score_multiplier(x1 * shares_of(group).q, x1 * q0, x0 / x1, target), m = r * x1;
    /* With no failures p1 stays at 1 until r = 1, and then falls to make up what chi-squared still lacks. */
    double p1 = y1 > 0 ? x1 * (1 - r) / (x1 * (1 - r) + y1) : x1 / (x1 + fmax(0, target - m * m * q0 / (x0 + m)));
    return p1 * (n0 + m) / (x0 + m);
}

/* ---- Both, with their test ---- */

bern_comparison bern_unbounded_comparison(bern_counts group, bern_counts baseline) {
    double n1 = (double)group.trials, n0 = (double)baseline.trials;
    return (bern_comparison){
        .difference = {bern_cross_product(group, baseline) / (n1 * n0), {-1, 1}},
        .ratio = {(double)group.successes * n0 / ((double)baseline.successes * n1), {0, INFINITY}},
        .p_value = {NAN, NAN},
    };
}

/* The signed root of Pearson's chi-squared for equal probabilities. */
static double pearson_z(bern_counts group, bern_counts baseline) {
    double cross = bern_cross_product(group, baseline);
    if (cross == 0) return 0;
    uint64_t trials = group.trials + baseline.trials, successes = group.successes + baseline.successes;
    double margins = (double)group.trials * (double)baseline.trials * (double)successes * (double)(trials - successes);
    return cross * sqrt((double)trials / margins);
}

bern_status bern_compare(bern_counts group, bern_counts baseline, double level, bern_alternative alternative,
                         bern_comparison *out) {
    bern_confidence confidence;
    if (!bern_is_sample(group) || !bern_is_sample(baseline) || !bern_confidence_of(level, alternative, &confidence))
        return BERN_EDOMAIN;
    double trials = (double)(group.trials + baseline.trials), inflation = trials / (trials - 1);
    double target = bern_score_target(&confidence) * inflation;
    *out = bern_unbounded_comparison(group, baseline);
    out->p_value = bern_normal_p_value(pearson_z(group, baseline) / sqrt(inflation), alternative);
    bern_effect *difference = &out->difference, *ratio = &out->ratio;
    /* fmin and fmax only keep rounding from putting a bound out of order. */
    if (alternative != BERN_LESS) {
        difference->bounds.lower = fmax(-1, difference->estimate - difference_margin(group, baseline, target));
        ratio->bounds.lower = fmin(ratio->estimate, ratio_lower(group, baseline, target));
    }
    if (alternative != BERN_GREATER) {
        difference->bounds.upper = fmin(1, difference->estimate + difference_margin(baseline, group, target));
        ratio->bounds.upper = fmax(ratio->estimate, 1 / ratio_lower(baseline, group, target));
    }
    return BERN_OK;
}
