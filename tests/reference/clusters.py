"""Prints the expected values of test_clusters.c and test_strata.c. Needs NumPy, SciPy and statsmodels."""

from fractions import Fraction
from math import comb

import numpy as np
import statsmodels.api as sm
from scipy import stats

# Unit, group, successes, trials and weight. Units 2 to 4 lie in both groups.
CELLS = [(0, 0, 3, 4, 1), (1, 0, 0, 7, 2.5), (2, 0, 5, 5, 0.5), (3, 0, 2, 9, 1), (4, 0, 1, 2, 4),
         (2, 1, 6, 6, 0.5), (3, 1, 4, 8, 1), (4, 1, 2, 3, 4), (5, 1, 1, 10, 3)]  # fmt: skip
unit, group, y, weight = np.array([(u, g, i < x, w) for u, g, x, n, w in CELLS for i in range(n)]).T

for name, w in ("plain", np.ones_like(y)), ("weighted", weight):
    for what, rows, x in ("baseline", group == 0, np.ones((len(y), 1))), ("difference", y >= 0, sm.add_constant(group)):
        options = {"groups": unit[rows].astype(int), "use_correction": False}
        fit = sm.WLS(y[rows], x[rows], weights=w[rows]).fit(cov_type="cluster", cov_kwds=options)
        m = len(set(unit[rows]))
        print(name, what, fit.params[-1], fit.bse[-1] * np.sqrt(m / (m - 1)))

passes = [1 - comb(n - x, 2) / comb(n, 2) for _, g, x, n, _ in CELLS if g == 0]
print("pass@2", np.mean(passes), stats.sem(passes))
for x, n, k in (3, 200, 10), (40, 2000, 100), (1, 10**15, 5), (50, 10**6, 60):
    print("pass", x, n, k, float(1 - Fraction(comb(n - x, k), comb(n, k))))

long_rows = np.array([50_300, 49_500, 50_100, 50_650])
print("Pearson", stats.chi2_contingency([long_rows, 100_000 - long_rows]).pvalue)

# Each stratum is the group's successes and failures over the baseline's.
tables = np.array([[[12, 28], [5, 35]], [[30, 20], [41, 39]], [[3, 0], [2, 7]], [[8, 92], [9, 51]]], dtype=float)
pooled = sm.stats.StratifiedTable(list(tables))
print(
    "odds", pooled.oddsratio_pooled, pooled.oddsratio_pooled_confint(), pooled.test_null_odds(correction=False).pvalue
)
print("Tarone", pooled.test_equal_odds(adjust=True).statistic, pooled.test_equal_odds(adjust=True).pvalue)
a, c, n1, n0 = tables[:, 0, 0], tables[:, 1, 0], tables[:, 0].sum(1), tables[:, 1].sum(1)
total, z = n1 + n0, stats.norm.ppf(0.975) * np.array([0, -1, 1])
spread = np.sum((n1 * n0 * (a + c) - a * c * total) / total**2) / np.sum(a * n0 / total) / np.sum(c * n1 / total)
print("ratio", (pooled.riskratio_pooled * np.exp(z * np.sqrt(spread))).tolist())
weights = np.sum(n1 * n0 / total)
difference = np.sum((a * n0 - c * n1) / total) / weights
slope = np.sum((n1**2 * c - n0**2 * a + n1 * n0 * (n0 - n1) / 2) / total**2)
error = np.sqrt(difference * slope + np.sum((a * (n0 - c) + c * (n1 - a)) / (2 * total))) / weights
print("difference", (difference + z * error).tolist(), "over -0.05", stats.norm.sf((difference + 0.05) / error))

for t, df in (2.5, 1), (0.3, 4.7), (-1.2, 9), (40, 2.5), (6, 1e7):
    print("Student", t, df, stats.t.sf(t, df))
