/* Arrays of bits: bit i is bit i % 64 of word i / 64. */
#ifndef BASE_BITS_H
#define BASE_BITS_H

#include <stddef.h>
#include <stdint.h>

static inline unsigned bit_count(uint64_t word) { return (unsigned)__builtin_popcountll(word); }

/* Appends `count` bits, fewer than 64, to an array of `length` bits. Its unfinished word is not stored but passed as
 * `last`, and returned, so that a loop can keep it in a register. */
static inline uint64_t bits_append(uint64_t *words, size_t length, uint64_t last, uint64_t bits, unsigned count) {
    unsigned used = length % 64;
    words[length / 64] = last |= bits << used;
    uint64_t overflow = bits >> 1 >> (63 - used), is_finished = -(uint64_t)((used + count) / 64);
    return overflow | (last & ~is_finished);
}

/* Appends `count` bits of an array. In both arrays the rest of the last word is 0, and `words` has room for one more.
 */
static inline void bits_append_all(uint64_t *words, size_t length, const uint64_t *bits, size_t count) {
    unsigned shift = length % 64;
    words += length / 64;
    uint64_t carried = *words;
    for (const uint64_t *end = bits + (count + 63) / 64; bits < end; bits++) {
        uint64_t word = *bits;
        *words++ = carried | word << shift;
        carried = word >> 1 >> (63 - shift);
    }
    *words = carried;
}

/* The bits of `word` that `mask` selects, packed at the low end. Takes a step for each bit that the mask drops. */
static inline uint64_t bits_select(uint64_t word, uint64_t mask) {
    for (uint64_t dropped = ~mask; dropped; dropped = (dropped & (dropped - 1)) >> 1) {
        uint64_t below = (dropped - 1) & ~dropped;
        word = (word & below) | (word >> 1 & ~below);
    }
    return word;
}

#endif
