/* The anytime comparison of independent groups.
 *
 * Against a point (p1, p0), a tilt multiplies each group's odds by some m. Its likelihood ratio, the product over both
 * groups of m^x / (q + p m)^n, is a martingale whichever group each trial goes to. The evidence averages these, and
 * gives a small weight to each group's own uniform mixture, 1 / ((n + 1) P(X = x)), and to the product of the two.
 * Those rule out far points, and take over where the split is far from the planned one.
 *
 * The log of each term is convex in (p1, p0), and so the log of the evidence is. The points with a given difference or
 * ratio form a segment, and the evidence against that effect is the least on it. Tangents bound that from below. */
#include "compare/anytime.h"
#include "numeric/roots.h"

#define UNIFORM_WEIGHT 0.015 /* of each of the three */
#define MAX_LOG_ODDS 200     /* of a place on a segment */
#define SLACK 1e-10          /* by how much a search may underestimate the log of the evidence */

enum { GROUP, BASELINE, ARMS };
enum { TILTS = 2 * BERN_TILT_COUNT, UNIFORM_OF_ARM = TILTS, UNIFORM_OF_BOTH = UNIFORM_OF_ARM + ARMS, TERMS };

/* ---- The evidence against a point ---- */

/* A multiplier m of the odds: m - 1, 1 / m - 1 and log m. */
typedef struct {
    double gain, inverse_gain, log;
} multiplier;

typedef struct {
    bern_split counts[ARMS];
    multiplier tilts[TILTS][ARMS];
    double log_uniform_peak[ARMS]; /* log((n + 1) P(X = x)) at p = x / n */
    double shift;                  /* from the likely place to where the last search ended; the next starts there */
} evidence;

static multiplier multiplier_of(double gain) { return (multiplier){gain, -gain / (1 + gain), log1p(gain)}; }

static multiplier inverse_of(multiplier m) { return (multiplier){m.inverse_gain, m.gain, -m.log}; }

/* A tilt is shared between the groups so that, at the planned split, it keeps the expected total of rare successes. Its
 * ratio is then the same all along a difference's segment, so the evidence is as strong at every point of it. A second
 * tilt of the same size does that for rare failures. */
static void start_evidence(evidence *self, bern_two_groups groups) {
    self->counts[GROUP] = groups.group;
    self->counts[BASELINE] = groups.baseline;
    self->shift = 0;
    for (int arm = 0; arm < ARMS; arm++)
        self->log_uniform_peak[arm] = log1p(self->counts[arm].n) + bern_binomial_log_peak(self->counts[arm]);
    for (size_t i = 0; i < BERN_TILT_COUNT; i++) {
        double gain = expm1(bern_tilts[i].size), own = groups.planned.p * gain, other = groups.planned.q * gain;
        multiplier *of_successes = self->tilts[2 * i], *of_failures = self->tilts[2 * i + 1];
        of_successes[GROUP] = multiplier_of(other / (1 + own));
        of_successes[BASELINE] = multiplier_of(-own / (1 + own));
        of_failures[GROUP] = inverse_of(multiplier_of(-other / (1 + other)));
        of_failures[BASELINE] = inverse_of(multiplier_of(own / (1 + other)));
    }
}

/* The log of each term, with its derivatives as each p moves by `velocity`. */
typedef struct {
    double logs[TERMS], slopes[TERMS], curvatures[TERMS];
} terms;

/* Written in the rarer outcome, whose probability has all its digits. */
static void add_tilts(terms *sum, const evidence *self, int arm, bern_chance chance, double velocity) {
    bern_split counts = self->counts[arm];
    bool by_failures = chance.q < chance.p;
    double rare = by_failures ? chance.q : chance.p, seen = by_failures ? counts.y : counts.x;
    if (by_failures) velocity = -velocity;
    for (size_t i = 0; i < TILTS; i++) {
        multiplier m = by_failures ? inverse_of(self->tilts[i][arm]) : self->tilts[i][arm];
        double rate = velocity * m.gain / (1 + rare * m.gain);
        sum->logs[i] += seen * m.log - counts.n * log1p(rare * m.gain);
        sum->slopes[i] -= counts.n * rate;
        sum->curvatures[i] += counts.n * rate * rate;
    }
}

static void add_uniform(terms *sum, const evidence *self, int arm, bern_chance chance, double velocity) {
    bern_split counts = self->counts[arm];
    double over_p = velocity / chance.p, over_q = velocity / chance.q;
    int own = UNIFORM_OF_ARM + arm;
    sum->logs[own] = bern_binomial_drop(counts, chance) - self->log_uniform_peak[arm];
    sum->slopes[own] = -bern_excess(counts, chance) * over_p / chance.q;
    sum->curvatures[own] = counts.x * over_p * over_p + counts.y * over_q * over_q;
    sum->logs[UNIFORM_OF_BOTH] += sum->logs[own];
    sum->slopes[UNIFORM_OF_BOTH] += sum->slopes[own];
    sum->curvatures[UNIFORM_OF_BOTH] += sum->curvatures[own];
}

static double weight_of(size_t term) {
    return term < TILTS ? (1 - 3 * UNIFORM_WEIGHT) / 2 * bern_tilts[term / 2].weight : UNIFORM_WEIGHT;
}

static bern_slope log_evidence_at(const evidence *self, const bern_chance point[ARMS], const double velocity[ARMS]) {
    terms each = {0};
    for (int arm = 0; arm < ARMS; arm++) {
        add_tilts(&each, self, arm, point[arm], velocity[arm]);
        add_uniform(&each, self, arm, point[arm], velocity[arm]);
    }
    double shares[TERMS];
    for (size_t i = 0; i < TERMS; i++) shares[i] = weight_of(i);
    bern_slope all = {.value = bern_log_mixture(each.logs, shares, TERMS)};
    for (size_t i = 0; i < TERMS; i++) all.slope += shares[i] * each.slopes[i];
    for (size_t i = 0; i < TERMS; i++) {
        double deviation = each.slopes[i] - all.slope;
        all.curvature += shares[i] * (each.curvatures[i] + deviation * deviation);
    }
    return all;
}

/* ---- The least evidence on a segment ---- */

/* From its start to its end, each p rises from `first_p` by `rise`, and each q falls to `last_q`. */
typedef struct {
    evidence *against;
    double first_p[ARMS], rise[ARMS], last_q[ARMS];
} segment;

/* A place on the segment is logit u, where u is the fraction of the way along it. Derivatives are with respect to u. */
typedef struct {
    bern_chance way;
    bern_slope log_evidence;
} tangent;

static tangent tangent_at(const segment *line, double place) {
    bern_chance way = bern_shifted((bern_split){1, 1, 2}, place), point[ARMS];
    for (int arm = 0; arm < ARMS; arm++)
        point[arm] =
            (bern_chance){line->first_p[arm] + way.p * line->rise[arm], line->last_q[arm] + way.q * line->rise[arm]};
    return (tangent){way, log_evidence_at(line->against, point, line->rise)};
}

/* How far the tangent falls before the segment ends. */
static double fall_to_end(tangent at) {
    double slope = at.log_evidence.slope;
    return slope > 0 ? slope * at.way.p : -slope * at.way.q;
}

static bern_slope slope_at(double place, const void *line) {
    tangent at = tangent_at(line, place);
    if (fall_to_end(at) < SLACK) return (bern_slope){.value = 0};
    return (bern_slope){.value = at.log_evidence.slope, .slope = at.log_evidence.curvature * at.way.p * at.way.q};
}

/* The place at which the expected successes are about those that were seen. */
static double likely_place(const segment *line) {
    double successes = 0, failures = 0;
    for (int arm = 0; arm < ARMS; arm++) {
        bern_split counts = line->against->counts[arm];
        successes += counts.x - counts.n * line->first_p[arm];
        failures += counts.y - counts.n * line->last_q[arm];
    }
    return log(fmax(successes, 0.5) / fmax(failures, 0.5));
}

/* A convex function lies above its tangents, so this is at most the true least value wherever the search ended. The log
 * of the evidence bends by about the count of the rarer outcome, which says how close the two tangents must be. */
static double least_log_evidence(const segment *line) {
    evidence *self = line->against;
    double rarer = 1;
    for (int arm = 0; arm < ARMS; arm++) rarer += fmin(self->counts[arm].x, self->counts[arm].y);
    double span = sqrt(SLACK / rarer), likely = likely_place(line);
    double place = bern_root_until(slope_at, line, -MAX_LOG_ODDS, MAX_LOG_ODDS, likely + self->shift, span);
    self->shift = place - likely;
    tangent before = tangent_at(line, place - span), after = tangent_at(line, place + span);
    if (before.log_evidence.slope >= 0) return before.log_evidence.value - fall_to_end(before);
    if (after.log_evidence.slope <= 0) return after.log_evidence.value - fall_to_end(after);
    double between = after.way.p * before.way.q - before.way.p * after.way.q;
    return before.log_evidence.value + before.log_evidence.slope * between;
}

static double against_difference(double difference, void *context) {
    double above = fmax(difference, 0), below = fmax(-difference, 0), rise = 1 - fabs(difference);
    return least_log_evidence(
        &(segment){context, .first_p = {above, below}, .rise = {rise, rise}, .last_q = {below, above}});
}

static double against_log_ratio(double log_ratio, void *context) {
    segment line = {context, .rise = {1, 1}};
    int lesser = log_ratio < 0 ? GROUP : BASELINE;
    line.rise[lesser] = exp(-fabs(log_ratio));
    line.last_q[lesser] = -expm1(-fabs(log_ratio));
    return least_log_evidence(&line);
}

/* ---- Bounds and the tail ---- */

static double rough_variance(bern_split counts) { return (counts.x + 1) * (counts.y + 1) / pow(counts.n + 1, 3); }

double bern_anytime_difference_lower(bern_two_groups groups, const bern_confidence *confidence) {
    evidence self;
    start_evidence(&self, groups);
    bern_evidence_curve curve = bern_difference_curve(against_difference, &self, bern_difference(groups),
                                                      rough_variance(groups.group) + rough_variance(groups.baseline));
    return bern_evidence_bound(&curve, confidence);
}

static double ratio_lower(bern_two_groups groups, const bern_confidence *confidence) {
    evidence self;
    start_evidence(&self, groups);
    bern_evidence_curve curve = bern_log_ratio_curve(against_log_ratio, &self, groups);
    return exp(bern_evidence_bound(&curve, confidence));
}

/* The odds ratio is (p1 / p0) (q0 / q1). Its own curves are not segments, but each factor has a bound, and the two hold
 * together: exchanging both the groups and the outcomes leaves the evidence as it is. */
bern_lower_bounds bern_anytime_groups_lower(bern_two_groups groups, const bern_confidence *confidence) {
    bern_two_groups mirrored = {bern_swapped(groups.baseline), bern_swapped(groups.group),
                                bern_opposite(groups.planned)};
    double ratio = ratio_lower(groups, confidence);
    return (bern_lower_bounds){bern_anytime_difference_lower(groups, confidence), ratio,
                               ratio * ratio_lower(mirrored, confidence)};
}

/* At the estimates no likelihood ratio is above 1. By convexity, evidence above 1 on the margin's segment therefore
 * holds for every lower difference too. */
bern_p_value bern_anytime_groups_tail(bern_two_groups groups, double margin) {
    if (bern_difference(groups) <= margin) return BERN_CERTAIN;
    evidence self;
    start_evidence(&self, groups);
    return bern_evidence_p_value(against_difference(margin, &self));
}
