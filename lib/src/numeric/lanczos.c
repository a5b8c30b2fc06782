/* Lanczos's method with full reorthogonalisation: in the orthonormal basis of x, A x, A^2 x, ... the matrix is
 * tridiagonal. That sequence meets a repeated eigenvalue only once, so where it ends early, a random vector starts
 * another. The work is done on A / trace, whose squares cannot underflow. */
#include "numeric/lanczos.h"

#include <float.h>
#include <math.h>

#include "numeric/random.h"

#define NEGLIGIBLE 1e-11 /* a share of the trace */

typedef struct {
    bern_space space;
    bern_symmetric matrix;
    size_t count;
    double *basis, *diagonal;
    double beside[BERN_MAX_STRIDE]; /* element i joins rows i - 1 and i */
} tridiagonal;

static double *basis_row(const tridiagonal *self, size_t i) { return self->basis + i * self->space.stride; }

/* ---- Diagonalising ---- */

/* One implicit QR step with Wilkinson's shift on rows `first` to `last`, by Givens rotations. */
static void qr_step(tridiagonal *self, size_t first, size_t last) {
    double *d = self->diagonal, *e = self->beside, half_gap = (d[last - 1] - d[last]) / 2;
    double shift = d[last] - e[last] * e[last] / (half_gap + copysign(hypot(half_gap, e[last]), half_gap));
    double x = d[first] - shift, bulge = e[first + 1];
    for (size_t i = first; i < last; i++) {
        double length = sqrt(x * x + bulge * bulge), c = x / length, s = bulge / length;
        double upper = d[i], between = e[i + 1], lower = d[i + 1];
        if (i > first) e[i] = length;
        d[i] = c * c * upper + 2 * c * s * between + s * s * lower;
        d[i + 1] = upper + lower - d[i];
        x = e[i + 1] = c * s * (lower - upper) + (c * c - s * s) * between;
        if (i + 1 < last) {
            bulge = s * e[i + 2];
            e[i + 2] *= c;
        }
        self->space.kernel->rotate(basis_row(self, i), basis_row(self, i + 1), c, s, self->space.size);
    }
}

static void diagonalise(tridiagonal *self) {
    enum { MOST_STEPS_A_VALUE = 30 };
    size_t last = self->count - 1;
    for (size_t steps = 0; last > 0 && steps < MOST_STEPS_A_VALUE * self->count;) {
        size_t first = last;
        while (first > 0 && fabs(self->beside[first]) > DBL_EPSILON) first--;
        if (first == last) {
            last--;
        } else {
            qr_step(self, first, last);
            steps++;
        }
    }
}

/* ---- The basis ---- */

static void apply(const tridiagonal *self, const double *x, double *out) {
    self->matrix.times(self->matrix.context, x, out);
    bern_scale(self->space, out, 1 / self->matrix.trace);
}

/* Takes out the parts along the basis, twice against rounding, and returns the length that is left. */
static double orthogonalise(const tridiagonal *self, double *x) {
    bern_space s = self->space;
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < self->count; i++)
            bern_add(s, x, -bern_dot(s, x, basis_row(self, i)), basis_row(self, i));
    return sqrt(bern_dot(s, x, x));
}

/* A vector in the range of A that is orthogonal to the basis. Returns its length. */
static double restart(const tridiagonal *self, double *out) {
    double x[BERN_MAX_STRIDE];
    bern_random random;
    bern_random_start(&random, 0, self->count);
    bern_clear(self->space, x);
    for (size_t j = 0; j < self->space.size; j++) x[j] = bern_random_uniform(&random) - 0.5;
    orthogonalise(self, x);
    apply(self, x, out);
    return orthogonalise(self, out);
}

size_t bern_lanczos(bern_space s, bern_symmetric matrix, const double *start, double floor, double *values,
                    double *vectors) {
    enum { QUIET_STEPS = 3 };
    /* Each step magnifies rounding in the rough pairs, so a long search goes on until all are exact. */
    size_t long_search = 6 + s.size / 16;
    tridiagonal self; /* not zeroed, which would take longer than a small matrix does */
    self.space = s, self.matrix = matrix, self.count = 0, self.basis = vectors, self.diagonal = values;
    double next[BERN_MAX_STRIDE], length = sqrt(bern_dot(s, start, start)), unseen = 1, low = floor / matrix.trace;
    bool broken = !(length > 0), looked_again = false;
    bern_copy(s, next, start);
    for (int quiet = 0; self.count < s.size;) {
        self.beside[self.count] = broken || self.count == 0 ? 0 : length;
        if (broken && !((length = restart(&self, next)) > NEGLIGIBLE)) break;
        double *row = basis_row(&self, self.count);
        s.kernel->standardize(next, s.stride, 1 / length, 0, row);
        apply(&self, row, next);
        double value = values[self.count++] = bern_dot(s, row, next);
        length = orthogonalise(&self, next);
        broken = !(length > NEGLIGIBLE);
        unseen -= value;
        quiet = value + length < low ? quiet + 1 : 0;
        double room_below_one = 1 - (1 - unseen) * matrix.trace;
        if (self.count >= long_search) low = 0;
        if (unseen <= NEGLIGIBLE || (unseen < low && 8 * length < low * room_below_one)) break;
        if (quiet < QUIET_STEPS || self.count >= long_search) continue;
        /* The caller's start has next to nothing along an eigenvalue near 1. */
        if (looked_again || unseen * matrix.trace < 0.5) break;
        broken = looked_again = true;
        quiet = 0;
    }
    if (self.count > 1) diagonalise(&self);
    for (size_t i = 0; i < self.count; i++) values[i] *= matrix.trace;
    return self.count;
}
