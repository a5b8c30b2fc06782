/* What the analyses of clustered trials share. */
#ifndef BERNOULLI_CLUSTERS_UNITS_H
#define BERNOULLI_CLUSTERS_UNITS_H

#include "bernoulli/clusters.h"
#include "interval/methods.h"

/* bern_pass_at, unchecked. */
double bern_pass_chance(bern_split counts, double k);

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

/* How many units carry a variance, from the sums of the squares and the fourth powers of their parts in it. */
static inline double bern_carriers(double squares, double fourths) { return squares * squares / fourths; }

/* How far to doubt an estimated variance: 1 with no carriers, and soon next to 0 past `carriers_for_half`. */
static inline double bern_doubt(double carriers, double carriers_for_half) {
    double relative = carriers / carriers_for_half;
    return 1 / (1 + relative * relative);
}

static inline bern_split bern_cautious_counts(const bern_clustered *sample) {
    return (bern_split){sample->successes, sample->failures, sample->successes + sample->failures};
}

/* A method that takes its counts as known is made to allow for estimated ones by reading its normal deviates as
 * Student's. These two are inverses, so an interval and its test still agree. The first is false outside the domain. */
bool bern_student_confidence(double level, bern_alternative alternative, double df, bern_confidence *out);
bern_p_value bern_student_p_value(bern_p_value normal, bern_alternative alternative, double df);

#endif
