"""Prints a lower bound for tests/unit/test_posterior.c: 0 of 20 minus 0 of 50, with a prior of (0.001, 0.001)."""

from mpmath import beta, betainc, exp, findroot, linspace, mpf, quad

SHAPE = mpf("0.001")


def baseline_above(p: mpf) -> mpf:
    return 1 - betainc(SHAPE, 50 + SHAPE, 0, min(p, 1), regularized=True)


def tail(log_gap: mpf) -> mpf:
    """P(baseline > group + gap), over the log of the group. Its value at a group of 0 is taken out of the integral."""
    gap = exp(log_gap)
    at_zero = baseline_above(gap)

    def integrand(s: mpf) -> mpf:
        density = exp(SHAPE * s) * (1 - exp(s)) ** (19 + SHAPE) / beta(SHAPE, 20 + SHAPE)
        return (baseline_above(exp(s) + gap) - at_zero) * density

    return at_zero + quad(integrand, linspace(log_gap - 30, 0, 16))


print(f"{float(-exp(findroot(lambda log_gap: tail(log_gap) - 0.025, -30.1, tol=1e-24))):.10g}")
