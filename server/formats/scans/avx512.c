/* The kernels, compiled for AVX-512. */
#ifdef __x86_64__
#include <immintrin.h>
#include <stdint.h>

#define KERNEL avx512_kernel
#define KERNEL_NAME "avx512"
#define TARGET __attribute__((target("avx512f,avx512bw,avx512vbmi2,bmi,bmi2,popcnt,pclmul,fma")))
typedef uint8_t bytes __attribute__((vector_size(64)));

#define look_up(table, indices)                                                                                        \
    ((bytes)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)(table))), (__m512i)(indices)))
#define DELAYED(now, before, k)                                                                                        \
    ((bytes)_mm512_alignr_epi8((__m512i)(now), _mm512_alignr_epi64((__m512i)(now), (__m512i)(before), 6), 16 - (k)))
#define lanes_equal(a, b) ((uint64_t)_mm512_cmpeq_epi8_mask((__m512i)(a), (__m512i)(b)))
#define lanes_below(a, b) ((uint64_t)_mm512_cmplt_epu8_mask((__m512i)(a), (__m512i)(b)))
#define lanes_with(v, bit) ((uint64_t)_mm512_test_epi8_mask((__m512i)(v), _mm512_set1_epi8((char)(1 << (bit)))))
typedef int8_t glance __attribute__((vector_size(32)));
#define glance_bits(v) ((uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(v)))
#define select_bits _pext_u64
#define prefix_xor(bits)                                                                                               \
    ((uint64_t)_mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)(bits)), _mm_set1_epi8(-1), 0)))

static inline TARGET void compress_places(uint16_t *list, size_t base, uint64_t bits) {
    static const bytes places = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43,
                                 44, 45, 46, 47, 48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63};
    __m512i packed = _mm512_maskz_compress_epi8(bits, (__m512i)places), bases = _mm512_set1_epi16((short)base);
    _mm512_storeu_si512(list, _mm512_add_epi16(bases, _mm512_cvtepu8_epi16(_mm512_castsi512_si256(packed))));
    if (__builtin_popcountll(bits) <= 32) return;
    __m256i later_half = _mm512_extracti64x4_epi64(packed, 1);
    _mm512_storeu_si512(list + 32, _mm512_add_epi16(bases, _mm512_cvtepu8_epi16(later_half)));
}
#define list_places compress_places

#include "formats/scans/every_scan.h"
#endif
