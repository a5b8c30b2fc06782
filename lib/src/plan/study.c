/* What follows from a study's members alone. */
#include "plan/study.h"

#define ROUNDING (4 * DBL_EPSILON) /* of a sum of rates, relative to them */

bool bern_study_compares(bern_study_kind kind) { return kind == BERN_STUDY_GROUPS || kind == BERN_STUDY_PAIRS; }

double bern_study_level(const bern_study *study) {
    return study->comparisons > 1 ? 1 - (1 - study->level) / (double)study->comparisons : study->level;
}

double bern_study_null(const bern_study *study) {
    return bern_study_compares(study->kind) ? study->p0 + study->margin : study->p0;
}

/* Gains and losses differ by the difference of the rates, and neither kind of tie has a negative share. */
bern_bounds bern_discordant_range(double p, double p_baseline) {
    double sum = p + p_baseline, room = ROUNDING * sum;
    return (bern_bounds){fmax(0, fabs(p - p_baseline) - room), fmin(1, fmin(sum, 2 - sum) + room)};
}

bern_bounds bern_study_rates(const bern_study *study) {
    bern_bounds rates = {0, 1};
    if (study->kind == BERN_STUDY_PAIRS) {
        double sum = study->p0 + study->discordant;
        rates = (bern_bounds){fabs(study->p0 - study->discordant), fmin(sum, 2 - sum)};
    }
    if (study->alternative == BERN_LESS || study->kind == BERN_STUDY_DEMONSTRATION)
        rates.upper = fmin(rates.upper, bern_study_null(study));
    else
        rates.lower = fmax(rates.lower, bern_study_null(study));
    return rates;
}

/* ---- Sizes ---- */

static double trials_a_step(const bern_study *study) {
    return bern_has_clusters(study) ? study->cluster_size : bern_or_one(study->design_effect);
}

double bern_trials_for(const bern_study *study, double n) { return bern_scaled_up(n, trials_a_step(study)); }

double bern_size_of(const bern_study *study, uint64_t trials) {
    double n = round((double)trials / trials_a_step(study));
    return bern_trials_for(study, n) <= (double)trials ? n : n - 1;
}

double bern_least_size(const bern_study *study) {
    if (!bern_has_clusters(study)) return 1;
    double ratio = study->kind == BERN_STUDY_GROUPS ? bern_or_one(study->trials_ratio) : 1;
    return bern_scaled_up(2, 1 / fmin(1, ratio));
}

uint64_t bern_study_clusters(const bern_study *study, uint64_t trials) {
    return bern_has_clusters(study) ? (uint64_t)bern_size_of(study, trials) : trials;
}

bern_trials_range bern_study_trials_range(const bern_study *study) {
    double most = (double)BERN_MAX_TRIALS, ratio = study->kind == BERN_STUDY_GROUPS ? study->trials_ratio : 1;
    if (ratio > 1) most = floor(most / ratio) - 1;
    return (bern_trials_range){(uint64_t)fmin(fmax(1, bern_trials_for(study, bern_least_size(study))), most + 1),
                               (uint64_t)most};
}

uint64_t bern_study_group_trials(const bern_study *study, uint64_t trials) {
    return (uint64_t)bern_scaled_up((double)trials, bern_or_one(study->trials_ratio));
}
