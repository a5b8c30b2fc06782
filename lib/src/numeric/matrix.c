#include "numeric/matrix.h"

#include <math.h>

void bern_identity(bern_space s, double *out) {
    bern_clear_matrix(s, out);
    for (size_t j = 0; j < s.size; j++) out[j * s.stride + j] = 1;
}

void bern_mirror(bern_space s, double *matrix) {
    for (size_t j = 0; j < s.size; j++)
        for (size_t k = 0; k < j; k++) matrix[k * s.stride + j] = matrix[j * s.stride + k];
}

void bern_matrix_times(bern_space s, const double *matrix, const double *x, double *out) {
    bern_clear(s, out);
    for (size_t j = 0; j < s.size; j += BERN_TILE)
        s.kernel->add_dots(matrix + j * s.stride, s.stride, x, s.size, out + j);
}

/* Whole vectors go as far as the diagonal, past which a row may hold anything. */
void bern_gram_times(bern_space s, const double *gram, const double *x, double *out) {
    bern_clear(s, out);
    for (size_t j = 0; j < s.size; j++) {
        const double *row = gram + j * s.stride;
        size_t whole = j / BERN_MAX_LANES * BERN_MAX_LANES;
        double sum = s.kernel->dot(row, x, whole) + row[j] * x[j];
        s.kernel->add_multiple(out, x[j], row, whole);
        for (size_t k = whole; k < j; k++) {
            sum += row[k] * x[k];
            out[k] += row[k] * x[j];
        }
        out[j] = sum;
    }
}

double bern_quadratic_form(bern_space s, const double *matrix, const double *x) {
    double image[BERN_MAX_STRIDE];
    bern_matrix_times(s, matrix, x, image);
    return bern_dot(s, x, image);
}

void bern_lower_times(bern_space s, const double *lower, const double *x, double *out) {
    bern_clear(s, out);
    for (size_t j = 0; j < s.size; j += BERN_TILE)
        s.kernel->add_dots(lower + j * s.stride, s.stride, x, j + BERN_TILE, out + j);
}

void bern_upper_times(bern_space s, const double *lower, const double *x, double *out) {
    bern_clear(s, out);
    for (size_t j = 0; j < s.size; j++)
        if (x[j] != 0) s.kernel->add_multiple(out, x[j], lower + j * s.stride, j + 1);
}

void bern_lower_solve(bern_space s, const double *lower, const double *x, double *out) {
    bern_clear(s, out);
    for (size_t j = 0; j < s.size; j++) {
        const double *row = lower + j * s.stride;
        out[j] = (x[j] - s.kernel->dot(row, out, j)) / row[j];
    }
}

void bern_upper_solve(bern_space s, const double *lower, double *x) {
    for (size_t j = s.size; j-- > 0;) {
        const double *row = lower + j * s.stride;
        double solved = x[j] / row[j];
        s.kernel->add_multiple(x, -solved, row, j);
        x[j] = solved;
    }
}

void bern_lower_inverse(bern_space s, const double *lower, double *out) {
    bern_clear_matrix(s, out);
    for (size_t j = 0; j < s.size; j++) {
        const double *row = lower + j * s.stride;
        double *inverse = out + j * s.stride, diagonal = 1 / row[j];
        for (size_t k = 0; k < j; k++) s.kernel->add_multiple(inverse, -row[k] * diagonal, out + k * s.stride, k + 1);
        inverse[j] = diagonal;
    }
}

void bern_lower_square(bern_space s, const double *lower, double *out) {
    bern_clear_matrix(s, out);
    for (size_t j = 0; j < s.size; j++) {
        double *row = out + j * s.stride;
        for (size_t k = j; k < s.size; k++)
            s.kernel->add_multiple(row, lower[k * s.stride + j], lower + k * s.stride, j + 1);
        for (size_t k = 0; k < j; k++) out[k * s.stride + j] = row[k];
    }
}

void bern_lower_product(bern_space s, const double *left, const double *right, double *out) {
    bern_clear_matrix(s, out);
    for (size_t j = 0; j < s.size; j++) bern_upper_times(s, right, left + j * s.stride, out + j * s.stride);
}

void bern_congruent(bern_space s, const double *lower, double *gram, double *out) {
    bern_mirror(s, gram);
    bern_clear_matrix(s, out);
    for (size_t j = 0; j < s.size; j++) {
        double image[BERN_MAX_STRIDE];
        bern_clear(s, image);
        for (size_t k = 0; k <= j; k++) image[k] = s.kernel->dot(lower + j * s.stride, gram + k * s.stride, j + 1);
        for (size_t k = 0; k <= j; k++) out[j * s.stride + k] = s.kernel->dot(lower + k * s.stride, image, k + 1);
    }
}

/* Cholesky's method, from the last row up. A pivot that is only rounding leaves a row of zeros. */
void bern_lower_root(bern_space s, double *gram) {
    double diagonal[BERN_MAX_STRIDE];
    for (size_t j = 0; j < s.size; j++) diagonal[j] = gram[j * s.stride + j];
    for (size_t j = s.size; j-- > 0;) {
        double *row = gram + j * s.stride;
        memset(row + j + 1, 0, (s.stride - j - 1) * sizeof *row);
        bern_scale(s, row, row[j] > 1e-13 * diagonal[j] ? 1 / sqrt(row[j]) : 0);
        for (size_t k = 0; k < j; k++) s.kernel->add_multiple(gram + k * s.stride, -row[k], row, k + 1);
    }
}

double bern_whiten_row(bern_space s, const double *gram, const bool *usable, size_t j, double *whitener) {
    const double *products = gram + j * s.stride;
    double *row = whitener + j * s.stride, remainder = products[j], parts = 0;
    bern_clear(s, row);
    for (size_t k = 0; k < j; k++) {
        if (!usable[k]) continue;
        double along = s.kernel->dot(whitener + k * s.stride, products, k + 1);
        s.kernel->add_multiple(row, -along, whitener + k * s.stride, k + 1);
        remainder -= along * along;
    }
    row[j] = 1;
    for (size_t k = 0; k <= j; k++) parts += row[k] * gram[k * s.stride + k] * row[k];
    if (!(parts > 0 && parts < INFINITY)) return INFINITY;
    remainder = fmax(remainder, parts / (10 * BERN_WEAK_INFLATION));
    bern_scale(s, row, 1 / sqrt(remainder));
    return parts / remainder;
}

double bern_whiten(bern_space s, const double *gram, double *whitener) {
    bool usable[BERN_MAX_STRIDE] = {0};
    double worst = 1;
    for (size_t j = 0; j < s.size; j++) {
        double inflation = bern_whiten_row(s, gram, usable, j, whitener);
        usable[j] = inflation <= BERN_WEAK_INFLATION;
        worst = fmax(worst, inflation);
    }
    return worst;
}

/* The largest eigenvalue of a positive definite tridiagonal matrix T, by bisection: x is above it exactly when every
 * pivot of x I - T is positive. It lies between the largest diagonal element and twice that. */
static double top_eigenvalue(const double *diagonal, const double *beside, size_t size) {
    double low = 0;
    for (size_t i = 0; i < size; i++) low = fmax(low, diagonal[i]);
    double high = 2 * low;
    for (int halving = 0; halving < 40; halving++) {
        double x = (low + high) / 2, pivot = 1;
        for (size_t i = 0; i < size && pivot > 0; i++) pivot = x - diagonal[i] - beside[i] * (beside[i] / pivot);
        if (pivot > 0)
            high = x;
        else
            low = x;
    }
    return low;
}

/* Lanczos's recurrence reduces L'L to a small tridiagonal matrix with the same largest eigenvalue. */
double bern_lower_norm(bern_space s, const double *lower) {
    enum { MAX_STEPS = 40 };
    double diagonal[MAX_STEPS], beside[MAX_STEPS + 1] = {0};
    double previous[BERN_MAX_STRIDE], current[BERN_MAX_STRIDE], next[BERN_MAX_STRIDE], image[BERN_MAX_STRIDE];
    bern_clear(s, current);
    bern_clear(s, next);
    for (size_t j = 0; j < s.size; j++) next[j] = sin((double)(j + 1)); /* orthogonal to no likely eigenvector */
    double length = sqrt(bern_dot(s, next, next));
    size_t steps = 0;
    while (steps < s.size && steps < MAX_STEPS && (steps == 0 || length > 1e-12 * diagonal[0])) {
        bern_copy(s, previous, current);
        bern_copy(s, current, next);
        bern_scale(s, current, 1 / length);
        bern_lower_times(s, lower, current, image);
        bern_upper_times(s, lower, image, next);
        diagonal[steps] = bern_dot(s, image, image);
        bern_add(s, next, -diagonal[steps], current);
        bern_add(s, next, -beside[steps], previous);
        length = sqrt(bern_dot(s, next, next));
        beside[++steps] = length;
    }
    return sqrt(top_eigenvalue(diagonal, beside, steps));
}
