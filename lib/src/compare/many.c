/* More than one comparison: Pearson's test of homogeneity, and the adjustments of p-values. */
#include "compare/methods.h"
#include "numeric/distributions.h"
#include "numeric/integers.h"

#include <math.h>
#include <stdlib.h>

/* The sum of (x - n p)^2 / (n p q) at the pooled p = X / N. With 128-bit integers x N - n X is exact, and the statistic
 * is the sum of (x N - n X)^2 / n, over X (N - X). */
bern_status bern_homogeneity_of(const bern_counts *groups, size_t count, bern_homogeneity *out) {
    if (count < 2 || count > BERN_MAX_GROUPS) return BERN_EDOMAIN;
    bern_wide successes = 0, trials = 0;
    uint64_t fewest_trials = BERN_MAX_TRIALS;
    for (size_t i = 0; i < count; i++) {
        if (!bern_is_sample(groups[i])) return BERN_EDOMAIN;
        successes += groups[i].successes;
        trials += groups[i].trials;
        if (groups[i].trials < fewest_trials) fewest_trials = groups[i].trials;
    }
    double sum = 0, ones = (double)successes, zeros = (double)(trials - successes);
    for (size_t i = 0; i < count; i++) {
        double excess = (double)(groups[i].successes * trials - groups[i].trials * successes);
        sum += excess * excess / (double)groups[i].trials;
    }
    out->statistic = sum > 0 ? sum / (ones * zeros) : 0;
    out->df = (double)(count - 1);
    out->p_value = bern_chi_squared_tail(out->statistic, out->df);
    out->least_expected = (double)fewest_trials * fmin(ones, zeros) / (double)trials;
    out->unreliable = out->least_expected < BERN_ENOUGH_EXPECTED;
    return BERN_OK;
}

static int by_log(const void *left, const void *right) {
    double a = (*(bern_p_value *const *)left)->log, b = (*(bern_p_value *const *)right)->log;
    return (a > b) - (a < b);
}

static void sort_into(bern_p_value **sorted, bern_p_value *p_values, size_t count) {
    for (size_t i = 0; i < count; i++) sorted[i] = &p_values[i];
    if (count > 1) qsort(sorted, count, sizeof(bern_p_value *), by_log);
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
