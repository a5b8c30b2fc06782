/* How a model lies in the caller's memory. */
#ifndef BERNOULLI_LOGISTIC_WORKSPACE_H
#define BERNOULLI_LOGISTIC_WORKSPACE_H

#include "logistic/model.h"

/* Without `fitting` there is room for bern_accumulate only, and nothing that grows with the rows. */
size_t bern_model_bytes(const bern_design *design, bool fitting);

/* Lays a model out in the workspace and standardises its terms; centres them only when `fitting`. NULL if the design
 * is outside its domain. */
bern_model *bern_model_open(const bern_design *design, bool fitting, const bern_kernel *kernel, bern_stop stop,
                            void *workspace);

#endif
