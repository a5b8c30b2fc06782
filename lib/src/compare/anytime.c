/* A comparison that may be looked at after every trial. Each group's confidence sequence misses, ever, with a chance
 * of at most half the error rate, so both hold together with a chance of at least the level. */
#include "compare/methods.h"

#include <math.h>

/* In groups of 1e15 two bounds can agree in eight digits, so their difference needs more than a double holds of each.
 */
typedef struct {
    bern_chance rounded;
    double remainder; /* the bound is rounded.p + remainder */
} fine_bound;

/* The remainder is one more Newton step on the log of the p-value, whose slope in p is (x - n p) / (p q). */
static fine_bound lower_bound(bern_split split, const bern_confidence *confidence) {
    if (split.x == 0) return (fine_bound){{0, 1}, 0};
    bern_chance bound = bern_anytime_lower(split, confidence);
    double gap = confidence->log_alpha - bern_anytime_tail(split, bound).log;
    return (fine_bound){bound, gap * bound.p * bound.q / bern_excess(split, bound)};
}

static fine_bound upper_bound(bern_split counts, const bern_confidence *confidence) {
    fine_bound of_failures = lower_bound(bern_swapped(counts), confidence);
    return (fine_bound){bern_opposite(of_failures.rounded), -of_failures.remainder};
}

static double above_half(bern_chance chance) { return chance.p <= chance.q ? chance.p - 0.5 : 0.5 - chance.q; }

/* Subtracts whichever of p and q define the two values, which is exact where they are close. */
static double difference_of(fine_bound minuend, fine_bound subtrahend) {
    bern_chance a = minuend.rounded, b = subtrahend.rounded;
    double rest = minuend.remainder - subtrahend.remainder;
    if (a.p <= a.q && b.p <= b.q) return a.p - b.p + rest;
    if (a.p > a.q && b.p > b.q) return b.q - a.q + rest;
    return above_half(a) - above_half(b) + rest;
}

static bern_lower_bounds groups_lower(bern_two_groups groups, const bern_confidence *confidence) {
    bern_confidence each = *confidence;
    each.log_alpha -= M_LN2;
    fine_bound least = lower_bound(groups.group, &each), most = upper_bound(groups.baseline, &each);
    double ratio = least.rounded.p / most.rounded.p;
    return (bern_lower_bounds){difference_of(least, most), ratio, ratio * most.rounded.q / least.rounded.q};
}

static bern_lower_bounds pairs_lower(bern_changes pairs, const bern_confidence *confidence) {
    bern_lower_bounds bounds = groups_lower(bern_changes_groups(pairs), confidence);
    bounds.odds_ratio = NAN;
    return bounds;
}

static bern_p_value groups_tail(bern_two_groups groups, double margin) {
    (void)groups, (void)margin;
    return (bern_p_value){NAN, NAN};
}

static bern_p_value pairs_tail(bern_changes pairs, double margin) {
    return groups_tail(bern_changes_groups(pairs), margin);
}

const bern_comparison_row bern_anytime_comparison = {
    "anytime", "anytime", groups_lower, groups_tail, pairs_lower, pairs_tail, 1,
};

bern_status bern_compare_anytime(bern_counts group, bern_counts baseline, double level, bern_alternative alternative,
                                 bern_comparison *out) {
    bern_compare_options options = {.method = BERN_ANYTIME, .level = level, .alternative = alternative};
    return bern_compare_groups(group, baseline, &options, out);
}
