/* The scan of an array of outcomes that are words, or boxed as in [[1], [0]]. It knows no spelling of its own: it looks
 * for the bytes of elements that the tokenizer has read before. */
#include "base/bits.h"
#include "formats/scans/block.h"

_Static_assert((int)LONGEST_SPELLING < BLOCK, "an element ends in the block in which it starts, or in the next");

/* Where the spelling starts. Reads up to LONGEST_SPELLING bytes past the block. */
INLINE uint64_t spelling_starts(const char *block, const struct outcome_spelling *spelling) {
    bytes differences[BLOCK / LANES] = {0};
    for (size_t i = 0; i <= spelling->length; i++) {
        bytes wanted = each_lane((uint8_t)spelling->text[i]);
        UNROLLED for (size_t at = 0; at < BLOCK; at += LANES) differences[at / LANES] |= load(block + at + i) ^ wanted;
    }
    uint64_t starts = 0;
    UNROLLED for (size_t at = 0; at < BLOCK; at += LANES) starts |= lanes_equal(differences[at / LANES], (bytes){0})
                                                                    << at;
    return starts;
}

static TARGET size_t scan_spellings(const char *text, size_t length, const outcome_spellings *spellings,
                                    outcome_batch *batch) {
    uint64_t next_ends = 1, last_ones = 0, last_gaps = 0, any_gaps = 0;
    size_t count = 0, at = 0;
    for (; length - at >= BLOCK + LONGEST_SPELLING && count < (size_t)64 * OUTCOME_BATCH_WORDS; at += BLOCK) {
        uint64_t starts = 0, ends = next_ends, ones = 0, gaps = 0;
        next_ends = 0;
        for (const struct outcome_spelling *one = spellings->known; one < spellings->known + spellings->count; one++) {
            uint64_t found = spelling_starts(text + at, one);
            starts |= found;
            ends |= found << one->length;
            next_ends |= found >> (BLOCK - one->length);
            ones |= one->is_one ? found : 0;
            gaps |= one->is_gap ? found : 0;
        }
        /* The elements must start just where others end. Only those that end by the first breach are taken. */
        uint64_t breaches = starts ^ ends;
        if (breaches) {
            uint64_t sound = breaches ^ (breaches - 1);
            next_ends = ends & sound ? UINT64_C(1) << (63 - __builtin_clzll(ends & sound)) : ends & -ends;
            starts &= ends & (next_ends - 1);
        }
        unsigned found = bit_count(starts);
        last_ones = bits_append(batch->ones, count, last_ones, select_bits(ones, starts), found);
        last_gaps = bits_append(batch->gaps, count, last_gaps, select_bits(gaps, starts), found);
        any_gaps |= gaps;
        count += found;
        if (breaches) break;
    }
    batch->ones[count / 64] = last_ones;
    batch->gaps[count / 64] = last_gaps;
    batch->may_have_gaps = any_gaps != 0;
    batch->count = count;
    return at + (size_t)__builtin_ctzll(next_ends);
}
