/* A sum that is the same, to the last digit, in whatever order its terms are added. */
#ifndef BERNOULLI_NUMERIC_EXACT_SUM_H
#define BERNOULLI_NUMERIC_EXACT_SUM_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "numeric/integers.h"

enum { BERN_FRACTION_BITS = 52, BERN_EXPONENTS = 2048, BERN_EXPONENTS_A_BIN = 32 };

/* Start from zeros. Each bin holds, as an integer and so exactly, the terms of 32 neighbouring binary exponents. A term
 * fills at most 84 of its bits, which leaves room for 2^43 terms. */
typedef struct {
    bern_wide bins[BERN_EXPONENTS / BERN_EXPONENTS_A_BIN];
} bern_exact_sum;

/* Domain: a finite term. One that is 0 or subnormal is left out. */
static inline void bern_exact_add(bern_exact_sum *sum, double term) {
    uint64_t bits, leading_one = UINT64_C(1) << BERN_FRACTION_BITS;
    memcpy(&bits, &term, sizeof bits);
    unsigned exponent = (bits >> BERN_FRACTION_BITS) % BERN_EXPONENTS;
    int64_t digits = exponent == 0 ? 0 : (int64_t)(leading_one + bits % leading_one);
    int64_t scale = INT64_C(1) << exponent % BERN_EXPONENTS_A_BIN;
    sum->bins[exponent / BERN_EXPONENTS_A_BIN] += (bern_wide)(term < 0 ? -digits : digits) * scale;
}

static inline double bern_exact_total(const bern_exact_sum *sum) {
    const int bias = BERN_EXPONENTS / 2 - 1 + BERN_FRACTION_BITS;
    double total = 0;
    for (int bin = 0; bin < BERN_EXPONENTS / BERN_EXPONENTS_A_BIN; bin++)
        if (sum->bins[bin] != 0) total += ldexp((double)sum->bins[bin], bin * BERN_EXPONENTS_A_BIN - bias);
    return total;
}

#endif
