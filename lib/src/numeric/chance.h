/* Probabilities and counts that carry their complements. 1 - p erases a small complement, so a formula that is given
 * both is as accurate near 1 as near 0, and serves for successes and failures alike. */
#ifndef BERNOULLI_NUMERIC_CHANCE_H
#define BERNOULLI_NUMERIC_CHANCE_H

#include <math.h>

#include "bernoulli/types.h"

/* p + q = 1. The smaller of the two defines the value. */
typedef struct {
    double p, q;
} bern_chance;

/* x + y = n. The parts may be fractions; past 2^52 the larger is then rounded, and n is not. */
typedef struct {
    double x, y, n;
} bern_split;

static inline bool bern_is_probability(double p) { return p >= 0 && p <= 1; }

static inline bool bern_is_sample(bern_counts counts) {
    return counts.trials >= 1 && counts.trials <= BERN_MAX_TRIALS && counts.successes <= counts.trials;
}

static inline bern_chance bern_chance_of(double p) { return (bern_chance){p, 1 - p}; }
static inline bern_chance bern_opposite(bern_chance c) { return (bern_chance){c.q, c.p}; }
static inline double bern_chance_value(bern_chance c) { return c.p <= c.q ? c.p : 1 - c.q; }
static inline double bern_chance_log(bern_chance c) { return c.p <= c.q ? log(c.p) : log1p(-c.q); }

static inline bern_split bern_split_at(double x, double n) { return (bern_split){x, n - x, n}; }
static inline bern_split bern_swapped(bern_split s) { return (bern_split){s.y, s.x, s.n}; }
static inline bern_chance bern_share(bern_split s) { return (bern_chance){s.x / s.n, s.y / s.n}; }

static inline bern_split bern_split_of(bern_counts counts) {
    return bern_split_at((double)counts.successes, (double)counts.trials);
}

/* x - n p, rounded once. At n = 1e15 the product alone would be off by a tenth of a count. */
static inline double bern_excess(bern_split s, bern_chance c) {
    return c.p <= c.q ? fma(-s.n, c.p, s.x) : fma(s.n, c.q, -s.y);
}

/* x log p + y log q, where a count of 0 times log 0 is 0. */
static inline double bern_log_likelihood(bern_split s, bern_chance c) {
    return (s.x > 0 ? s.x * bern_chance_log(c) : 0) + (s.y > 0 ? s.y * bern_chance_log(bern_opposite(c)) : 0);
}

/* -l''(p_hat) = x / p_hat^2 + y / q_hat^2, for positive x and y. */
static inline double bern_information(bern_split s) { return s.n * s.n * s.n / (s.x * s.y); }

#endif
