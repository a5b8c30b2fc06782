/* Pearson's chi-squared test of draws against their exact distribution, which here comes straight from Rmath. */
#ifndef TESTS_GOODNESS_H
#define TESTS_GOODNESS_H

#include <stddef.h>
#include <stdint.h>

/* Fails if the counts are too far from `expected` (p < 1e-5). Neighbours are pooled until each expects 10. */
void assert_fits(const char *label, const double *observed, const double *expected, size_t cells);

enum { BINOMIAL_CELLS = 64 };

/* Draws from Binomial(n, p), in cells of equal width about the mean. The outer two take the tails. */
typedef struct {
    double n, p, first, width;
    double observed[BINOMIAL_CELLS];
} binomial_cells;

binomial_cells binomial_cells_of(uint64_t n, double p);
void binomial_cells_add(binomial_cells *cells, uint64_t successes);
void assert_binomial(const binomial_cells *cells);

#endif
