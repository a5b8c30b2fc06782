/* The kernels, compiled for AVX2. */
#ifdef __x86_64__
#include <immintrin.h>
#include <stdint.h>

#define KERNEL avx2_kernel
#define KERNEL_NAME "avx2"
#define TARGET __attribute__((target("avx2,bmi,bmi2,popcnt,pclmul,fma")))
typedef uint8_t bytes __attribute__((vector_size(32)));

#define look_up(table, indices)                                                                                        \
    ((bytes)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(table))),                   \
                                (__m256i)(indices)))
#define DELAYED(now, before, k)                                                                                        \
    ((bytes)_mm256_alignr_epi8((__m256i)(now), _mm256_permute2x128_si256((__m256i)(before), (__m256i)(now), 0x21),     \
                               16 - (k)))
#define top_bits(v) ((uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(v)))
#define lanes_equal(a, b) top_bits((a) == (b))
#define lanes_below(a, b) top_bits((a) < (b))
#define lanes_with(v, bit) top_bits(_mm256_slli_epi16((__m256i)(v), 7 - (bit)))
typedef int8_t glance __attribute__((vector_size(32)));
#define glance_bits(v) top_bits(v)
#define select_bits _pext_u64
#define prefix_xor(bits)                                                                                               \
    ((uint64_t)_mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)(bits)), _mm_set1_epi8(-1), 0)))

#include "formats/scans/every_scan.h"
#endif
