/* Comparisons of clustered groups: the methods for independent groups, on each group's effective counts. Units that lie
 * in both make the two errors correlated, so the counts are scaled to give the true variance of the difference. */
#include "clusters/units.h"
#include "numeric/exact_sum.h"

/* ---- The error of the difference ---- */

/* The sums of e^2 and e^4 over the units of both groups, where e is a unit's part in the group less that in the
 * baseline. */
typedef struct {
    double squares, fourths;
} powers;

typedef struct {
    bern_exact_sum squares, fourths;
} power_sums;

static void add_powers(power_sums *sums, double part) {
    double square = part * part;
    bern_exact_add(&sums->squares, square);
    bern_exact_add(&sums->fourths, square * square);
}

static inline double part_of(const bern_clustered *sample, size_t unit) {
    return bern_error_part(bern_unit_at(&sample->data, unit), sample->total);
}

/* A group's own sums, less those of its shared units. */
static powers unshared(const bern_clustered_groups *groups, bool of_baseline) {
    const bern_clustered *sample = of_baseline ? groups->baseline : groups->group;
    if (groups->shared_count == sample->units) return (powers){0, 0};
    power_sums shared = {0};
    for (size_t i = 0; i < groups->shared_count; i++)
        add_powers(&shared, part_of(sample, of_baseline ? groups->shared[i].baseline : groups->shared[i].group));
    return (powers){fmax(0, sample->squares - bern_exact_total(&shared.squares)),
                    fmax(0, sample->fourths - bern_exact_total(&shared.fourths))};
}

static powers difference_powers(const bern_clustered_groups *groups) {
    power_sums between = {0};
    for (size_t i = 0; i < groups->shared_count; i++)
        add_powers(&between, part_of(groups->group, groups->shared[i].group) -
                                 part_of(groups->baseline, groups->shared[i].baseline));
    powers group = unshared(groups, false), baseline = unshared(groups, true);
    return (powers){group.squares + baseline.squares + bern_exact_total(&between.squares),
                    group.fourths + baseline.fourths + bern_exact_total(&between.fourths)};
}

/* ---- Shared units ---- */

static bern_pairing pairing_of(const bern_clustered_groups *groups, powers difference) {
    const bern_clustered *group = groups->group, *baseline = groups->baseline;
    bern_pairing pairing = BERN_UNPAIRED;
    pairing.overlap = 2 * (double)groups->shared_count / (double)(group->units + baseline->units);
    if (groups->shared_count == 0 || group->squares == 0 || baseline->squares == 0) return pairing;
    pairing.variance_ratio = difference.squares / (group->squares + baseline->squares);
    if (difference.fourths > 0)
        pairing.changed_units = fmax(1, difference.squares * difference.squares / difference.fourths);
    return pairing;
}

/* The factor by which the standard error of a log ratio exceeds what the paired counts give. By the delta method, the
 * log ratio moves `tilt` times as much with the baseline's rate as with the group's. Pairing therefore lowers its
 * variance by less than that of the difference. */
static double stretch_of(const bern_clustered_groups *groups, bern_pairing pairing, double tilt) {
    if (pairing.variance_ratio == 1) return 1;
    bern_effective group = bern_effective_of(groups->group), baseline = bern_effective_of(groups->baseline);
    double first = groups->group->squares, second = groups->baseline->squares;
    bern_pairing tilted = pairing;
    tilted.variance_ratio =
        fmax(0, 1 - (1 - pairing.variance_ratio) * (first + second) / (first / tilt + second * tilt));
    return sqrt(bern_paired_variance(group, baseline, tilted) / bern_paired_variance(group, baseline, pairing));
}

/* Moves a ratio's bound away from its estimate, on the scale of logs. At a ratio of 1 there is no tilt, so the bound
 * does not cross 1, and all three intervals agree about equality. */
static double stretched(double bound, double estimate, double stretch) {
    if (stretch == 1 || !isnormal(bound) || !isnormal(estimate)) return bound;
    double moved = estimate * pow(bound / estimate, stretch);
    return (moved > 1) == (bound > 1) && (moved < 1) == (bound < 1) ? moved : bound;
}

/* `estimate` comes from the rates, and `bounds` from the effective counts, so the bounds are widened to hold it. */
static bern_effect effect_of(double estimate, bern_bounds bounds, double stretch) {
    return (bern_effect){estimate,
                         {fmin(estimate, stretched(bounds.lower, estimate, stretch)),
                          fmax(estimate, stretched(bounds.upper, estimate, stretch))}};
}

static bern_effective_groups effective_groups_of(const bern_clustered_groups *groups, bern_pairing pairing) {
    return bern_effective_groups_of(bern_effective_of(groups->group), bern_effective_of(groups->baseline), pairing);
}

static bern_comparison compare_units(const bern_clustered_groups *groups, bern_pairing pairing,
                                     const bern_compare_options *options, const bern_confidence *confidence) {
    const bern_comparison_row *method = bern_comparison_row_of(options->method);
    bern_effective_groups effective = effective_groups_of(groups, pairing);
    bern_two_groups counts = bern_scaled_groups(effective.counts, bern_student_factor(confidence, effective.df));
    bern_comparison plain = bern_groups_comparison(method, counts, options->margin, confidence);
    if (pairing.overlap == 0 && groups->group->independent && groups->baseline->independent) return plain;
    bern_chance group = bern_share(bern_effective_of(groups->group).counts);
    bern_chance baseline = bern_share(bern_effective_of(groups->baseline).counts);
    double ratio = group.p / baseline.p, failures_ratio = group.q / baseline.q;
    double difference = group.p + baseline.p <= 1 ? group.p - baseline.p : baseline.q - group.q;
    return (bern_comparison){
        .difference = effect_of(difference, plain.difference.bounds, 1),
        .ratio = effect_of(ratio, plain.ratio.bounds, stretch_of(groups, pairing, ratio)),
        .odds_ratio = effect_of(ratio / failures_ratio, plain.odds_ratio.bounds,
                                stretch_of(groups, pairing, ratio * failures_ratio)),
        .p_value = bern_effective_groups_p_value(method, effective, options->margin, options->alternative),
    };
}

/* ---- The public functions ---- */

static bool has_its_shared_units(const bern_clustered_groups *groups) {
    const bern_units *group = &groups->group->data, *baseline = &groups->baseline->data;
    for (size_t i = 0; i < groups->shared_count; i++)
        if (groups->shared[i].group >= group->count || groups->shared[i].baseline >= baseline->count) return false;
    return groups->shared_count <= group->count && groups->shared_count <= baseline->count;
}

bool bern_clustered_pairs(const bern_clustered_groups *groups, bern_pairs *out) {
    const bern_clustered *group = groups->group, *baseline = groups->baseline;
    bool all_shared = groups->shared_count == group->units && groups->shared_count == baseline->units;
    if (!group->independent || !baseline->independent || !all_shared || !has_its_shared_units(groups)) return false;
    uint64_t both = 0, first = baseline->data.counts.successes, second = group->data.counts.successes;
    for (size_t i = 0; i < groups->shared_count; i++)
        both += group->data.units[groups->shared[i].group].successes > 0 &&
                baseline->data.units[groups->shared[i].baseline].successes > 0;
    *out = (bern_pairs){both, first - both, second - both, group->units + both - first - second};
    return true;
}

static bool is_test(const bern_clustered_groups *groups, const bern_compare_options *options) {
    return bern_method_row_of(options->method) && options->method != BERN_ANYTIME &&
           options->alternative <= BERN_GREATER && fabs(options->margin) < 1 && has_its_shared_units(groups);
}

static double std_error_of(const bern_clustered_groups *groups, powers difference) {
    double units = (double)(groups->group->units + groups->baseline->units - groups->shared_count);
    bool has_spread = groups->group->units > 1 && groups->baseline->units > 1;
    return has_spread ? sqrt(difference.squares * units / (units - 1)) : NAN;
}

bern_status bern_clustered_comparison_of(const bern_clustered_groups *groups, const bern_compare_options *options,
                                         bern_clustered_comparison *out) {
    bern_pairs pairs;
    bern_confidence confidence;
    if (!is_test(groups, options) || !bern_confidence_of(options->level, options->alternative, &confidence))
        return BERN_EDOMAIN;
    powers difference = difference_powers(groups);
    *out = (bern_clustered_comparison){.std_error = std_error_of(groups, difference), .df = INFINITY};
    if (bern_clustered_pairs(groups, &pairs)) return bern_compare_paired(pairs, options, &out->effects);
    bern_pairing pairing = pairing_of(groups, difference);
    out->effects = compare_units(groups, pairing, options, &confidence);
    out->df = effective_groups_of(groups, pairing).df;
    return BERN_OK;
}

bern_status bern_compare_clustered(const bern_clustered_groups *groups, const bern_compare_options *options,
                                   bern_comparison *out) {
    bern_clustered_comparison whole;
    bern_status status = bern_clustered_comparison_of(groups, options, &whole);
    if (status == BERN_OK) *out = whole.effects;
    return status;
}

bern_status bern_test_clustered(const bern_clustered_groups *groups, const bern_compare_options *options,
                                bern_p_value *out) {
    bern_pairs pairs;
    if (!is_test(groups, options)) return BERN_EDOMAIN;
    if (bern_clustered_pairs(groups, &pairs)) return bern_test_paired(pairs, options, out);
    bern_effective_groups effective = effective_groups_of(groups, pairing_of(groups, difference_powers(groups)));
    *out = bern_effective_groups_p_value(bern_comparison_row_of(options->method), effective, options->margin,
                                         options->alternative);
    return BERN_OK;
}

bern_status bern_clustered_std_error(const bern_clustered_groups *groups, double *out) {
    if (!has_its_shared_units(groups)) return BERN_EDOMAIN;
    *out = std_error_of(groups, difference_powers(groups));
    return BERN_OK;
}
