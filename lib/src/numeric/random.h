/* Random bits from Philox4x64-10, which is counter-based, so a stream depends on neither threads nor vector width. Word
 * i of a stream is word i % 4 of the block with counter (i / 4, 0, 0, 0) under the key (seed, stream). */
#ifndef BERNOULLI_NUMERIC_RANDOM_H
#define BERNOULLI_NUMERIC_RANDOM_H

#include <stddef.h>
#include <stdint.h>

enum { BERN_RANDOM_WORDS = 64 }; /* made at a time, so that the blocks overlap in the CPU's pipeline */

typedef struct {
    uint64_t seed, stream, blocks_made;
    unsigned used;
    uint64_t words[BERN_RANDOM_WORDS];
} bern_random;

void bern_random_start(bern_random *random, uint64_t seed, uint64_t stream);

/* The next words that have not been made yet; `count` is a multiple of 4. */
void bern_random_fill(bern_random *random, uint64_t *words, size_t count);

static inline uint64_t bern_random_word(bern_random *random) {
    if (random->used == BERN_RANDOM_WORDS) {
        bern_random_fill(random, random->words, BERN_RANDOM_WORDS);
        random->used = 0;
    }
    return random->words[random->used++];
}

/* Strictly between 0 and 1, from the top 52 bits of a word: they become the fraction of a double in [1, 2). */
static inline double bern_uniform_of(uint64_t word) {
    union {
        uint64_t bits;
        double value;
    } one_to_two = {word >> 12 | UINT64_C(0x3ff) << 52};
    return one_to_two.value - (1 - 0x1p-53);
}

static inline double bern_random_uniform(bern_random *random) { return bern_uniform_of(bern_random_word(random)); }

/* Exactly uniform on 0..bound - 1: the top half of word * bound, without the 2^64 mod bound words that would make
 * some results likelier (Lemire's method). */
static inline uint64_t bern_random_below(bern_random *random, uint64_t bound) {
    for (;;) {
        __extension__ unsigned __int128 product = (unsigned __int128)bern_random_word(random) * bound;
        uint64_t fraction = (uint64_t)product;
        if (fraction >= bound || fraction >= -bound % bound) return (uint64_t)(product >> 64);
    }
}

#endif
