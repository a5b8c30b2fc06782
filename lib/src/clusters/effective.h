/* Intervals and tests on effective counts: the numbers of independent trials that clustered ones are worth. A fit and a
 * plan both come through here. */
#ifndef BERNOULLI_CLUSTERS_EFFECTIVE_H
#define BERNOULLI_CLUSTERS_EFFECTIVE_H

#include "compare/methods.h"

/* `df` are the degrees of freedom of the variance that gave the counts, or infinity if none was estimated. */
typedef struct {
    bern_split counts;
    double df;
} bern_effective;

typedef struct {
    bern_two_groups counts;
    double df;
} bern_effective_groups;

static inline bern_split bern_split_times(bern_chance rate, double trials) {
    return (bern_split){trials * rate.p, trials * rate.q, trials};
}

/* ---- One sample ---- */

/* Korn and Graubard's effective trials, after the guard for few events. `effective_units` is Kish's 1 / sum(s^2), over
 * the units' shares s of the trials. */
double bern_effective_trials(double trials, double design_effect, double effective_units, bern_chance rate);

bern_bounds bern_effective_bounds(const bern_method_row *method, bern_effective sample,
                                  const bern_confidence *confidence);
bern_p_value bern_effective_p_value(const bern_method_row *method, bern_effective sample, bern_chance p0,
                                    bern_alternative alternative);

/* (z / t)^2, by which effective counts are multiplied to allow for their degrees of freedom at this level. */
double bern_student_factor(const bern_confidence *confidence, double df);

/* The counts times a factor, within the range that every method is sound in. */
bern_split bern_scaled_counts(bern_split counts, double factor);
bern_two_groups bern_scaled_groups(bern_two_groups counts, double factor);

/* ---- Two groups ---- */

/* What shared units do to a contrast. With a unit's parts a1 and a0 in the two groups' errors, and e = a1 - a0: */
typedef struct {
    double overlap;        /* the shared units over the mean of the groups' units: 0 for none, and 1 for all */
    double variance_ratio; /* sum(e^2) / sum(a1^2 + a0^2) */
    double changed_units;  /* sum(e^2)^2 / sum(e^4): in effect, how many units differ between the groups */
} bern_pairing;

#define BERN_UNPAIRED ((bern_pairing){.overlap = 0, .variance_ratio = 1, .changed_units = 1})

/* The variance of the contrast, over what it would be if no unit were shared. */
double bern_paired_variance(bern_effective group, bern_effective baseline, bern_pairing pairing);

/* The counts of two independent groups whose difference has the right variance, and Welch's degrees of freedom. */
bern_effective_groups bern_effective_groups_of(bern_effective group, bern_effective baseline, bern_pairing pairing);

bern_p_value bern_effective_groups_p_value(const bern_comparison_row *method, bern_effective_groups groups,
                                           double margin, bern_alternative alternative);

#endif
