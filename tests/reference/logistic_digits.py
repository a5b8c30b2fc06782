"""Prints the values that test_logistic_values.c and test_firth.c take from mpmath."""

from mpmath import det, diag, erfc, erfinv, exp, findroot, fsum, log, matrix, mp, mpf, norm, nstr, sqrt

mp.dps = 60


def state(x, y, beta, firth):
    """The objective, its gradient and the information."""
    p = [1 / (1 + exp(-logit)) for logit in x * matrix(beta)]
    weighted = diag([each * (1 - each) for each in p]) * x
    information = x.T * weighted
    objective = fsum(log(each if won else 1 - each) for each, won in zip(p, y, strict=True))
    residuals = matrix(y) - matrix(p)
    if firth:
        hat = weighted * information**-1 * x.T
        residuals += matrix([hat[i, i] * (0.5 - p[i]) for i in range(x.rows)])
        objective += log(det(information)) / 2
    return objective, x.T * residuals, information


def fit(x, y, firth=False):
    """The estimates and their errors, by Newton's method."""
    beta = matrix(x.cols, 1)
    for _ in range(100):
        _, score, information = state(x, y, beta, firth)
        beta += information**-1 * score
    return list(beta), [sqrt((information**-1)[j, j]) for j in range(x.cols)]


def profile(x, y, start, term, value):
    """The greatest penalised objective with one term held at `value`."""
    free = matrix([[int(i == j) for j in range(x.cols) if j != term] for i in range(x.cols)])
    beta = matrix(start)
    beta[term] = value
    for _ in range(300):  # in half steps, since whole ones can overshoot so far from the maximum
        objective, score, information = state(x, y, beta, True)
        step = free * (free.T * information * free) ** -1 * free.T * score
        beta += step / (2 + norm(step))
        if norm(step) < 1e-10:
            return objective
    raise ArithmeticError("no maximum")


def show(name, values):
    print(name, *(nstr(value, 15) for value in values))


HARD = {
    "cubic in the year": ([[(2000 + i) ** j for j in range(4)] for i in range(16)], "0010111010001011"),
    "overlap of a billionth": ([[1, v] for v in (1, 2, 3, 4 + mpf(2) ** -30, 4, 5, 6, 7)], "00001111"),
    "far row": ([[1, v] for v in (1, 2, 3, 4, 5, 6, 7, 10**12)], "00101010"),
}
for name, (design, outcomes) in HARD.items():
    estimates, errors = fit(matrix(design), [int(digit) for digit in outcomes])
    show(name, estimates + errors)

x = matrix([[1] * 11, [1, 2, 3, 4, 5, 6, 7, 8, 2, 5, 7], [0] * 8 + [1] * 3]).T
y = [0, 0, 1, 0, 0, 1, 0, 1, 1, 1, 1]
estimates, errors = fit(x, y, firth=True)
top = state(x, y, estimates, True)[0]
show("Firth's penalised log-likelihood", [top])
for term, (estimate, error) in enumerate(zip(estimates, errors, strict=True)):

    def beyond_bound(value, term=term):
        return top - profile(x, y, estimates, term, value) - erfinv(mpf("0.95")) ** 2

    starts = [(estimate + 2 * side * error, estimate + 2.1 * side * error) for side in (-1, 1)]
    bounds = [findroot(beyond_bound, start, tol=1e-15) for start in starts]
    show(f"Firth's term {term}", [estimate, error, *bounds, erfc(sqrt(top - profile(x, y, estimates, term, 0)))])
