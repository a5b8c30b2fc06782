/* Breslow and Day's statistic with Tarone's correction, and a p-value that holds in small strata too. A stratum has a
 * successes and b failures in the group, and c and d in the baseline. */
#include "compare/heterogeneity.h"

#include "compare/stratified_score.h"
#include "compare/three_cumulants.h"
#include "numeric/exact_sum.h"

#define TOLERATED_BIAS 0.1 /* of the statistic, in deviations; it turns 5% false alarms into 6% */
#define NORMAL_FROM_VARIANCE 100
#define NEGLIGIBLE 1e-17

enum { MOST_STEPS = 128 }; /* from the fitted table; over 12 deviations */

static bool is_informative(bern_stratum stratum) {
    uint64_t successes = stratum.group.successes + stratum.baseline.successes;
    return bern_has_both_groups(stratum) && successes > 0 && successes < stratum.group.trials + stratum.baseline.trials;
}

/* ---- The table with a stratum's margins and the pooled odds ratio ---- */

/* The cell e of a table with these margins and this odds ratio: e (rest + e) = odds (row - e) (column - e), where
 * `rest` is the opposite cell less this one. Each cell is found so, since a small one would be lost in a difference. */
static double fitted_cell(double row, double column, double rest, double odds) {
    double linear = rest + odds * (row + column), constant = odds * row * column;
    double across = odds * (row - column), crossed = row * (column + rest) + column * (row + rest);
    double radical = sqrt(rest * rest + across * across + 2 * odds * crossed);
    return linear > 0 ? 2 * constant / (linear + radical) : (radical - linear) / (2 * (1 - odds));
}

typedef struct {
    double residual, variance, least_cell;
} fitted_table;

static fitted_table fit_table(bern_split group, bern_split baseline, double odds) {
    double a = group.x, b = group.y, c = baseline.x, d = baseline.y;
    const double seen[] = {a, b, c, d}, signs[] = {1, -1, -1, 1};
    const double cells[] = {fitted_cell(a + b, a + c, d - a, odds), fitted_cell(a + b, b + d, c - b, 1 / odds),
                            fitted_cell(c + d, a + c, b - c, 1 / odds), fitted_cell(c + d, b + d, a - d, odds)};
    double information = 0;
    int least = 0;
    for (int i = 0; i < 4; i++) {
        information += 1 / cells[i];
        if (cells[i] < cells[least]) least = i;
    }
    return (fitted_table){signs[least] * (seen[least] - cells[least]), 1 / information, cells[least]};
}

/* ---- Small strata ---- */

/* The cell a less its mean, and its central moments by their order. */
typedef struct {
    double residual, moments[7];
} cell_moments;

/* Given the margins, a has Fisher's noncentral hypergeometric distribution: P(a + 1) / P(a) = odds b c / ((a + 1)
 * (d + 1)). It is summed outwards from the whole table nearest to the fitted one, unless it is as good as normal. */
static cell_moments moments_of(bern_split group, bern_split baseline, double odds) {
    fitted_table fitted = fit_table(group, baseline, odds);
    if (fitted.variance >= NORMAL_FROM_VARIANCE) {
        double n = group.n + baseline.n, v = fitted.variance * n / (n - 1);
        return (cell_moments){fitted.residual, {[2] = v, [4] = 3 * v * v, [6] = 15 * v * v * v}};
    }
    double shift = round(fitted.residual);
    double a = group.x - shift, b = group.y + shift, c = baseline.x + shift, d = baseline.y - shift;
    double room[2 * MOST_STEPS + 1], *weights = room + MOST_STEPS, total = 0, mean = 0;
    int first = 0, last = 0;
    weights[0] = 1;
    for (; last < MOST_STEPS && weights[last] > NEGLIGIBLE; last++)
        weights[last + 1] = weights[last] * odds * (b - last) * (c - last) / ((a + last + 1) * (d + last + 1));
    for (; first > -MOST_STEPS && weights[first] > NEGLIGIBLE; first--)
        weights[first - 1] = weights[first] * (a + first) * (d + first) / (odds * (b - first + 1) * (c - first + 1));
    for (int i = first; i <= last; i++) {
        total += weights[i];
        mean += weights[i] * i;
    }
    mean /= total;
    cell_moments result = {.residual = shift - mean};
    for (int i = first; i <= last; i++) {
        double term = weights[i] / total;
        for (int order = 0; order <= 6; order++) {
            result.moments[order] += term;
            term *= i - mean;
        }
    }
    return result;
}

/* Sums over strata of r and T = r^2 / v - 1, and of the means of their products. */
enum { SUM_R, SUM_T, MEAN_RR, MEAN_TR, MEAN_TT, MEAN_RRR, MEAN_TRR, MEAN_TTR, MEAN_TTT, SUM_COUNT };

/* The same test with each stratum's exact mean and variance v, so that each T has mean 0. The sum of the T is taken
 * less its regression on the sum of the residuals r, which the pooled estimate uses up, and is referred to the curve
 * with its three cumulants, as in homogeneity.c. That curve fails where the variances add up to under 5, and
 * there is nothing to test where the regression leaves next to no variance, as in matched pairs: both give NaN. */
static bern_p_value small_strata_tail(const bern_stratum *strata, size_t count, double odds, double df) {
    bern_exact_sum sums[SUM_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        if (!is_informative(strata[i])) continue;
        cell_moments cell = moments_of(bern_split_of(strata[i].group), bern_split_of(strata[i].baseline), odds);
        const double *m = cell.moments, v = m[2];
        const double terms[SUM_COUNT] = {
            [SUM_R] = cell.residual,
            [SUM_T] = cell.residual * cell.residual / v - 1,
            [MEAN_RR] = v,
            [MEAN_TR] = m[3] / v,
            [MEAN_TT] = m[4] / (v * v) - 1,
            [MEAN_RRR] = m[3],
            [MEAN_TRR] = m[4] / v - v,
            [MEAN_TTR] = m[5] / (v * v) - 2 * m[3] / v,
            [MEAN_TTT] = m[6] / (v * v * v) - 3 * m[4] / (v * v) + 2,
        };
        for (int k = 0; k < SUM_COUNT; k++) bern_exact_add(&sums[k], terms[k]);
    }
    double sum[SUM_COUNT];
    for (int k = 0; k < SUM_COUNT; k++) sum[k] = bern_exact_total(&sums[k]);
    double slope = sum[MEAN_TR] / sum[MEAN_RR], kept = df / (df + 1);
    double second = sum[MEAN_TT] - slope * sum[MEAN_TR];
    double third = sum[MEAN_TTT] - slope * (3 * sum[MEAN_TTR] - slope * (3 * sum[MEAN_TRR] - slope * sum[MEAN_RRR]));
    /* The estimate takes away one stratum's share of the sum: 1 for large strata, whose T has variance 2, and nothing
     * for those with one event, whose T is a linear function of r. */
    double taken = fmin(1, second / (2 * (df + 1)));
    double excess = sum[SUM_T] - slope * sum[SUM_R] - sum[SUM_R] * sum[SUM_R] / sum[MEAN_RR] + taken;
    if (!(sum[MEAN_RR] >= BERN_ENOUGH_EXPECTED && second >= 1)) return (bern_p_value){NAN, NAN};
    return bern_three_cumulant_tail(excess, kept * second, kept * third);
}

/* ---- The test ---- */

/* The sum of r^2 / v, less Tarone's (sum r)^2 / sum v, for each stratum's residual r and its variance v. A stratum of N
 * trials adds about N / (N - 1) to its mean and not 1, so in very many strata it is biased even with large cells. */
bern_homogeneity bern_heterogeneity(const bern_stratum *strata, size_t count, double odds) {
    bern_homogeneity none = {NAN, NAN, {NAN, NAN}, NAN, false};
    if (!(odds > 0 && isfinite(odds))) return none;
    bern_exact_sum squares = {0}, residuals = {0}, variances = {0}, bias = {0};
    double df = -1, least_cell = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (!is_informative(strata[i])) continue;
        bern_split group = bern_split_of(strata[i].group), baseline = bern_split_of(strata[i].baseline);
        fitted_table fitted = fit_table(group, baseline, odds);
        bern_exact_add(&squares, fitted.residual * fitted.residual / fitted.variance);
        bern_exact_add(&residuals, fitted.residual);
        bern_exact_add(&variances, fitted.variance);
        bern_exact_add(&bias, 1 / (group.n + baseline.n - 1));
        least_cell = fmin(least_cell, fitted.least_cell);
        df++;
    }
    if (df < 1) return none;
    double residual = bern_exact_total(&residuals);
    double statistic = fmax(0, bern_exact_total(&squares) - residual * residual / bern_exact_total(&variances));
    bool is_sparse = least_cell < BERN_ENOUGH_EXPECTED;
    bool is_chi_squared = !is_sparse && bern_exact_total(&bias) <= TOLERATED_BIAS * sqrt(2 * df);
    bern_p_value p_value =
        is_chi_squared ? bern_chi_squared_tail(statistic, df) : small_strata_tail(strata, count, odds, df);
    return (bern_homogeneity){statistic, df, p_value, least_cell, is_sparse};
}
