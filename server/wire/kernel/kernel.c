#include "wire/kernel/kernel.h"

#ifdef __x86_64__
static bool has_avx2(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"); }
static bool has_avx512(void) { return has_avx2() && __builtin_cpu_supports("avx512bw"); }
#endif
static bool always(void) { return true; }

static size_t scan_nothing(const char *text, size_t length, outcome_batch *batch) {
    (void)text, (void)length;
    batch->count = 0;
    return 0;
}

const outcome_kernel outcome_kernels[] = {
#if defined __x86_64__
    {"avx512", has_avx512, scan_outcomes_avx512},
    {"avx2", has_avx2, scan_outcomes_avx2},
#elif defined __aarch64__
    {"neon", always, scan_outcomes_neon},
#endif
    {"scalar", always, scan_nothing},
    {0},
};

const outcome_kernel *outcome_kernel_best(void) {
    const outcome_kernel *kernel = outcome_kernels;
    while (!kernel->runs_here()) kernel++;
    return kernel;
}
