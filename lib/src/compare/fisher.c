/* Fisher's exact test: sums of hypergeometric probabilities, each from its largest term down. */
#include "compare/methods.h"
#include "numeric/distributions.h"

#include <math.h>

#define SECONDS_A_TERM 2e-9
#define MAX_SECONDS 0.1
#define LOG_NEGLIGIBLE (-39.0)
#define NEGLIGIBLE 1e-17 /* a term this far below the sum is the last */
#define TIE 1e-12        /* relative: logs of probabilities this close are equal but for rounding */

/* The group's successes a and failures b, and the baseline's c and d. With the margins fixed, a decides the rest. */
typedef struct {
    double a, b, c, d;
    double excess; /* of a over its expected value */
} table;

static table table_of(bern_counts group, bern_counts baseline) {
    return (table){(double)group.successes, (double)(group.trials - group.successes), (double)baseline.successes,
                   (double)(baseline.trials - baseline.successes),
                   bern_cross(bern_split_of(group), bern_split_of(baseline)) /
                       (double)(group.trials + baseline.trials)};
}

static table mirrored(table t) { return (table){t.b, t.a, t.d, t.c, -t.excess}; }

static table moved(table t, double by) { return (table){t.a + by, t.b - by, t.c - by, t.d + by, t.excess + by}; }

/* P(a - 1) / P(a). */
static double ratio_down(table t) { return t.a * t.d / ((t.b + 1) * (t.c + 1)); }

/* P(a + 1) / P(a). */
static double ratio_up(table t) { return ratio_down(mirrored(t)); }

static bern_split pooled(table t) { return (bern_split){t.a + t.c, t.b + t.d, t.a + t.b + t.c + t.d}; }

/* At any p, P(a) = Bin(a; a + b, p) Bin(c; c + d, p) / Bin(a + c; N, p). At the pooled p nothing large cancels, and the
 * divisor is the peak of its distribution. */
static double log_probability(table t) {
    bern_chance p = bern_share(pooled(t));
    return bern_binomial_log_pmf_at((bern_split){t.a, t.b, t.a + t.b}, p) +
           bern_binomial_log_pmf_at((bern_split){t.c, t.d, t.c + t.d}, p) - bern_binomial_log_peak(pooled(t));
}

/* P(A <= a) / P(a), for an a that is not above the mode. */
static double sum_down(table t) {
    double sum = 1, term = 1;
    while (term > NEGLIGIBLE * sum) {
        term *= ratio_down(t);
        sum += term;
        t = moved(t, -1);
    }
    return sum;
}

static double log_sum_down(table t) { return log_probability(t) + log(sum_down(t)); }

/* P(A <= a). From the mode up it is taken as the complement of the other tail, whose terms fall. */
static bern_p_value at_most(table t) {
    if (t.b == 0 || t.c == 0) return BERN_CERTAIN;
    if (ratio_up(t) > 1) return bern_p_from_log(log_sum_down(t));
    double above = exp(log_sum_down(mirrored(moved(t, 1))));
    return (bern_p_value){1 - above, 0 + log1p(-above)};
}

/* Given a table below the mode, moves it to the first one past the mode whose log_probability is at most `limit`, or
 * else to the last table of all. Returns its log_probability. log P is concave in a, so a Newton step from short of
 * that table reaches or passes it, and one from beyond never overshoots. */
static double move_to_other_tail(table *t, double limit) {
    double most = fmin(t->b, t->c), least = fmin(most, fmax(2, ceil(-t->excess)));
    table start = *t;
    if (least < most && ratio_down(moved(start, least)) <= 1) least++;
    double by = fmin(most, fmax(least, round(-2 * t->excess))), height = log_probability(*t = moved(start, by));
    if (height > limit && by < most) {
        by = fmin(most, by + fmax(1, ceil((height - limit) / -log(ratio_up(*t)))));
        height = log_probability(*t = moved(start, by));
    }
    while (height <= limit && by > least) {
        double back = floor((limit - height) / log(ratio_down(*t)));
        if (!(back >= 1)) break;
        by = fmax(least, by - back);
        height = fmin(limit, log_probability(*t = moved(start, by))); /* above it only by rounding */
    }
    return height;
}

static bern_p_value two_sided(table seen) {
    if (seen.excess > 0) seen = mirrored(seen);
    if (ratio_up(seen) <= 1 + TIE) return BERN_CERTAIN; /* no table is likelier */
    double height = log_probability(seen), limit = height + TIE * (1 + fabs(height)), sum = sum_down(seen);
    table other = seen;
    double other_height = move_to_other_tail(&other, limit);
    if (other_height <= limit) sum += exp(fmin(other_height - height, 1)) * sum_down(mirrored(other));
    return bern_p_from_log(fmin(0, height + log(sum)));
}

/* In a normal curve of variance v, the terms past a distance e from the mean are negligible after k more, where
 * (e + k)^2 = e^2 - 2 v LOG_NEGLIGIBLE. */
static double seconds_for(table t) {
    double trials = t.a + t.b + t.c + t.d, distance = fabs(t.excess);
    double reach =
        -2 * LOG_NEGLIGIBLE * (t.a + t.b) * (t.c + t.d) * (t.a + t.c) * (t.b + t.d) / (trials * trials * trials);
    double terms = reach > 0 ? reach / (sqrt(distance * distance + reach) + distance) : 0;
    return 2 * terms * SECONDS_A_TERM;
}

double bern_fisher_seconds(bern_counts group, bern_counts baseline) {
    double seconds = seconds_for(table_of(group, baseline));
    return seconds > MAX_SECONDS ? 0 : seconds;
}

bern_status bern_fisher_test(bern_counts group, bern_counts baseline, bern_alternative alternative, bern_p_value *out) {
    if (!bern_is_sample(group) || !bern_is_sample(baseline)) return BERN_EDOMAIN;
    table seen = table_of(group, baseline);
    if (alternative == BERN_TWO_SIDED && seen.excess == 0)
        *out = BERN_CERTAIN;
    else if (seconds_for(seen) > MAX_SECONDS)
        *out = (bern_p_value){NAN, NAN};
    else
        *out =
            alternative == BERN_TWO_SIDED ? two_sided(seen) : at_most(alternative == BERN_LESS ? seen : mirrored(seen));
    return BERN_OK;
}
