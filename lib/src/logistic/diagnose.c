#include "logistic/diagnose.h"

#include <math.h>

#include "bernoulli/clusters.h"
#include "logistic/pass.h"
#include "logistic/work.h"
#include "numeric/distributions.h"

/* F = M T is the whitener of the standardised terms, and L = F^-1 the Cholesky factor of their information. Dropping
 * the intercept's column from L centres the terms on their weighted means; rows of unit length then give each unit
 * information. */
void bern_diagnose_conditioning(bern_model *m, bern_logistic_result *out) {
    bern_space s = m->space;
    double *inverse = m->scratch.summary.factor, *unit = m->scratch.summary.product;
    double whitened[BERN_MAX_STRIDE], score[BERN_MAX_STRIDE];
    bern_lower_product(s, m->whitener, m->at.rotation, inverse);
    bern_lower_inverse(s, inverse, unit);
    for (size_t j = 0; j < s.size; j++) {
        double *row = unit + j * s.stride;
        if (m->design.intercept && j > 0) row[0] = 0;
        bern_scale(s, row, 1 / sqrt(bern_dot(s, row, row)));
    }
    bern_lower_times(s, m->whitener, m->score, whitened);
    bern_lower_times(s, unit, whitened, score);
    out->max_abs_score = 0;
    for (size_t j = 0; j < s.size; j++) out->max_abs_score = fmax(out->max_abs_score, fabs(score[j]));
    bern_lower_inverse(s, unit, inverse);
    out->condition_number = s.size ? fmax(1, bern_lower_norm(s, unit) * bern_lower_norm(s, inverse)) : NAN;
    m->work += 3 * bern_algebra_work((double)s.size);
}

/* A row whose outcome is all but certain is left out: its skew would hide the evidence of all the others. */
bern_p_value bern_test_dispersion(bern_model *m) {
    const double least_variance = 0.01;
    const bern_design *design = &m->design;
    bern_dispersion evidence = {0};
    double occurrences = 0, trials = m->totals.successes + m->totals.failures;
    if (!design->trials || bern_design_is_sampled(design)) return BERN_CERTAIN;
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        const double *p = bern_residuals(m, &rows)->p;
        for (size_t i = 0, row = rows.first; i < rows.count; i++, row++) {
            if (!bern_row_counts(design, row)) continue;
            double copies = bern_frequency_of(design, row);
            occurrences += copies;
            if (design->trials[row] * p[i] * (1 - p[i]) >= least_variance)
                bern_dispersion_add_row(&evidence, design->successes[row], design->trials[row], p[i], copies);
        }
    }
    if (occurrences <= (double)m->space.size) return BERN_CERTAIN;
    bern_dispersion_allow_for(&evidence, (double)m->space.size, occurrences, trials);
    return bern_dispersion_test(&evidence);
}
