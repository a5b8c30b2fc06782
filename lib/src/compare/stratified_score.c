/* Miettinen and Nurminen's stratified score, with Laud's correction for skewness. A stratum of N = n1 + n0 trials has
 * the weight w = n1 n0 / N, and p1 and p0 are its likeliest rates given the difference d:
 *
 *     V = sum w^2 (p1 q1 / n1 + p0 q0 / n0) N / (N - 1)
 *     z = (estimate - d) (sum w) / sqrt(V)
 *     g = sum w^3 (p1 q1 (q1 - p1) / n1^2 - p0 q0 (q0 - p0) / n0^2) / (6 V^1.5)
 *
 * The normal deviate t solves z = t + g (t^2 - 1), the first two terms of Cornish and Fisher's expansion. */
#include "compare/stratified_score.h"

#include "numeric/distributions.h"
#include "numeric/exact_sum.h"
#include "numeric/roots.h"

#define LAST_GAP 1e-8 /* in t; the secant step from a gap this small leaves about 1e-13 */

static double deviate_at(const bern_stratified *data, double difference) {
    bern_exact_sum variances = {0}, third_cumulants = {0};
    for (size_t i = 0; i < data->count; i++) {
        if (!bern_has_both_groups(data->strata[i])) continue;
        bern_two_groups groups = {bern_split_of(data->strata[i].group), bern_split_of(data->strata[i].baseline),
                                  BERN_EVEN_SPLIT};
        bern_two_rates rates = bern_likeliest_rates(groups, difference);
        double n1 = groups.group.n, n0 = groups.baseline.n, n = n1 + n0, w = n1 * n0 / n;
        double v1 = rates.group.p * rates.group.q / n1, v0 = rates.baseline.p * rates.baseline.q / n0;
        double third = v1 * (rates.group.q - rates.group.p) / n1 - v0 * (rates.baseline.q - rates.baseline.p) / n0;
        bern_exact_add(&variances, w * w * (v1 + v0) * n / (n - 1));
        bern_exact_add(&third_cumulants, w * w * w * third);
    }
    double variance = bern_exact_total(&variances), excess = (data->estimate - difference) * data->weight;
    if (variance == 0) return fabs(difference) < 0.5 ? 0 : copysign(INFINITY, excess); /* next to 0, or to -1 or 1 */
    double z = excess / sqrt(variance), g = bern_exact_total(&third_cumulants) / (6 * variance) / sqrt(variance);
    return 2 * (z + g) / (1 + sqrt(fmax(0, 1 + 4 * g * (z + g))));
}

/* A lower bound. With `sign` -1 the groups are exchanged, which negates both the difference and t. */
typedef struct {
    const bern_stratified *data;
    double sign, critical;
} bound_equation;

/* Positive where the test rejects. */
static bern_slope rejection_gap(double difference, const void *context) {
    const bound_equation *equation = context;
    double deviate = equation->sign * deviate_at(equation->data, equation->sign * difference);
    return (bern_slope){deviate - equation->critical, 0, 0};
}

static double root_between(const bound_equation *equation, double rejected, double kept, double start) {
    return bern_root_within(rejection_gap, equation, kept, rejected, start, LAST_GAP);
}

typedef struct {
    double difference, deviate;
} tested_point;

/* Strata without events give V a corner at 0, around which t may cross the critical value more than once. The bound is
 * then a crossing that agrees with the tests of 0 and of the margin. */
static double lower_bound(const bound_equation *equation, const tested_point nulls[2], double start) {
    double estimate = equation->sign * equation->data->estimate;
    if (estimate <= -1) return -1;
    double bound = root_between(equation, -1, estimate, start);
    for (int i = 0; i < 2; i++) {
        double null = equation->sign * nulls[i].difference;
        bool is_rejected = equation->sign * nulls[i].deviate > equation->critical;
        if (null >= estimate || is_rejected == (null < bound)) continue;
        bound = is_rejected ? root_between(equation, null, estimate, start) : root_between(equation, -1, null, start);
        bound = bern_on_the_side(bound, null, is_rejected);
    }
    return bound;
}

void bern_stratified_score(const bern_stratified *data, double margin, const bern_confidence *confidence,
                           bern_comparison *result) {
    tested_point nulls[2] = {{0, deviate_at(data, 0)}};
    nulls[1] = margin == 0 ? nulls[0] : (tested_point){margin, deviate_at(data, margin)};
    result->p_value = bern_normal_p_value(nulls[1].deviate, confidence->alternative);
    bern_bounds start = result->difference.bounds, bounds = {-1, 1};
    if (confidence->alternative != BERN_LESS)
        bounds.lower = lower_bound(&(bound_equation){data, 1, confidence->z}, nulls, start.lower);
    if (confidence->alternative != BERN_GREATER)
        bounds.upper = 0 - lower_bound(&(bound_equation){data, -1, confidence->z}, nulls, -start.upper);
    result->difference.bounds = bounds;
}
