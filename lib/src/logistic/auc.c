/* Each row becomes one integer, with its logit in fixed point above a tag: its outcome or, where rows differ in what
 * they count for, its index. Those are radix-sorted, since qsort would take longer than the fit. */
#include "logistic/auc.h"

#include <math.h>

enum { DIGIT_BITS = 11, FEW = 32 };

#define FINEST_STEP 0x1p-40 /* logits closer than this differ by rounding, and count as tied */
#define SORT_WORK 15.0      /* a row */

/* The items overwrite the logits that they are made from. */
typedef uint64_t __attribute__((may_alias)) item;

static unsigned bit_length(uint64_t x) { return x ? 64 - (unsigned)__builtin_clzll(x) : 0; }

static void sort_by_insertion(item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        item moved = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1] > moved; at--) items[at] = items[at - 1];
        items[at] = moved;
    }
}

/* A stable counting sort on `bits` bits, from bit `shift` up. */
static void sort_by_digit(const item *from, item *to, size_t count, unsigned shift, unsigned bits) {
    uint32_t places[1 << DIGIT_BITS], last = (1U << bits) - 1, start = 0;
    memset(places, 0, (last + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++) places[from[i] >> shift & last]++;
    for (uint32_t digit = 0; digit <= last; digit++) {
        uint32_t size = places[digit];
        places[digit] = start;
        start += size;
    }
    for (size_t i = 0; i < count; i++) to[places[from[i] >> shift & last]++] = from[i];
}

/* Sorts on the two leading digits in which the items differ, and then each run that shares those. */
static void sort(item *items, item *spare, size_t count, unsigned tag_bits) {
    if (count <= FEW) {
        sort_by_insertion(items, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) differing |= items[i] ^ items[0];
    unsigned top = bit_length(differing), bits = bit_length(count) < DIGIT_BITS ? bit_length(count) : DIGIT_BITS;
    if (top <= tag_bits) return;
    unsigned shift = top > 2 * bits ? top - 2 * bits : 0;
    sort_by_digit(items, spare, count, shift, bits);
    sort_by_digit(spare, items, count, shift + bits, bits);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && items[end] >> shift == items[start] >> shift) end++;
        if (end - start > 1) sort(items + start, spare, end - start, tag_bits);
    }
}

static double clamped(double logit) {
    const double limit = BERN_SATURATED_LOGIT;
    if (logit > limit) return limit;
    return logit > -limit ? logit : -limit;
}

double bern_auc(bern_model *m) {
    const bern_design *design = &m->design;
    item *items = (item *)m->logits;
    bool indexed = design->trials || design->frequencies || design->weights;
    unsigned tag_bits = indexed ? bit_length(design->rows) : 1;
    double steps = fmin(1 / FINEST_STEP, ldexp(0.25 / BERN_SATURATED_LOGIT, 64 - (int)tag_bits));
    /* From the lowest logit, so that the leading digits are not spent on the gap between the signs. */
    double lowest = BERN_SATURATED_LOGIT;
    for (size_t i = 0; i < design->rows; i++) lowest = m->logits[i] < lowest ? m->logits[i] : lowest;
    int64_t zero = (int64_t)(clamped(lowest) * steps);
    for (size_t i = 0; i < design->rows; i++) {
        uint64_t level = (uint64_t)((int64_t)(clamped(m->logits[i]) * steps) - zero);
        items[i] = level << tag_bits | (indexed ? i : design->successes[i] > 0);
    }
    sort(items, m->scratch.sort.spare, design->rows, tag_bits);
    m->work += SORT_WORK * (double)design->rows;

    double pairs_won = 0, failures_below = 0, all_successes = 0;
    for (size_t i = 0; i < design->rows;) {
        double successes = 0, trials = 0;
        for (uint64_t level = items[i] >> tag_bits; i < design->rows && items[i] >> tag_bits == level; i++) {
            int64_t tag = (int64_t)(items[i] - (level << tag_bits));
            double mass = indexed ? bern_mass_of(design, (size_t)tag) * m->weight_scale : 1;
            successes += indexed ? mass * design->successes[tag] : (double)tag;
            trials += mass * bern_trials_of(design, (size_t)tag);
        }
        pairs_won += successes * (failures_below + (trials - successes) / 2);
        failures_below += trials - successes;
        all_successes += successes;
    }
    return pairs_won / (all_successes * failures_below);
}
