"""Prints the expected values of test_likelihood.c at 1e15 trials, and test_diagnostics.c's of runs. Needs mpmath."""

from mpmath import binomial, exp, fsum, log, mp, mpf, nstr

mp.dps = 50


def log_likelihood(x, n, p):
    return x * log(p) + (n - x) * log(1 - p)


def chance_of_runs(runs, x, n):
    k = runs // 2
    even = 2 * binomial(x - 1, k - 1) * binomial(n - x - 1, k - 1) / binomial(n, x)
    return even * (n - 2 * k) / (2 * k) if runs % 2 else even


x, n, p = 300000040000000, 10**15, mpf(0.3)
print("relative_likelihood", nstr(exp(log_likelihood(x, n, p) - log_likelihood(x, n, mpf(x) / n)), 17))
print("score", nstr(x / p - (n - x) / (1 - p), 17))
print("log_binomial", nstr(log(binomial(n, x)) + log_likelihood(x, n, p), 17))
print("maximum", nstr(log_likelihood(n - 1, n, mpf(n - 1) / n), 17))

RUNS = [(2, 302, 3), (50, 100, 40), (50, 100, 100), (1, 10**15, 2), (3000, 10**7, 5995), (3000, 10**7, 2),
        (999999999995, 10**12, 9)]  # fmt: skip
for x, n, runs in RUNS:
    chances = [chance_of_runs(r, x, n) for r in range(2, 2 * min(x, n - x) + 2)]
    print("runs", x, n, runs, nstr(log(2 * min(fsum(chances[: runs - 1]), fsum(chances[runs - 2 :]))), 16))
