/* Adds outcomes to a tally 64 at a time, by counting bits. */
#include "bernoulli/tally.h"
#include "numeric/integers.h"

#define INLINE static inline __attribute__((always_inline))

INLINE uint64_t ones_in(uint64_t word) { return (uint64_t)__builtin_popcountll(word); }

/* The sum of the indices of the set bits. Mask k selects the indices whose bit k is set. */
INLINE uint64_t index_sum(uint64_t word) {
    return ones_in(word & 0xaaaaaaaaaaaaaaaa) + 2 * ones_in(word & 0xcccccccccccccccc) +
           4 * ones_in(word & 0xf0f0f0f0f0f0f0f0) + 8 * ones_in(word & 0xff00ff00ff00ff00) +
           16 * ones_in(word & 0xffff0000ffff0000) + 32 * ones_in(word >> 32);
}

INLINE void add_word(bern_tally *tally, uint64_t word, unsigned count) {
    uint64_t used = ~UINT64_C(0) >> (64 - count);
    word &= used;
    tally->runs += ones_in((word ^ (word << 1 | tally->last)) & used);
    tally->last = word >> (count - 1);
    tally->position_sum += ones_in(word) * tally->counts.trials + index_sum(word); /* under 2^60 */
    tally->counts.successes += ones_in(word);
    tally->counts.trials += count;
}

BERN_WITH_POPCOUNT static void add_words(bern_tally *tally, const uint64_t *words, size_t count) {
    bern_tally sum = *tally;
    if (sum.counts.trials == 0 && count > 0) sum.last = !(words[0] & 1); /* the first outcome starts a run */
    for (; count >= 64; count -= 64) add_word(&sum, *words++, 64);
    if (count > 0) add_word(&sum, *words, (unsigned)count);
    *tally = sum;
}

void bern_tally_add(bern_tally *tally, const uint64_t *words, size_t count) { add_words(tally, words, count); }
