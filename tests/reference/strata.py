"""Prints the expected values of test_strata.c and test_strata_and_ranks.c. Needs NumPy, SciPy and statsmodels."""

import numpy as np
import statsmodels.api as sm
from scipy import integrate, optimize, stats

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


def three_cumulant_tail(excess: float, second: float, third: float) -> float:
    df = 8 * second**3 / third**2
    return float(stats.chi2.sf(df + excess * np.sqrt(2 * df / second), df))


def cumulants(cells: list[tuple[np.ndarray, np.ndarray]]) -> tuple[float, float]:
    """From each cell's deviations r and their chances, those of the sum of r^2 / v less its regression on r."""
    variances = [chances @ r**2 for r, chances in cells]
    slope = sum(chances @ r**3 / v for (r, chances), v in zip(cells, variances, strict=True)) / sum(variances)
    left = [(r**2 / v - 1 - slope * r, chances) for (r, chances), v in zip(cells, variances, strict=True)]
    return sum(chances @ u**2 for u, chances in left), sum(chances @ u**3 for u, chances in left)


def homogeneity(successes: list[int], trials: list[int]) -> float:
    p, k, counts = sum(successes) / sum(trials), len(trials), np.arange(200)
    second, third = cumulants([(counts - n * p, stats.binom.pmf(counts, n, p)) for n in trials])
    statistic = stats.chi2_contingency([successes, np.subtract(trials, successes)]).statistic
    return three_cumulant_tail(statistic - k + 1, second * (1 - 1 / k), third * (1 - 1 / k))


def melded_lower(x1: int, n1: int, x0: int, n0: int) -> float:
    """Of the difference, for a large baseline."""
    group, baseline = stats.beta(x1, n1 - x1 + 1), stats.beta(x0 + 1, n0 - x0)
    ends = baseline.ppf([1e-15, 1 - 1e-15])

    def gap(difference: float) -> float:
        return integrate.quad(lambda p: group.cdf(p + difference) * baseline.pdf(p), *ends, epsabs=1e-14)[0] - 0.025

    return float(optimize.brentq(gap, -0.9, 0.9, xtol=1e-15))


def main() -> None:
    print("bounds", bounds(STRATA), "p", 2 * stats.norm.sf(abs(deviate(STRATA, 0))))
    print("p against a margin of -0.05", stats.norm.sf(deviate(STRATA, -0.05)))
    print("CMH", pooled(STRATA).test_null_odds().pvalue)
    print("no events", bounds([(0, 30, 0, 30), (0, 20, 0, 20)]))
    print("rare events", bounds([(3, 10**12, 1, 10**12), (0, 10**11, 4, 3 * 10**12)]))
    print("heterogeneity", pooled([*STRATA[:2], STRATA[3], (4, 30, 2, 30)]).test_equal_odds(adjust=True).pvalue)
    print("homogeneity", homogeneity([9, 2, 0, 1], [8000, 120, 40, 300]))
    print("against the rest", melded_lower(30, 150, 400_061, 4_000_200))
    print("one part of two", 4 * stats.binomtest(470, 2015).pvalue)
    own = [stats.binomtest(x, 50, 0.2, "greater").pvalue for x in (18, 9, 15)]
    print("against p0", [sm.stats.multipletests(own, method=method)[1].tolist() for method in ("holm", "fdr_bh")])


if __name__ == "__main__":
    main()
