/* Breslow and Day's statistic with Tarone's correction. A stratum has a successes and b failures in the group, and c
 * and d in the baseline. */
#include "compare/heterogeneity.h"

#include "compare/stratified_score.h"
#include "numeric/distributions.h"
#include "numeric/exact_sum.h"

#define TOLERATED_BIAS 0.15 /* of the statistic, in deviations; it turns 5% false alarms into 6.7% */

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
    int small_cells; /* those under 5 */
} fitted_table;

static fitted_table fit_table(bern_split group, bern_split baseline, double odds) {
    double a = group.x, b = group.y, c = baseline.x, d = baseline.y;
    const double seen[] = {a, b, c, d}, signs[] = {1, -1, -1, 1};
    const double cells[] = {fitted_cell(a + b, a + c, d - a, odds), fitted_cell(a + b, b + d, c - b, 1 / odds),
                            fitted_cell(c + d, a + c, b - c, 1 / odds), fitted_cell(c + d, b + d, a - d, odds)};
    double information = 0;
    int least = 0, small = 0;
    for (int i = 0; i < 4; i++) {
        information += 1 / cells[i];
        small += cells[i] < BERN_ENOUGH_EXPECTED;
        if (cells[i] < cells[least]) least = i;
    }
    return (fitted_table){signs[least] * (seen[least] - cells[least]), 1 / information, cells[least], small};
}

/* ---- The test ---- */

/* The sum of r^2 / v, less Tarone's (sum r)^2 / sum v, for each stratum's residual r and its variance v.
 *
 * The chi-squared approximation needs Cochran's rule: no fitted cell under 1, and at most a fifth of them under 5. And
 * a stratum of N trials adds about N / (N - 1) to the mean and not 1, which in very many strata is a bias. */
bern_homogeneity bern_heterogeneity(const bern_stratum *strata, size_t count, double odds) {
    bern_homogeneity none = {NAN, NAN, {NAN, NAN}, NAN, false};
    if (!(odds > 0 && isfinite(odds))) return none;
    bern_exact_sum squares = {0}, residuals = {0}, variances = {0}, bias = {0};
    double df = -1, least_cell = INFINITY, small_cells = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_informative(strata[i])) continue;
        bern_split group = bern_split_of(strata[i].group), baseline = bern_split_of(strata[i].baseline);
        fitted_table fitted = fit_table(group, baseline, odds);
        bern_exact_add(&squares, fitted.residual * fitted.residual / fitted.variance);
        bern_exact_add(&residuals, fitted.residual);
        bern_exact_add(&variances, fitted.variance);
        bern_exact_add(&bias, 1 / (group.n + baseline.n - 1));
        least_cell = fmin(least_cell, fitted.least_cell);
        small_cells += fitted.small_cells;
        df++;
    }
    if (df < 1) return none;
    double residual = bern_exact_total(&residuals);
    double statistic = fmax(0, bern_exact_total(&squares) - residual * residual / bern_exact_total(&variances));
    bool meets_cochran = least_cell >= 1 && 5 * small_cells <= 4 * (df + 1);
    bool keeps_level = meets_cochran && bern_exact_total(&bias) <= TOLERATED_BIAS * sqrt(2 * df);
    return (bern_homogeneity){statistic, df, keeps_level ? bern_chi_squared_tail(statistic, df) : none.p_value,
                              least_cell, least_cell < BERN_ENOUGH_EXPECTED};
}
