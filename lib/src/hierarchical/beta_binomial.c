/* A group adds log B(a, b) - log B(alpha, beta), where a = alpha + x and b = beta + y. As six log-gammas that cancels
 * where the shapes or the counts are large. With p = a / (a + b), q = 1 - p and S the error of Stirling's formula,
 *
 *     - alpha g(p / mu) - beta g(q / (1 - mu))              the prior's distance from p
 *     - x g(p n / x) - y g(q n / y)                         the data's distance from p
 *     - log(a b (alpha + beta) / (alpha beta (a + b))) / 2
 *     + S(a) + S(b) - S(a + b) - S(alpha) - S(beta) + S(alpha + beta)
 *
 * is the same, less the constant x log(x / n) + y log(y / n). Here g(r) = r - 1 - log r, and no term is large. */
#include "hierarchical/beta_binomial.h"

#include "numeric/distributions.h"

enum { COLUMNS = 5 };

size_t bern_beta_binomial_workspace(size_t count) {
    return COLUMNS * bern_round_up(count, BERN_MAX_LANES) * sizeof(double);
}

static void count_small(double copies_of[BERN_STIRLING_FROM], double count, double copies) {
    if (count < BERN_STIRLING_FROM) copies_of[(int)count] += copies;
}

void bern_beta_binomial_of(const bern_distinct *groups, void **workspace, bern_beta_binomial *out) {
    size_t length = bern_round_up(groups->count, BERN_MAX_LANES);
    double *values = bern_take(workspace, bern_beta_binomial_workspace(groups->count));
    bern_count_columns columns = {
        values, values + length, values + 2 * length, values + 3 * length, values + 4 * length, length};
    *out = (bern_beta_binomial){.kernel = bern_best_kernel(), .columns = columns, .groups = (double)groups->groups};
    for (size_t i = 0; i < length; i++) {
        bern_repeated each = i < groups->count ? groups->items[i] : (bern_repeated){.copies = 0};
        columns.successes[i] = each.counts.x;
        columns.failures[i] = each.counts.y;
        columns.over_successes[i] = each.counts.x > 0 ? 1 / each.counts.x : 0;
        columns.over_failures[i] = each.counts.y > 0 ? 1 / each.counts.y : 0;
        columns.copies[i] = each.copies;
        count_small(out->with_successes, each.counts.x, each.copies);
        count_small(out->with_failures, each.counts.y, each.copies);
        count_small(out->with_trials, each.counts.n, each.copies);
    }
}

/* What the kernel leaves out for one shape: the groups' S(shape + count) where that is below the series, less S(shape)
 * for each group. Below the series, S(z) = S(z + 1) + (z + 1/2) log(1 + 1 / z) - 1. */
static double small_errors(double shape, const double copies_of[BERN_STIRLING_FROM], double groups) {
    int count = 0;
    while (shape + count < BERN_STIRLING_FROM) count++;
    double error = bern_stirling_error(shape + count), sum = 0;
    while (count-- > 0) {
        double z = shape + count;
        error += (z + 0.5) * log(1 + 1 / z) - 1;
        sum += copies_of[count] * error;
    }
    return sum - groups * error;
}

double bern_beta_binomial_log_likelihood(const bern_beta_binomial *model, bern_split shape) {
    return model->kernel->beta_binomial(&model->columns, shape.x, shape.y) +
           small_errors(shape.x, model->with_successes, model->groups) +
           small_errors(shape.y, model->with_failures, model->groups) -
           small_errors(shape.n, model->with_trials, model->groups);
}
