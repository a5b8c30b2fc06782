"""Prints the expected values of test_strata.c and test_homogeneity.c. Needs NumPy, SciPy and statsmodels."""

import numpy as np
import statsmodels.api as sm
from scipy import optimize, stats

Stratum = tuple[int, int, int, int]  # the group's successes and trials, and the baseline's

STRATA = [(12, 40, 5, 40), (30, 50, 41, 80), (3, 3, 2, 9), (8, 100, 9, 60)]


def likeliest_baseline(stratum: Stratum, difference: float) -> float:
    """By bisection on the slope of the log-likelihood, which falls."""
    x1, n1, x0, n0 = stratum
    low, high = max(0.0, -difference), min(1.0, 1 - difference)
    for _ in range(200):
        p0 = (low + high) / 2
        cells = [(x1, p0 + difference), (x1 - n1, 1 - difference - p0), (x0, p0), (x0 - n0, 1 - p0)]
        slope = sum(count / max(chance, 1e-300) for count, chance in cells)
        low, high = (p0, high) if slope > 0 else (low, p0)
    return low


def deviate(strata: list[Stratum], difference: float) -> float:
    x1, n1, x0, n0 = np.array(strata, dtype=float).T
    p0 = np.array([likeliest_baseline(stratum, difference) for stratum in strata])
    p1, n = p0 + difference, n1 + n0
    w, q1, q0 = n1 * n0 / n, 1 - p1, 1 - p0
    variance = np.sum(w**2 * (p1 * q1 / n1 + p0 * q0 / n0) * n / (n - 1))
    z = np.sum(w * (x1 / n1 - x0 / n0 - difference)) / np.sqrt(variance)
    g = np.sum(w**3 * (p1 * q1 * (q1 - p1) / n1**2 - p0 * q0 * (q0 - p0) / n0**2)) / (6 * variance**1.5)
    return float(2 * (z + g) / (1 + np.sqrt(max(0, 1 + 4 * g * (z + g)))))


def bounds(strata: list[Stratum]) -> list[float]:
    critical = stats.norm.isf(0.025)
    return [
        optimize.brentq(lambda d, t: deviate(strata, d) - t, -0.99, 0.99, args=(t,), xtol=1e-30, maxiter=500)
        for t in (critical, -critical)
    ]


def pooled(strata: list[Stratum]) -> sm.stats.StratifiedTable:
    return sm.stats.StratifiedTable([np.array([[x1, n1 - x1], [x0, n0 - x0]]) for x1, n1, x0, n0 in strata])


def main() -> None:
    print("bounds", bounds(STRATA), "p", 2 * stats.norm.sf(abs(deviate(STRATA, 0))))
    print("p against a margin of -0.05", stats.norm.sf(deviate(STRATA, -0.05)))
    print("CMH", pooled(STRATA).test_null_odds().pvalue)
    print("no events", bounds([(0, 30, 0, 30), (0, 20, 0, 20)]))
    print("rare events", bounds([(3, 10**12, 1, 10**12), (0, 10**11, 4, 3 * 10**12)]))


if __name__ == "__main__":
    main()
