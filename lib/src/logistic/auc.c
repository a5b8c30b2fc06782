/* The area under the ROC curve: the share of (success, failure) pairs in which the success has the higher logit.
 *
 * Each row becomes one integer, with its logit in fixed point above a tag: its outcome or, with counts, its index.
 * Those are radix-sorted, so the time is linear in the rows. */
#include <math.h>

#include "logistic/model.h"

enum { DIGITS = 3, MAX_DIGIT_BITS = 11, FEW = 24 };

#define FINEST_STEP 0x1p-40 /* logits closer than this differ by rounding, and count as tied */

/* The items overwrite the logits that they are made from. */
typedef uint64_t __attribute__((may_alias)) item;

static unsigned bit_length(uint64_t x) { return x ? 64 - (unsigned)__builtin_clzll(x) : 0; }

static void sort_few(item *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        item moved = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1] > moved; at--) items[at] = items[at - 1];
        items[at] = moved;
    }
}

/* By DIGITS digits of `bits` bits, from bit `shift` up. Not inlined, to keep its table out of the recursion. */
__attribute__((noinline)) static void sort_by_digits(item *items, item *spare, size_t count, unsigned shift,
                                                     unsigned bits) {
    uint32_t places[DIGITS][1 << MAX_DIGIT_BITS], last = (1U << bits) - 1;
    for (unsigned digit = 0; digit < DIGITS; digit++) memset(places[digit], 0, sizeof **places << bits);
    for (size_t i = 0; i < count; i++) {
        uint64_t key = (spare[i] = items[i]) >> shift;
        places[0][key & last]++, places[1][key >> bits & last]++, places[2][key >> bits >> bits & last]++;
    }
    for (unsigned digit = 0; digit < DIGITS; digit++, shift += bits) {
        uint32_t *place = places[digit];
        for (uint32_t value = 0, end = 0; value <= last; value++)
            end += place[value], place[value] = end - place[value];
        item *from = digit % 2 ? items : spare, *to = digit % 2 ? spare : items;
        for (size_t i = 0; i < count; i++) to[place[from[i] >> shift & last]++] = from[i];
    }
}

/* Sorts on the leading bits in which the items differ, and then each of the few runs that share those. */
static void sort(item *items, item *spare, size_t count, unsigned tag_bits) {
    if (count <= FEW) {
        sort_few(items, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) differing |= items[i] ^ items[0];
    unsigned top = bit_length(differing), bits = (bit_length(count) + 10) / DIGITS;
    if (top <= tag_bits) return;
    if (bits > MAX_DIGIT_BITS) bits = MAX_DIGIT_BITS;
    unsigned shift = top > DIGITS * bits ? top - DIGITS * bits : 0;
    sort_by_digits(items, spare, count, shift, bits);
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1; end < count && (items[end] ^ items[start]) >> shift == 0;) end++;
        if (end - start > 1) sort(items + start, spare, end - start, tag_bits);
    }
}

static double clamped(double logit) {
    const double limit = BERN_SATURATED_LOGIT;
    return logit > -limit ? (logit < limit ? logit : limit) : -limit;
}

double bern_auc(bern_model *m) {
    const bern_design *design = &m->design;
    item *items = (item *)m->row_values;
    unsigned tag_bits = design->trials ? bit_length(design->rows) : 1;
    double steps = fmin(1 / FINEST_STEP, ldexp(0.25 / BERN_SATURATED_LOGIT, 64 - (int)tag_bits));
    int64_t zero = (int64_t)(BERN_SATURATED_LOGIT * steps) + 1;
    for (size_t i = 0; i < design->rows; i++) {
        uint64_t level = (uint64_t)(zero + (int64_t)(clamped(m->row_values[i]) * steps));
        items[i] = level << tag_bits | (design->trials ? i : design->successes[i] > 0);
    }
    sort(items, m->sort_space, design->rows, tag_bits);

    double pairs_won = 0, failures_below = 0;
    for (size_t i = 0; i < design->rows;) {
        double successes = 0, trials = 0;
        for (uint64_t level = items[i] >> tag_bits; i < design->rows && items[i] >> tag_bits == level; i++) {
            int64_t tag = (int64_t)(items[i] ^ level << tag_bits);
            successes += design->trials ? design->successes[tag] : (double)tag;
            trials += bern_trials_of(design, (size_t)tag);
        }
        pairs_won += successes * (failures_below + (trials - successes) / 2);
        failures_below += trials - successes;
    }
    return pairs_won / (m->successes * m->failures);
}
