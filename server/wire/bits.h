/* Arrays of bits: bit i is bit i % 64 of word i / 64. */
#ifndef WIRE_BITS_H
#define WIRE_BITS_H

#include <stddef.h>
#include <stdint.h>

static inline unsigned bit_count(uint64_t word) { return (unsigned)__builtin_popcountll(word); }

/* Appends up to 64 bits to an array of `length` bits. The rest of its last word must be 0, and there must be room for
 * one word after that. Both still hold afterwards if `bits` has no more bits set than are meant. */
static inline void bits_append(uint64_t *words, size_t length, uint64_t bits) {
    words[length / 64] |= bits << length % 64;
    words[length / 64 + 1] = bits >> 1 >> (63 - length % 64);
}

/* The same for `count` bits of an array, the rest of whose last word is 0. */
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
