/* The kernels, compiled for AVX-512. */
#ifdef __x86_64__
#include <immintrin.h>
#include <stdint.h>

#define KERNEL avx512_kernel
#define KERNEL_NAME "avx512"
#define TARGET __attribute__((target("avx512f,avx512bw,bmi,bmi2,popcnt,pclmul")))
typedef uint8_t bytes __attribute__((vector_size(64)));

#define look_up(table, indices)                                                                                        \
    ((bytes)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const void *)(table))), (__m512i)(indices)))
#define DELAYED(now, before, k)                                                                                        \
    ((bytes)_mm512_alignr_epi8((__m512i)(now), _mm512_alignr_epi64((__m512i)(now), (__m512i)(before), 6), 16 - (k)))
#define lanes_equal(a, b) ((uint64_t)_mm512_cmpeq_epi8_mask((__m512i)(a), (__m512i)(b)))
#define lanes_below(a, b) ((uint64_t)_mm512_cmplt_epu8_mask((__m512i)(a), (__m512i)(b)))
#define lanes_with(v, bit) ((uint64_t)_mm512_test_epi8_mask((__m512i)(v), _mm512_set1_epi8(1 << (bit))))
#define select_bits _pext_u64
#define prefix_xor(bits)                                                                                               \
    ((uint64_t)_mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)(bits)), _mm_set1_epi8(-1), 0)))

#include "wire/kernel/every_scan.h"
#endif
