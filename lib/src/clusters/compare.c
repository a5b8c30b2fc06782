/* Comparisons of clustered groups: the methods for independent groups, on each group's cautious counts. Units that lie
 * in both make the two errors go together, and the counts are scaled to give the variance that is left. */
#include "clusters/steady_sum.h"
#include "clusters/units.h"
#include "compare/methods.h"
#include "numeric/distributions.h"
#include "numeric/student.h"

/* Where no shared unit differs between the groups, allow for this many that might have: the 95% bound on the mean of a
 * count of 0 is about 3.7, and z sqrt(4) is a little more. */
#define UNSEEN_CHANGES 4
/* Half of that allowance is left with this many carriers of the difference, and with this many shared units. */
#define CARRIERS_FOR_CHANGES 2.5
#define UNITS_FOR_CHANGES 50

/* A sum of squares of normal parts has this many degrees of freedom, by Satterthwaite's matching of moments. */
#define DF_A_CARRIER 3

/* ---- The error of the difference ---- */

/* The sums of e^2 and e^4 over the units of both groups, where e is a unit's part in the group less that in the
 * baseline. */
typedef struct {
    double squares, fourths;
} powers;

typedef struct {
    bern_steady_sum squares, fourths;
} power_sums;

static void add_powers(power_sums *sums, double part) {
    double square = part * part;
    bern_steady_add(&sums->squares, square);
    bern_steady_add(&sums->fourths, square * square);
}

static double part_of(const bern_clustered *sample, size_t unit) {
    return bern_error_part(bern_unit_at(&sample->data, unit), sample->total);
}

/* What is left of a group's own sums without its shared units: exactly 0 if they are all. */
static powers unshared(const bern_clustered *sample, const power_sums *shared) {
    return (powers){fmax(0, sample->squares - bern_steady_total(&shared->squares)),
                    fmax(0, sample->fourths - bern_steady_total(&shared->fourths))};
}

static powers difference_powers(const bern_clustered_groups *groups) {
    power_sums in_group = {0}, in_baseline = {0}, between = {0};
    for (size_t i = 0; i < groups->shared_count; i++) {
        double group_part = part_of(groups->group, groups->shared[i].group);
        double baseline_part = part_of(groups->baseline, groups->shared[i].baseline);
        add_powers(&in_group, group_part);
        add_powers(&in_baseline, baseline_part);
        add_powers(&between, group_part - baseline_part);
    }
    powers group = unshared(groups->group, &in_group), baseline = unshared(groups->baseline, &in_baseline);
    return (powers){group.squares + baseline.squares + bern_steady_total(&between.squares),
                    group.fourths + baseline.fourths + bern_steady_total(&between.fourths)};
}

/* ---- Degrees of freedom ---- */

static double cautious_variance(const bern_clustered *sample) {
    bern_split counts = bern_cautious_counts(sample);
    return counts.x * counts.y / (counts.n * counts.n * counts.n);
}

/* Welch and Satterthwaite's. Shared units are counted in both groups' own, and their differences may have few carriers
 * where their rates have many. */
static double degrees_of_freedom(const bern_clustered_groups *groups, powers difference) {
    const bern_clustered *group = groups->group, *baseline = groups->baseline;
    double first = cautious_variance(group), second = cautious_variance(baseline);
    if (first + second == 0) return INFINITY;
    double df = (first + second) * (first + second) / (first * first / group->df + second * second / baseline->df);
    double overlap = 2 * (double)groups->shared_count / (double)(group->units + baseline->units);
    if (overlap == 0) return df;
    df = fmax(1, df / (1 + overlap));
    if (difference.fourths == 0) return df;
    return fmin(df, DF_A_CARRIER * bern_carriers(difference.squares, difference.fourths) / overlap);
}

/* ---- Counts that allow for the covariance ---- */

static bern_split divided(bern_split counts, double divisor) {
    return (bern_split){counts.x / divisor, counts.y / divisor, counts.n / divisor};
}

/* The variance of a measure over what it would be if no unit were shared. `tilt` is how much the measure moves with the
 * baseline's probability, relative to the group's. A gain from pairing is trusted as far as there are units to show it:
 * the allowance for unseen changes fades as more of them carry the difference. But noise has many carriers too, and a
 * few dozen units can miss all those that really differ, so among so few the allowance is also a floor. */
static double variance_left(const bern_clustered_groups *groups, powers difference, double tilt) {
    const bern_clustered *group = groups->group, *baseline = groups->baseline;
    if (groups->shared_count == 0 || group->squares == 0 || baseline->squares == 0) return 1;
    double twice_covariance = group->squares + baseline->squares - difference.squares;
    double left = 1 - twice_covariance / (group->squares / tilt + baseline->squares * tilt);
    if (left >= 1) return left;
    double carriers = difference.fourths > 0 ? bern_carriers(difference.squares, difference.fourths) : 0;
    double change_squared = 1 / (bern_cautious_counts(group).n * bern_cautious_counts(baseline).n);
    double unseen = UNSEEN_CHANGES * change_squared / (cautious_variance(group) + cautious_variance(baseline));
    double least = unseen * bern_doubt((double)groups->shared_count, UNITS_FOR_CHANGES);
    return fmin(1, fmax(least, fmax(0, left) + unseen * bern_doubt(carriers, CARRIERS_FOR_CHANGES)));
}

static bern_two_groups scaled_counts(const bern_clustered_groups *groups, double left) {
    return (bern_two_groups){divided(bern_cautious_counts(groups->group), left),
                             divided(bern_cautious_counts(groups->baseline), left), BERN_EVEN_SPLIT};
}

static bern_comparison compare_scaled(const bern_clustered_groups *groups, double left,
                                      const bern_compare_options *options, const bern_confidence *confidence) {
    return bern_groups_comparison(bern_comparison_row_of(options->method), scaled_counts(groups, left), options->margin,
                                  confidence);
}

/* Under a ratio of 1 the tilt is 1, as for the difference. So where a ratio's own bound and that from the difference's
 * counts lie on opposite sides of 1, the second is the better one, and all three intervals agree about equality. */
static bern_effect reconciled(bern_effect own, bern_effect at_equality) {
    if ((own.bounds.lower > 1) != (at_equality.bounds.lower > 1)) own.bounds.lower = at_equality.bounds.lower;
    if ((own.bounds.upper < 1) != (at_equality.bounds.upper < 1)) own.bounds.upper = at_equality.bounds.upper;
    return own;
}

static bern_comparison compare_units(const bern_clustered_groups *groups, powers difference,
                                     const bern_compare_options *options, const bern_confidence *confidence) {
    double left = variance_left(groups, difference, 1);
    bern_comparison result = compare_scaled(groups, left, options, confidence);
    bern_chance group = bern_share(bern_cautious_counts(groups->group));
    bern_chance baseline = bern_share(bern_cautious_counts(groups->baseline));
    double for_ratio = variance_left(groups, difference, group.p / baseline.p);
    double for_odds = variance_left(groups, difference, group.p * group.q / (baseline.p * baseline.q));
    if (for_ratio != left)
        result.ratio = reconciled(compare_scaled(groups, for_ratio, options, confidence).ratio, result.ratio);
    if (for_odds != left)
        result.odds_ratio =
            reconciled(compare_scaled(groups, for_odds, options, confidence).odds_ratio, result.odds_ratio);
    return result;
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

bern_status bern_compare_clustered(const bern_clustered_groups *groups, const bern_compare_options *options,
                                   bern_comparison *out) {
    bern_pairs pairs;
    if (!is_test(groups, options)) return BERN_EDOMAIN;
    if (bern_clustered_pairs(groups, &pairs)) return bern_compare_paired(pairs, options, out);
    powers difference = difference_powers(groups);
    double df = degrees_of_freedom(groups, difference);
    bern_confidence confidence;
    if (!bern_student_confidence(options->level, options->alternative, df, &confidence)) return BERN_EDOMAIN;
    *out = compare_units(groups, difference, options, &confidence);
    out->p_value = bern_student_p_value(out->p_value, options->alternative, df);
    return BERN_OK;
}

bern_status bern_test_clustered(const bern_clustered_groups *groups, const bern_compare_options *options,
                                bern_p_value *out) {
    bern_pairs pairs;
    if (!is_test(groups, options)) return BERN_EDOMAIN;
    if (bern_clustered_pairs(groups, &pairs)) return bern_test_paired(pairs, options, out);
    powers difference = difference_powers(groups);
    bern_two_groups counts = scaled_counts(groups, variance_left(groups, difference, 1));
    bern_p_value normal =
        bern_groups_p_value(bern_comparison_row_of(options->method), counts, options->margin, options->alternative);
    *out = bern_student_p_value(normal, options->alternative, degrees_of_freedom(groups, difference));
    return BERN_OK;
}

bern_status bern_clustered_std_error(const bern_clustered_groups *groups, double *out) {
    if (!has_its_shared_units(groups)) return BERN_EDOMAIN;
    double units = (double)(groups->group->units + groups->baseline->units - groups->shared_count);
    bool has_spread = groups->group->units > 1 && groups->baseline->units > 1;
    *out = has_spread ? sqrt(difference_powers(groups).squares * units / (units - 1)) : NAN;
    return BERN_OK;
}

/* The normal deviate that lies as far out as this one of Student's. */
static double normal_deviate(double t, double df) {
    return isinf(df) ? t : bern_student_quantile(bern_student_tail(t, df).log, INFINITY);
}

/* The sum of the squares of Pearson's residuals, each first taken from its own t to a normal deviate. */
bern_status bern_clustered_homogeneity(const bern_clustered *const *groups, size_t count, bern_homogeneity *out) {
    if (count < 2 || count > BERN_MAX_GROUPS) return BERN_EDOMAIN;
    bern_steady_sum successes = {0}, failures = {0}, statistic = {0};
    double fewest_trials = INFINITY;
    for (size_t i = 0; i < count; i++) {
        bern_steady_add(&successes, groups[i]->successes);
        bern_steady_add(&failures, groups[i]->failures);
        fewest_trials = fmin(fewest_trials, bern_cautious_counts(groups[i]).n);
    }
    double x = bern_steady_total(&successes), y = bern_steady_total(&failures);
    bern_chance pooled = bern_share((bern_split){x, y, x + y});
    for (size_t i = 0; i < count && x > 0 && y > 0; i++) {
        bern_split counts = bern_cautious_counts(groups[i]);
        double residual = fabs(bern_excess(counts, pooled)) / sqrt(counts.n * pooled.p * pooled.q);
        double deviate = normal_deviate(residual, groups[i]->df);
        bern_steady_add(&statistic, deviate * deviate);
    }
    out->statistic = bern_steady_total(&statistic);
    out->df = (double)(count - 1);
    out->p_value = bern_chi_squared_tail(out->statistic, out->df);
    out->least_expected = fewest_trials * fmin(pooled.p, pooled.q);
    out->unreliable = out->least_expected < BERN_ENOUGH_EXPECTED;
    return BERN_OK;
}
