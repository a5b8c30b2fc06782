/* The interval and the test of one clustered sample. */
#include "clusters/units.h"
#include "estimate_at.h"
#include "numeric/distributions.h"
#include "numeric/student.h"

bool bern_student_confidence(double level, bern_alternative alternative, double df, bern_confidence *out) {
    if (!bern_confidence_of(level, alternative, out)) return false;
    if (isinf(df)) return true;
    out->z = bern_student_quantile(out->log_twice_tail - M_LN2, df);
    out->log_twice_tail = bern_normal_tail(out->z).log + M_LN2;
    out->log_alpha = alternative == BERN_TWO_SIDED ? out->log_twice_tail : out->log_twice_tail - M_LN2;
    return true;
}

/* A tail of a half or more, which no interval inverts, is left as it is. */
bern_p_value bern_student_p_value(bern_p_value normal, bern_alternative alternative, double df) {
    double sides = alternative == BERN_TWO_SIDED ? 2 : 1;
    double deviate = isinf(df) ? 0 : bern_student_quantile(normal.log - log(sides), INFINITY);
    return deviate > 0 ? bern_p_scaled(bern_student_tail(deviate, df), sides) : normal;
}

static const bern_method_row *sound_row_of(bern_method method) {
    return method == BERN_ANYTIME ? NULL : bern_method_row_of(method);
}

bern_status bern_clustered_interval(bern_method method, const bern_clustered *sample, double level,
                                    bern_alternative alternative, bern_bounds *out) {
    const bern_method_row *row = sound_row_of(method);
    bern_confidence confidence;
    if (!row || !bern_student_confidence(level, alternative, sample->df, &confidence)) return BERN_EDOMAIN;
    bool clipped;
    *out = bern_bounds_of(row->lower, bern_cautious_counts(sample), &confidence, &clipped);
    return BERN_OK;
}

bern_status bern_clustered_test(bern_method method, const bern_clustered *sample, double p0,
                                bern_alternative alternative, bern_test *out) {
    const bern_method_row *row = sound_row_of(method);
    if (!row || !bern_is_probability(p0) || alternative > BERN_GREATER) return BERN_EDOMAIN;
    if (sample->independent) return bern_test_of(method, sample->data.counts, p0, alternative, out);
    bern_p_value normal = bern_p_value_of(row, bern_cautious_counts(sample), bern_chance_of(fabs(p0)), alternative);
    *out = (bern_test){bern_student_p_value(normal, alternative, sample->df), {NAN, NAN}};
    return BERN_OK;
}

bern_estimate bern_clustered_estimate(const bern_clustered *sample) {
    bern_chance p_hat = bern_share(bern_cautious_counts(sample));
    double trials = (double)sample->data.counts.trials;
    bern_estimate estimate = bern_estimate_at((bern_split){trials * p_hat.p, trials * p_hat.q, trials});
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
