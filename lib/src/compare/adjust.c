/* Holm's and Benjamini and Hochberg's adjustments of p-values for multiple tests. */
#include "bernoulli/compare.h"
#include "numeric/distributions.h"

#include <math.h>
#include <stdlib.h>

/* Compares the values too, since two neighbouring doubles can have the same logarithm. */
static int by_size(const void *left, const void *right) {
    const bern_p_value *a = *(bern_p_value *const *)left, *b = *(bern_p_value *const *)right;
    if (a->log != b->log) return a->log < b->log ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

static void sort_into(bern_p_value **sorted, bern_p_value *p_values, size_t count) {
    for (size_t i = 0; i < count; i++) sorted[i] = &p_values[i];
    if (count > 1) qsort(sorted, count, sizeof(bern_p_value *), by_size);
}

/* The i-th smallest of m p-values, from i = 0, is multiplied by m - i, and then raised to the largest before it. */
void bern_holm(bern_p_value *p_values, size_t count, bern_p_value **workspace) {
    sort_into(workspace, p_values, count);
    bern_p_value largest = {0, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        bern_p_value scaled = bern_p_scaled(*workspace[i], (double)(count - i));
        if (scaled.log > largest.log) largest = scaled;
        *workspace[i] = largest;
    }
}

/* The i-th smallest of m p-values, from i = 1, is multiplied by m / i, and then lowered to the least after it. */
void bern_benjamini_hochberg(bern_p_value *p_values, size_t count, bern_p_value **workspace) {
    sort_into(workspace, p_values, count);
    bern_p_value least = BERN_CERTAIN;
    for (size_t i = count; i > 0; i--) {
        bern_p_value scaled = bern_p_scaled(*workspace[i - 1], (double)count / (double)i);
        if (scaled.log < least.log) least = scaled;
        *workspace[i - 1] = least;
    }
}
