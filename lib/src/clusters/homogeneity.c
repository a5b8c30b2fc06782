/* The test that clustered groups have one rate. */
#include "clusters/units.h"
#include "compare/three_cumulants.h"
#include "numeric/exact_sum.h"
#include "numeric/student.h"

/* The normal deviate that has the same tail probability as this value of Student's t. */
static double normal_deviate(double t, double df) {
    return isinf(df) ? t : bern_normal_quantile_of_log(bern_student_tail(t, df).log);
}

static double effective_trials(const void *groups, size_t i) {
    return bern_effective_of(((const bern_clustered *const *)groups)[i]).counts.n;
}

/* The sum of the squares of Pearson's residuals, each first taken from its own t to a normal deviate. */
bern_status bern_clustered_homogeneity(const bern_clustered *const *groups, size_t count, bern_homogeneity *out) {
    if (count < 2 || count > BERN_MAX_GROUPS) return BERN_EDOMAIN;
    bern_exact_sum successes = {0}, failures = {0}, statistic = {0};
    double fewest_trials = INFINITY;
    for (size_t i = 0; i < count; i++) {
        bern_exact_add(&successes, groups[i]->successes);
        bern_exact_add(&failures, groups[i]->failures);
        fewest_trials = fmin(fewest_trials, effective_trials(groups, i));
    }
    double x = bern_exact_total(&successes), y = bern_exact_total(&failures);
    bern_split total = {x, y, x + y};
    bern_chance pooled = bern_share(total);
    for (size_t i = 0; i < count && x > 0 && y > 0; i++) {
        bern_effective group = bern_effective_of(groups[i]);
        double residual = fabs(bern_excess(group.counts, pooled)) / sqrt(group.counts.n * pooled.p * pooled.q);
        double deviate = normal_deviate(residual, group.df);
        bern_exact_add(&statistic, deviate * deviate);
    }
    out->statistic = bern_exact_total(&statistic);
    out->df = (double)(count - 1);
    out->least_expected = fewest_trials * fmin(pooled.p, pooled.q);
    out->unreliable = out->least_expected < BERN_ENOUGH_EXPECTED;
    out->p_value = out->unreliable && out->least_expected > 0
                       ? bern_rare_event_tail(effective_trials, groups, count, total, out->statistic)
                       : bern_chi_squared_tail(out->statistic, out->df);
    return BERN_OK;
}
