/* The interval and the test of one clustered sample, by Korn and Graubard's method: the plain ones, on the effective
 * counts of effective.h. */
#include "clusters/units.h"
#include "estimate_at.h"

static const bern_method_row *sound_row_of(bern_method method) {
    return method == BERN_ANYTIME ? NULL : bern_method_row_of(method);
}

bern_status bern_clustered_interval(bern_method method, const bern_clustered *sample, double level,
                                    bern_alternative alternative, bern_bounds *out) {
    const bern_method_row *row = sound_row_of(method);
    bern_confidence confidence;
    if (!row || !bern_confidence_of(level, alternative, &confidence)) return BERN_EDOMAIN;
    *out = bern_effective_bounds(row, bern_effective_of(sample), &confidence);
    /* A negligible effective count is taken as 0, where Wald's interval is a point. */
    if (out->upper == 0) out->upper = sample->p_hat;
    if (out->lower == 1) out->lower = sample->p_hat;
    return BERN_OK;
}

bern_status bern_clustered_test(bern_method method, const bern_clustered *sample, double p0,
                                bern_alternative alternative, bern_test *out) {
    const bern_method_row *row = sound_row_of(method);
    if (!row || !bern_is_probability(p0) || alternative > BERN_GREATER) return BERN_EDOMAIN;
    if (sample->independent) return bern_test_of(method, sample->data.counts, p0, alternative, out);
    bern_p_value p_value =
        bern_effective_p_value(row, bern_effective_of(sample), bern_chance_of(fabs(p0)), alternative);
    *out = (bern_test){p_value, {NAN, NAN}};
    return BERN_OK;
}

bern_estimate bern_clustered_estimate(const bern_clustered *sample) {
    bern_chance p_hat = bern_share(bern_effective_of(sample).counts);
    double trials = (double)sample->data.counts.trials;
    bern_estimate estimate = bern_estimate_at(bern_split_times(p_hat, trials));
    estimate.p_hat = sample->p_hat;
    estimate.std_error = sample->std_error;
    return estimate;
}

bern_status bern_clustered_wald(const bern_clustered *sample, double level, bern_alternative alternative,
                                bern_wald *out) {
    bern_confidence confidence;
    if (!bern_confidence_of(level, alternative, &confidence)) return BERN_EDOMAIN;
    *out = (bern_wald){.bounds = {NAN, NAN}, .coverage = NAN};
    if (isnan(sample->std_error)) return BERN_OK;
    double margin = confidence.z * sample->std_error;
    double lower = alternative == BERN_LESS ? 0 : sample->p_hat - margin;
    double upper = alternative == BERN_GREATER ? 1 : sample->p_hat + margin;
    out->bounds = (bern_bounds){fmax(0, lower), fmin(1, upper)};
    out->clipped = lower < 0 || upper > 1;
    return BERN_OK;
}
