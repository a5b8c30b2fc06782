"""Prints the expected values of test_changes.c and test_time.c. Needs NumPy and SciPy."""

from itertools import combinations, pairwise

import numpy as np
from scipy import optimize, special, stats

SERIES = {
    "noisy": ([31, 60, 38, 75, 41, 52, 29, 66, 160, 131, 189, 142],
              [1000, 1400, 900, 1500, 1300, 1000, 1100, 1200, 1000, 1000, 1000, 1000]),
    "rare": ([0, 1, 0, 0, 2, 0, 14, 0, 1, 0, 0, 1], [300, 280, 1, 1, 350, 310, 290, 305, 330, 260, 300, 320]),
}  # fmt: skip


def deviance(x, n):
    p = x.sum() / n.sum()
    return 2 * (special.rel_entr(x, n * p) + special.rel_entr(n - x, n * (1 - p))).sum()


def effective(x, n, rho):
    return x / (1 + (n - 1) * rho), n / (1 + (n - 1) * rho)


def correlation(x, n):
    def excess(rho):
        ex, en = effective(x, n, rho)
        pairs = [slice(i, i + 2) for i in range(len(n) - 1) if n[i] + n[i + 1] > 2]
        return np.mean([min(deviance(ex[pair], en[pair]), 6.25) for pair in pairs]) - 0.97756

    return 0 if excess(0) <= 0 else optimize.brentq(excess, 0, 1, xtol=1e-18)


for name, counts in SERIES.items():
    x, n = np.array(counts, dtype=float)
    count, rho = len(n), correlation(x, n)
    penalty = stats.t.isf(0.05 / (2 * (count - 1)), 2 * (count - 1) / 3) ** 2
    ex, en = effective(x, n, rho)
    partitions = [(0, *cuts, count) for k in range(count) for cuts in combinations(range(1, count), k)]
    costs = [sum(deviance(ex[a:b], en[a:b]) + penalty for a, b in pairwise(edges)) for edges in partitions]
    print(name, "correlation", rho, "penalty", penalty)
    for a, b in pairwise(partitions[np.argmin(costs)]):
        trials = n[a:b].sum() ** 2 / (n[a:b] * (1 + (n[a:b] - 1) * rho)).sum()
        events = trials * x[a:b].sum() / n[a:b].sum()
        lower = stats.beta.ppf(0.025, events, trials - events + 1)
        print("  from", a, lower, stats.beta.isf(0.025, events + 1, trials - events))
print("365 periods, 20 series, at 0.99:", stats.t.isf(0.01 / (2 * 364 * 20), 2 * 364 / 3) ** 2)
