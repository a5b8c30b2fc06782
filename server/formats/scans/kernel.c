#include "formats/kernel/kernel.h"

#include "base/sizes.h"

#ifdef __x86_64__
static bool has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul") &&
           __builtin_cpu_supports("fma");
}
static bool has_avx512(void) {
    return has_avx2() && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2");
}
#endif
static bool always(void) { return true; }

static const vector_kernel scalar_kernel = {.name = "scalar"};

static const struct {
    const vector_kernel *kernel;
    bool (*runs_here)(void);
} best_first[] = {
#if defined __x86_64__
    {&avx512_kernel, has_avx512},
    {&avx2_kernel, has_avx2},
#elif defined __aarch64__
    {&neon_kernel, always},
#endif
    {&scalar_kernel, always},
};

static _Thread_local const vector_kernel *forced;

const vector_kernel *kernel_at(size_t rank) {
    for (size_t i = 0; i < COUNT_OF(best_first); i++) {
        if (!best_first[i].runs_here()) continue;
        if (rank == 0) return best_first[i].kernel;
        rank--;
    }
    return NULL;
}

const vector_kernel *kernel_in_use(void) { return forced ? forced : kernel_at(0); }

void kernel_force(const vector_kernel *kernel) { forced = kernel; }
