/* What the anytime comparisons of groups and of pairs share: the tilts, and the way from evidence to a bound. */
#include "compare/anytime.h"

#include <float.h>

#include "numeric/roots.h"

#define USUAL_REACH 3.6   /* standard errors from an estimate to its bound */
#define SPARE 5e-9        /* the log evidence at a bound exceeds what it needs by about this much */
#define NEGLIGIBLE (-40)  /* the log of a term, against the largest */
#define MAX_LOG_RATIO 200 /* beyond any bound: the farthest is near 2 log(n) - log(1 - level) */

/* The sizes and weights of the mixture. The most powerful tilt is about 3.5 standard errors of the log odds ratio.
 * Sizes that halve at each step give intervals under 1% wider than a continuous mixture would. Most of the weight is on
 * the sizes that suit 30 to 300,000 events, and the smallest sizes serve larger samples. */
const bern_tilt bern_tilts[BERN_TILT_COUNT] = {
    {4, 0.04},        {2, 0.08},        {1, 0.11},        {0x1p-1, 0.125},  {0x1p-2, 0.125},
    {0x1p-3, 0.11},   {0x1p-4, 0.10},   {0x1p-5, 0.085},  {0x1p-6, 0.075},  {0x1p-7, 0.07},
    {0x1p-8, 0.035},  {0x1p-9, 0.015},  {0x1p-10, 0.008}, {0x1p-11, 0.006}, {0x1p-12, 0.004},
    {0x1p-13, 0.003}, {0x1p-14, 0.003}, {0x1p-16, 0.002}, {0x1p-18, 0.002}, {0x1p-20, 0.002},
};

/* The two-sided evidence is the mean of the evidence for each side. The side away from the estimate adds next to
 * nothing and is left out, which is safe. */
const bern_comparison_row bern_anytime_comparison = {
    .groups_name = "anytime",
    .pairs_name = "anytime",
    .groups_lower = bern_anytime_groups_lower,
    .groups_difference_lower = bern_anytime_difference_lower,
    .groups_tail = bern_anytime_groups_tail,
    .pairs_lower = bern_anytime_pairs_lower,
    .pairs_tail = bern_anytime_pairs_tail,
    .work = 200e3,
};

double bern_log_mixture(const double *logs, double *weights, size_t count) {
    double largest = logs[0], sum = 0;
    for (size_t i = 1; i < count; i++)
        if (logs[i] > largest) largest = logs[i];
    for (size_t i = 0; i < count; i++) {
        weights[i] *= logs[i] - largest > NEGLIGIBLE ? exp(logs[i] - largest) : 0;
        sum += weights[i];
    }
    for (size_t i = 0; i < count; i++) weights[i] /= sum;
    return largest + log(sum);
}

bern_evidence_curve bern_difference_curve(bern_log_evidence *log_evidence, void *context, double estimate,
                                          double variance) {
    return (bern_evidence_curve){log_evidence, context, -1, estimate, estimate, sqrt(variance)};
}

bern_evidence_curve bern_log_ratio_curve(bern_log_evidence *log_evidence, void *context, bern_two_groups groups) {
    bern_split group = groups.group, baseline = groups.baseline;
    double x1 = fmax(group.x, 0.5), x0 = fmax(baseline.x, 0.5);
    double centre = log(x1 * baseline.n / (x0 * group.n));
    double variance = (group.y + 1) / (x1 * group.n) + (baseline.y + 1) / (x0 * baseline.n);
    double estimate = centre;
    if (baseline.x == 0) estimate = INFINITY;
    if (group.x == 0) estimate = -INFINITY;
    return (bern_evidence_curve){log_evidence, context, -INFINITY, estimate, centre, sqrt(variance)};
}

typedef struct {
    const bern_evidence_curve *curve;
    double enough; /* the log of the evidence that rules an effect out */
} bound_equation;

static double effect_at(const bern_evidence_curve *curve, double reach) { return curve->centre - reach * curve->error; }

static double spare_evidence(const bound_equation *equation, double reach) {
    const bern_evidence_curve *curve = equation->curve;
    double effect = effect_at(curve, reach);
    if (effect <= curve->least) return INFINITY;
    if (effect >= curve->estimate) return -INFINITY;
    return curve->log_evidence(effect, curve->context) - equation->enough;
}

/* Beyond the bound the log of the evidence grows about as a square, so the search works on its square root. */
static bern_slope gap_at(double reach, const void *equation) {
    double gap = spare_evidence(equation, reach) - SPARE;
    if (fabs(gap) < SPARE / 2) return (bern_slope){.value = 0};
    return (bern_slope){.value = gap > 0 ? 4 * (sqrt(4 + gap) - 2) : gap};
}

double bern_evidence_bound(const bern_evidence_curve *curve, const bern_confidence *confidence) {
    if (curve->estimate <= curve->least) return curve->least;
    bound_equation equation = {curve, M_LN2 - confidence->log_twice_tail};
    double nearest = (curve->centre - fmin(curve->estimate, MAX_LOG_RATIO)) / curve->error;
    double farthest = (curve->centre - fmax(curve->least, -MAX_LOG_RATIO)) / curve->error;
    double start = fmin(USUAL_REACH, 0.9 * farthest);
    double reach = bern_root(gap_at, &equation, nearest, farthest, start), step = 0;
    /* Rounding may leave the root a little inside, so step outwards until the evidence is there. */
    while (reach + step < farthest && spare_evidence(&equation, reach + step) < 0) step = 4 * step + DBL_EPSILON;
    return reach + step < farthest ? fmax(curve->least, effect_at(curve, reach + step)) : curve->least;
}
