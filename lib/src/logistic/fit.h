/* A fit from start to end. */
#ifndef BERNOULLI_LOGISTIC_FIT_H
#define BERNOULLI_LOGISTIC_FIT_H

#include "bernoulli/logistic.h"
#include "numeric/kernel.h"

/* bern_logistic_fit with a kernel of the caller's choice. */
bern_status bern_fit_with(const bern_kernel *kernel, const bern_design *design, const bern_logistic_options *options,
                          void *workspace, bern_logistic_result *out);

#endif
