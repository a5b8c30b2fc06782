/* Paired outcomes: counting them, and McNemar's exact test. */
#include "compare/methods.h"
#include "numeric/distributions.h"
#include "numeric/integers.h"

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

bool bern_are_pairs(bern_pairs pairs) {
    bool sum_fits = pairs.both <= BERN_MAX_TRIALS && pairs.first_only <= BERN_MAX_TRIALS &&
                    pairs.second_only <= BERN_MAX_TRIALS && pairs.neither <= BERN_MAX_TRIALS;
    return sum_fits && bern_is_sample(bern_pairs_first(pairs));
}

bern_status bern_mcnemar_test(bern_pairs pairs, bern_alternative alternative, bern_p_value *out) {
    if (!bern_are_pairs(pairs) || alternative > BERN_GREATER) return BERN_EDOMAIN;
    double gains = (double)pairs.second_only, losses = (double)pairs.first_only;
    if (alternative != BERN_TWO_SIDED)
        *out = bern_binomial_at_most(alternative == BERN_LESS ? gains : losses, gains + losses, 0.5);
    else if (fabs(gains - losses) <= 1) /* the two tails together hold every count, so p is 1 */
        *out = BERN_CERTAIN;
    else
        *out = bern_p_scaled(bern_binomial_at_most(fmin(gains, losses), gains + losses, 0.5), 2);
    return BERN_OK;
}
