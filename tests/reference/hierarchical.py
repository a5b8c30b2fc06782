"""Confirms the values in tests/unit/test_hierarchical.c by brute force: a dense grid over logit mu and log tau.

It shares no step with the library. Log-gammas are taken as differences in extended precision, which serves to 1e12
trials, and each axis is found by zooming in on where the density is within exp(-DEPTH) of its greatest.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from c_tables import confirm, rows
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import betainc, expit, gammaln, logsumexp

Array: TypeAlias = NDArray[Any]
Groups: TypeAlias = list[list[int]]  # successes, trials and copies
DEPTH, COARSE, ROWS, NODES = 50, 41, 241, 401
LEAST_SHAPE = 0.02


def log_rising(shape: Array, count: int) -> Array:
    """log Gamma(shape + count) - log Gamma(shape), by Stirling's series above 100."""
    low = np.minimum(shape, 100).astype(float)
    start = np.maximum(shape, 100)
    end = shape + count
    high = np.maximum(end, 100)
    span = np.where(shape >= 100, count, high - 100)
    series = (high - 0.5) * np.log1p(span / start) + span * (np.log(start) - 1)
    series += (1 / high - 1 / start) / 12 - (1 / high**3 - 1 / start**3) / 360
    rising: Array = series + (gammaln(np.minimum(end, 100).astype(float)) - gammaln(low))
    return rising


def shapes(logit: Array, log_tau: Array) -> tuple[Array, Array]:
    return (1 + np.exp(logit)) * np.exp(-2 * log_tau), (1 + np.exp(-logit)) * np.exp(-2 * log_tau)


def log_density(groups: Groups, logit: Array, log_tau: Array) -> Array:
    alpha, beta = shapes(logit.astype(np.longdouble), log_tau.astype(np.longdouble))
    total: Array = log_tau - np.exp(2 * log_tau) / (2 * 1.5**2) - np.logaddexp(logit / 2, -logit / 2)
    for x, n, copies in groups:
        total = total + copies * (log_rising(alpha, x) + log_rising(beta, n - x) - log_rising(alpha + beta, n))
    return total


def zoom(density: Callable[[Array], Array], low: Array, high: Array, points: int) -> Array:
    """For each pair of ends, even points over the part that counts."""
    while True:
        grid = np.linspace(low, high, COARSE, axis=1)
        values = density(grid)
        counts = values > values.max(axis=1, keepdims=True) - DEPTH
        spacing = (high - low) / (COARSE - 1)
        low = np.maximum(low, np.where(counts, grid, np.inf).min(axis=1) - spacing)
        high = np.minimum(high, np.where(counts, grid, -np.inf).max(axis=1) + spacing)
        if (counts.sum(axis=1) > COARSE // 4).all():
            return np.linspace(low, high, points, axis=1)


def grid_rows(groups: Groups, log_taus: Array, points: int) -> tuple[Array, Array]:
    """The logits and log weights of each row."""
    ends = np.full(len(log_taus), 80.0)
    logits = zoom(lambda at: log_density(groups, at, log_taus[:, None]), -ends, ends, points)
    return logits, log_density(groups, logits, log_taus[:, None]) + np.log(logits[:, 1:2] - logits[:, :1])


class Posterior:
    def __init__(self, groups: Groups) -> None:
        def marginal(log_taus: Array) -> Array:
            log_weights = grid_rows(groups, log_taus[0], COARSE)[1]
            return np.array([logsumexp((log_weights - log_weights.max()).astype(float), axis=1)])

        (log_taus,) = zoom(marginal, np.array([-30.0]), np.array([5.0]), ROWS)
        self.logits, log_weights = grid_rows(groups, log_taus, NODES)
        self.weights = np.exp(log_weights - log_weights.max()).astype(float)
        self.weights /= self.weights.sum()
        self.alpha, self.beta = shapes(self.logits, log_taus[:, None])

    def matching_shapes(self, x: int, n: int) -> tuple[float, float]:
        size = self.alpha + self.beta + n
        p, q = (self.alpha + x) / size, (self.beta + (n - x)) / size
        mean, rest = (self.weights * p).sum(), (self.weights * q).sum()
        variance = (self.weights * (p * q / (size + 1) + (p - mean if mean < rest else q - rest) ** 2)).sum()
        total = max(mean * rest / variance - 1, LEAST_SHAPE / min(mean, rest))
        return mean * total, rest * total

    def mean_below(self, logit: float) -> float:
        steps = self.logits[:, 1:2] - self.logits[:, :1]
        return float((self.weights * np.clip((logit - self.logits) / steps + 0.5, 0, 1)).sum())

    def new_group_below(self, logit: float) -> float:
        used = self.weights > 1e-10
        alpha, beta = self.alpha[used], self.beta[used]
        below = betainc(alpha, beta, expit(logit)) if logit < 0 else 1 - betainc(beta, alpha, expit(-logit))
        return float(self.weights[used] @ below)

    def population(self) -> list[float]:
        """The median and 95% bounds of mu, and the bounds of a new group."""
        return [
            *(quantile(self.mean_below, share) for share in (0.5, 0.025, 0.975)),
            *(quantile(self.new_group_below, share) for share in (0.025, 0.975)),
        ]


def quantile(below: Callable[[float], float], share: float) -> float:
    if below(-600) > share or below(600) < share:
        return float(below(600) < share)
    return float(expit(np.sinh(brentq(lambda t: below(np.sinh(t)) - share, -7.1, 7.1, xtol=1e-7))))


if __name__ == "__main__":
    for name, listed, first, last, population in rows("test_hierarchical.c", "TEST(fits_match_a_dense_grid)"):
        posterior = Posterior(listed)
        found = [*posterior.matching_shapes(*listed[0][:2]), *posterior.matching_shapes(*listed[-1][:2])]
        confirm([name], [*found, *posterior.population()], [*first, *last, *population], 1e-5)
