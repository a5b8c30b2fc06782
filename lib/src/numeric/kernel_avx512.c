/* Eight lanes. */
#include "numeric/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL bern_kernel_avx512
#define NAME "avx512"
#define TARGET __attribute__((target("avx512f,avx512dq")))
enum { LANES = 8, TILE_DEPTH = 4 };
typedef __m512d vector;

static bool usable(void) { return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"); }

/* glibc's libmvec, by the names that the x86-64 vector ABI gives its functions. */
TARGET vector bern_exp8(vector x) __asm__("_ZGVeN8v_exp");
TARGET vector bern_log8(vector x) __asm__("_ZGVeN8v_log");
TARGET vector bern_log1p8(vector x) __asm__("_ZGVeN8v_log1p");
#define vector_exp bern_exp8
#define vector_log bern_log8
#define vector_log1p bern_log1p8
#define vector_sqrt _mm512_sqrt_pd
#define multiply_add _mm512_fmadd_pd

TARGET static inline void add_totals(double *out, const vector v[BERN_TILE]) {
    vector first = _mm512_unpacklo_pd(v[0], v[1]) + _mm512_unpackhi_pd(v[0], v[1]);
    vector second = _mm512_unpacklo_pd(v[2], v[3]) + _mm512_unpackhi_pd(v[2], v[3]);
    vector halves = __builtin_shufflevector(first, second, 0, 1, 8, 9, 2, 3, 10, 11) +
                    __builtin_shufflevector(first, second, 4, 5, 12, 13, 6, 7, 14, 15);
    _mm256_storeu_pd(out, _mm256_loadu_pd(out) + (_mm512_castpd512_pd256(halves) + _mm512_extractf64x4_pd(halves, 1)));
}

#include "numeric/kernel_body.h"
#endif
