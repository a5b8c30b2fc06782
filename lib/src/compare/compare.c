/* The table of comparison methods, and the two sides that each gives. */
#include "compare/methods.h"
#include "numeric/distributions.h"

static const bern_lower_bounds no_bounds = {-1, 0, 0};

const bern_comparison_row *bern_comparison_row_of(bern_method method) {
    static const bern_comparison_row *const own_rows[BERN_METHOD_COUNT] = {
        [BERN_EXACT] = &bern_melded_comparison,
        [BERN_ANYTIME] = &bern_anytime_comparison,
    };
    return method < BERN_METHOD_COUNT && own_rows[method] ? own_rows[method] : &bern_score_comparison;
}

double bern_comparison_work(bern_method method) { return bern_comparison_row_of(method)->work; }

const char *bern_comparison_name(bern_method method, bool paired) {
    if (!bern_method_row_of(method)) return NULL;
    const bern_comparison_row *row = bern_comparison_row_of(method);
    return paired ? row->pairs_name : row->groups_name;
}

/* ---- Intervals ---- */

/* An interval holds its estimate. That moves a bound only where rounding, or a level next to 0, put it out of order. */
static bern_effect effect_of(double estimate, double lower, double upper) {
    if (isnan(lower) || isnan(upper)) return (bern_effect){NAN, {NAN, NAN}};
    return (bern_effect){estimate, {fmin(lower, estimate), fmax(upper, estimate)}};
}

static bern_effect difference_of(bern_two_groups groups, double lower, double exchanged) {
    return effect_of(bern_difference(groups), fmax(-1, lower), fmin(1, 0 - exchanged)); /* never -0 */
}

/* `exchanged` are the lower bounds of the baseline against the group. */
static bern_comparison comparison_of(bern_two_groups groups, bern_lower_bounds lower, bern_lower_bounds exchanged,
                                     bern_p_value p_value) {
    bern_split group = groups.group, baseline = groups.baseline;
    double ratio = group.x * baseline.n / (baseline.x * group.n);
    double odds_ratio = group.x * baseline.y / (baseline.x * group.y);
    return (bern_comparison){
        .difference = difference_of(groups, lower.difference, exchanged.difference),
        .ratio = effect_of(ratio, lower.ratio, 1 / exchanged.ratio),
        .odds_ratio = effect_of(odds_ratio, lower.odds_ratio, 1 / exchanged.odds_ratio),
        .p_value = p_value,
    };
}

bern_comparison bern_groups_comparison(const bern_comparison_row *row, bern_two_groups groups, double margin,
                                       const bern_confidence *confidence) {
    bern_alternative alternative = confidence->alternative;
    bern_lower_bounds lower = no_bounds, exchanged = no_bounds;
    if (alternative != BERN_LESS) lower = row->groups_lower(groups, confidence);
    if (alternative != BERN_GREATER) exchanged = row->groups_lower(bern_groups_exchanged(groups), confidence);
    return comparison_of(groups, lower, exchanged, bern_groups_p_value(row, groups, margin, alternative));
}

bern_comparison bern_pairs_comparison(const bern_comparison_row *row, bern_changes pairs, double margin,
                                      const bern_confidence *confidence) {
    bern_alternative alternative = confidence->alternative;
    bern_lower_bounds lower = no_bounds, exchanged = no_bounds;
    if (alternative != BERN_LESS) lower = row->pairs_lower(pairs, confidence);
    if (alternative != BERN_GREATER) exchanged = row->pairs_lower(bern_changes_exchanged(pairs), confidence);
    bern_p_value p_value = bern_pairs_p_value(row, pairs, margin, alternative);
    return comparison_of(bern_changes_groups(pairs), lower, exchanged, p_value);
}

/* ---- Tests ---- */

/* For two sides, only the tail on the side of the estimate is computed, since the other would give a p-value of 1. */
static bool tests_greater(bern_alternative alternative, double estimate, double margin) {
    return alternative == BERN_TWO_SIDED ? estimate >= margin : alternative == BERN_GREATER;
}

static bern_p_value p_value_of(bern_p_value tail, bern_alternative alternative) {
    return alternative == BERN_TWO_SIDED && !isnan(tail.value) ? bern_p_scaled(tail, 2) : tail;
}

bern_p_value bern_groups_p_value(const bern_comparison_row *row, bern_two_groups groups, double margin,
                                 bern_alternative alternative) {
    bern_p_value tail = tests_greater(alternative, bern_difference(groups), margin)
                            ? row->groups_tail(groups, margin)
                            : row->groups_tail(bern_groups_exchanged(groups), -margin);
    return p_value_of(tail, alternative);
}

bern_p_value bern_pairs_p_value(const bern_comparison_row *row, bern_changes pairs, double margin,
                                bern_alternative alternative) {
    bern_p_value tail = tests_greater(alternative, bern_changes_difference(pairs), margin)
                            ? row->pairs_tail(pairs, margin)
                            : row->pairs_tail(bern_changes_exchanged(pairs), -margin);
    return p_value_of(tail, alternative);
}

/* ---- The public functions ---- */

static bool is_test(const bern_compare_options *options) {
    return bern_method_row_of(options->method) && options->alternative <= BERN_GREATER && fabs(options->margin) < 1 &&
           options->share >= 0 && options->share < 1;
}

static bern_two_groups groups_of(bern_counts group, bern_counts baseline, const bern_compare_options *options) {
    bern_chance planned = options->share > 0 ? bern_chance_of(options->share) : BERN_EVEN_SPLIT;
    return (bern_two_groups){bern_split_of(group), bern_split_of(baseline), planned};
}

static bern_changes changes_of(bern_pairs pairs) {
    return (bern_changes){(double)pairs.second_only, (double)pairs.first_only, (double)pairs.both,
                          (double)pairs.neither};
}

bern_status bern_compare_groups(bern_counts group, bern_counts baseline, const bern_compare_options *options,
                                bern_comparison *out) {
    bern_confidence confidence;
    if (!bern_is_sample(group) || !bern_is_sample(baseline) || !is_test(options) ||
        !bern_confidence_of(options->level, options->alternative, &confidence))
        return BERN_EDOMAIN;
    *out = bern_groups_comparison(bern_comparison_row_of(options->method), groups_of(group, baseline, options),
                                  options->margin, &confidence);
    return BERN_OK;
}

bern_status bern_compare_difference(bern_counts group, bern_counts baseline, const bern_compare_options *options,
                                    bern_effect *difference, bern_p_value *p_value) {
    bern_confidence confidence;
    if (!bern_confidence_of(options->level, options->alternative, &confidence)) return BERN_EDOMAIN;
    bern_status status = bern_test_groups(group, baseline, options, p_value);
    if (status != BERN_OK) return status;
    bern_groups_difference_lower *lower_of = bern_comparison_row_of(options->method)->groups_difference_lower;
    bern_two_groups groups = groups_of(group, baseline, options);
    double lower = options->alternative == BERN_LESS ? -1 : lower_of(groups, &confidence);
    double exchanged = options->alternative == BERN_GREATER ? -1 : lower_of(bern_groups_exchanged(groups), &confidence);
    *difference = difference_of(groups, lower, exchanged);
    return BERN_OK;
}

bern_status bern_test_groups(bern_counts group, bern_counts baseline, const bern_compare_options *options,
                             bern_p_value *out) {
    if (!bern_is_sample(group) || !bern_is_sample(baseline) || !is_test(options)) return BERN_EDOMAIN;
    *out = bern_groups_p_value(bern_comparison_row_of(options->method), groups_of(group, baseline, options),
                               options->margin, options->alternative);
    return BERN_OK;
}

bern_status bern_compare_paired(bern_pairs pairs, const bern_compare_options *options, bern_comparison *out) {
    bern_confidence confidence;
    if (!bern_are_pairs(pairs) || !is_test(options) ||
        !bern_confidence_of(options->level, options->alternative, &confidence))
        return BERN_EDOMAIN;
    *out =
        bern_pairs_comparison(bern_comparison_row_of(options->method), changes_of(pairs), options->margin, &confidence);
    return BERN_OK;
}

bern_status bern_test_paired(bern_pairs pairs, const bern_compare_options *options, bern_p_value *out) {
    if (!bern_are_pairs(pairs) || !is_test(options)) return BERN_EDOMAIN;
    *out = bern_pairs_p_value(bern_comparison_row_of(options->method), changes_of(pairs), options->margin,
                              options->alternative);
    return BERN_OK;
}
