/* The anytime comparison of pairs.
 *
 * Testing by betting. Each pair gives a payoff of at least -1 whose mean is 0 if the effect is the one under test. The
 * wealth, the product over pairs of 1 + stake * payoff, is then a martingale however the two outcomes depend on each
 * other. The evidence is the mean wealth over several stakes. */
#include "compare/anytime.h"

/* The payoffs of each kind of pair. That of a loss is always -1. */
typedef struct {
    double gain, both, neither;
} payoffs;

/* With no difference, a stake of tanh(t / 2) tilts the log odds of a gain against a loss by t. */
static double log_wealth(const bern_changes *pairs, payoffs paid) {
    double logs[BERN_TILT_COUNT], weights[BERN_TILT_COUNT];
    for (size_t i = 0; i < BERN_TILT_COUNT; i++) {
        double stake = tanh(bern_tilts[i].size / 2);
        logs[i] = pairs->gains * log1p(stake * paid.gain) + pairs->losses * log1p(-stake) +
                  pairs->both * log1p(stake * paid.both) + pairs->neither * log1p(stake * paid.neither);
        weights[i] = bern_tilts[i].weight;
    }
    return bern_log_mixture(logs, weights, BERN_TILT_COUNT);
}

/* For outcomes y1 and y0, the payoff is (y1 - y0 - difference) / (1 + difference). */
static double against_difference(double difference, void *pairs) {
    double tie = -difference / (1 + difference);
    return log_wealth(pairs, (payoffs){.gain = (1 - difference) / (1 + difference), .both = tie, .neither = tie});
}

/* The payoff is y1 / ratio - y0. */
static double against_log_ratio(double log_ratio, void *pairs) {
    return log_wealth(pairs, (payoffs){.gain = exp(-log_ratio), .both = expm1(-log_ratio), .neither = 0});
}

bern_lower_bounds bern_anytime_pairs_lower(bern_changes pairs, const bern_confidence *confidence) {
    double n = bern_changes_total(pairs), ties = pairs.both + pairs.neither;
    double variance = (1 + ((pairs.gains + pairs.losses) * ties + 4 * pairs.gains * pairs.losses) / n) / (n * n);
    bern_evidence_curve difference =
        bern_difference_curve(against_difference, &pairs, bern_changes_difference(pairs), variance);
    bern_evidence_curve log_ratio = bern_log_ratio_curve(against_log_ratio, &pairs, bern_changes_groups(pairs));
    return (bern_lower_bounds){bern_evidence_bound(&difference, confidence),
                               exp(bern_evidence_bound(&log_ratio, confidence)), NAN};
}

bern_p_value bern_anytime_pairs_tail(bern_changes pairs, double margin) {
    if (bern_changes_difference(pairs) <= margin) return BERN_CERTAIN;
    return bern_evidence_p_value(against_difference(margin, &pairs));
}
