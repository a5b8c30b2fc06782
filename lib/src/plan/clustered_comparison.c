/* Plans that compare groups of clusters. The estimated difference is taken as normal. For each estimate of its
 * variance, a search finds the least error of the difference at which the clustered test rejects. */
#include "clusters/effective.h"
#include "numeric/roots.h"
#include "plan/kinds.h"
#include "plan/search.h"
#include "plan/variance_nodes.h"

#define REACH 4.5       /* of the error, in standard deviations */
#define MOST_DEVIATE 40 /* stands for a p-value of 0 */
#define LAST_GAP 1e-3   /* of a search, in standard deviations; its last step leaves far less */

/* The quadrature pairs each node of the variance with one node of the common error, as Latin hypercube sampling
 * does. */
enum { SHUFFLE = 5 };

typedef struct {
    double p, units, trials, design_effect;
} arm;

typedef struct {
    const bern_planner *planner;
    arm group, baseline;
    double deviation, df; /* of the difference */
    double student_factor;
    bern_pairing pairing;  /* with the true variance */
    double variance_ratio; /* of the estimate at hand, over the true variance */
    double common_error;   /* that both groups have, in standard deviations */
    bern_alternative side;
} comparison;

static double variance_of(arm own) { return own.p * (1 - own.p) * own.design_effect / own.trials; }

static bern_effective effective_arm(arm own, double p, double variance_ratio) {
    bern_chance rate = bern_chance_of(fmin(1, fmax(0, p)));
    if (rate.p == 0 || rate.q == 0) return (bern_effective){bern_split_times(rate, own.units), INFINITY};
    double trials = bern_effective_trials(own.trials, own.design_effect * variance_ratio, own.units, rate);
    return (bern_effective){bern_split_times(rate, trials), own.units - 1};
}

/* Each unit holds both groups, and the design effect is that of their difference. Outcomes are taken to be paired
 * through their unit alone, so their correlation r is also that of two trials within a group. A group's own design
 * effect is then r size + (1 - r) times the difference's. */
static void pair_up(comparison *both, const bern_study *study) {
    double difference = study->p - study->p0, of_pair = fmax(0, study->discordant - difference * difference);
    double unpaired = study->p * (1 - study->p) + study->p0 * (1 - study->p0);
    double correlation = unpaired > of_pair ? 1 - of_pair / unpaired : 0;
    both->group.design_effect = both->baseline.design_effect =
        correlation * study->cluster_size + (1 - correlation) * study->design_effect;
    double pairs = both->group.trials / study->design_effect,
           of_groups = variance_of(both->group) + variance_of(both->baseline);
    both->deviation = sqrt(of_pair / pairs);
    /* The effective number of units that differ, (sum e^2)^2 / sum e^4, is about (m + 2) / 3 for m normal differences,
     * and is at most the number of discordant pairs. */
    double changed = 1 / (3 / (both->group.units + 2) + 1 / (pairs * study->discordant));
    both->pairing = (bern_pairing){1, of_groups > 0 ? of_pair / pairs / of_groups : 1, fmax(1, changed)};
}

static comparison comparison_of(const bern_planner *planner, double units) {
    const bern_study *study = &planner->study;
    units = fmax(units, bern_least_size(study));
    double group_units = study->kind == BERN_STUDY_GROUPS ? fmax(2, units * study->trials_ratio) : units;
    comparison both = {planner,
                       {study->p, group_units, group_units * study->cluster_size, study->design_effect},
                       {study->p0, units, units * study->cluster_size, study->design_effect},
                       .pairing = BERN_UNPAIRED};
    both.deviation = sqrt(variance_of(both.group) + variance_of(both.baseline));
    if (study->kind == BERN_STUDY_PAIRS) pair_up(&both, study);
    both.df = bern_effective_groups_of(effective_arm(both.group, study->p, 1),
                                       effective_arm(both.baseline, study->p0, 1), both.pairing)
                  .df;
    both.student_factor = bern_student_factor(&planner->confidence, both.df);
    return both;
}

/* The test's deviate less its critical value. `position` less REACH is the error towards the side that is tested, in
 * standard deviations; the groups share it in proportion to their variances. */
static bern_slope gap_at(double position, const void *context) {
    const comparison *both = context;
    const bern_study *study = &both->planner->study;
    double error = (both->side == BERN_GREATER ? 1 : -1) * (position - REACH) * both->deviation;
    double of_group = variance_of(both->group), of_both = of_group + variance_of(both->baseline);
    double share = of_both > 0 ? of_group / of_both : 0, own_ratio = both->variance_ratio;
    double common = both->common_error * sqrt(of_group * (1 - share));
    bern_pairing pairing = both->pairing;
    if (pairing.overlap > 0) { /* it is the difference's variance that is estimated, whatever the groups' own are */
        pairing.variance_ratio *= both->variance_ratio;
        own_ratio = 1;
    }
    bern_effective group = effective_arm(both->group, study->p + common + share * error, own_ratio);
    bern_effective baseline = effective_arm(both->baseline, study->p0 + common - (1 - share) * error, own_ratio);
    bern_two_groups counts =
        bern_scaled_groups(bern_effective_groups_of(group, baseline, pairing).counts, both->student_factor);
    bern_p_value tail = bern_groups_p_value(bern_comparison_row_of(study->method), counts, study->margin, both->side);
    double deviate = fmin(MOST_DEVIATE, fmax(-MOST_DEVIATE, bern_normal_quantile_of_log(tail.log)));
    return (bern_slope){.value = deviate - both->planner->confidence.z};
}

/* Far out, a group may have so few events that the test stops rejecting. So the search starts from no error, and goes
 * only a little past where a straight line would cross, before it tries the end of its reach. */
static double chance_to_reject(const comparison *both) {
    double near = REACH, at_near = gap_at(near, both).value, direction = at_near < 0 ? 1 : -1;
    double end = REACH + direction * REACH, far = REACH + direction * fmin(REACH, fabs(at_near) + 1);
    double at_far = gap_at(far, both).value;
    if (direction * at_far < 0 && far != end) at_far = gap_at(far = end, both).value;
    if (direction * at_far <= 0) return at_near >= 0;
    double start = near + (far - near) * at_near / (at_near - at_far);
    return bern_normal_tail(bern_root_within(gap_at, both, fmin(near, far), fmax(near, far), start, LAST_GAP) - REACH)
        .value;
}

double bern_clustered_comparison_power(const bern_planner *planner, double n) {
    comparison both = comparison_of(planner, n);
    double sum = 0;
    for (int node = 0; node < BERN_VARIANCE_NODES; node++) {
        both.variance_ratio = bern_variance_node(node, both.df);
        both.common_error = bern_normal_node((node * SHUFFLE + SHUFFLE / 2) % BERN_VARIANCE_NODES);
        for (both.side = BERN_LESS; both.side <= BERN_GREATER; both.side++)
            if (planner->study.alternative == BERN_TWO_SIDED || planner->study.alternative == both.side)
                sum += chance_to_reject(&both);
    }
    return fmin(1, sum / BERN_VARIANCE_NODES);
}

double bern_clustered_comparison_size(bern_planner *planner) {
    double n = planner->most_n;
    return bern_size_with_power(planner, bern_clustered_comparison_power,
                                comparison_of(planner, n).deviation * sqrt(n));
}
