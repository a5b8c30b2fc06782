#include "support/goodness.h"

#include "support/check.h"

#include <Rmath.h>
#include <stdio.h>

void assert_fits(const char *label, const double *observed, const double *expected, size_t cells) {
    double left = 0, statistic = 0, pools = 0, got = 0, want = 0;
    for (size_t i = 0; i < cells; i++) left += expected[i];
    for (size_t i = 0; i < cells; i++) {
        got += observed[i];
        want += expected[i];
        left -= expected[i];
        if (i + 1 < cells && (want < 10 || left < 10)) continue;
        statistic += (got - want) * (got - want) / want;
        pools++, got = want = 0;
    }
    if (pools < 2) fail_msg("%s: too few draws to test", label);
    if (!(pchisq(statistic, pools - 1, 0, 0) > 1e-5))
        fail_msg("%s: chi-squared %g on %g degrees of freedom", label, statistic, pools - 1);
}

binomial_cells binomial_cells_of(uint64_t n, double p) {
    double width = ceil(sqrt((double)n * p * (1 - p)) * 8 / BINOMIAL_CELLS);
    return (binomial_cells){(double)n, p, floor((double)n * p) - width * BINOMIAL_CELLS / 2, width, {0}};
}

void binomial_cells_add(binomial_cells *cells, uint64_t successes) {
    assert_true((double)successes <= cells->n);
    double cell = floor(((double)successes - cells->first) / cells->width);
    cells->observed[(size_t)fmin(fmax(cell, 0), BINOMIAL_CELLS - 1)]++;
}

void assert_binomial(const binomial_cells *cells) {
    double draws = 0, below = 0, expected[BINOMIAL_CELLS];
    for (int i = 0; i < BINOMIAL_CELLS; i++) draws += cells->observed[i];
    for (int i = 0; i < BINOMIAL_CELLS; i++) {
        double last = cells->first + ((i + 1) * cells->width - 1);
        double through = i + 1 < BINOMIAL_CELLS ? pbinom(last, cells->n, cells->p, 1, 0) : 1;
        expected[i] = draws * (through - below);
        below = through;
    }
    char label[80];
    snprintf(label, sizeof label, "n = %.17g, p = %.17g", cells->n, cells->p);
    assert_fits(label, cells->observed, expected, BINOMIAL_CELLS);
}
