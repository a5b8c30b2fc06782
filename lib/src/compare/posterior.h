/* What the posterior's functions share. */
#ifndef BERNOULLI_COMPARE_POSTERIOR_H
#define BERNOULLI_COMPARE_POSTERIOR_H

#include "bernoulli/posterior.h"
#include "compare/distinct.h"
#include "interval/methods.h"

static inline bool bern_is_prior(bern_prior prior) {
    return prior.alpha >= BERN_MIN_PRIOR && prior.alpha <= BERN_MAX_PRIOR && prior.beta >= BERN_MIN_PRIOR &&
           prior.beta <= BERN_MAX_PRIOR;
}

static inline bern_split bern_posterior_shape(bern_split seen, bern_prior prior) {
    return (bern_split){seen.x + prior.alpha, seen.y + prior.beta, seen.n + (prior.alpha + prior.beta)};
}

/* Gives each group the posterior Beta(shapes[i]) of its item i. `workspace` is what is left of
 * bern_group_posteriors_workspace after `groups` and `shapes`. */
bern_status bern_describe_posteriors(const bern_distinct *groups, const bern_split *shapes,
                                     const bern_confidence *confidence, void *workspace, bern_stop stop,
                                     bern_group_posterior *out);

#endif
