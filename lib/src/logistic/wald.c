#include "logistic/wald.h"

#include "logistic/basis.h"
#include "logistic/df.h"
#include "logistic/work.h"
#include "numeric/distributions.h"
#include "numeric/student.h"

/* ---- Distributions ---- */

/* The tail of Wald's statistic W for k coefficients, whose covariance has `df` degrees of freedom. That is Hotelling's
 * T^2, for which df / (df + W) is Beta((df - k + 1) / 2, k / 2). For one coefficient it is the square of Student's t.
 */
static bern_p_value wald_tail(double statistic, double k, double df) {
    if (isnan(statistic)) return (bern_p_value){NAN, NAN};
    if (df <= k - 1) return BERN_CERTAIN;
    if (isinf(statistic)) return (bern_p_value){0, -INFINITY};
    if (isinf(df))
        return k == 1 ? bern_normal_p_value(sqrt(statistic), BERN_TWO_SIDED) : bern_chi_squared_tail(statistic, k);
    bern_split shapes = {(df - k + 1) / 2, k / 2, (df + 1) / 2};
    return bern_beta_tail(shapes, (bern_chance){df / (df + statistic), statistic / (df + statistic)}, NULL);
}

double bern_critical_value(const bern_model *m, double df) {
    if (df == 0) return INFINITY;
    return isinf(df) ? m->critical : bern_student_quantile(log1p(-m->level) - M_LN2, df);
}

bern_p_value bern_wald_p_value(double z, double df) { return df == 0 ? BERN_CERTAIN : wald_tail(z * z, 1, df); }

bern_marginal_effect bern_wald_figures(const bern_model *m, double estimate, double std_error, double df) {
    double margin = df == 0 ? INFINITY : bern_critical_value(m, df) * std_error;
    return (bern_marginal_effect){.estimate = estimate,
                                  .std_error = std_error,
                                  .interval = {estimate - margin, estimate + margin},
                                  .p_value = bern_wald_p_value(estimate / std_error, df),
                                  .df = df,
                                  .ratio = {NAN, {NAN, NAN}, NAN}};
}

/* ---- The table ---- */

/* With F the factor of the errors and T the rotation, the standardised terms have the covariance (F T)'(F T). The
 * intercept's row is then taken back to the uncentred terms. */
static void find_covariance(bern_model *m, double *covariance) {
    bern_space s = m->space;
    double *factor = m->scratch.summary.factor, intercept[BERN_MAX_STRIDE] = {0};
    bern_lower_product(s, m->errors.factor, m->at.rotation, factor);
    bern_lower_square(s, factor, covariance);
    for (size_t i = 0; i < s.size; i++) intercept[i] = bern_uncentred(m, factor + i * s.stride);
    bern_upper_times(s, factor, intercept, covariance);
    covariance[0] = bern_dot(s, intercept, intercept);
    m->work += 2 * bern_algebra_work((double)s.size);
}

/* Returns the summary's `factor`, with the contrast of each coefficient at those places as a row. */
static double *list_contrasts(bern_model *m, bern_term_span places) {
    double *contrasts = m->scratch.summary.factor;
    for (size_t i = 0; i < places.count; i++) bern_contrast(m, places.first + i, contrasts + i * m->space.stride);
    return contrasts;
}

/* The scales come last, so that a standard error survives units in which its square underflows. */
void bern_fill_wald_table(bern_model *m, double *test_df) {
    bern_space s = m->space;
    size_t terms = bern_design_terms(&m->design);
    double *covariance = m->scratch.summary.product, estimates[BERN_MAX_STRIDE], df[BERN_MAX_TERMS];
    bern_upper_times(s, m->at.rotation, m->at.beta, estimates);
    estimates[0] = bern_uncentred(m, estimates);
    find_covariance(m, covariance);
    for (size_t j = 0; j < s.size; j++) df[j] = test_df[j] = INFINITY;
    if (m->units) bern_find_df(m, list_contrasts(m, (bern_term_span){0, s.size}), s.size, df, test_df);

    for (size_t i = 0; i < terms * terms; i++) m->covariance[i] = NAN;
    for (size_t j = 0; j < s.size; j++) {
        size_t row = m->terms[j].index;
        double scale = m->terms[j].scaling.scale;
        for (size_t k = j; k < s.size; k++) {
            size_t column = m->terms[k].index;
            m->covariance[row * terms + column] = m->covariance[column * terms + row] =
                covariance[j * s.stride + k] * scale * m->terms[k].scaling.scale;
        }
        bern_marginal_effect found = bern_wald_figures(m, estimates[j], sqrt(covariance[j * s.stride + j]), df[j]);
        m->coefficients[row] = (bern_coefficient){
            .far_out = m->coefficients[row].far_out,
            .estimate = found.estimate * scale,
            .std_error = found.std_error * scale,
            .z = found.estimate / found.std_error,
            .p_value = found.p_value,
            .df = df[j],
            .interval = {found.interval.lower * scale, found.interval.upper * scale},
        };
    }
}

/* ---- Joint tests ---- */

/* The coefficient a'beta has the error F a. Gram and Schmidt's method makes these errors orthogonal, and the statistic
 * is then a sum of squares. There is none where the errors are dependent, as a sandwich's can be. */
bern_joint_test bern_joint_wald_test(bern_model *m, bern_term_span places, const double *test_df) {
    bern_space s = m->space;
    double *errors = m->scratch.summary.factor, estimates[BERN_MAX_TERMS], contrast[BERN_MAX_STRIDE], statistic = 0;
    if (places.count == 0) return BERN_NO_TEST;
    for (size_t i = 0; i < places.count; i++) {
        double *error = errors + i * s.stride;
        bern_contrast(m, places.first + i, contrast);
        bern_lower_times(s, m->errors.factor, contrast, error);
        double estimate = bern_dot(s, contrast, m->at.beta), whole = bern_dot(s, error, error);
        for (size_t k = 0; k < i; k++) {
            double along = bern_dot(s, errors + k * s.stride, error);
            bern_add(s, error, -along, errors + k * s.stride);
            estimate -= along * estimates[k];
        }
        double variance = bern_dot(s, error, error);
        if (!(variance > 1e-26 * whole)) return BERN_NO_TEST;
        bern_scale(s, error, 1 / sqrt(variance));
        estimates[i] = estimate / sqrt(variance);
        statistic += estimates[i] * estimates[i];
    }
    m->work += (double)places.count * bern_algebra_work((double)s.size) / (double)s.size;
    double q = (double)places.count, df = test_df[places.first];
    if (m->units && places.count > 1) df = bern_joint_df(m, list_contrasts(m, places), places.count);
    return (bern_joint_test){BERN_INFERENCE_WALD, statistic, places.count, wald_tail(statistic, q, df),
                             fmax(df - q + 1, 0)};
}

bern_joint_test bern_joint_ratio_test(double statistic, size_t df) {
    if (df == 0) return BERN_NO_TEST;
    return (bern_joint_test){BERN_INFERENCE_LIKELIHOOD, statistic, df, wald_tail(statistic, (double)df, INFINITY),
                             INFINITY};
}
