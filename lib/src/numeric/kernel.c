#include "numeric/kernel.h"

const bern_kernel *const bern_kernels[] = {
#ifdef __x86_64__
    &bern_kernel_avx512, &bern_kernel_avx2,
#endif
    &bern_kernel_baseline, NULL};

const bern_kernel *bern_best_kernel(void) {
    for (const bern_kernel *const *kernel = bern_kernels; *kernel; kernel++)
        if ((*kernel)->usable()) return *kernel;
    return &bern_kernel_baseline;
}
