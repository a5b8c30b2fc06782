/* Plans for one sample of clusters. The count of the rarer outcome has the mean N p and the variance N p q times the
 * design effect. Each count, with each estimate of its variance, gives the effective counts that a fit would have. */
#include "clusters/effective.h"
#include "numeric/roots.h"
#include "plan/kinds.h"
#include "plan/search.h"
#include "plan/variance_nodes.h"

#define NEGLIGIBLE_TAIL 1e-5
#define NEAREST_TO_POISSON                                                                                             \
    1e-3 /* the count's variance over its mean stays this far from 1, so that shapes are finite */

enum { PROBES = 16 };

typedef struct {
    const bern_study *study;
    const bern_method_row *method;
    bern_confidence confidence; /* for the outcome that is counted, as are the next two */
    bern_chance truth, null;
    bool tests_less, tests_greater;
    double units, trials, student_factor;
    double variance_ratio; /* of the estimate at hand, over the true variance */
} sample;

static sample sample_of(const bern_planner *planner, double units, bool counts_failures) {
    const bern_study *study = &planner->study;
    units = fmax(units, bern_least_size(study));
    sample all = {study,
                  bern_method_row_of(study->method),
                  planner->confidence,
                  bern_chance_of(study->p),
                  bern_chance_of(study->p0),
                  .units = units,
                  .trials = bern_trials_for(study, units),
                  .student_factor = bern_student_factor(&planner->confidence, units - 1),
                  .variance_ratio = 1};
    bool below = study->alternative != BERN_GREATER;
    bool above = study->alternative != BERN_LESS && study->kind != BERN_STUDY_DEMONSTRATION;
    all.tests_less = counts_failures ? above : below;
    all.tests_greater = counts_failures ? below : above;
    if (counts_failures) {
        bern_count_failures(&all.truth, &all.confidence);
        all.null = bern_opposite(all.null);
    }
    return all;
}

static sample rarer_outcome_of(const bern_planner *planner, double units) {
    return sample_of(planner, units, planner->study.p > 0.5);
}

/* ---- What a fit makes of a count ---- */

static bern_split effective_counts(const sample *all, double count) {
    bern_chance rate = bern_share(bern_split_at(count, all->trials));
    if (rate.p == 0 || rate.q == 0) return bern_split_times(rate, all->units);
    double design_effect = all->study->design_effect * all->variance_ratio, one_trial = all->truth.p * all->truth.q;
    /* A sample with more events also shows a larger design effect, by the skew of a negative binomial count. */
    if (one_trial > 0) design_effect *= pow(rate.p * rate.q / one_trial, 1 - 1 / all->study->design_effect);
    double trials = bern_effective_trials(all->trials, design_effect, all->units, rate);
    return bern_scaled_counts(bern_split_times(rate, trials), all->student_factor);
}

static bern_bounds bounds_at(const sample *all, double count) {
    bool clipped;
    return bern_bounds_of(all->method->lower, effective_counts(all, count), &all->confidence, &clipped);
}

static double half_width_at(const sample *all, double count) {
    return bern_half_width(bounds_at(all, count), count / all->trials, all->confidence.alternative);
}

typedef bool verdict(const sample *all, double count);

static bool is_narrow(const sample *all, double count) { return half_width_at(all, count) <= all->study->half_width; }

static bool rejects(const sample *all, double count) {
    bern_split counts = effective_counts(all, count);
    bern_alternative side = bern_excess(counts, all->null) > 0 ? BERN_GREATER : BERN_LESS;
    return (side == BERN_GREATER ? all->tests_greater : all->tests_less) &&
           bern_p_value_of(all->method, counts, all->null, side).log < all->confidence.log_twice_tail - M_LN2;
}

/* ---- The distribution of the count ---- */

/* P(X <= count) in the Katz family: negative binomial where the variance is above the mean, and binomial where below.
 */
static double chance_up_to(const sample *all, double count) {
    double mean = all->trials * all->truth.p, ratio = all->study->design_effect * all->truth.q;
    if (count < 0) return 0;
    if (count >= all->trials || mean < NEGLIGIBLE_TAIL) return 1;
    double excess = copysign(fmax(fabs(ratio - 1), NEAREST_TO_POISSON), ratio - 1);
    double shape = excess > 0 ? mean / excess : mean / -excess - count;
    if (shape <= 0) return 1;
    bern_chance chance =
        excess > 0 ? (bern_chance){1 / (1 + excess), excess / (1 + excess)} : (bern_chance){1 + excess, -excess};
    return bern_beta_tail((bern_split){shape, count + 1, shape + count + 1}, chance, NULL).value;
}

static bool is_too_low(double count, const void *all) { return chance_up_to(all, count - 1) < NEGLIGIBLE_TAIL; }
static bool is_not_too_high(double count, const void *all) {
    return chance_up_to(all, count - 1) < 1 - NEGLIGIBLE_TAIL;
}

/* Rising counts from `first` to `last`, evenly spaced in their roots. The first two are neighbours, since a count of 0
 * has an interval of its own kind. Some may repeat. */
typedef struct {
    double counts[PROBES];
} probes;

static probes probes_over(double first, double last) {
    probes spaced = {{first}};
    double start = sqrt(first + 1), step = (sqrt(last) - start) / (PROBES - 2);
    for (int i = 1; i < PROBES; i++) {
        double root = start + (i - 1) * step;
        spaced.counts[i] = fmin(last, fmax(spaced.counts[i - 1], round(root * root)));
    }
    return spaced;
}

static probes likely_counts(const sample *all) {
    double mean = all->trials * all->truth.p, reach = 4 * sqrt(mean * all->truth.q * all->study->design_effect);
    double first = bern_last_passing(is_too_low, all, 0, all->trials, mean - reach);
    return probes_over(first, bern_last_passing(is_not_too_high, all, first, all->trials, mean + reach));
}

/* ---- Powers ---- */

typedef struct {
    const sample *all;
    verdict *succeeds;
    bool outcome;
} run;

static bool continues(double count, const void *context) {
    const run *current = context;
    return current->succeeds(current->all, count) == current->outcome;
}

/* A sample with few events has few effective trials, so the counts at which the study succeeds need not form two tails.
 * Each change of verdict between two probes is found by a search. */
static double chance_of_success(const sample *all, const probes *likely, verdict *succeeds) {
    run current = {all, succeeds, succeeds(all, likely->counts[0])};
    double chance = 0;
    for (int i = 1; i < PROBES; i++) {
        double before = likely->counts[i - 1], count = likely->counts[i];
        if (count == before || continues(count, &current)) continue;
        double last = bern_last_passing(continues, &current, before, count - 1, (before + count) / 2);
        chance += (current.outcome ? 1 : -1) * chance_up_to(all, last);
        current.outcome = !current.outcome;
    }
    return chance + current.outcome;
}

static double power_of(const bern_planner *planner, double units, verdict *succeeds) {
    sample all = rarer_outcome_of(planner, units);
    probes likely = likely_counts(&all);
    double sum = 0;
    for (int node = 0; node < BERN_VARIANCE_NODES; node++) {
        all.variance_ratio = bern_variance_node(node, all.units - 1);
        sum += chance_of_success(&all, &likely, succeeds);
    }
    return fmin(1, fmax(0, sum / BERN_VARIANCE_NODES));
}

double bern_clustered_precision_power(const bern_planner *planner, double n) { return power_of(planner, n, is_narrow); }

double bern_clustered_test_power(const bern_planner *planner, double n) { return power_of(planner, n, rejects); }

/* The counts between two probes are taken at their middle. */
double bern_clustered_half_width(const bern_planner *planner, double n) {
    sample all = rarer_outcome_of(planner, n);
    probes likely = likely_counts(&all);
    double sum = 0, below = 0, ratios[BERN_VARIANCE_NODES];
    for (int node = 0; node < BERN_VARIANCE_NODES; node++) ratios[node] = bern_variance_node(node, all.units - 1);
    for (int i = 0; i < PROBES; i++) {
        double count = likely.counts[i], middle = i == 0 ? count : fmin(count, (likely.counts[i - 1] + 1 + count) / 2);
        double up_to = i + 1 == PROBES ? 1 : chance_up_to(&all, count);
        for (int node = 0; node < BERN_VARIANCE_NODES && up_to > below; node++) {
            all.variance_ratio = ratios[node];
            sum += (up_to - below) * half_width_at(&all, middle);
        }
        below = up_to;
    }
    return sum / BERN_VARIANCE_NODES;
}

/* ---- Sizes ---- */

static double units_a_trial(const bern_study *study) { return study->design_effect / study->cluster_size; }

static double spare_width(const bern_planner *planner, double n) {
    return planner->study.half_width / bern_clustered_half_width(planner, n) - 1;
}

double bern_clustered_precision_size(bern_planner *planner) {
    const bern_study *study = &planner->study;
    double deviates = planner->confidence.z / study->half_width;
    return bern_size_with_surplus(planner, spare_width, -1,
                                  deviates * deviates * study->p * (1 - study->p) * units_a_trial(study));
}

/* Every count up to `successes` must pass, and the last need not be the hardest. */
static double spare_rate(const bern_planner *planner, double n) {
    sample all = sample_of(planner, n, false);
    probes allowed = probes_over(0, fmin(all.trials, (double)planner->study.successes));
    double upper = 0;
    for (int i = 0; i < PROBES; i++) upper = fmax(upper, bounds_at(&all, allowed.counts[i]).upper);
    return planner->study.p0 / upper - 1;
}

double bern_clustered_demonstration_size(bern_planner *planner) {
    const bern_study *study = &planner->study;
    return bern_size_with_surplus(planner, spare_rate, -1,
                                  ((double)study->successes / study->cluster_size + 3) / study->p0);
}

double bern_clustered_target_size(bern_planner *planner) {
    const bern_study *study = &planner->study;
    double variance = (study->p * (1 - study->p) + study->p0 * (1 - study->p0)) / 2;
    return bern_size_with_power(planner, bern_clustered_test_power, sqrt(variance * units_a_trial(study)));
}
