/* The noise between periods, and the penalty and intervals that allow for it. */
#include "changes/periods.h"
#include "interval/methods.h"
#include "numeric/roots.h"
#include "numeric/student.h"

/* Huber's proposal 2, a robust estimate of scale. Each deviance is capped at 2.5^2, and the second constant is E min(X,
 * 2.5^2) for a chi-squared X on 1 degree of freedom. */
#define DEVIANCE_CUT 6.25
#define MEAN_CUT_DEVIANCE 0.97756

bool bern_are_periods(const bern_counts *periods, size_t count) {
    uint64_t trials = 0;
    for (size_t i = 0; i < count; i++) {
        trials += periods[i].trials;
        if (!bern_is_sample(periods[i]) || trials > BERN_MAX_TRIALS) return false;
    }
    return count > 0;
}

/* The estimating equation: the sum of MEAN_CUT_DEVIANCE - min(deviance, DEVIANCE_CUT) over neighbouring periods. It
 * rises with the correlation, which lowers the effective counts and so each deviance. Two single trials say nothing of
 * a correlation. */
static bern_slope shortfall(double correlation, const void *context) {
    const bern_series *series = context;
    const bern_counts *periods = series->periods;
    double sum = 0;
    for (size_t i = 1; i < series->count; i++) {
        if (periods[i - 1].trials + periods[i].trials == 2) continue;
        double deviance = bern_pooling_deviance(bern_period_counts(periods[i - 1], correlation),
                                                bern_period_counts(periods[i], correlation));
        sum += MEAN_CUT_DEVIANCE - fmin(deviance, DEVIANCE_CUT);
    }
    return (bern_slope){.value = sum};
}

bern_status bern_period_correlation(const bern_counts *periods, size_t count, double *out) {
    if (!bern_are_periods(periods, count)) return BERN_EDOMAIN;
    bern_series series = {.periods = periods, .count = count};
    if (shortfall(0, &series).value >= 0)
        *out = 0;
    else if (shortfall(1, &series).value <= 0)
        *out = 1;
    else
        *out = bern_root(shortfall, &series, 0, 1, 1 / (1 + (double)periods[0].trials));
    return BERN_OK;
}

/* Bonferroni's bound over the places of a change and the series. The quantile is Student's, since the noise is
 * estimated: from T - 1 overlapping differences, which are worth about two thirds as many independent ones. */
bern_status bern_change_penalty(size_t count, size_t series, double level, double *out) {
    if (count == 0 || series == 0 || !(level > 0 && level < 1)) return BERN_EDOMAIN;
    double places = (double)(count - 1);
    double quantile =
        count == 1 ? INFINITY : bern_student_quantile(log1p(-level) - log(2 * places * (double)series), 2 * places / 3);
    *out = quantile * quantile;
    return BERN_OK;
}

bern_status bern_segment_interval(bern_method method, const bern_counts *periods, size_t count, double correlation,
                                  double level, bern_alternative alternative, bern_bounds *out) {
    const bern_method_row *row = bern_method_row_of(method);
    bern_confidence confidence;
    if (!row || !bern_are_periods(periods, count) || !bern_is_probability(correlation) ||
        !bern_confidence_of(level, alternative, &confidence))
        return BERN_EDOMAIN;
    bern_split total = {0};
    double inflated = 0;
    for (size_t i = 0; i < count; i++) {
        bern_split period = bern_split_of(periods[i]);
        total = bern_split_sum(total, period);
        inflated += period.n * bern_period_design_effect(period.n, correlation);
    }
    double weight = total.n / inflated;
    bern_split effective = {total.x * weight, total.y * weight, total.n * weight};
    bool clipped;
    *out = bern_bounds_of(row->lower, effective, &confidence, &clipped);
    return BERN_OK;
}
