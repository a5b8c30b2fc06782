"""Prints the tables of tests/unit/test_melded.c and test_posterior.c, by SciPy's quadrature of the definitions."""

import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy import integrate, optimize, special, stats

Shape = tuple[float, float]
Function = Callable[[float], float]
MAX = 2**53 - 1


def mean_of(function: Function, shape: Shape, kinks: list[float]) -> float:
    """The mean of a function of a beta variable, integrated over the variable's normal score."""

    def integrand(z: float) -> float:
        inverse = special.betaincinv if z < 0 else special.betainccinv
        return float(function(inverse(*shape, special.ndtr(-abs(z)))) * np.exp(-z * z / 2) / np.sqrt(2 * np.pi))

    scores = [special.ndtri(below(shape, kink)) for kink in kinks]
    edges = sorted({-12, -4, 0, 4, 12, *(z for z in scores if abs(z) < 12)})
    return math.fsum(
        integrate.quad(integrand, a, b, epsabs=1e-25, epsrel=1e-11, full_output=1)[0] for a, b in pairwise(edges)
    )


def below(shape: Shape, p: float) -> float:
    return float(special.betainc(*shape, np.clip(p, 0, 1)))


def above(shape: Shape, p: float) -> float:
    return float(special.betaincc(*shape, np.clip(p, 0, 1)))


def quantile(tail: Function, share: float, reach: float) -> float:
    return float(
        optimize.brentq(lambda value: tail(value) / share - 1, -reach, reach, xtol=1e-30, rtol=1e-11, maxiter=500)
    )


def lower_bounds(x: Shape, y: Shape, share: float) -> list[float]:
    """The quantiles of the difference, the ratio and the odds ratio, each by a mean over the narrower variable."""

    def tail(move: Callable[[float, float], float], variance: Callable[[Shape], float]) -> Function:
        if variance(y) < variance(x):
            return lambda v: mean_of(lambda p: below(x, move(p, v)), y, [move(0, -v), move(1, -v)])
        return lambda v: mean_of(lambda p: above(y, move(p, -v)), x, [move(0, v), move(1, v)])

    difference = tail(lambda p, v: p + v, lambda s: stats.beta.var(*s))
    ratio = tail(lambda p, v: p * np.exp(v), lambda s: special.polygamma(1, s[0]) - special.polygamma(1, sum(s)))
    odds = tail(lambda p, v: special.expit(special.logit(p) + v), lambda s: special.polygamma(1, s).sum())
    return [quantile(difference, share, 1), np.exp(quantile(ratio, share, 600)), np.exp(quantile(odds, share, 600))]


def pairs_lower(gains: float, losses: float, ties: float, share: float) -> float:
    def tail(d: float) -> float:
        differing = (gains + losses, ties + 1) if d > 0 else (gains + losses + 1, ties)
        return mean_of(lambda s: below((gains, losses + 1), (1 + d / s) / 2), differing, [abs(d)])

    return quantile(tail, share, 1)


def best(shapes: list[Shape], i: int) -> float:
    others = shapes[:i] + shapes[i + 1 :]
    steps = [stats.beta.ppf(u, *shape) for shape in others for u in (1e-9, 0.5, 1 - 1e-9)]
    return mean_of(lambda p: float(np.prod([below(shape, p) for shape in others])), shapes[i], steps)


def expected_loss(x: Shape, y: Shape) -> float:
    return mean_of(lambda p: p * below(x, p) - x[0] / sum(x) * below((x[0] + 1, x[1]), p), y, [])


def row(*cells: object) -> None:
    texts = [f"{cell:.10g}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("{" + ", ".join(texts).translate(str.maketrans("()", "{}")) + "},")


def main() -> None:
    print("groups")
    for x1, n1, x0, n0, alpha in [
        (56, 70, 48, 80, 0.05),
        (1, 100, 100, 100000, 0.05),
        (1, 1, 0, 1, 0.05),
        (1, 2, 1, 2, 2**-30),
        (5, 56, 0, 29, 0.25),
        (150, 150, 99000, 100000, 0.05),
        (8279, 45489, 8502, 44700, 2**-40),
        (1, MAX, 0, MAX, 0.05),
        (40, MAX, 3, 10, 0.05),
        (3, 10, 300000000, 10**9, 2**-20),
        (3000, 10**13, 2000, 10**13, 0.05),
    ]:
        row((x1, n1), (x0, n0), repr(alpha), *lower_bounds((x1, n1 - x1 + 1), (x0 + 1, n0 - x0), alpha / 2))
    print("pairs")
    for gains, losses, ties, alpha in [
        (4, 0, 96, 0.05),
        (8, 16, 62, 0.05),
        (1, 0, 1, 0.05),
        (30, 2, 1, 2**-20),
        (86, 150, 1364, 2**-30),
        (1200, 1000, 10**15, 0.05),
    ]:
        row((0, losses, gains, ties), repr(alpha), pairs_lower(gains, losses, ties, alpha / 2))
    print("posteriors")
    for x1, n1, x0, n0, a, b in [
        (56, 70, 48, 80, 1, 1),
        (0, 20, 0, 50, 0.5, 0.5),
        (0, 1000, 2, 30, 0.05, 0.05),
        (3, 3, 990, 1000, 2.5, 0.7),
        (300, 1000, 200, 1000, 2, 5),
    ]:
        x, y = (x1 + a, n1 - x1 + b), (x0 + a, n0 - x0 + b)
        row((x1, n1), (x0, n0), (a, b), best([x, y], 0), expected_loss(x, y), *lower_bounds(x, y, 0.025)[:2])
    print("best")
    shapes = [(x + 0.5, n - x + 0.5) for x, n in [(0, 2), (3, 10), (310, 1000), (300000000, 10**9), (25, 100)]]
    row(*(best(shapes, i) for i in range(len(shapes))))


if __name__ == "__main__":
    main()
