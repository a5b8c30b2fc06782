/* Mantel and Haenszel's pooling. A stratum has a successes and b failures of n1 in the group, c and d of n0 in the
 * baseline, and N = n1 + n0 trials. */
#include "bernoulli/strata.h"

#include "compare/heterogeneity.h"
#include "compare/stratified_score.h"
#include "numeric/distributions.h"
#include "numeric/exact_sum.h"

#define ROUNDING 1e-12 /* a difference this small beside the rates has no sign */

/* ---- The sums over strata ---- */

enum {
    WEIGHT,          /* n1 n0 / N */
    EXCESS,          /* a less its expectation: (a d - b c) / N */
    EXCESS_VARIANCE, /* given the margins */
    SATO_SLOPE,
    SATO_BASE,
    GROUP_RATE,    /* a n0 / N */
    BASELINE_RATE, /* c n1 / N */
    RATIO_VARIANCE,
    CONCORDANT, /* R = a d / N */
    DISCORDANT, /* S = b c / N */
    /* Those two, times the shares of the trials on the diagonal, (a + d) / N, and off it. */
    CONCORDANT_ON,
    MIXED,
    DISCORDANT_OFF,
    /* The squares of the weight over each group's trials: the variance of its weighted rate, but for p q. */
    GROUP_VARIANCE,
    BASELINE_VARIANCE,
    SUM_COUNT
};

static void add_stratum(bern_exact_sum sums[SUM_COUNT], bern_split group, bern_split baseline) {
    double a = group.x, b = group.y, n1 = group.n, c = baseline.x, d = baseline.y, n0 = baseline.n, n = n1 + n0;
    double weight = n1 * n0 / n, concordant = a * d / n, discordant = b * c / n, on = (a + d) / n, off = (b + c) / n;
    const double terms[SUM_COUNT] = {
        [WEIGHT] = weight,
        [EXCESS] = bern_cross(group, baseline) / n,
        [EXCESS_VARIANCE] = weight * (a + c) * (b + d) / (n * (n - 1)),
        [SATO_SLOPE] = (n1 * n1 * (c - d) - n0 * n0 * (a - b)) / (2 * n * n),
        [SATO_BASE] = (concordant + discordant) / 2,
        [GROUP_RATE] = a * n0 / n,
        [BASELINE_RATE] = c * n1 / n,
        [RATIO_VARIANCE] = (a * d * n1 + b * c * n0) / (n * n),
        [CONCORDANT] = concordant,
        [DISCORDANT] = discordant,
        [CONCORDANT_ON] = concordant * on,
        [MIXED] = concordant * off + discordant * on,
        [DISCORDANT_OFF] = discordant * off,
        [GROUP_VARIANCE] = weight * weight / n1,
        [BASELINE_VARIANCE] = weight * weight / n0,
    };
    for (int i = 0; i < SUM_COUNT; i++) bern_exact_add(&sums[i], terms[i]);
}

static void add_up(const bern_stratum *strata, size_t count, double totals[SUM_COUNT]) {
    bern_exact_sum sums[SUM_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        if (bern_has_both_groups(strata[i]))
            add_stratum(sums, bern_split_of(strata[i].group), bern_split_of(strata[i].baseline));
    for (int i = 0; i < SUM_COUNT; i++) totals[i] = bern_exact_total(&sums[i]);
}

/* ---- The pooled comparison ---- */

/* Each group's weighted rate, as counts out of the number of independent trials that would give it the same
 * variance. */
static bern_two_groups weighted_groups(const double sum[SUM_COUNT]) {
    double weight = sum[WEIGHT], n1 = weight * weight / sum[GROUP_VARIANCE],
           n0 = weight * weight / sum[BASELINE_VARIANCE];
    return (bern_two_groups){bern_split_at(fmin(1, sum[GROUP_RATE] / weight) * n1, n1),
                             bern_split_at(fmin(1, sum[BASELINE_RATE] / weight) * n0, n0), BERN_EVEN_SPLIT};
}

static bern_bounds normal_bounds(double estimate, double std_error, const bern_confidence *confidence) {
    double margin = confidence->z * std_error;
    return (bern_bounds){confidence->alternative == BERN_LESS ? -INFINITY : estimate - margin,
                         confidence->alternative == BERN_GREATER ? INFINITY : estimate + margin};
}

/* Wald's bounds on the logarithm. Where its variance is 0 or infinite they are `otherwise`, widened to hold the
 * estimate. */
static bern_effect ratio_of(double estimate, double variance, bern_bounds otherwise,
                            const bern_confidence *confidence) {
    if (!(variance > 0 && isfinite(variance)))
        return (bern_effect){estimate, {fmin(otherwise.lower, estimate), fmax(otherwise.upper, estimate)}};
    bern_bounds logs = normal_bounds(log(estimate), sqrt(variance), confidence);
    return (bern_effect){estimate, {exp(logs.lower), exp(logs.upper)}};
}

static void pool(const bern_stratum *strata, size_t count, const double sum[SUM_COUNT],
                 const bern_compare_options *options, const bern_confidence *confidence, bern_pooled *out) {
    bern_comparison *result = &out->comparison;
    *result = bern_groups_comparison(bern_comparison_row_of(options->method), weighted_groups(sum), 0, confidence);

    double difference = fmax(-1, fmin(1, sum[EXCESS] / sum[WEIGHT]));
    double sato = difference * sum[SATO_SLOPE] + sum[SATO_BASE];
    result->difference.estimate = difference;
    out->std_error = sato > ROUNDING * sum[SATO_BASE] ? sqrt(sato) / sum[WEIGHT] : NAN;
    bern_stratified_score(&(bern_stratified){strata, count, difference, sum[WEIGHT]}, options->margin, confidence,
                          result);
    out->cmh = sum[EXCESS_VARIANCE] > 0
                   ? bern_normal_p_value(sum[EXCESS] / sqrt(sum[EXCESS_VARIANCE]), options->alternative)
                   : BERN_CERTAIN;

    double ratio_variance = sum[RATIO_VARIANCE] / (sum[GROUP_RATE] * sum[BASELINE_RATE]);
    result->ratio = ratio_of(sum[GROUP_RATE] / sum[BASELINE_RATE], ratio_variance, result->ratio.bounds, confidence);

    double r = sum[CONCORDANT], s = sum[DISCORDANT];
    double odds_variance = (sum[CONCORDANT_ON] / (r * r) + sum[MIXED] / (r * s) + sum[DISCORDANT_OFF] / (s * s)) / 2;
    result->odds_ratio = ratio_of(r / s, odds_variance, result->odds_ratio.bounds, confidence);
}

/* ---- The whole ---- */

bern_status bern_compare_strata(const bern_stratum *strata, size_t count, const bern_compare_options *options,
                                bern_pooled *out) {
    bern_stratum crude = {0};
    uint64_t matched = 0;
    for (size_t i = 0; i < count; i++) {
        if (!bern_add_counts(&crude.group, strata[i].group) || !bern_add_counts(&crude.baseline, strata[i].baseline))
            return BERN_EDOMAIN;
        if (bern_has_both_groups(strata[i])) matched += strata[i].group.trials + strata[i].baseline.trials;
    }
    double sum[SUM_COUNT];
    add_up(strata, count, sum);
    bern_confidence confidence;
    bool has_method = bern_method_row_of(options->method) && options->method != BERN_ANYTIME;
    if (sum[WEIGHT] == 0 || !has_method || !(fabs(options->margin) < 1) ||
        !bern_confidence_of(options->level, options->alternative, &confidence))
        return BERN_EDOMAIN;
    pool(strata, count, sum, options, &confidence, out);
    out->heterogeneity = bern_heterogeneity(strata, count, out->comparison.odds_ratio.estimate);
    out->trials = matched;
    bool has_sign = fabs(sum[EXCESS]) > ROUNDING * sum[SATO_BASE];
    out->reversal = has_sign && sum[EXCESS] * bern_cross(bern_split_of(crude.group), bern_split_of(crude.baseline)) < 0;
    return BERN_OK;
}
