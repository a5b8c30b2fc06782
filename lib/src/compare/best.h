/* The chance that each of many independent beta variables is the greatest. */
#ifndef BERNOULLI_COMPARE_BEST_H
#define BERNOULLI_COMPARE_BEST_H

#include "compare/distinct.h"

size_t bern_best_workspace(size_t count);

/* Item i of `groups` stands for its copies of Beta(shapes[i]), and out[i] is the chance of one of them. */
bern_status bern_best_of(const bern_distinct *groups, const bern_split *shapes, void *workspace, bern_stop stop,
                         double *out);

#endif
