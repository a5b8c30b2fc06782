/* The table of the kinds of study, their domains, and the way between trials and independent trials. */
#include "plan/planner.h"

#define ROUNDING (4 * DBL_EPSILON) /* of a sum of rates, relative to them */

static bool is_precision(const bern_study *study) { return study->half_width > 0; }

static bool is_demonstration(const bern_study *study) {
    return study->p0 > 0 && study->p0 < 1 && study->successes <= BERN_MAX_TRIALS && study->alternative != BERN_GREATER;
}

static bool is_target(const bern_study *study) { return bern_is_probability(study->p0); }

static bool is_comparison(const bern_study *study) { return is_target(study) && fabs(study->margin) < 1; }

static bool is_of_groups(const bern_study *study) {
    double ratio = study->trials_ratio;
    return is_comparison(study) && ratio >= 1 / BERN_MAX_TRIALS_RATIO && ratio <= BERN_MAX_TRIALS_RATIO;
}

static bool is_of_pairs(const bern_study *study) {
    return is_comparison(study) && bern_is_probability(study->discordant);
}

static const struct {
    bool (*is_in_domain)(const bern_study *study);
    bern_function_of_size *power;
    bern_size_finder *size;
} kinds[BERN_STUDY_KIND_COUNT] = {
    [BERN_STUDY_PRECISION] = {is_precision, bern_precision_power, bern_precision_size},
    [BERN_STUDY_DEMONSTRATION] = {is_demonstration, bern_demonstration_power, bern_demonstration_size},
    [BERN_STUDY_TARGET] = {is_target, bern_target_power, bern_target_size},
    [BERN_STUDY_GROUPS] = {is_of_groups, bern_comparison_power, bern_comparison_size},
    [BERN_STUDY_PAIRS] = {is_of_pairs, bern_comparison_power, bern_comparison_size},
};

bool bern_study_compares(bern_study_kind kind) { return kind == BERN_STUDY_GROUPS || kind == BERN_STUDY_PAIRS; }

double bern_plan_work(bern_study_kind kind, bern_method method) {
    if (!bern_study_compares(kind)) return 1e6;
    return method == BERN_ANYTIME ? 2e7 : 5e6;
}

/* ---- What follows from a study's members ---- */

static double or_one(double factor) { return factor == 0 ? 1 : factor; }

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

static double trials_for(const bern_study *study, double n) { return bern_scaled_up(n, or_one(study->design_effect)); }

/* The most independent trials that `trials` are worth. */
static double worth_of(const bern_study *study, uint64_t trials) {
    double n = round((double)trials / or_one(study->design_effect));
    return trials_for(study, n) <= (double)trials ? n : n - 1;
}

bern_trials_range bern_study_trials_range(const bern_study *study) {
    double most = (double)BERN_MAX_TRIALS, ratio = study->kind == BERN_STUDY_GROUPS ? study->trials_ratio : 1;
    if (ratio > 1) most = floor(most / ratio) - 1;
    return (bern_trials_range){(uint64_t)fmin(fmax(1, trials_for(study, 1)), most + 1), (uint64_t)most};
}

uint64_t bern_study_group_trials(const bern_study *study, uint64_t trials) {
    return (uint64_t)bern_scaled_up((double)trials, or_one(study->trials_ratio));
}

/* ---- Domains ---- */

static bool start_planner(bern_planner *planner, const bern_study *asked, bern_stop stop) {
    *planner = (bern_planner){.study = *asked, .stop = stop};
    bern_study *study = &planner->study;
    study->trials_ratio = or_one(asked->trials_ratio);
    study->level = bern_study_level(asked);
    study->comparisons = 1;
    if (study->kind >= BERN_STUDY_KIND_COUNT || !kinds[study->kind].is_in_domain(study) ||
        !bern_method_row_of(study->method) || !(asked->level > 0) ||
        !bern_confidence_of(study->level, study->alternative, &planner->confidence) ||
        !(or_one(study->design_effect) >= 1))
        return false;
    bern_trials_range range = bern_study_trials_range(study);
    planner->most_n = worth_of(study, range.most);
    return range.least <= range.most;
}

static bool has_rate(const bern_study *study) {
    if (!bern_is_probability(study->p)) return false;
    bern_bounds allowed = bern_discordant_range(study->p, study->p0);
    return study->kind != BERN_STUDY_PAIRS ||
           (study->discordant >= allowed.lower && study->discordant <= allowed.upper);
}

static bool takes_trials(const bern_study *study, uint64_t trials) {
    bern_trials_range range = bern_study_trials_range(study);
    return trials >= range.least && trials <= range.most;
}

static bool seek_power(bern_planner *planner, double power) {
    planner->power = power;
    return power > 1 - planner->study.level && power < 1;
}

/* ---- Answers ---- */

static bern_plan_point point_at(const bern_planner *planner, uint64_t trials) {
    bern_study_kind kind = planner->study.kind;
    double n = worth_of(&planner->study, trials);
    return (bern_plan_point){trials, kinds[kind].power(planner, n),
                             kind == BERN_STUDY_PRECISION ? bern_expected_half_width(planner, n) : NAN};
}

bern_status bern_plan_at(const bern_study *study, uint64_t trials, bern_plan_point *out) {
    bern_planner planner;
    if (!start_planner(&planner, study, (bern_stop){0}) || !has_rate(study) || !takes_trials(study, trials))
        return BERN_EDOMAIN;
    *out = point_at(&planner, trials);
    return BERN_OK;
}

bern_status bern_plan_trials(const bern_study *study, double power, bern_stop stop, uint64_t *out) {
    bern_planner planner;
    if (!start_planner(&planner, study, stop)) return BERN_EDOMAIN;
    bool reads_rate = study->kind != BERN_STUDY_DEMONSTRATION;
    bool reads_power = reads_rate && study->kind != BERN_STUDY_PRECISION;
    if ((reads_rate && !has_rate(study)) || (reads_power && !seek_power(&planner, power))) return BERN_EDOMAIN;
    double n = kinds[study->kind].size(&planner);
    if (planner.stopped) return BERN_ESTOPPED;
    *out = isinf(n) ? 0 : (uint64_t)trials_for(study, n);
    return BERN_OK;
}

bern_status bern_plan_rate(const bern_study *study, uint64_t trials, double power, bern_stop stop, double *out) {
    bern_planner planner;
    if (!start_planner(&planner, study, stop) || study->kind == BERN_STUDY_PRECISION || !takes_trials(study, trials) ||
        !seek_power(&planner, power))
        return BERN_EDOMAIN;
    bern_bounds rates = bern_study_rates(study);
    bool below = rates.lower < bern_study_null(study);
    double p = NAN;
    if (rates.lower <= rates.upper)
        p = bern_rate_with_power(&planner, kinds[study->kind].power, worth_of(study, trials),
                                 below ? rates.upper : rates.lower, below ? rates.lower : rates.upper);
    if (planner.stopped) return BERN_ESTOPPED;
    *out = p;
    return BERN_OK;
}

bern_status bern_plan_curve_of(const bern_study *study, uint64_t trials, bern_stop stop, bern_plan_curve *out) {
    bern_planner planner;
    if (!start_planner(&planner, study, stop) || !has_rate(study) || !takes_trials(study, trials)) return BERN_EDOMAIN;
    const uint64_t steps_to_trials = BERN_CURVE_POINTS / 2;
    bern_plan_curve curve = {.count = 0};
    for (uint64_t step = 1; step <= BERN_CURVE_POINTS; step++) {
        uint64_t at = trials < steps_to_trials ? step : trials * step / steps_to_trials;
        if (bern_stop_asked(stop)) return BERN_ESTOPPED;
        planner.sketch = at != trials;
        if (takes_trials(study, at)) curve.points[curve.count++] = point_at(&planner, at);
    }
    *out = curve;
    return BERN_OK;
}
