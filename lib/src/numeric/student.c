#include "numeric/student.h"

#include "numeric/distributions.h"
#include "numeric/roots.h"

/* P(T > t) = I_p(df / 2, 1 / 2) / 2 at p = df / (df + t^2), for t >= 0. */
bern_p_value bern_student_tail(double t, double df) {
    if (isinf(df) || isinf(t) || t == 0) return bern_normal_tail(t);
    double odds = t * t / df;
    bern_chance chance = {1 / (1 + odds), 1 / (1 + 1 / odds)};
    bern_p_value both = bern_beta_tail((bern_split){df / 2, 0.5, (df + 1) / 2}, chance, NULL);
    if (t > 0) return bern_p_scaled(both, 0.5);
    return (bern_p_value){1 - both.value / 2, log1p(-both.value / 2)};
}

typedef struct {
    double log_tail, df;
} quantile_equation;

static bern_slope tail_gap(double t, const void *context) {
    const quantile_equation *equation = context;
    return (bern_slope){.value = equation->log_tail - bern_student_tail(t, equation->df).log};
}

/* The search starts from P(Z > z) ~ exp(-z^2 / 2) / 2, with z^2 = df log(1 + t^2 / df). */
double bern_student_quantile(double log_tail, double df) {
    if (log_tail >= -M_LN2) return 0;
    if (isinf(log_tail)) return INFINITY;
    double squared = -2 * (log_tail + M_LN2);
    double start = sqrt(isinf(df) ? squared : df * expm1(squared / df));
    return bern_root(tail_gap, &(quantile_equation){log_tail, df}, 0, INFINITY, start);
}
