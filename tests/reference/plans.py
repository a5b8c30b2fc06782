"""The plans of test_plan.c, by enumerating every outcome in SciPy. All are at 95%."""

import numpy as np
from c_tables import confirm, rows
from scipy.stats import beta, binom, hypergeom, norm


def rejects(less, greater, alternative):
    return {"less": less, "greater": greater, "two_sided": 2 * np.minimum(less, greater)}[alternative] < 0.05


def likely(n, p):
    return np.arange(binom.ppf(1e-14, n, p), binom.isf(1e-14, n, p) + 1)


def target(method, alternative, p, p0, n):
    x = likely(n, p)
    z = (x - n * p0) / np.sqrt(n * p0 * (1 - p0))
    tails = (binom.cdf(x, n, p0), binom.sf(x - 1, n, p0)) if method == "exact" else (norm.cdf(z), norm.sf(z))
    return binom.pmf(x, n, p) @ rejects(*tails, alternative)


def groups(method, alternative, p, p0, n0, ratio):
    n1, power = round(n0 * ratio), 0
    x1 = likely(n1, p)
    for x0 in likely(n0, p0):
        total, n = x1 + x0, n1 + n0
        if method == "exact":
            tails = hypergeom.cdf(x1, n, total, n1), hypergeom.sf(x1 - 1, n, total, n1)
        else:
            z = (x1 / n1 - x0 / n0) / np.sqrt(np.maximum(total * (n - total), 1) / (n - 1) / n1 / n0)
            tails = norm.cdf(z), norm.sf(z)
        power += binom.pmf(x0, n0, p0) * (binom.pmf(x1, n1, p) @ rejects(*tails, alternative))
    return power


def pairs(method, alternative, p, p0, n, discordant):
    gain = (1 + (p - p0) / discordant) / 2
    return sum(
        binom.pmf(m, n, discordant) * target(method, alternative, gain, 0.5, m) for m in likely(n, discordant) if m
    )


def half_width(p, n):
    x = likely(n, p)
    lower, upper = np.nan_to_num(beta.ppf(0.025, x, n - x + 1)), np.nan_to_num(beta.isf(0.025, x + 1, n - x), nan=1)
    return binom.pmf(x, n, p), (upper - lower) / 2


for kind, *inputs, extra, kept, _ in rows("test_plan.c", "TEST(powers_match"):
    power = (
        target(*inputs)
        if kind == "study_target"
        else {"study_groups": groups, "study_pairs": pairs}[kind](*inputs, extra)
    )
    confirm((kind, *inputs, extra), [power], [kept], 1e-11)
for *inputs, kept in rows("test_plan.c", "TEST(a_target_takes"):
    confirm(inputs, [1 + max(n for n in range(1, 2 * kept) if target(*inputs, n) < 0.8)], [kept])
for p, wanted, n, *kept in rows("test_plan.c", "TEST(a_precision_takes"):
    chances, widths = half_width(p, n)
    assert chances @ widths <= wanted < np.dot(*half_width(p, n - 1))
    confirm((p, wanted, n), [chances @ widths, chances @ (widths <= wanted)], kept, 1e-11)
