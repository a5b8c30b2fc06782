/* Fisher's exact test. A tail is a sum of hypergeometric probabilities, from its largest term down. Their number grows
 * with the root of the counts, so a long sum gives way to the integral that equals it. */
#include "compare/fisher.h"

#include "compare/contrasts.h"
#include "compare/methods.h"
#include "numeric/distributions.h"

#define MOST_TERMS 1500 /* as much work as the integral */
#define LOG_NEGLIGIBLE (-39.0)
#define NEGLIGIBLE 1e-17 /* a term this far below the sum is the last */
#define TIE 1e-12        /* relative: logs of probabilities this close are equal but for rounding */

/* The group's successes a and failures b, and the baseline's c and d. With the margins fixed, a decides the rest. */
typedef struct {
    double a, b, c, d;
    double excess; /* of a over its expected value */
} table;

static table table_of(bern_split group, bern_split baseline) {
    return (table){group.x, group.y, baseline.x, baseline.y, bern_cross(group, baseline) / (group.n + baseline.n)};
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

/* In a normal distribution of variance v, the terms past a distance e from the mean are negligible after k more, where
 * (e + k)^2 = e^2 - 2 v LOG_NEGLIGIBLE. */
static bool is_short_sum(table t) {
    double trials = t.a + t.b + t.c + t.d;
    double variance = (t.a + t.b) * (t.c + t.d) * (t.a + t.c) * (t.b + t.d) / (trials * trials * trials);
    return -2 * LOG_NEGLIGIBLE * variance <= MOST_TERMS * (MOST_TERMS + 2 * fabs(t.excess));
}

static bool is_whole(table t) {
    return t.a == floor(t.a) && t.b == floor(t.b) && t.c == floor(t.c) && t.d == floor(t.d);
}

/* P(A <= a), for an a that is not above the mode. */
static bern_p_value summed_down(table t) {
    double height = log_probability(t), sum = 1, term = 1;
    while (term > NEGLIGIBLE * sum) {
        term *= ratio_down(t);
        sum += term;
        t = moved(t, -1);
    }
    return bern_p_from_log(height + log(sum));
}

/* P(A <= a) is the chance that Beta(c, d + 1) is below Beta(a + 1, b). Exchanging a with d, or b with c, leaves it as
 * it is; with those in order, its rounding does not depend on which group is the baseline either. */
static bern_p_value integrated(table t) {
    double a = fmin(t.a, t.d), b = fmin(t.b, t.c), c = fmax(t.b, t.c), d = fmax(t.a, t.d);
    return bern_difference_tail((bern_split){c, d + 1, c + d + 1}, (bern_split){a + 1, b, a + b + 1}, 0);
}

/* P(A <= a). From the mode up the sum is taken as the complement of the other tail, whose terms fall. */
static bern_p_value at_most(table t) {
    if (t.b == 0 || t.c == 0) return BERN_CERTAIN;
    if (!is_short_sum(t) || !is_whole(t)) return integrated(t);
    if (ratio_up(t) > 1) return summed_down(t);
    return bern_p_complement(summed_down(mirrored(moved(t, 1))).value);
}

bern_p_value bern_fisher_tail(bern_split group, bern_split baseline) {
    return at_most(mirrored(table_of(group, baseline)));
}

/* Given a table below the mode, moves it to the first one past the mode whose log_probability is at most `limit`, or
 * else to the last table of all. Returns its log_probability. log P is concave in a, so a Newton step from short of
 * that table reaches or passes it, and one from beyond never overshoots. */
static double move_to_other_tail(table *t, double limit) {
    double most = fmin(t->b, t->c), least = fmin(most, fmax(2, ceil(-t->excess)));
    table start = *t;
    if (least < most && ratio_down(moved(start, least)) <= 1) least++;
    double by = fmin(most, fmax(least, round(-2 * t->excess)));
    *t = moved(start, by);
    double height = log_probability(*t);
    if (height > limit && by < most) {
        by = fmin(most, by + fmax(1, ceil((height - limit) / -log(ratio_up(*t)))));
        *t = moved(start, by);
        height = log_probability(*t);
    }
    while (height <= limit && by > least) {
        double back = floor((limit - height) / log(ratio_down(*t)));
        if (!(back >= 1)) break;
        by = fmax(least, by - back);
        *t = moved(start, by);
        height = fmin(limit, log_probability(*t)); /* above it only by rounding */
    }
    return height;
}

static bern_p_value two_sided(table seen) {
    if (seen.excess > 0) seen = mirrored(seen);
    if (seen.excess == 0 || ratio_up(seen) <= 1 + TIE) return BERN_CERTAIN; /* no table is likelier */
    double height = log_probability(seen), limit = height + TIE * (1 + fabs(height));
    table other = seen;
    if (move_to_other_tail(&other, limit) > limit) return at_most(seen);
    return bern_p_sum(at_most(seen), at_most(mirrored(other)));
}

bern_status bern_fisher_test(bern_counts group, bern_counts baseline, bern_alternative alternative, bern_p_value *out) {
    if (!bern_is_sample(group) || !bern_is_sample(baseline) || alternative > BERN_GREATER) return BERN_EDOMAIN;
    table seen = table_of(bern_split_of(group), bern_split_of(baseline));
    if (alternative == BERN_TWO_SIDED)
        *out = two_sided(seen);
    else
        *out = at_most(alternative == BERN_LESS ? seen : mirrored(seen));
    return BERN_OK;
}
