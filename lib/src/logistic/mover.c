/* The method of variance estimates recovery (MOVER). Each risk has Wald's interval on its log odds, which reaches d
 * below it and u above. With their correlation c, the difference r1 - r0 has the lower bound
 *
 *     r1 - r0 - sqrt(d1^2 + u0^2 - 2 c d1 u0),
 *
 * and the upper bound is the mirror image. */
#include "logistic/mover.h"

#include <math.h>

#include "logistic/wald.h"
#include "numeric/roots.h"

/* How far below p a fall of t standard errors in the log odds lies, where q = 1 - p. */
static double distance_down(double p, double q, double std_error, double t) {
    if (p <= 0 || q <= 0) return isinf(t) ? p : 0;
    double lost = isinf(t) ? 1 : -expm1(-t * std_error / (p * q));
    return p * q * lost / (q + p * (1 - lost));
}

static double lower_bound(const bern_two_risks *risks, double t) {
    bern_risk level = risks->level, base = risks->base;
    double down = distance_down(level.mean, 1 - level.mean, level.std_error, t);
    double up = distance_down(1 - base.mean, base.mean, base.std_error, t);
    double apart = (down - up) * (down - up) + 2 * fmax(1 - risks->correlation, 0) * down * up;
    return level.mean - base.mean - sqrt(apart);
}

static bern_slope bound_below_zero(double t, const void *risks) {
    return (bern_slope){.value = -lower_bound(risks, t)};
}

/* The number of standard errors at which the bound of a positive difference meets 0. Strongly correlated risks may
 * have none, and then Wald's z stands in. It is sought on the side of `critical` that the interval shows. */
static double multiple_at_zero(const bern_two_risks *risks, double critical, double z) {
    if (risks->level.mean == risks->base.mean) return 0;
    if (lower_bound(risks, critical) <= 0) return bern_root(bound_below_zero, risks, 0, critical, fmin(z, critical));
    z = fmax(z, critical * (1 + 1e-9));
    if (lower_bound(risks, z) <= 0) return bern_root(bound_below_zero, risks, critical, z, z);
    return lower_bound(risks, INFINITY) < 0 ? bern_root(bound_below_zero, risks, z, INFINITY, 1.1 * z) : z;
}

void bern_mover_difference(const bern_two_risks *risks, double critical, bern_marginal_effect *effect) {
    bern_two_risks mirrored = {risks->base, risks->level, risks->correlation};
    if (isinf(critical)) {
        effect->interval = (bern_bounds){-1, 1};
        return;
    }
    effect->interval = (bern_bounds){lower_bound(risks, critical), -lower_bound(&mirrored, critical)};
    double z = fabs(effect->estimate / effect->std_error);
    const bern_two_risks *positive = risks->level.mean >= risks->base.mean ? risks : &mirrored;
    effect->p_value = bern_wald_p_value(multiple_at_zero(positive, critical, z), effect->df);
}

bern_risk_ratio bern_risk_ratio_of(const bern_two_risks *risks, double critical, double df) {
    double level = risks->level.std_error / risks->level.mean, base = risks->base.std_error / risks->base.mean;
    double error = sqrt((level - base) * (level - base) + 2 * fmax(1 - risks->correlation, 0) * level * base);
    double ratio = risks->level.mean / risks->base.mean, factor = isinf(critical) ? INFINITY : exp(critical * error);
    return (bern_risk_ratio){ratio, {ratio / factor, ratio * factor}, df};
}
