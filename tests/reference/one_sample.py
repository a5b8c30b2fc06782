"""The tables of test_interval_values.c and test_distributions.c, from the definitions. Needs mpmath."""

from c_tables import confirm, rows
from mpmath import erfinv, exp, findroot, inf, log, log1p, loggamma, mp, mpf, ncdf, polyroots, quad, sign, sqrt

mp.dps = 60


def log_beta_tail(a, b, p, q):
    """log I_p(a, b), by quadrature over the logit, outward from p."""
    if a == 0 or q == 0:
        return mpf(0)
    if p == 0:
        return -inf
    if p * b > q * a * (1 + 1e-9):
        return log1p(-exp(log_beta_tail(b, a, q, p)))
    step = 1 / (abs(a * q - b * p) + sqrt((a + b) * p * q))
    area = quad(lambda u: exp(-a * step * u - (a + b) * log(q + p * exp(-step * u))), [0, 8, inf])
    return a * log(p) + b * log(q) + loggamma(a + b) - loggamma(a) - loggamma(b) + log(step * area)


def x_log_y(x, y):
    return x * log(y) if x else 0


def log_pmf(x, y, p, q):
    return loggamma(x + y + 1) - loggamma(x + 1) - loggamma(y + 1) + x_log_y(x, p) + x_log_y(y, q)


def log_normal_tail(z):
    if z > 1e20:
        return -z * z / 2
    return log(ncdf(-z)) if z > 0 else log1p(-ncdf(z))


def log_tail(method, x, y, p, q):
    """The log of the p-value against `greater`, as docs/mathematics.md defines it."""
    n = x + y
    excess = x * q - y * p
    match method:
        case "exact":
            return log_beta_tail(x, y + 1, p, q)
        case "mid_p":
            return log((exp(log_beta_tail(x, y + 1, p, q)) + (exp(log_beta_tail(x + 1, y, p, q)) if y else 0)) / 2)
        case "jeffreys":
            return log_beta_tail(x + 0.5, y + 0.5, p, q)
        case "wilson":
            return log_normal_tail(excess / sqrt(n * p * q))
        case "wilson_cc":
            return log_normal_tail((excess - 0.5) / sqrt(n * p * q))
        case "wald":
            return log_normal_tail(excess / sqrt(x * y / n))
        case "agresti_coull":
            # With w = z^2, the bound is at p where (excess + w (1/2 - p))^2 (n + w) = w (x + w/2) (y + w/2).
            lean = 0.5 - p
            cubic = [-p * q, (lean**2 - 0.5) * n + 2 * excess * lean, excess * (excess + 2 * lean * n) - x * y]
            roots = polyroots([*(cubic if p > 1e-300 else cubic[1:]), excess**2 * n], maxsteps=500, extraprec=500)
            return log_normal_tail(sign(excess) * sqrt(min(w for w in roots if w.imag == 0 and w > 0)))
        case "likelihood":
            return log_normal_tail(sign(excess) * sqrt(2 * (x_log_y(x, x / (n * p)) + x_log_y(y, y / (n * q)))))
        case "anytime":
            return log(n + 1) + log_pmf(x, y, p, q) if excess > 0 else inf


def lower_bound(method, x, y, tail):
    n, z = x + y, sqrt(2) * erfinv(1 - 2 * tail)
    if x == 0:
        return 0
    if method == "agresti_coull":
        return lower_bound("wald", x + z * z / 2, y + z * z / 2, tail)
    if method == "wald":
        return max(0, (x - z * sqrt(x * y / n)) / n)

    def gap(logit):
        return log_tail(method, x, y, 1 / (1 + exp(-logit)), 1 / (1 + exp(logit))) - log(tail)

    error = sqrt(1 / x + 1 / (y + 1))
    start = log(x / (y + 1)) - (abs(z) + 1) * error
    return 1 / (1 + exp(-findroot(gap, (start, start - error), tol=1e-38, maxsteps=100)))


def interval(method, alternative, x, y, level):
    tail = (1 - level) / 2 if alternative == "two_sided" and method != "anytime" else 1 - level
    return (
        0 if alternative == "less" else lower_bound(method, x, y, tail),
        1 if alternative == "greater" else 1 - lower_bound(method, y, x, tail),
    )


def log_p_value(method, alternative, x, y, p):
    sides = {"greater": (x, y, p, 1 - p), "less": (y, x, 1 - p, p)}
    if alternative in sides:
        return min(0, log_tail(method, *sides[alternative]))
    smaller = min(log_tail(method, *side) for side in sides.values())
    return min(0, smaller + (0 if method == "anytime" else log(2)))


for x, n, p, *kept in rows("test_distributions.c", "binomial_logs_are_right"):
    x, y, p = mpf(x), mpf(n - x), mpf(p)
    tails = log_beta_tail(y, x + 1, 1 - p, p), log_beta_tail(x, y + 1, p, 1 - p)
    confirm((x, n, float(p)), (log_pmf(x, y, p, 1 - p), *tails), kept)

for method, side, (x, n), p, kept in rows("test_interval_values.c", "} p_values"):
    confirm((method, side, x, n, p), [log_p_value(method, side, mpf(x), mpf(n - x), mpf(p))], [kept])

for method, side, (x, n), level, kept in rows("test_interval_values.c", "} intervals"):
    confirm((method, side, x, n, level), interval(method, side, mpf(x), mpf(n - x), mpf(level)), kept)
