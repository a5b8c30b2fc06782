/* The posterior of the population's mean mu and spread tau, as the nodes of a quadrature rule. */
#ifndef BERNOULLI_HIERARCHICAL_QUADRATURE_H
#define BERNOULLI_HIERARCHICAL_QUADRATURE_H

#include "hierarchical/beta_binomial.h"

enum { BERN_MAX_QUADRATURE_ROWS = 512, BERN_MAX_QUADRATURE_NODES = 1 << 15 };

/* The nodes of one tau. Node j lies at logit mu = first + j step, and there are at least three. */
typedef struct {
    double tau, first, step;
    double *log_weights; /* the weights of all rows add up to 1 */
    size_t count;
} bern_quadrature_row;

typedef struct {
    bern_quadrature_row *rows;
    size_t count;
} bern_quadrature;

size_t bern_quadrature_workspace(size_t count);

/* Leaves out the nodes that weigh under about exp(-depth) of the whole. */
bern_status bern_quadrature_of(const bern_distinct *groups, double depth, void **workspace, bern_stop stop,
                               bern_quadrature *out);

#endif
