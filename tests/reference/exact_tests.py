"""The tables of Fisher's test and of minlike p-values, from the definitions, and Pearson's test. Needs mpmath."""

from c_tables import confirm, rows
from mpmath import diff, exp, fsum, gammainc, inf, log, loggamma, mp, mpf, quad

mp.dps = 60


def log_choose(n, k):
    return loggamma(n + 1) - loggamma(k + 1) - loggamma(n - k + 1)


def outward_sum(log_pmf, start, end):
    """Of terms that fall from `start` to `end`. Where they fall slowly, by Euler and Maclaurin's formula."""
    step = 1 if end > start else -1

    def relative(distance):
        return exp(log_pmf(start + step * distance) - log_pmf(start))

    if abs(end - start) > 10**4 and relative(1) > 0.999:
        reach = 1
        while relative(reach) > 1e-30:
            reach *= 2
        total = quad(relative, [reach * i / 8 for i in range(9)]) + mpf(1) / 2 - diff(relative, 0) / 12
    else:
        terms = [1]
        while len(terms) <= abs(end - start) and terms[-1] > 1e-30:
            terms.append(relative(len(terms)))
        total = fsum(terms)
    return total * exp(log_pmf(start))


def log_p_values(log_pmf, seen, least, mode, most, ties):
    """Two-sided, over the counts that are no likelier than the one seen; then less, and greater."""
    if log_pmf(seen) >= log_pmf(mode):
        return 0, None, None
    own_end, other_end = (least, most) if seen < mode else (most, least)
    own = outward_sum(log_pmf, seen, own_end)
    other, limit = 0, log_pmf(seen) + ties
    if log_pmf(other_end) <= limit:
        likelier, counted = mode, other_end
        while abs(counted - likelier) > 1:
            middle = (counted + likelier) // 2
            likelier, counted = (likelier, middle) if log_pmf(middle) <= limit else (middle, counted)
        other = outward_sum(log_pmf, counted, other_end)
    sides = log(own), log(1 - own + exp(log_pmf(seen)))
    return log(own + other), *(sides if seen < mode else reversed(sides))


def fisher(x1, n1, x0, n0):
    x = x1 + x0

    def log_pmf(k):
        return log_choose(n1, k) + log_choose(n0, x - k) - log_choose(n1 + n0, x)

    return log_p_values(log_pmf, x1, max(0, x - n0), (x + 1) * (n1 + 1) // (n1 + n0 + 2), min(x, n1), ties=1e-12)


def minlike(x, n, p):
    if p in (0, 1):
        return 0 if x == n * p else -inf

    def log_pmf(k):
        return log_choose(n, k) + k * log(p) + (n - k) * log(1 - p)

    return log_p_values(log_pmf, x, 0, int((n + 1) * p), n, ties=1e-7)[0]


for group, baseline, kept in rows("test_compare.c", "fisher_matches_references"):
    confirm((group, baseline), [0 if abs(value) < 1e-20 else value for value in fisher(*group, *baseline)], kept, 1e-11)

for (x, n), p, kept in rows("test_interval_values.c", "} minlikes"):
    confirm((x, n, p), [minlike(x, n, mpf(p))], [kept])

arms = rows("test_compare.c", "homogeneity_matches_scipy")
pooled = mpf(sum(x for x, _ in arms)) / sum(n for _, n in arms)
pearson = fsum((x - n * pooled) ** 2 / (n * pooled * (1 - pooled)) for x, n in arms)
print("Pearson", float(pearson), float(gammainc(mpf(len(arms) - 1) / 2, pearson / 2, regularized=True)))
