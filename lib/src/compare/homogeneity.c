/* Pearson's test that many groups have one probability. */
#include "compare/methods.h"
#include "compare/three_cumulants.h"
#include "numeric/exact_sum.h"
#include "numeric/integers.h"

#define FEW_TRIALS_A_GROUP 5
#define NOT_SIGNIFICANT 0.1 /* at any usual level */

/* The cumulants of Pearson's sum over k groups, given the total: those of its terms, less their regression on the
 * total, whose slope is b. With s = p q, t = q - p, v = n s for each group, and b = k t / sum v:
 *
 *     second = (1 - 1/k) (sum (2 + (1 - 6s) / v) - b k t)
 *     third  = (1 - 1/k) sum (8 + (22 - 112s) / v + (1 - 30s + 120s^2) / v^2
 *                             - 3bt (8 + (1 - 12s) / v) + 3b^2 (1 - 6s + 2v) - b^3 t v)
 *
 * A single event in a group that expects m < 1 adds about 1 / m to the sum, a jump that no smooth curve shows. So the
 * p-value is at least the chance of an event that would alone explain the excess, up to NOT_SIGNIFICANT. */
bern_p_value bern_rare_event_tail(bern_group_trials *trials_of, const void *groups, size_t count, bern_split total,
                                  double statistic) {
    bern_chance pooled = bern_share(total);
    bern_exact_sum trials = {0};
    for (size_t i = 0; i < count; i++) bern_exact_add(&trials, trials_of(groups, i));
    double k = (double)count, s = pooled.p * pooled.q, t = pooled.q - pooled.p,
           b = k * t / (bern_exact_total(&trials) * s);
    bern_exact_sum second = {0}, third = {0}, lone_events = {0};
    double excess = statistic - (k - 1);
    for (size_t i = 0; i < count; i++) {
        double v = trials_of(groups, i) * s, expected = trials_of(groups, i) * fmin(pooled.p, pooled.q);
        if (expected * fmax(excess, 1) < 1) bern_exact_add(&lone_events, expected);
        bern_exact_add(&second, 2 + (1 - 6 * s) / v - b * t);
        bern_exact_add(&third, 8 + (22 - 112 * s) / v + (1 - 30 * s + 120 * s * s) / (v * v) -
                                   3 * b * t * (8 + (1 - 12 * s) / v) + 3 * b * b * (1 - 6 * s + 2 * v) -
                                   b * b * b * t * v);
    }
    bern_p_value curve = bern_three_cumulant_tail(excess, k - 1, (1 - 1 / k) * bern_exact_total(&second),
                                                  (1 - 1 / k) * bern_exact_total(&third));
    double jump = fmin(NOT_SIGNIFICANT, -expm1(-bern_exact_total(&lone_events)));
    return bern_p_larger(curve, (bern_p_value){jump, log(jump)});
}

static double counted_trials(const void *groups, size_t i) { return (double)((const bern_counts *)groups)[i].trials; }

/* The mean of Pearson's sum exceeds k - 1 by (k - 1) / (N - 1), and the sum moves in steps of about 2 / (n p q). Both
 * matter only where groups have a few trials each. There, the statistic is reduced by that excess, and by half of the
 * largest group's step as a continuity correction. */
static double small_groups_correction(size_t count, bern_split total, uint64_t most_trials) {
    double k = (double)count;
    if (total.n > FEW_TRIALS_A_GROUP * k) return 0;
    return (k - 1) / (total.n - 1) + total.n * total.n / ((double)most_trials * total.x * total.y);
}

/* The sum of (x - n p)^2 / (n p q) at the pooled p = X / N. With 128-bit integers x N - n X is exact, and the statistic
 * is the sum of (x N - n X)^2 / n, over X (N - X). */
bern_status bern_homogeneity_of(const bern_counts *groups, size_t count, bern_homogeneity *out) {
    if (count < 2 || count > BERN_MAX_GROUPS) return BERN_EDOMAIN;
    bern_wide successes = 0, trials = 0;
    uint64_t fewest_trials = BERN_MAX_TRIALS, most_trials = 0;
    for (size_t i = 0; i < count; i++) {
        if (!bern_is_sample(groups[i])) return BERN_EDOMAIN;
        successes += groups[i].successes;
        trials += groups[i].trials;
        if (groups[i].trials < fewest_trials) fewest_trials = groups[i].trials;
        if (groups[i].trials > most_trials) most_trials = groups[i].trials;
    }
    bern_split total = {(double)successes, (double)(trials - successes), (double)trials};
    bern_exact_sum squares = {0};
    for (size_t i = 0; i < count; i++) {
        double excess = (double)(groups[i].successes * trials - groups[i].trials * successes);
        bern_exact_add(&squares, excess * excess / (double)groups[i].trials);
    }
    double sum = bern_exact_total(&squares);
    out->statistic = sum > 0 ? sum / (total.x * total.y) : 0;
    out->df = (double)(count - 1);
    out->least_expected = (double)fewest_trials * fmin(total.x, total.y) / total.n;
    out->unreliable = out->least_expected < BERN_ENOUGH_EXPECTED;
    out->p_value = out->unreliable && out->least_expected > 0
                       ? bern_rare_event_tail(counted_trials, groups, count, total,
                                              out->statistic - small_groups_correction(count, total, most_trials))
                       : bern_chi_squared_tail(out->statistic, out->df);
    return BERN_OK;
}
