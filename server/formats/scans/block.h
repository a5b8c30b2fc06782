/* Operations on a block of 64 bytes, from which every scan is written once for all instruction sets. A mask has bit i
 * for byte i. The file of an instruction set defines:
 *
 *   KERNEL, KERNEL_NAME       its vector_kernel, and the name in that
 *   TARGET                    the attribute that enables the instructions
 *   bytes                     a vector of 16, 32 or 64 unsigned bytes
 *   look_up(table, indices)   table[index] in each lane, for a table of 16 bytes
 *   DELAYED(now, before, k)   in each lane, the byte that came k earlier
 *   lanes_equal(a, b)         a bit for each lane in which a == b
 *   lanes_below(a, b)         a bit for each lane in which a < b
 *   lanes_with(v, bit)        a bit for each lane that has that bit set
 *   glance                    a vector of 16 or 32 signed bytes, for a short look whose answer is needed soon
 *   glance_bits(v)            a bit for each lane of such a comparison that holds
 *   select_bits(word, mask)   as bits_select
 *   prefix_xor(bits)          bit i is the parity of bits 0 to i: of quotes, it is set from each opening one up to, and
 *                             without, its closing one */
#ifndef FORMATS_SCANS_BLOCK_H
#define FORMATS_SCANS_BLOCK_H

#include <string.h>

#include "formats/kernel/kernel.h"

#define INLINE static inline __attribute__((always_inline)) TARGET
#define UNROLLED _Pragma("GCC unroll 8")

enum { LANES = sizeof(bytes), BLOCK = 64 };
_Static_assert(BLOCK % LANES == 0 && BLOCK == 8 * sizeof(uint64_t), "a block is whole vectors, and its mask one word");

INLINE bytes load(const char *text) {
    bytes loaded;
    memcpy(&loaded, text, sizeof loaded);
    return loaded;
}

INLINE glance glance_at(const char *text) {
    glance loaded;
    memcpy(&loaded, text, sizeof loaded);
    return loaded;
}

INLINE bytes each_lane(uint8_t byte) { return (bytes){0} + byte; }

/* Each of these reads all 64 bytes. The compiler shares the loads between calls on one block. */

INLINE uint64_t block_equal(const char *block, uint8_t byte) {
    uint64_t mask = 0;
    UNROLLED for (unsigned at = 0; at < BLOCK; at += LANES) mask |= lanes_equal(load(block + at), each_lane(byte))
                                                                    << at;
    return mask;
}

INLINE uint64_t block_below(const char *block, uint8_t byte) {
    uint64_t mask = 0;
    UNROLLED for (unsigned at = 0; at < BLOCK; at += LANES) mask |= lanes_below(load(block + at), each_lane(byte))
                                                                    << at;
    return mask;
}

INLINE uint64_t block_not_ascii(const char *block) {
    uint64_t mask = 0;
    UNROLLED for (unsigned at = 0; at < BLOCK; at += LANES) mask |= lanes_with(load(block + at), 7) << at;
    return mask;
}

/* Appends `base` plus the place of each bit, and gives the new count. The list has room for 64 more. An instruction set
 * that can do this at once defines list_places; the others write a fixed number at a time, to spare a branch for each.
 */
INLINE size_t list_bits(uint16_t *list, size_t count, size_t base, uint64_t bits, unsigned at_a_time) {
    size_t total = count + (size_t)__builtin_popcountll(bits);
#ifdef list_places
    (void)at_a_time;
    list_places(list + count, base, bits);
#else
    const uint64_t stop = UINT64_C(1) << 63; /* ctz(0) is undefined, and gcc makes a branch of a test for it */
    do {
        UNROLLED for (unsigned i = 0; i < at_a_time; i++) {
            list[count++] = (uint16_t)(base + (size_t)__builtin_ctzll(bits | stop));
            bits &= bits - 1;
        }
    } while (bits);
#endif
    return total;
}

#endif
