"""Prints the values that test_sandwich.c and test_effects.c take from NumPy, for the rows of `example_design`.

Everything is worked out from the definitions, with whole matrices: CR2, Imbens and Kolesar's degrees of freedom, the
HTZ test, and the MOVER bounds of an effect.
"""

import numpy as np
from scipy import optimize, special, stats


class Fit:
    def __init__(self, x, successes, trials, weights, units, offset=0):
        self.beta = np.zeros(x.shape[1])
        for _ in range(40):
            p = special.expit(x @ self.beta + offset)
            v = p * (1 - p)
            information = x.T @ ((weights * trials * v)[:, None] * x)
            residuals = successes - trials * p
            self.beta += np.linalg.solve(information, x.T @ (weights * residuals))
        self.inverse = np.linalg.inv(information)
        self.whitener = np.linalg.inv(np.linalg.cholesky(information))
        z = x @ self.whitener.T
        parts = [np.flatnonzero(units == unit) for unit in np.unique(units)]

        def totals(factors):
            return np.array([factors[rows] @ z[rows] for rows in parts])

        def squares(factors):
            return np.array([z[rows].T @ (factors[rows, None] * z[rows]) for rows in parts])

        self.g = squares(weights * trials * v)
        self.independent = squares(weights**2 * trials * v)
        self.s = totals(weights * trials * np.sqrt(v))
        sizes = np.array([trials[rows].sum() for rows in parts])
        sums = np.array([(residuals / np.sqrt(v))[rows].sum() for rows in parts])
        self.rho = np.clip((sums**2 / sizes - 1).sum() / max((sizes - 1).sum(), 1), 0, 1)
        values, vectors = np.linalg.eigh(np.eye(len(self.beta)) - self.g)
        factors = np.where(values > 1e-9, np.maximum(values, 1e-9) ** -0.5, 0)
        self.roots = vectors * factors[:, None, :] @ vectors.mT
        adjusted = np.einsum("ijk,ik->ij", self.roots, totals(weights * residuals)) @ self.whitener
        self.covariance = adjusted.T @ adjusted

    def pairs(self, contrasts, rho):
        """P[i, j, a, b], the covariance of unit i's adjusted score along contrast a with unit j's along b."""
        working = (1 - rho) * self.independent + rho * self.s[:, :, None] * self.s[:, None, :]
        a = self.roots @ self.whitener @ contrasts
        g, f = self.g @ a, working @ a
        pairs = np.einsum("ika,jkb->ijab", g, working.sum(0) @ g - f, optimize=True)
        pairs -= np.einsum("ika,jkb->ijab", f, g, optimize=True)
        pairs[np.diag_indices(len(a))] += a.mT @ f
        return pairs

    def df(self, contrast):
        pairs = self.pairs(contrast[:, None], self.rho)[:, :, 0, 0]
        return np.trace(pairs) ** 2 / (pairs**2).sum()

    def test(self, terms):
        """Wald's statistic, the denominator's degrees of freedom, and the p-value."""
        contrasts, q = np.eye(len(self.beta))[:, terms], len(terms)
        expected = np.einsum("iiab->ab", self.pairs(contrasts, 0))
        pairs = self.pairs(contrasts @ np.linalg.inv(np.linalg.cholesky(expected)).T, 0)
        eta = q * (q + 1) / ((pairs * pairs.mT).sum() + (np.einsum("ijaa->ij", pairs) ** 2).sum())
        statistic = self.beta[terms] @ np.linalg.solve(self.covariance[np.ix_(terms, terms)], self.beta[terms])
        return statistic, eta - q + 1, stats.f.sf(statistic * (eta - q + 1) / (eta * q), q, eta - q + 1)


def effect(fit, covariance, df_of, designs, mass, offset=0):
    """The bounds, p-value and degrees of freedom of the first design against the second, and its ratio with bounds."""
    p = np.array([special.expit(x @ fit.beta + offset) for x in designs])
    risks = p @ mass / mass.sum()
    gradients = np.array([(mass * each * (1 - each)) @ x for each, x in zip(p, designs, strict=True)]) / mass.sum()
    both = gradients @ covariance @ gradients.T
    errors = np.sqrt(np.diag(both))
    correlation = both[0, 1] / errors.prod()

    def bounds(t):
        reach = t * errors / (risks * (1 - risks))
        down = risks - special.expit(special.logit(risks) - reach)
        up = special.expit(special.logit(risks) + reach) - risks
        spans = np.sqrt(down**2 + up[::-1] ** 2 - 2 * correlation * down * up[::-1])
        return risks[0] - risks[1] + spans * [-1, 1]

    df = df_of(gradients[0] - gradients[1])
    at_zero = optimize.brentq(lambda t: bounds(t).prod(), 0, 10, xtol=1e-14)
    of_log = gradients[0] / risks[0] - gradients[1] / risks[1]
    factor = np.exp(stats.t.isf(0.025, df_of(of_log)) * np.sqrt(of_log @ covariance @ of_log))
    ratio = risks[0] / risks[1]
    return *bounds(stats.t.isf(0.025, df)), 2 * stats.t.sf(at_zero, df), df, ratio, ratio / factor, ratio * factor


def show(name, *values):
    print(f"{name}: {', '.join(f'{value:.12g}' for value in values)}")


def main():
    i = np.arange(120)
    x, level, b, offset = i * 37 % 23 / 4, (i * 7 + i // 11) % 5, i // 3 % 2, (i % 7 - 3) / 4
    y = 1.0 * ((i * i * 31 + i * 17) % 101 < 15 + 9 * x + 4 * (level + 1))
    ones, weights = np.ones(len(i)), 1.0 + i * 5 % 9

    def design(b):
        return np.column_stack([ones, x, *(level == each for each in range(1, 5)), b, x * b])

    moved = [design(ones), design(0 * ones)]
    plain = Fit(design(b), y, ones, ones, i, offset)
    show("plain effect", *effect(plain, plain.inverse, lambda _: np.inf, moved, ones, offset))
    for name, w, units in (
        ("weights", weights, i),
        ("clusters", ones, i % 11 + 11 * y * (i % 4 > 2)),
        ("both", weights, i * 13 % 17),
    ):
        fit = Fit(design(b), y, ones, w, units, offset)
        show(name, len(fit.g), fit.rho)
        show("  x", fit.beta[1], np.sqrt(fit.covariance[1, 1]), fit.df(np.eye(8)[1]))
        show("  the factor", *fit.test([2, 3, 4, 5]))
        show("  the interaction", *fit.test([7]))
        row = design(b)[4]
        margin = stats.t.isf(0.025, fit.df(row)) * np.sqrt(row @ fit.covariance @ row)
        show("  prediction", special.expit(row @ fit.beta + offset[4] + margin), fit.df(row))
        show("  effect", *effect(fit, fit.covariance, fit.df, moved, w, offset))


if __name__ == "__main__":
    main()
