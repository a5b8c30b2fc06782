"""The Miettinen-Nurminen and Tango tables of test_compare.c, from the definitions. Needs mpmath."""

from c_tables import confirm, rows
from mpmath import erfinv, exp, inf, mp, mpf, sqrt

mp.dps = 60
SLACK = mpf(10) ** -50  # keeps a search off the ends of its range


def bisect(is_below, low, high):
    """The point up to which `is_below` holds."""
    for _ in range(130):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return (low + high) / 2


def likeliest(slope, low, high):
    return bisect(lambda p: slope(p) > 0, low + SLACK, high - SLACK)


def slope_of(x, n, p):
    return x / p - (n - x) / (1 - p)


def z_of_line(group, baseline, shift, factor):
    """The score statistic of the hypothesis that the group's rate is shift + factor times the baseline's."""
    (x1, n1), (x0, n0) = group, baseline
    p0 = likeliest(
        lambda p: factor * slope_of(x1, n1, shift + factor * p) + slope_of(x0, n0, p),
        max(0, -shift),
        min(1, (1 - shift) / factor),
    )
    p1 = shift + factor * p0
    variance = (p1 * (1 - p1) / n1 + factor**2 * p0 * (1 - p0) / n0) * (n1 + n0) / (n1 + n0 - 1)
    return (mpf(x1) / n1 - shift - factor * x0 / n0) / sqrt(variance)


def z_of_pairs(pairs, difference):
    both, lost, gained, neither = pairs
    n = sum(pairs)
    loss = likeliest(
        lambda p: lost / p + gained / (p + difference) - 2 * (both + neither) / (1 - 2 * p - difference),
        max(0, -difference),
        (1 - difference) / 2,
    )
    return (gained - lost - n * difference) / sqrt(n * (2 * loss + difference - difference**2))


def bounds(z_at, level, reach):
    z = sqrt(2) * erfinv(level)
    return [bisect(lambda at, limit=limit: z_at(at) > limit, -reach, reach) for limit in (z, -z)]


def score_bounds(group, baseline, level):
    difference = bounds(lambda shift: z_of_line(group, baseline, shift, mpf(1)), level, mpf(1))
    lower, upper = bounds(lambda log: z_of_line(group, baseline, 0, exp(log)), level, mpf(60))
    return [*difference, exp(lower) if group[0] else 0, exp(upper) if baseline[0] else inf]


def tango_bounds(pairs, level):
    return bounds(lambda difference: z_of_pairs(pairs, difference), level, mpf(1))


for *inputs, difference, ratio in rows("test_compare.c", "TEST(score_intervals_match"):
    confirm(inputs, score_bounds(*inputs), difference + ratio)

for *inputs, difference in rows("test_compare.c", "TEST(tango_intervals_match"):
    confirm(inputs, tango_bounds(*inputs), difference)
