"""Prints the values of test_firth.c where a profile has several maxima, by a search from many starts. Needs SciPy."""

import numpy as np
from scipy import optimize, special, stats

STARTS = 24


def loss(beta, x, y):
    """Minus the penalised log-likelihood."""
    logits = x @ beta
    weights = special.expit(logits) * special.expit(-logits)
    log_determinant = np.linalg.slogdet(x.T * weights @ x).logabsdet
    return min(np.logaddexp(0, logits).sum() - y @ logits - log_determinant / 2, 1e6)


def least(function, size):
    starts = np.random.default_rng(1).normal(size=(STARTS, size)) * np.geomspace(0.01, 5, STARTS)[:, np.newaxis]
    options = {"xatol": 1e-8, "fatol": 1e-12}
    return min(optimize.minimize(function, start, method="Nelder-Mead", options=options).fun for start in starts)


def ratio_statistic(first, second, y, term):
    """As a function of the value at which that term is held."""
    x, y = np.column_stack([np.ones(len(y)), first, second]), np.array(y)
    best = least(lambda beta: loss(beta, x, y), 3)
    return lambda value: 2 * (least(lambda rest: loss(np.insert(rest, term, value), x, y), 2) - best)


of_intercept = ratio_statistic(
    [0.67, 1.02, -1.67, 0.7, -1.08, -0.05, 0.75, 1.11, -0.93, 0.58, -0.78, -2.49],
    [-2.83, -0.96, 0.28, -0.44, 0.03, 1.41, 0.19, -0.21, 0.58, -0.21, 0.23, 0.69],
    [0, 0, 0, 1, 0, 1, 1, 1, 0, 1, 0, 0],
    term=0,
)
print("upper bound", optimize.brentq(lambda value: of_intercept(value) - stats.chi2.ppf(0.95, 1), 1, 4, xtol=1e-9))

of_flag = ratio_statistic(
    [1, 7, 3, 4, 59, 3, 16, 4, 1, 6, 1, 3, 0, 0, 1, 6, 4, 4, 2, 2],
    [1, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0],
    [0, 1, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 1, 0, 1, 0],
    term=2,
)
of_skewed = ratio_statistic(
    [21, 1, 7, 4, 6, 2, 2, 296, 3, 1, 1, 1, 4, 1, 4],
    [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 1],
    [1, 0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1],
    term=1,
)
print("p-values", stats.chi2.sf([of_flag(0), of_skewed(0)], 1))
