/* Two lanes, which every 64-bit CPU has: SSE2 on x86-64, NEON on arm64. */
#include "numeric/kernel.h"

#include <math.h>

#define KERNEL bern_kernel_baseline
#define NAME "baseline"
#define TARGET
enum { LANES = 2, TILE_DEPTH = 2 };
typedef double vector __attribute__((vector_size(16)));

static bool usable(void) { return true; }

static inline vector vector_exp(vector x) { return (vector){exp(x[0]), exp(x[1])}; }
static inline vector vector_log(vector x) { return (vector){log(x[0]), log(x[1])}; }
static inline vector vector_log1p(vector x) { return (vector){log1p(x[0]), log1p(x[1])}; }
static inline vector vector_sqrt(vector x) { return (vector){sqrt(x[0]), sqrt(x[1])}; }

static inline vector multiply_add(vector a, vector b, vector c) {
#ifdef FP_FAST_FMA
    return (vector){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#else
    return a * b + c;
#endif
}

static inline void add_totals(double *out, const vector v[BERN_TILE]) {
    for (size_t i = 0; i < BERN_TILE; i++) out[i] += v[i][0] + v[i][1];
}

#include "numeric/kernel_body.h"
