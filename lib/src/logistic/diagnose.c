#include "logistic/diagnose.h"

#include <math.h>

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

typedef struct {
    double rows; /* that count, as often as each occurred */
    double statistic, mean, variance, third_cumulant;
} dispersion;

/* With r the residual and v = n p q, X = (r^2 - (1 - 2p) r) / v has mean 1 and variance 2 (1 - 1/n). It is Pearson's
 * term where v is large, and exactly 1 for a single trial. Its third cumulant is about 8 + 4 / v, so one rare pair of
 * events would swamp the sum: rows with v under 1 are weighted by v. */
static void add_row(dispersion *sum, double frequency, double successes, double trials, double p) {
    double v = trials * p * (1 - p), r = successes - trials * p;
    sum->rows += frequency;
    if (trials < 2 || v == 0) return;
    double weight = fmin(v, 1), pairs = 1 - 1 / trials;
    sum->statistic += frequency * weight / v * r * (r - (1 - 2 * p));
    sum->mean += frequency * weight;
    sum->variance += frequency * weight * weight * 2 * pairs;
    sum->third_cumulant += frequency * weight * weight * pairs * (8 * weight * pairs + 4 * weight / v);
}

/* The sum is referred to the shifted and scaled chi-squared with the same three cumulants, less the share of the rows
 * that the fit has used up. For large counts that is Pearson's test on rows - rank degrees of freedom. */
bern_p_value bern_test_dispersion(bern_model *m) {
    const bern_design *design = &m->design;
    dispersion sum = {0};
    for (bern_rows rows = {0}; design->trials && bern_next_rows(m, &rows);) {
        const double *p = bern_residuals(m, &rows)->p;
        for (size_t i = 0, row = rows.first; i < rows.count; i++, row++)
            if (bern_row_counts(design, row))
                add_row(&sum, bern_frequency_of(design, row), design->successes[row], design->trials[row], p[i]);
    }
    double free_share = 1 - (double)m->space.size / sum.rows;
    if (!(free_share > 0 && sum.third_cumulant > 0)) return (bern_p_value){NAN, NAN};
    double scale = sum.third_cumulant / (4 * sum.variance), df = free_share * sum.variance / (2 * scale * scale);
    double statistic = df + (sum.statistic - free_share * sum.mean) / scale;
    return statistic > 0 ? bern_chi_squared_tail(statistic, df) : BERN_CERTAIN;
}
