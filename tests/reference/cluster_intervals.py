"""Prints the intervals of test_clusters.c, from the formulas in the manual. Needs NumPy and SciPy."""

import numpy as np
from scipy import integrate, optimize, stats

SAMPLES = [
    [(280, 1000), (310, 1000), (335, 1000), (290, 1000), (305, 1000)],
    [(410, 3600), (395, 3500), (60, 700)],
    [(3, 4), (0, 7), (5, 5), (2, 9), (1, 2)],
    [(900, 3000), (10, 100), (90, 200), (25, 50), (60, 300), (7, 40)],
    [(0, 200), (1, 200), (14, 200), (0, 200), (2, 200), (9, 200)],
]
BEFORE = [(96, 900), (141, 1000), (64, 800), (110, 1200), (177, 1100), (103, 1000)]
AFTER = [(119, 900), (158, 1000), (92, 800), (127, 1200), (219, 1100), (114, 1000)]


def effective(units):
    """The rate, the effective trials, the degrees of freedom and the units' parts of the error."""
    x, n = np.array(units, dtype=float).T
    m, total = len(n), n.sum()
    p, s = x.sum() / total, n / total
    a, pq, kish = (x - p * n) / total, p * (1 - p), 1 / np.sum(s**2)
    variance = np.sum(a**2 / (1 - s) * np.maximum(1, s / (1 - s)))
    rho = np.clip((np.sum(a**2 / s) / pq * m / (m - 1) - m / total) / (1 - m / total), 0, 1)
    to_residuals = (np.eye(m) - s[:, None]) / np.sqrt(1 - s)[:, None]
    eigenvalues = np.linalg.eigvalsh(to_residuals @ np.diag((1 - rho) * s / total + rho * s**2) @ to_residuals.T)
    df = eigenvalues.sum() ** 2 / np.sum(eigenvalues**2)
    if m > 100 and kish < m / 2:
        df = min(df, 3 * np.sum(a**2) ** 2 / np.sum(a**4))
    trials = min(total, pq / variance)
    if trials > kish:
        trials *= (kish / trials) ** min(1, 1.5 / (trials * pq))
    return p, trials, df, a


def student(df):
    return (stats.norm.ppf(0.975) / stats.t.ppf(0.975, df)) ** 2


def melded_lower(p1, n1, p0, n0):
    low, high = stats.beta(p1 * n1, (1 - p1) * n1 + 1), stats.beta(p0 * n0 + 1, (1 - p0) * n0)

    def tail(d):
        return integrate.quad(lambda u: low.cdf(u + d) * high.pdf(u), *high.ppf([1e-13, 1 - 1e-13]))[0]

    return optimize.brentq(lambda d: tail(d) - 0.025, -0.2, 0.2, xtol=1e-12)


for units in SAMPLES:
    p, n, df, _ = effective(units)
    n *= student(df)
    bounds = stats.beta.ppf(0.025, p * n, (1 - p) * n + 1), stats.beta.ppf(0.975, p * n + 1, (1 - p) * n)
    cells = ", ".join(f"{{{x}, {size}}}" for x, size in units)
    print(f"{{{{{cells}}}, {len(units)}, {df:.14g}, {{{bounds[0]:.13g}, {bounds[1]:.13g}}}}},")

# Two large units hold most events: among 100 units, among 101, and among 101 whose sizes are less skewed.
for small, size in (78, 1), (79, 1), (79, 10):
    print(f"{effective([(12, 20)] * 2 + [(0, 20)] * 20 + [(0, size)] * small)[2]:.14g}")

(p1, n1, df1, a1), (p0, n0, df0, a0) = effective(AFTER), effective(BEFORE)
v1, v0, e = p1 * (1 - p1) / n1, p0 * (1 - p0) / n0, a1 - a0
welch = (v1 + v0) ** 2 / (v1**2 / df1 + v0**2 / df0)
paired = np.sum(e**2) / np.sum(a1**2 + a0**2) + 4 / (n1 * n0 * (v1 + v0) * np.sum(e**2) ** 2 / np.sum(e**4))
for scale in student(welch), student(welch / 2) / min(1, paired):
    bounds = melded_lower(p1, scale * n1, p0, scale * n0), -melded_lower(p0, scale * n0, p1, scale * n1)
    print(f"{{{bounds[0]:.10g}, {bounds[1]:.10g}}},")
