/* The kernels, compiled for NEON. */
#ifdef __aarch64__
#include <arm_neon.h>

#define KERNEL neon_kernel
#define KERNEL_NAME "neon"
#define TARGET
typedef uint8_t bytes __attribute__((vector_size(16)));

/* NEON has no instruction that gathers a bit from each lane, so give each lane its own bit and add them up. */
static inline uint64_t set_lanes(bytes all_or_nothing) {
    uint8x16_t bits = (uint8x16_t)(all_or_nothing & (bytes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128});
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

/* A step for each selected bit that is set, of which there are fewer here than bits dropped. */
static inline uint64_t select_bits(uint64_t word, uint64_t mask) {
    uint64_t packed = 0;
    for (word &= mask; word; word &= word - 1) packed |= UINT64_C(1) << __builtin_popcountll(mask & (word - 1) & ~word);
    return packed;
}

/* Carry-less multiplication is optional on ARM, so double the reach six times. */
static inline uint64_t prefix_xor(uint64_t bits) {
    for (unsigned reach = 1; reach < 64; reach *= 2) bits ^= bits << reach;
    return bits;
}

#define look_up(table, indices) ((bytes)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)(indices)))
#define DELAYED(now, before, k) ((bytes)vextq_u8((uint8x16_t)(before), (uint8x16_t)(now), 16 - (k)))
typedef int8_t glance __attribute__((vector_size(16)));
#define glance_bits(v) set_lanes((bytes)(v))
#define lanes_equal(a, b) set_lanes((bytes)((a) == (b)))
#define lanes_below(a, b) set_lanes((bytes)((a) < (b)))
#define lanes_with(v, bit) set_lanes((bytes)(((v) & (1 << (bit))) != 0))

#include "formats/scans/every_scan.h"
#endif
