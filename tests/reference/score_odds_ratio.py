"""Prints the score bounds of odds ratios for tests/unit/test_compare.c, by bisection in mpmath."""

from mpmath import erfinv, mp, mpf

mp.dps = 50


def lower(a: int, b: int, c: int, d: int) -> mpf:
    """The odds ratio of the table with these margins whose chi-squared, times (N - 1) / N, is 1.96 squared."""
    total = a + b + c + d
    target = 2 * erfinv(mpf("0.95")) ** 2 * total / (total - 1)
    least, most = mpf(0), mpf(min(a, d))
    for _ in range(150):
        m = (least + most) / 2
        chi_squared = m * m * (1 / (a - m) + 1 / (b + m) + 1 / (c + m) + 1 / (d - m))
        least, most = (m, most) if chi_squared < target else (least, m)
    return (a - m) * (d - m) / ((b + m) * (c + m))


for x1, n1, x0, n0 in [(56, 70, 48, 80), (1, 1, 0, 1), (5, 56, 0, 29), (1, 2**53 - 1, 10**15, 3 * 10**15)]:
    print(f"{{{{{x1}, {n1}}}, {{{x0}, {n0}}}, {float(lower(x1, n1 - x1, x0, n0 - x0)):.14g}}},")
