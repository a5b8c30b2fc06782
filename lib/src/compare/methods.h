/* The methods of comparison. As with one sample, each defines one side only: its lower bounds, and the tail that the
 * bound of the difference inverts. The other side is the same with the group and the baseline exchanged.
 *
 * Counts here may be fractions, such as the effective counts of clustered trials. Nothing here checks its arguments. */
#ifndef BERNOULLI_COMPARE_METHODS_H
#define BERNOULLI_COMPARE_METHODS_H

#include "bernoulli/compare.h"
#include "interval/methods.h"

#define BERN_ENOUGH_EXPECTED 5 /* in each cell, for a statistic to be near chi-squared */

/* ---- Independent groups ---- */

typedef struct {
    bern_split group, baseline;
    bern_chance planned; /* the shares of the trials that were planned: p for the group, and q for the baseline */
} bern_two_groups;

#define BERN_EVEN_SPLIT ((bern_chance){0.5, 0.5})

static inline bern_two_groups bern_groups_exchanged(bern_two_groups groups) {
    return (bern_two_groups){groups.baseline, groups.group, bern_opposite(groups.planned)};
}

/* x1 y0 - x0 y1. The products can agree in more digits than a double has, so the rounding of one is added back. */
static inline double bern_cross(bern_split group, bern_split baseline) {
    double product = baseline.x * group.y;
    return fma(group.x, baseline.y, -product) + fma(-baseline.x, group.y, product);
}

static inline double bern_difference(bern_two_groups groups) {
    return bern_cross(groups.group, groups.baseline) / (groups.group.n * groups.baseline.n);
}

/* False, with the total unchanged, if the counts are invalid or would take it past BERN_MAX_TRIALS. */
static inline bool bern_add_counts(bern_counts *total, bern_counts counts) {
    if (counts.successes > counts.trials || counts.trials > BERN_MAX_TRIALS - total->trials) return false;
    total->successes += counts.successes;
    total->trials += counts.trials;
    return true;
}

typedef struct {
    bern_chance group, baseline;
} bern_two_rates;

/* The likeliest probabilities with this difference, which lies in (-1, 1). */
bern_two_rates bern_likeliest_rates(bern_two_groups groups, double difference);

/* Moves a lower bound to the side of `null` that the test says. A p-value can equal its share of 1 - level exactly, as
 * for 3 of 3 against 0 of 3, and the rounding of the search would then decide the side. */
static inline double bern_on_the_side(double bound, double null, bool above) {
    return above ? fmax(bound, nextafter(null, INFINITY)) : fmin(bound, null);
}

/* ---- Pairs ---- */

typedef struct {
    double gains, losses; /* successes in the group only, and in the baseline only */
    double both, neither;
} bern_changes;

bool bern_are_pairs(bern_pairs pairs);

static inline double bern_changes_total(bern_changes pairs) {
    return pairs.gains + pairs.losses + pairs.both + pairs.neither;
}

static inline double bern_changes_difference(bern_changes pairs) {
    return (pairs.gains - pairs.losses) / bern_changes_total(pairs);
}

static inline bern_changes bern_changes_exchanged(bern_changes pairs) {
    return (bern_changes){pairs.losses, pairs.gains, pairs.both, pairs.neither};
}

static inline bern_two_groups bern_changes_groups(bern_changes pairs) {
    double n = bern_changes_total(pairs);
    return (bern_two_groups){bern_split_at(pairs.both + pairs.gains, n), bern_split_at(pairs.both + pairs.losses, n),
                             BERN_EVEN_SPLIT};
}

/* ---- The table ---- */

/* A ratio is NaN where the method has no interval for it. */
typedef struct {
    double difference, ratio, odds_ratio;
} bern_lower_bounds;

/* A tail is the p-value against a difference greater than `margin`. That of two sides is twice the smaller. */
typedef bern_lower_bounds bern_groups_lower(bern_two_groups groups, const bern_confidence *confidence);
typedef double bern_groups_difference_lower(bern_two_groups groups, const bern_confidence *confidence);
typedef bern_p_value bern_groups_tail(bern_two_groups groups, double margin);
typedef bern_lower_bounds bern_pairs_lower(bern_changes pairs, const bern_confidence *confidence);
typedef bern_p_value bern_pairs_tail(bern_changes pairs, double margin);

typedef struct {
    const char *groups_name, *pairs_name;
    bern_groups_lower *groups_lower;
    bern_groups_difference_lower *groups_difference_lower; /* one of those bounds alone */
    bern_groups_tail *groups_tail;
    bern_pairs_lower *pairs_lower;
    bern_pairs_tail *pairs_tail;
    double work; /* of a whole comparison, in the steps of bern_comparison_work */
} bern_comparison_row;

extern const bern_comparison_row bern_melded_comparison, bern_score_comparison, bern_anytime_comparison;

const bern_comparison_row *bern_comparison_row_of(bern_method method);

/* Both sides together: what the public functions give. */
bern_comparison bern_groups_comparison(const bern_comparison_row *row, bern_two_groups groups, double margin,
                                       const bern_confidence *confidence);
bern_p_value bern_groups_p_value(const bern_comparison_row *row, bern_two_groups groups, double margin,
                                 bern_alternative alternative);
bern_comparison bern_pairs_comparison(const bern_comparison_row *row, bern_changes pairs, double margin,
                                      const bern_confidence *confidence);
bern_p_value bern_pairs_p_value(const bern_comparison_row *row, bern_changes pairs, double margin,
                                bern_alternative alternative);

#endif
