/* The effective counts of a period. */
#ifndef BERNOULLI_CHANGES_PERIODS_H
#define BERNOULLI_CHANGES_PERIODS_H

#include "bernoulli/changes.h"
#include "numeric/distributions.h"

bool bern_are_periods(const bern_counts *periods, size_t count);

/* The variance of n trials with this correlation, over that of independent ones. */
static inline double bern_period_design_effect(double trials, double correlation) {
    return 1 + (trials - 1) * correlation;
}

static inline bern_split bern_period_counts(bern_counts period, double correlation) {
    bern_split counts = bern_split_of(period);
    double weight = 1 / bern_period_design_effect(counts.n, correlation);
    return (bern_split){counts.x * weight, counts.y * weight, counts.n * weight};
}

static inline bern_split bern_split_sum(bern_split a, bern_split b) {
    return (bern_split){a.x + b.x, a.y + b.y, a.n + b.n};
}

#endif
