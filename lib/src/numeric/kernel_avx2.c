/* Four lanes, with fused multiply-add. */
#include "numeric/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL bern_kernel_avx2
#define NAME "avx2"
#define TARGET __attribute__((target("avx2,fma")))
enum { LANES = 4, TILE_DEPTH = 2 };
typedef __m256d vector;

static bool usable(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

TARGET vector bern_exp4(vector x) __asm__("_ZGVdN4v_exp");
TARGET vector bern_log4(vector x) __asm__("_ZGVdN4v_log");
TARGET vector bern_log1p4(vector x) __asm__("_ZGVdN4v_log1p");
#define vector_exp bern_exp4
#define vector_log bern_log4
#define vector_log1p bern_log1p4
#define vector_sqrt _mm256_sqrt_pd
#define multiply_add _mm256_fmadd_pd

TARGET static inline void add_totals(double *out, const vector v[BERN_TILE]) {
    vector first = _mm256_hadd_pd(v[0], v[1]), second = _mm256_hadd_pd(v[2], v[3]);
    vector totals =
        __builtin_shufflevector(first, second, 0, 1, 4, 5) + __builtin_shufflevector(first, second, 2, 3, 6, 7);
    _mm256_storeu_pd(out, _mm256_loadu_pd(out) + totals);
}

#include "numeric/kernel_body.h"
#endif
