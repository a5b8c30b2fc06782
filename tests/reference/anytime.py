"""The anytime comparisons of test_anytime.c, from their definitions at 40 digits, by bisection and golden sections."""

from c_tables import confirm, rows
from mpmath import exp, fsum, log, loggamma, mp, mpf, sqrt, tanh

mp.dps = 40
SIZES = [mpf(2) ** k for k in [*range(2, -15, -1), -16, -18, -20]]
WEIGHTS = [mpf(w) / 1000 for w in [40, 80, 110, 125, 125, 110, 100, 85, 75, 70, 35, 15, 8, 6, 4, 3, 3, 2, 2, 2]]
UNIFORM = mpf(15) / 1000
ENOUGH = 40  # two sides at 95%


def tilted(x, n, p, m):
    return m**x / (1 - p + p * m) ** n


def uniform(x, n, p):
    return exp(loggamma(x + 1) + loggamma(n - x + 1) - loggamma(n + 2)) / (p**x * (1 - p) ** (n - x))


def evidence(group, baseline, s, p1, p0):
    one, other = uniform(*group, p1), uniform(*baseline, p0)
    total = UNIFORM * (one + other + one * other)
    for size, weight in zip(SIZES, WEIGHTS, strict=True):
        odds = exp(size)
        for m0 in (1 / (1 - s + s * odds), (s + (1 - s) * odds) / odds):
            total += (1 - 3 * UNIFORM) * weight / 2 * tilted(*group, p1, m0 * odds) * tilted(*baseline, p0, m0)
    return total


def least(f, low, high):
    ratio = (sqrt(5) - 1) / 2
    a, b = high - ratio * (high - low), low + ratio * (high - low)
    fa, fb = f(a), f(b)
    for _ in range(70):
        if fa < fb:
            high, b, fb = b, a, fa
            a = high - ratio * (high - low)
            fa = f(a)
        else:
            low, a, fa = a, b, fb
            b = low + ratio * (high - low)
            fb = f(b)
    return fa


def bound(against, low, high):
    for _ in range(45):
        middle = (low + high) / 2
        low, high = (middle, high) if against(middle) >= ENOUGH else (low, middle)
    return low


def summary(against_difference, against_ratio, p1, p0):
    """The lower bounds of the difference and the ratio, and the log of the two-sided p-value."""
    width = min(p1 - p0 + 1, 100 * (p1 + p0))
    ratio = bound(against_ratio, mpf(0), p1 / p0 if p0 else mpf(1000))
    return bound(against_difference, p1 - p0 - width, p1 - p0), ratio, min(0, log(2 / against_difference(mpf(0))))


def of_groups(group, baseline, share):
    def at(p1, p0):
        return evidence(group, baseline, mpf(share), p1, p0)

    return summary(
        lambda d: least(lambda p: at(p + d, p), max(mpf(0), -d), min(mpf(1), 1 - d)),
        lambda r: least(lambda p: at(r * p, p), mpf(0), min(mpf(1), 1 / r)),
        mpf(group[0]) / group[1],
        mpf(baseline[0]) / baseline[1],
    )


def of_pairs(both, losses, gains, neither):
    def fortune(payoff):
        cells = [(both, payoff(1, 1)), (losses, payoff(0, 1)), (gains, payoff(1, 0)), (neither, payoff(0, 0))]
        logs = [fsum(count * log(1 + tanh(size / 2) * paid) for count, paid in cells) for size in SIZES]
        return fsum(weight * exp(each) for weight, each in zip(WEIGHTS, logs, strict=True))

    n = mpf(both + losses + gains + neither)
    return summary(
        lambda d: fortune(lambda y1, y0: (y1 - y0 - d) / (1 + d)),
        lambda r: fortune(lambda y1, y0: y1 / r - y0),
        (both + gains) / n,
        (both + losses) / n,
    )


def of_sizes(sizes, shares):
    shares = [mpf(share) / sum(shares) for share in shares]
    total = 0
    for strength in (len(sizes) * mpf(100) ** k for k in range(4)):
        each = [
            loggamma(strength * s + n) - loggamma(strength * s) - n * log(s) for n, s in zip(sizes, shares, strict=True)
        ]
        total += exp(fsum(each) + loggamma(strength) - loggamma(strength + sum(sizes))) / 4
    return [min(0, -log(total))]


for group, baseline, share, kept in rows("test_anytime.c", "TEST(groups_match"):
    confirm((group, baseline, share), of_groups(group, baseline, share), kept, 1e-9)
for pairs, kept in rows("test_anytime.c", "TEST(pairs_match"):
    confirm(pairs, of_pairs(*pairs), kept, 1e-9)
for count, sizes, shares, kept in rows("test_anytime.c", "TEST(sizes_match"):
    confirm((count, sizes, shares), of_sizes(sizes, shares), [kept], 1e-9)
