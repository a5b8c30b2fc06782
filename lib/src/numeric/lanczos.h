/* The largest eigenvalues of a symmetric matrix A, whose eigenvalues lie in [0, 1], from its products with vectors. */
#ifndef BERNOULLI_NUMERIC_LANCZOS_H
#define BERNOULLI_NUMERIC_LANCZOS_H

#include "numeric/matrix.h"

typedef struct {
    void (*times)(void *context, const double *x, double *out); /* out = A x */
    void *context;
    double trace; /* positive */
} bern_symmetric;

/* Fills `values`, and the rows of the matrix `vectors`, with orthonormal eigenpairs whose span holds `start`, and
 * returns their number. With a `floor` of 0 they are exact, and hold every eigenvalue that is not 0. Otherwise the
 * search ends once it finds nothing more above `floor`, and the pairs below that are rough. */
size_t bern_lanczos(bern_space s, bern_symmetric matrix, const double *start, double floor, double *values,
                    double *vectors);

#endif
