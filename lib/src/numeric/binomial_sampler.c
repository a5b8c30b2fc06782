#include "numeric/binomial_sampler.h"

#include "numeric/distributions.h"

#include <math.h>

enum {
    LEAST_MEAN_FOR_REJECTION = 10, /* below it, the hat does not cover the distribution */
    SLICES = 1 << 12               /* the bits of a word that a uniform leaves over */
};

double bern_binomial_mode(double n, double p) {
    double rounded = floor(n * p);
    return fmin(n, rounded + floor(fma(n, p, -rounded) + p));
}

bern_binomial_sampler bern_binomial_sampler_of(uint64_t n, double p) {
    bool reflected = p > 0.5; /* and then 1 - p is exact */
    bern_binomial_sampler s = {.n = (double)n, .p = reflected ? 1 - p : p, .sign = reflected ? -1 : 1};
    s.by_inversion = s.n * s.p < LEAST_MEAN_FOR_REJECTION;
    s.mode = s.by_inversion ? 0 : bern_binomial_mode(s.n, s.p);
    s.origin = reflected ? s.n - s.mode : s.mode;
    if (s.by_inversion) return s;
    s.centre = fma(s.n, s.p, -s.mode);
    s.variance = s.n * s.p * (1 - s.p);
    double deviation = sqrt(s.variance);
    s.b = 1.15 + 2.53 * deviation;
    s.a = -0.0873 + 0.0248 * s.b + 0.01 * s.p;
    s.alpha = (2.83 + 5.1 / s.b) * deviation;
    s.sure_slices = (uint64_t)((0.92 - 4.2 / s.b) * SLICES);
    return s;
}

/* Subtracts f(0), f(1), ... from a uniform until nothing is left (inversion). f(0) goes through log1p, as 1 - p loses a
 * small p. */
static double draw_by_inversion(const bern_binomial_sampler *s, bern_random *random) {
    for (;;) {
        double u = bern_random_uniform(random);
        if (u <= 1 - s->n * s->p) return 0; /* f(0) is at least that */
        double odds = s->p / (1 - s->p), mass = exp(s->n * log1p(-s->p));
        for (int k = 0; mass > 0; k++) { /* runs out only if rounding left the total short of u */
            if (u <= mass) return k;
            u -= mass;
            mass *= odds * (s->n - k) / (k + 1);
        }
    }
}

/* Whether height <= f(mode + offset) / f(mode). The log of that ratio is within `slack` of the normal density's
 * (BTPE's), which settles nearly every case. The usual exact test adds log-factorials
 * near 3e16 at n = 1e15 and has no digit left. */
static inline bool lies_under_pmf(const bern_binomial_sampler *s, double offset, double height) {
    double log_height = log(height), distance = fabs(offset), scale = 1 / s->variance;
    if (distance < s->variance / 2 - 1) {
        double above_normal = log_height + distance * distance * scale / 2;
        double slack = distance * scale * ((distance * (distance * (1.0 / 3) + 0.625) + 1.0 / 6) * scale + 0.5);
        if (fabs(above_normal) > slack) return above_normal < 0;
    }
    if (offset < -s->mode || offset > s->n - s->mode) return false;
    return log_height <=
           bern_binomial_log_pmf(s->mode + offset, s->n, s->p) - bern_binomial_log_pmf(s->mode, s->n, s->p);
}

/* Hormann's BTRS: for uniform u in (-1/2, 1/2) and v in (0, 1), with e = 1/2 - |u|, the candidate
 * round((2a / e + b) u + np) is taken if v alpha / (a / e^2 + b) <= f(candidate) / f(mode).
 * Two departures. The candidate is an offset from the mode, since near 2^53 a double has no fraction to round.
 * And the spare bits of u's word say which slice of (0, 1) holds v, so the rest of v is drawn only when it matters. */
static inline double edge_of(uint64_t word) { return 0.5 - fabs(bern_uniform_of(word) - 0.5); }

static inline double candidate_of(const bern_binomial_sampler *s, uint64_t word) {
    double offset = (2 * s->a / edge_of(word) + s->b) * (bern_uniform_of(word) - 0.5) + s->centre;
    return (offset + 0x1.8p52) - 0x1.8p52; /* rounds, in a form that any vector unit has */
}

/* e >= 0.07 and v <= 0.92 - 4.2 / b: up to four candidates in five. */
static inline bool is_surely_taken(const bern_binomial_sampler *s, uint64_t word) {
    const uint64_t margin = (uint64_t)(0.07 * 0x1p64);
    return (word - margin < -2 * margin) & (word % SLICES < s->sure_slices);
}

static inline bool is_taken(const bern_binomial_sampler *s, uint64_t word, double candidate, bern_random *random) {
    double v = ((double)(word % SLICES) + bern_random_uniform(random)) / SLICES, square = edge_of(word) * edge_of(word);
    return lies_under_pmf(s, candidate, v * s->alpha * square / (s->a + s->b * square));
}

static inline uint64_t successes_of(const bern_binomial_sampler *s, double offset) {
    return (uint64_t)(int64_t)(s->origin + s->sign * offset);
}

uint64_t bern_binomial_draw(const bern_binomial_sampler *sampler, bern_random *random) {
    if (sampler->by_inversion) return successes_of(sampler, draw_by_inversion(sampler, random));
    for (;;) {
        uint64_t word = bern_random_word(random);
        double candidate = candidate_of(sampler, word);
        if (is_surely_taken(sampler, word) || is_taken(sampler, word, candidate, random))
            return successes_of(sampler, candidate);
    }
}

/* Short loops, which the compiler can vectorise, and in which no branch depends on chance: a CPU guesses such a
 * branch wrong, and that costs more than the draw. */
size_t bern_binomial_draw_batch(const bern_binomial_sampler *sampler, bern_random *random, uint64_t *out) {
    enum { BATCH = BERN_BINOMIAL_BATCH };
    const bern_binomial_sampler s = *sampler; /* a copy, which no store can alias */
    if (s.by_inversion) {
        *out = bern_binomial_draw(sampler, random);
        return 1;
    }
    uint64_t words[BATCH];
    double candidates[BATCH];
    bool rejected[BATCH] = {0};
    size_t undecided[BATCH], undecided_count = 0, count = 0;
    bern_random_fill(random, words, BATCH);
    for (size_t i = 0; i < BATCH; i++) candidates[i] = candidate_of(&s, words[i]);
    for (size_t i = 0; i < BATCH; i++) {
        undecided[undecided_count] = i;
        undecided_count += !is_surely_taken(&s, words[i]);
    }
    for (size_t *i = undecided; i < undecided + undecided_count; i++)
        rejected[*i] = !is_taken(&s, words[*i], candidates[*i], random);
    for (size_t i = 0; i < BATCH; i++) {
        candidates[count] = candidates[i];
        count += !rejected[i];
    }
    for (size_t i = 0; i < count; i++) out[i] = successes_of(&s, candidates[i]);
    return count;
}
