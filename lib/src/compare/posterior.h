/* What the posterior's functions share. */
#ifndef BERNOULLI_COMPARE_POSTERIOR_H
#define BERNOULLI_COMPARE_POSTERIOR_H

#include "bernoulli/posterior.h"
#include "numeric/chance.h"

static inline bool bern_is_prior(bern_prior prior) {
    return prior.alpha >= BERN_MIN_PRIOR && prior.alpha <= BERN_MAX_PRIOR && prior.beta >= BERN_MIN_PRIOR &&
           prior.beta <= BERN_MAX_PRIOR;
}

static inline bern_split bern_posterior_shape(bern_counts counts, bern_prior prior) {
    bern_split seen = bern_split_of(counts);
    return (bern_split){seen.x + prior.alpha, seen.y + prior.beta, seen.n + (prior.alpha + prior.beta)};
}

#endif
