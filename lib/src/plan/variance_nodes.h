/* A fit of clusters estimates its variance, so the power is a mean over what that estimate may be. On df degrees of
 * freedom it is the true variance times a chi-squared variable over df. */
#ifndef BERNOULLI_PLAN_VARIANCE_NODES_H
#define BERNOULLI_PLAN_VARIANCE_NODES_H

#include "numeric/distributions.h"

enum { BERN_VARIANCE_NODES = 12 };

/* The middle quantile of one of that many equally likely ranges. */
static inline double bern_normal_node(int node) {
    return bern_normal_quantile_of_log(log((node + 0.5) / BERN_VARIANCE_NODES));
}

/* The same for the estimate over the true variance, by Wilson and Hilferty's cube. */
static inline double bern_variance_node(int node, double df) {
    double z = bern_normal_node(node), spread = 2 / (9 * df);
    double root = fmax(0.1, 1 - spread + z * sqrt(spread)); /* on one degree of freedom, the lowest would be negative */
    return root * root * root;
}

#endif
