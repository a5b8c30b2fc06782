/* The test for overdispersion. With z = (outcome - p) / sqrt(p q) for each trial, a row of n trials adds the sum of
 * z z' over its ordered pairs of different trials, divided by n. That is the row's term of Pearson's chi-squared less
 * the trials' own squares, which say nothing of dependence and are what makes that statistic wild for rare events.
 * If trials are independent the term has mean 0, variance 2 (n - 1) / n, and third cumulant
 * (8 (n - 1) (n - 2) + 4 (n - 1) (q - p)^2 / (p q)) / n^2. The sum is referred to the chi-squared distribution that has
 * the same three cumulants. */
#include "bernoulli/clusters.h"
#include "compare/three_cumulants.h"

/* Welford's update, since the sum of x^2 / n would cancel for long rows. */
void bern_count_rows_merge(bern_count_rows *rows, const bern_count_rows *more) {
    if (more->trials == 0) return;
    double before = rows->trials, step = more->mean - rows->mean;
    rows->rows += more->rows;
    rows->trials += more->trials;
    double weight = more->trials / rows->trials;
    rows->mean = (before * rows->mean + more->trials * more->mean) / rows->trials; /* a step could cancel it */
    rows->spread += more->spread + step * step * weight * before;
    rows->shares += more->shares;
    rows->inverses += more->inverses;
    rows->inverse_squares += more->inverse_squares;
}

void bern_count_rows_add(bern_count_rows *rows, bern_counts row, uint64_t copies) {
    if (row.trials == 0) return;
    double times = (double)copies, n = (double)row.trials, share = (double)row.successes / n;
    bern_count_rows_merge(rows, &(bern_count_rows){.rows = times,
                                                   .trials = times * n,
                                                   .mean = share,
                                                   .shares = times * share,
                                                   .inverses = times / n,
                                                   .inverse_squares = times / (n * n)});
}

/* `rows->mean` is the probability, and `rows->spread` is taken about it. */
static void add_rows(bern_dispersion *evidence, const bern_count_rows *rows) {
    double p = rows->mean, q = 1 - p, variance = p * q;
    double own_squares = (q - p) * rows->shares + p * p * rows->rows;
    evidence->excess += (rows->spread - own_squares) / variance;
    evidence->variance += 2 * (rows->rows - rows->inverses);
    evidence->skew += 8 * (rows->rows - 3 * rows->inverses + 2 * rows->inverse_squares) +
                      4 * (q - p) * (q - p) / variance * (rows->inverses - rows->inverse_squares);
}

void bern_dispersion_add_group(bern_dispersion *evidence, const bern_count_rows *rows) {
    if (rows->rows < 2 || !(rows->mean > 0 && rows->mean < 1)) return;
    add_rows(evidence, rows);
    bern_dispersion_allow_for(evidence, 1, rows->rows, rows->trials);
}

void bern_dispersion_add_row(bern_dispersion *evidence, double successes, double trials, double p, double copies) {
    if (trials < 2 || !(p > 0 && p < 1)) return;
    double share = successes / trials;
    bern_count_rows row = {
        .rows = copies,
        .mean = p,
        .spread = copies * trials * (share - p) * (share - p),
        .shares = copies * share,
        .inverses = copies / trials,
        .inverse_squares = copies / (trials * trials),
    };
    add_rows(evidence, &row);
}

/* Each fitted term takes away a chi-squared variable of one degree of freedom, times 1 - rows / trials. */
void bern_dispersion_allow_for(bern_dispersion *evidence, double terms, double rows, double trials) {
    double scale = 1 - rows / trials;
    evidence->excess += terms * scale;
    evidence->variance -= 2 * terms * scale * scale;
    evidence->skew -= 8 * terms * scale * scale * scale;
}

bern_p_value bern_dispersion_test(const bern_dispersion *evidence) {
    if (!(evidence->excess > 0)) return BERN_CERTAIN;
    return bern_three_cumulant_tail(evidence->excess, evidence->variance / 2, evidence->variance, evidence->skew);
}
