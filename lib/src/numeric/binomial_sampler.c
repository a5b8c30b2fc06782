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
    bern_binomial_sampler s = {.n = (double)n, .p = p > 0.5 ? 1 - p : p, .reflected = p > 0.5}; /* 1 - p is exact */
    s.by_inversion = s.n * s.p < LEAST_MEAN_FOR_REJECTION;
    if (s.by_inversion) return s;
    s.mode = bern_binomial_mode(s.n, s.p);
    s.centre = fma(s.n, s.p, -s.mode) + 0.5;
    s.variance = s.n * s.p * (1 - s.p);
    double deviation = sqrt(s.variance);
    s.b = 1.15 + 2.53 * deviation;
    s.a = -0.0873 + 0.0248 * s.b + 0.01 * s.p;
    s.alpha = (2.83 + 5.1 / s.b) * deviation;
    s.sure_slices = (uint64_t)((0.92 - 4.2 / s.b) * SLICES);
    return s;
}

/* Subtracts f(0), f(1), ... from a uniform until it is spent. f(0) goes through log1p, as 1 - p loses a small p. */
static int64_t draw_by_inversion(const bern_binomial_sampler *s, bern_random *random) {
    for (;;) {
        double u = bern_random_uniform(random);
        if (u <= 1 - s->n * s->p) return 0; /* f(0) is at least that */
        double odds = s->p / (1 - s->p), mass = exp(s->n * log1p(-s->p));
        for (int64_t k = 0; mass > 0; k++) { /* runs out only if rounding left the total short of u */
            if (u <= mass) return k;
            u -= mass;
            mass *= odds * (s->n - (double)k) / (double)(k + 1);
        }
    }
}

/* Whether height <= f(mode + offset) / f(mode). The log of that ratio is within `slack` of the normal curve's
 * (Kachitvichyanukul and Schmeiser, 1988), which settles nearly every case. The paper's own test adds log-factorials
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

static int64_t round_down(double x) {
    int64_t truncated = (int64_t)x;
    return truncated - (x < (double)truncated);
}

/* BTRS (Hormann, 1993): for uniform u in (-1/2, 1/2) and v in (0, 1), with e = 1/2 - |u|, the candidate
 * floor((2a / e + b) u + c) is taken if v alpha / (a / e^2 + b) <= f(candidate) / f(mode).
 * Two departures. The candidate is an offset from the mode, since near 2^53 a double has no fraction to round down.
 * And the spare bits of u's word say which slice of (0, 1) holds v, so the rest of v is drawn only when it matters. */
typedef struct {
    int64_t offset;
    double edge;
    uint64_t slice;
} candidate;

static inline candidate candidate_of(const bern_binomial_sampler *s, uint64_t word) {
    double u = bern_uniform_of(word) - 0.5, edge = 0.5 - fabs(u);
    double x = (2 * s->a / edge + s->b) * u + s->centre;
    return (candidate){round_down(fabs(x) < 0x1p62 ? x : 0x1p62), edge, word % SLICES};
}

/* Holds for up to four candidates in five. */
static inline bool is_surely_taken(const bern_binomial_sampler *s, candidate c) {
    return (c.edge >= 0.07) & (c.slice < s->sure_slices);
}

static inline bool is_taken(const bern_binomial_sampler *s, candidate c, bern_random *random) {
    double v = ((double)c.slice + bern_random_uniform(random)) / SLICES, square = c.edge * c.edge;
    return lies_under_pmf(s, (double)c.offset, v * s->alpha * square / (s->a + s->b * square));
}

static inline uint64_t successes_of(const bern_binomial_sampler *s, int64_t rarer) {
    return (uint64_t)(s->reflected ? (int64_t)s->n - rarer : rarer);
}

uint64_t bern_binomial_draw(const bern_binomial_sampler *sampler, bern_random *random) {
    if (sampler->by_inversion) return successes_of(sampler, draw_by_inversion(sampler, random));
    for (;;) {
        candidate c = candidate_of(sampler, bern_random_word(random));
        if (is_surely_taken(sampler, c) || is_taken(sampler, c, random))
            return successes_of(sampler, (int64_t)sampler->mode + c.offset);
    }
}

/* Three loops with no branch that depends on chance: a CPU guesses those wrong, which costs more than the draw. */
size_t bern_binomial_draw_batch(const bern_binomial_sampler *sampler, bern_random *random, uint64_t *out) {
    const bern_binomial_sampler s = *sampler; /* a copy, which no store can alias */
    if (s.by_inversion) {
        *out = bern_binomial_draw(sampler, random);
        return 1;
    }
    candidate candidates[BERN_BINOMIAL_BATCH];
    bool taken[BERN_BINOMIAL_BATCH];
    uint16_t doubtful[BERN_BINOMIAL_BATCH];
    size_t doubts = 0, count = 0;
    uint64_t words[BERN_BINOMIAL_BATCH];
    bern_random_fill(random, words, BERN_BINOMIAL_BATCH);
    for (size_t i = 0; i < BERN_BINOMIAL_BATCH; i++) {
        candidates[i] = candidate_of(&s, words[i]);
        taken[i] = is_surely_taken(&s, candidates[i]);
        doubtful[doubts] = (uint16_t)i;
        doubts += !taken[i];
    }
    for (size_t i = 0; i < doubts; i++) taken[doubtful[i]] = is_taken(&s, candidates[doubtful[i]], random);
    for (size_t i = 0; i < BERN_BINOMIAL_BATCH; i++) {
        out[count] = successes_of(&s, (int64_t)s.mode + candidates[i].offset);
        count += taken[i];
    }
    return count;
}
