/* The table of methods, and the interval that each gives. */
#include <float.h>

#include "interval/methods.h"
#include "numeric/distributions.h"

static const bern_method_row methods[BERN_METHOD_COUNT] = {
    [BERN_EXACT] = {"exact", bern_exact_lower, bern_binomial_tail, 2},
    [BERN_WILSON] = {"wilson", bern_wilson_lower, bern_wilson_tail, 2},
    [BERN_WILSON_CC] = {"wilson-cc", bern_wilson_cc_lower, bern_wilson_cc_tail, 2},
    [BERN_JEFFREYS] = {"jeffreys", bern_jeffreys_lower, bern_jeffreys_tail, 2},
    [BERN_AGRESTI_COULL] = {"agresti-coull", bern_agresti_coull_lower, bern_agresti_coull_tail, 2},
    [BERN_MID_P] = {"mid-p", bern_mid_p_lower, bern_mid_p_tail, 2},
    [BERN_LIKELIHOOD] = {"likelihood", bern_likelihood_lower, bern_likelihood_tail, 2},
    [BERN_WALD] = {"wald", bern_wald_lower, bern_wald_tail, 2},
    [BERN_ANYTIME] = {"anytime", bern_anytime_lower, bern_anytime_tail, 1},
};

const bern_method_row *bern_method_row_of(size_t method) {
    return method < BERN_METHOD_COUNT ? &methods[method] : NULL;
}

const char *bern_method_name(size_t method) { return method < BERN_METHOD_COUNT ? methods[method].name : NULL; }

bool bern_confidence_of(double level, bern_alternative alternative, bern_confidence *out) {
    bool two_sided = alternative == BERN_TWO_SIDED;
    if (alternative > BERN_GREATER || !(level > (two_sided ? 0 : 0.5) && level < 1)) return false;
    double log_alpha = log1p(-level), log_twice_tail = two_sided ? log_alpha : log(2 * (1 - level));
    *out = (bern_confidence){alternative, log_alpha, log_twice_tail, bern_critical_z(level, alternative)};
    return true;
}

bern_bounds bern_bounds_of(bern_lower_bound *lower, bern_split counts, const bern_confidence *confidence,
                           bool *clipped) {
    bern_chance low = {0, 1}, high = {1, 0};
    if (counts.x > 0 && confidence->alternative != BERN_LESS) low = lower(counts, confidence);
    if (counts.y > 0 && confidence->alternative != BERN_GREATER)
        high = bern_opposite(lower(bern_swapped(counts), confidence));
    *clipped = low.p < 0 || high.q < 0;
    bern_bounds bounds = {low.p < 0 ? 0 : bern_chance_value(low), high.q < 0 ? 1 : bern_chance_value(high)};
    /* At a level next to 0 the bounds meet, and rounding may cross them. */
    return bounds.lower <= bounds.upper ? bounds : (bern_bounds){bounds.upper, bounds.lower};
}

bern_status bern_interval(bern_method method, bern_counts counts, double level, bern_alternative alternative,
                          bern_bounds *out) {
    const bern_method_row *row = bern_method_row_of(method);
    bern_confidence confidence;
    if (!row || !bern_is_sample(counts) || !bern_confidence_of(level, alternative, &confidence)) return BERN_EDOMAIN;
    bool clipped;
    *out = bern_bounds_of(row->lower, bern_split_of(counts), &confidence, &clipped);
    if (out->upper == 0 && method != BERN_WALD) out->upper = DBL_TRUE_MIN; /* an underflow must not claim p = 0 */
    return BERN_OK;
}
