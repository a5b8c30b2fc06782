/* A comparison that may be looked at after every trial. Each group's confidence sequence misses, ever, with a chance
 * of at most half the error rate, so both hold together with a chance of at least the level. */
#include "compare/shared.h"

#include <math.h>

/* In groups of 1e15 two bounds can agree in eight digits, so their difference needs more than a double holds of each.
 */
typedef struct {
    bern_chance rounded;
    double remainder; /* the bound is rounded.p + remainder */
} fine_bound;

/* The remainder is one more Newton step on the log of the p-value, whose slope in p is (x - n p) / (p q). */
static fine_bound lower_bound(bern_counts counts, const bern_confidence *confidence) {
    if (counts.successes == 0) return (fine_bound){{0, 1}, 0};
    bern_split split = bern_split_of(counts);
    bern_chance bound = bern_anytime_lower(split, confidence);
    double gap = confidence->log_alpha - bern_anytime_tail(split, bound).log;
    return (fine_bound){bound, gap * bound.p * bound.q / bern_excess(split, bound)};
}

static fine_bound upper_bound(bern_counts counts, const bern_confidence *confidence) {
    fine_bound of_failures = lower_bound(bern_flipped(counts), confidence);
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

bern_status bern_compare_anytime(bern_counts group, bern_counts baseline, double level, bern_alternative alternative,
                                 bern_comparison *out) {
    bern_confidence each;
    if (!bern_is_sample(group) || !bern_is_sample(baseline) || !bern_confidence_of(level, alternative, &each))
        return BERN_EDOMAIN;
    each.log_alpha -= M_LN2;
    *out = bern_unbounded_comparison(group, baseline);
    if (alternative != BERN_LESS) {
        fine_bound least = lower_bound(group, &each), most = upper_bound(baseline, &each);
        out->difference.bounds.lower = fmax(-1, difference_of(least, most));
        out->ratio.bounds.lower = least.rounded.p / most.rounded.p;
    }
    if (alternative != BERN_GREATER) {
        fine_bound most = upper_bound(group, &each), least = lower_bound(baseline, &each);
        out->difference.bounds.upper = fmin(1, difference_of(most, least));
        out->ratio.bounds.upper = most.rounded.p / least.rounded.p;
    }
    return BERN_OK;
}
