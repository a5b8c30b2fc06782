/* The area under the ROC curve: the share of (success, failure) pairs in which the success has the higher logit.
 *
 * Rows are radix-sorted on a short key that is linear in the logit. Few share a key, and those that do are sorted again
 * within their own range, so the time is linear in the rows. */
#include <math.h>

#include "logistic/model.h"

enum { MAX_DIGIT_BITS = 11 };

#define TIED 1e-12 /* logits closer than this differ by rounding */

typedef struct {
    const bern_design *design;
    const double *logits;
    double failures_below, pairs_won;
} ranking;

typedef struct {
    double origin, scale;
} key_map;

static uint32_t key_of(key_map map, double logit) { return (uint32_t)((logit - map.origin) * map.scale + 0.5); }

static void count_tied(ranking *r, const uint32_t *rows, size_t count) {
    double successes = 0, failures = 0;
    for (size_t i = 0; i < count; i++) {
        successes += r->design->successes[rows[i]];
        failures += bern_trials_of(r->design, rows[i]) - r->design->successes[rows[i]];
    }
    r->pairs_won += successes * (r->failures_below + failures / 2);
    r->failures_below += failures;
}

/* By the key's low digit into `spare`, and by its high digit back. Not inlined, to keep its tables out of the
 * recursion. */
__attribute__((noinline)) static void sort_by_key(const double *logits, key_map map, unsigned bits, uint32_t *rows,
                                                  uint32_t *spare, size_t count) {
    uint32_t low[1 << MAX_DIGIT_BITS], high[1 << MAX_DIGIT_BITS], digits = 1U << bits;
    memset(low, 0, digits * sizeof *low);
    memset(high, 0, digits * sizeof *high);
    for (size_t i = 0; i < count; i++) {
        uint32_t key = key_of(map, logits[rows[i]]);
        low[key & (digits - 1)]++, high[key >> bits]++;
    }
    for (uint32_t digit = 0, low_start = 0, high_start = 0; digit < digits; digit++) {
        low_start += low[digit], low[digit] = low_start - low[digit];
        high_start += high[digit], high[digit] = high_start - high[digit];
    }
    for (size_t i = 0; i < count; i++) spare[low[key_of(map, logits[rows[i]]) & (digits - 1)]++] = rows[i];
    for (size_t i = 0; i < count; i++) rows[high[key_of(map, logits[spare[i]]) >> bits]++] = spare[i];
}

static void count_pairs(ranking *r, uint32_t *rows, uint32_t *spare, size_t count) {
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double logit = r->logits[rows[i]];
        least = logit < least ? logit : least, most = logit > most ? logit : most;
    }
    if (!(most - least > TIED && most - least < INFINITY)) {
        count_tied(r, rows, count);
        return;
    }
    unsigned bits = 2;
    while (bits < MAX_DIGIT_BITS && (size_t)1 << 2 * bits < 32 * count) bits++;
    /* An irrational number of steps, so that no logit of a regular design falls on the edge between two keys. */
    key_map map = {least, ((1U << 2 * bits) - M_SQRT2) / (most - least)};
    sort_by_key(r->logits, map, bits, rows, spare, count);
    for (size_t start = 0, end; start < count; start = end) {
        uint32_t key = key_of(map, r->logits[rows[start]]);
        for (end = start + 1; end < count && key_of(map, r->logits[rows[end]]) == key;) end++;
        if (end - start == 1)
            count_tied(r, rows + start, 1);
        else
            count_pairs(r, rows + start, spare + start, end - start);
    }
}

double bern_auc(bern_model *m) {
    ranking r = {.design = &m->design, .logits = m->row_values};
    size_t count = 0;
    for (size_t row = 0; row < m->design.rows; row++)
        if (bern_trials_of(&m->design, row) > 0) m->order[0][count++] = (uint32_t)row;
    count_pairs(&r, m->order[0], m->order[1], count);
    return r.pairs_won / (m->successes * m->failures);
}
