/* Melded intervals (Fay, Proschan and Brittain; Fay and Lumbard), for independent groups and for pairs.
 *
 * The exact bounds of x successes and y failures are quantiles of L ~ Beta(x, y + 1) and U ~ Beta(x + 1, y), which are
 * the points 0 and 1 where a shape is 0. A melded lower bound is the same quantile of a contrast between the group's L
 * and the baseline's U. */
#include "compare/contrasts.h"
#include "compare/fisher.h"
#include "compare/methods.h"
#include "numeric/distributions.h"

static bern_split lower_shape(bern_split counts) { return (bern_split){counts.x, counts.y + 1, counts.n + 1}; }
static bern_split upper_shape(bern_split counts) { return (bern_split){counts.x + 1, counts.y, counts.n + 1}; }

static bern_chance exact_lower(bern_split counts, const bern_confidence *confidence) {
    return counts.x > 0 ? bern_exact_lower(counts, confidence) : (bern_chance){0, 1};
}

static bern_chance exact_upper(bern_split counts, const bern_confidence *confidence) {
    return bern_opposite(exact_lower(bern_swapped(counts), confidence));
}

/* P(L <= p), for any p. */
static bern_p_value lower_tail(bern_split counts, bern_chance chance) {
    return chance.q > 0 ? bern_binomial_tail(counts, chance) : BERN_CERTAIN;
}

/* P(U >= size), for any size. */
static bern_p_value upper_tail(bern_split counts, double size) {
    return lower_tail(bern_swapped(counts), bern_opposite(bern_chance_of(size)));
}

static bool is_significant(bern_p_value tail, const bern_confidence *confidence) {
    return bern_p_scaled(tail, 2).log < confidence->log_twice_tail;
}

/* ---- Independent groups ---- */

static bern_p_value groups_tail(bern_two_groups groups, double margin) {
    bern_split group = groups.group, baseline = groups.baseline;
    if (group.x == 0) return upper_tail(baseline, -margin);
    if (baseline.y == 0) return lower_tail(group, (bern_chance){1 + margin, -margin});
    if (margin == 0) return bern_fisher_tail(group, baseline);
    return bern_difference_tail(lower_shape(group), upper_shape(baseline), margin);
}

static bool is_above(bern_two_groups groups, const bern_confidence *confidence) {
    return bern_difference(groups) > 0 && is_significant(groups_tail(groups, 0), confidence);
}

static double difference_lower(bern_two_groups groups, const bern_confidence *confidence) {
    bern_split group = groups.group, baseline = groups.baseline;
    if (group.x == 0) return -bern_chance_value(exact_upper(baseline, confidence));
    if (baseline.y == 0) return -exact_lower(group, confidence).q;
    double bound = bern_difference_lower(lower_shape(group), upper_shape(baseline), confidence);
    return bern_on_the_side(bound, 0, is_above(groups, confidence));
}

static bern_lower_bounds groups_lower(bern_two_groups groups, const bern_confidence *confidence) {
    bern_split group = groups.group, baseline = groups.baseline;
    double difference = difference_lower(groups, confidence);
    if (group.x == 0) return (bern_lower_bounds){difference, 0, 0};
    if (baseline.y == 0) return (bern_lower_bounds){difference, bern_chance_value(exact_lower(group, confidence)), 0};
    bern_split x = lower_shape(group), y = upper_shape(baseline);
    return (bern_lower_bounds){
        .difference = difference,
        .ratio = bern_on_the_side(bern_ratio_lower(x, y, confidence), 1, difference > 0),
        .odds_ratio = bern_on_the_side(bern_odds_ratio_lower(x, y, confidence), 1, difference > 0),
    };
}

/* ---- Pairs ----
 * The difference is S (2 B - 1), where B is the L of the gains among the pairs that differ. S is the L of those pairs
 * among all for a difference above 0, and their U for one below. */

static bern_split differing_of(bern_changes pairs) {
    return (bern_split){pairs.gains + pairs.losses, pairs.both + pairs.neither, bern_changes_total(pairs)};
}

static bern_split gaining_of(bern_changes pairs) {
    return (bern_split){pairs.gains, pairs.losses, pairs.gains + pairs.losses};
}

static bern_p_value pairs_tail(bern_changes pairs, double margin) {
    bern_split differing = differing_of(pairs), gaining = gaining_of(pairs);
    if (gaining.x == 0) return upper_tail(differing, -margin);
    if (margin == 0 || (margin < 0 && differing.y == 0))
        return lower_tail(gaining, (bern_chance){(1 + margin) / 2, (1 - margin) / 2});
    bern_split share = margin > 0 ? lower_shape(differing) : upper_shape(differing);
    return bern_net_gain_tail(share, lower_shape(gaining), margin);
}

static double pairs_difference_lower(bern_changes pairs, const bern_confidence *confidence) {
    bern_split differing = differing_of(pairs), gaining = gaining_of(pairs);
    if (gaining.x == 0) return -bern_chance_value(exact_upper(differing, confidence));
    if (is_significant(pairs_tail(pairs, 0), confidence))
        return bern_net_gain_lower(lower_shape(differing), lower_shape(gaining), 1, confidence);
    if (differing.y == 0) return fmin(0, 2 * exact_lower(gaining, confidence).p - 1);
    return bern_net_gain_lower(upper_shape(differing), lower_shape(gaining), -1, confidence);
}

static bern_lower_bounds pairs_lower(bern_changes pairs, const bern_confidence *confidence) {
    return (bern_lower_bounds){pairs_difference_lower(pairs, confidence), NAN, NAN};
}

const bern_comparison_row bern_melded_comparison = {
    .groups_name = "melded",
    .pairs_name = "melded",
    .groups_lower = groups_lower,
    .groups_difference_lower = difference_lower,
    .groups_tail = groups_tail,
    .pairs_lower = pairs_lower,
    .pairs_tail = pairs_tail,
    .work = 60e3,
};
