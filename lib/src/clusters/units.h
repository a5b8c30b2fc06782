/* What the analyses of clustered trials share. */
#ifndef BERNOULLI_CLUSTERS_UNITS_H
#define BERNOULLI_CLUSTERS_UNITS_H

#include "bernoulli/clusters.h"
#include "clusters/effective.h"

/* bern_pass_at, unchecked. */
double bern_pass_chance(bern_split counts, double k);

static inline double bern_copies_at(const bern_units *data, size_t i) {
    return data->copies ? (double)data->copies[i] : 1;
}

/* Unit i as the estimate sees it: with its weight, and for pass@k as one trial with a fraction of a success. */
static inline bern_unit bern_unit_at(const bern_units *data, size_t i) {
    bern_unit unit = data->units[i];
    if (data->pass_at > 0)
        unit = (bern_unit){bern_pass_chance(bern_split_at(unit.successes, unit.trials), (double)data->pass_at), 1};
    double weight = data->weights ? data->weights[i] : 1;
    return (bern_unit){weight * unit.successes, weight * unit.trials};
}

/* (x - p_hat n) / N, in a form that is exactly 0 for a unit with the same share as the total. */
static inline double bern_error_part(bern_unit unit, bern_unit total) {
    if (unit.trials == 0) return 0;
    return (unit.successes / unit.trials - total.successes / total.trials) * (unit.trials / total.trials);
}

static inline bern_effective bern_effective_of(const bern_clustered *sample) {
    return (bern_effective){{sample->successes, sample->failures, sample->successes + sample->failures},
                            sample->has_variance ? sample->df : INFINITY};
}

#endif
