/* Small dense matrices. A vector is `stride` doubles and a matrix `stride` such rows, with zeros past `size`. A lower
 * triangular matrix has zeros above its diagonal; of a Gram matrix Z'Z only the lower triangle counts. Outputs never
 * overlap inputs. */
#ifndef BERNOULLI_NUMERIC_MATRIX_H
#define BERNOULLI_NUMERIC_MATRIX_H

#include <string.h>

#include "numeric/kernel.h"

enum { BERN_MAX_STRIDE = 504 };

typedef struct {
    const bern_kernel *kernel;
    size_t size, stride; /* stride is a multiple of BERN_MAX_LANES */
} bern_space;

static inline bern_space bern_space_of(const bern_kernel *kernel, size_t size) {
    return (bern_space){kernel, size, bern_round_up(size, BERN_MAX_LANES)};
}

static inline void bern_clear(bern_space s, double *x) { memset(x, 0, s.stride * sizeof *x); }
static inline void bern_copy(bern_space s, double *to, const double *x) { memcpy(to, x, s.stride * sizeof *x); }
static inline void bern_clear_matrix(bern_space s, double *a) { memset(a, 0, s.stride * s.stride * sizeof *a); }
static inline void bern_copy_matrix(bern_space s, double *to, const double *a) {
    memcpy(to, a, s.stride * s.stride * sizeof *a);
}
static inline double bern_dot(bern_space s, const double *x, const double *y) { return s.kernel->dot(x, y, s.size); }
static inline void bern_add(bern_space s, double *sum, double factor, const double *x) {
    s.kernel->add_multiple(sum, factor, x, s.size);
}
static inline void bern_scale(bern_space s, double *x, double factor) {
    for (size_t j = 0; j < s.size; j++) x[j] *= factor;
}

void bern_identity(bern_space s, double *out);

/* Copies the lower triangle to the upper one. */
void bern_mirror(bern_space s, double *matrix);

/* out = G x, from the lower triangle of a Gram matrix. */
void bern_gram_times(bern_space s, const double *gram, const double *x, double *out);

/* out = A x, and x'A x. */
void bern_matrix_times(bern_space s, const double *matrix, const double *x, double *out);
double bern_quadratic_form(bern_space s, const double *matrix, const double *x);

/* For a lower triangular L: out = L x, out = L'x, out = L^-1 x, x = L'^-1 x, out = L^-1 and out = L'L. */
void bern_lower_times(bern_space s, const double *lower, const double *x, double *out);
void bern_upper_times(bern_space s, const double *lower, const double *x, double *out);
void bern_lower_solve(bern_space s, const double *lower, const double *x, double *out);
void bern_upper_solve(bern_space s, const double *lower, double *x);
void bern_lower_inverse(bern_space s, const double *lower, double *out);
void bern_lower_square(bern_space s, const double *lower, double *out);

/* out = left right, for two lower triangular matrices. */
void bern_lower_product(bern_space s, const double *left, const double *right, double *out);

/* The lower triangle of L G L', for a Gram matrix G, whose upper triangle it fills in. */
void bern_congruent(bern_space s, const double *lower, double *gram, double *out);

/* Turns a Gram matrix, which may be singular, into the lower triangular L with L'L equal to it. */
void bern_lower_root(bern_space s, double *gram);

/* The largest singular value of a lower triangular matrix. */
double bern_lower_norm(bern_space s, const double *lower);

/* The whitener of a Gram matrix G = Z'Z is the lower triangular M with M G M' = I: the inverse of Cholesky's factor.
 * Its row j combines the columns of Z into the unit vector along what column j adds to the earlier ones.
 *
 * The inflation of a row is the sum of the squared lengths of the parts of that combination: 1 if column j is
 * orthogonal to the earlier ones, and otherwise about the factor by which cancellation magnifies rounding errors.
 * Past BERN_WEAK_INFLATION a row is weak: its combination is at most 1 long, but may be far shorter. */
#define BERN_WEAK_INFLATION 1e11

/* Fills row j from the earlier rows that are `usable`. Returns its inflation, infinite for a column of zeros. */
double bern_whiten_row(bern_space s, const double *gram, const bool *usable, size_t j, double *whitener);

/* Fills every row, from those that are not weak, and returns the largest inflation. */
double bern_whiten(bern_space s, const double *gram, double *whitener);

#endif
