/* The table of the kinds of study, their domains, and the answers. */
#include "plan/kinds.h"
#include "plan/search.h"
#include "plan/study.h"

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

typedef struct {
    bern_function_of_size *power;
    bern_size_finder *size;
    bern_function_of_size *half_width; /* NULL unless the study is of precision */
} calculation;

static const struct {
    bool (*is_in_domain)(const bern_study *study);
    calculation plain, clustered;
} kinds[BERN_STUDY_KIND_COUNT] = {
    [BERN_STUDY_PRECISION] = {is_precision,
                              {bern_precision_power, bern_precision_size, bern_expected_half_width},
                              {bern_clustered_precision_power, bern_clustered_precision_size,
                               bern_clustered_half_width}},
    [BERN_STUDY_DEMONSTRATION] = {is_demonstration,
                                  {bern_demonstration_power, bern_demonstration_size, NULL},
                                  {bern_clustered_test_power, bern_clustered_demonstration_size, NULL}},
    [BERN_STUDY_TARGET] = {is_target,
                           {bern_target_power, bern_target_size, NULL},
                           {bern_clustered_test_power, bern_clustered_target_size, NULL}},
    [BERN_STUDY_GROUPS] = {is_of_groups,
                           {bern_comparison_power, bern_comparison_size, NULL},
                           {bern_clustered_comparison_power, bern_clustered_comparison_size, NULL}},
    [BERN_STUDY_PAIRS] = {is_of_pairs,
                          {bern_comparison_power, bern_comparison_size, NULL},
                          {bern_clustered_comparison_power, bern_clustered_comparison_size, NULL}},
};

static const calculation *calculation_of(const bern_study *study) {
    return bern_has_clusters(study) ? &kinds[study->kind].clustered : &kinds[study->kind].plain;
}

double bern_plan_work(bern_study_kind kind, bern_method method) {
    if (!bern_study_compares(kind)) return 1e6;
    return method == BERN_ANYTIME ? 2e7 : 5e6;
}

/* ---- Domains ---- */

static bool has_cluster_size(const bern_study *study) {
    if (study->cluster_size == 0) return true;
    return study->cluster_size >= 1 && study->cluster_size <= BERN_MAX_CLUSTER_SIZE && study->method != BERN_ANYTIME;
}

static bool start_planner(bern_planner *planner, const bern_study *asked, bern_stop stop) {
    *planner = (bern_planner){.study = *asked, .stop = stop};
    bern_study *study = &planner->study;
    study->trials_ratio = bern_or_one(asked->trials_ratio);
    study->design_effect = bern_or_one(asked->design_effect);
    study->level = bern_study_level(asked);
    study->comparisons = 1;
    if (study->kind >= BERN_STUDY_KIND_COUNT || !kinds[study->kind].is_in_domain(study) ||
        !bern_method_row_of(study->method) || !(asked->level > 0) ||
        !bern_confidence_of(study->level, study->alternative, &planner->confidence) || !(study->design_effect >= 1) ||
        !has_cluster_size(study))
        return false;
    bern_trials_range range = bern_study_trials_range(study);
    planner->most_n = bern_size_of(study, range.most);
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
    const calculation *chosen = calculation_of(&planner->study);
    double n = bern_size_of(&planner->study, trials);
    return (bern_plan_point){trials, chosen->power(planner, n),
                             chosen->half_width ? chosen->half_width(planner, n) : NAN};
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
    double n = fmax(bern_least_size(study), calculation_of(study)->size(&planner));
    if (planner.stopped) return BERN_ESTOPPED;
    *out = isinf(n) ? 0 : (uint64_t)bern_trials_for(study, n);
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
        p = bern_rate_with_power(&planner, calculation_of(study)->power, bern_size_of(study, trials),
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
        planner.is_rough = at != trials;
        if (takes_trials(study, at)) curve.points[curve.count++] = point_at(&planner, at);
    }
    *out = curve;
    return BERN_OK;
}
