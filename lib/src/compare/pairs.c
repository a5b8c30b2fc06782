/* Paired outcomes: counting them, Tango's interval and McNemar's exact test. */
#include "compare/shared.h"
#include "numeric/distributions.h"

#include <math.h>

BERN_WITH_POPCOUNT static void add_pairs(const bern_outcome_bits *first, const bern_outcome_bits *second, size_t items,
                                         bern_pairs *pairs) {
    for (size_t word = 0; word * 64 < items; word++) {
        size_t left = items - word * 64;
        uint64_t whole = left < 64 ? (UINT64_C(1) << left) - 1 : UINT64_MAX;
        if (first->missing) whole &= ~first->missing[word];
        if (second->missing) whole &= ~second->missing[word];
        uint64_t a = first->successes[word], b = second->successes[word];
        pairs->both += (uint64_t)__builtin_popcountll(whole & a & b);
        pairs->first_only += (uint64_t)__builtin_popcountll(whole & a & ~b);
        pairs->second_only += (uint64_t)__builtin_popcountll(whole & ~a & b);
        pairs->neither += (uint64_t)__builtin_popcountll(whole & ~a & ~b);
    }
}

bern_pairs bern_count_pairs(bern_outcome_bits first, bern_outcome_bits second, size_t items) {
    bern_pairs pairs = {0};
    add_pairs(&first, &second, items, &pairs);
    return pairs;
}

static uint64_t total_of(bern_pairs pairs) { return pairs.both + pairs.first_only + pairs.second_only + pairs.neither; }

bern_counts bern_pairs_first(bern_pairs pairs) { return (bern_counts){pairs.both + pairs.first_only, total_of(pairs)}; }

bern_counts bern_pairs_second(bern_pairs pairs) {
    return (bern_counts){pairs.both + pairs.second_only, total_of(pairs)};
}

static bool valid_pairs(bern_pairs pairs) {
    bool sum_fits = (pairs.both | pairs.first_only | pairs.second_only | pairs.neither) <= BERN_MAX_TRIALS;
    return sum_fits && bern_is_sample(bern_pairs_first(pairs));
}

/* Tango (1998). Of n pairs, g gain, l lose and t tie. The likeliest shares with a lower difference than the one seen
 * are in the proportion g / (1 + r) : l / (1 - r) : t for some r in (0, 1]. Pearson's chi-squared for them is
 * r^2 (l (2g + t) / (1 - r) + g (2l + t) / (1 + r)) / n, and their difference is (g - l - chi^2 / r) / (n + chi^2). */
static double tango_lower(double gains, double losses, double ties, double target) {
    double n = gains + losses + ties;
    double r = bern_score_multiplier(losses * (2 * gains + ties) / n, gains * (2 * losses + ties) / n, 1, target);
    return fmax(-1, (gains - losses - target / r) / (n + target));
}

bern_status bern_compare_pairs(bern_pairs pairs, double level, bern_alternative alternative, bern_comparison *out) {
    bern_confidence confidence;
    if (!valid_pairs(pairs) || !bern_confidence_of(level, alternative, &confidence)) return BERN_EDOMAIN;
    double gains = (double)pairs.second_only, losses = (double)pairs.first_only;
    double ties = (double)(pairs.both + pairs.neither), target = bern_score_target(&confidence);
    double estimate = (gains - losses) / (gains + losses + ties);
    double lower = alternative == BERN_LESS ? -1 : tango_lower(gains, losses, ties, target);
    double upper = alternative == BERN_GREATER ? 1 : 0 - tango_lower(losses, gains, ties, target);
    *out = (bern_comparison){
        .difference = {estimate, {fmin(lower, estimate), fmax(upper, estimate)}},
        .ratio = {NAN, {NAN, NAN}},
        .p_value = bern_normal_p_value(gains == losses ? 0 : (gains - losses) / sqrt(gains + losses), alternative),
    };
    return BERN_OK;
}

bern_status bern_mcnemar_test(bern_pairs pairs, bern_alternative alternative, bern_p_value *out) {
    if (!valid_pairs(pairs)) return BERN_EDOMAIN;
    double gains = (double)pairs.second_only, losses = (double)pairs.first_only;
    if (alternative != BERN_TWO_SIDED)
        *out = bern_binomial_at_most(alternative == BERN_LESS ? gains : losses, gains + losses, 0.5);
    else if (fabs(gains - losses) <= 1) /* the two tails hold every count */
        *out = BERN_CERTAIN;
    else
        *out = bern_p_scaled(bern_binomial_at_most(fmin(gains, losses), gains + losses, 0.5), 2);
    return BERN_OK;
}
