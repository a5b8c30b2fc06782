#include "bernoulli/version.h"

#include "numeric/kernel.h"

const char *bern_kernel_name(void) { return bern_best_kernel()->name; }
