/* The projection of a vector c on the cone of all d with a'd >= 0 for each of many rows a.
 *
 * It is d = c + sum of lambda_i a_i for the lambda >= 0 that make d shortest: non-negative least squares, solved by
 * Lawson and Hanson's active set. The caller hands in violated rows until there are none. Each makes d shorter, so
 * ties among rows cannot make it cycle as they can the simplex method, and at most `size` rows are ever held. */
#ifndef BERNOULLI_NUMERIC_CONE_H
#define BERNOULLI_NUMERIC_CONE_H

#include "numeric/matrix.h"

typedef struct {
    bern_space space;
    size_t held;
    double *axes;                   /* an orthogonal matrix, whose first `held` rows span the rows held */
    double *lower;                  /* row i is held row i on those axes */
    double target[BERN_MAX_STRIDE]; /* c on those axes */
    double lambda[BERN_MAX_STRIDE];
} bern_cone;

/* `axes` and `lower` are two matrices for the cone to use. */
void bern_cone_start(bern_cone *cone, bern_space space, const double *target, double *axes, double *lower);

/* Takes in a row with a'd < 0. */
void bern_cone_add(bern_cone *cone, const double *row);

/* Writes d scaled to unit length, and returns the length it had. */
double bern_cone_direction(const bern_cone *cone, double *out);

#endif
