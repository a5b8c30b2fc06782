/* From the maximum and its `errors`, in the working basis, to Wald's table and tests in the caller's terms. */
#ifndef BERNOULLI_LOGISTIC_WALD_H
#define BERNOULLI_LOGISTIC_WALD_H

#include <math.h>

#include "logistic/model.h"

#define BERN_NO_TEST ((bern_joint_test){.statistic = NAN, .p_value = {NAN, NAN}, .denominator_df = NAN})

/* The multiple of a standard error in an interval at the fit's level. `df` may be 0 or infinite. */
double bern_critical_value(const bern_model *m, double df);

/* The two-sided p-value of an estimate that is so many standard errors from 0. */
bern_p_value bern_wald_p_value(double z, double df);

/* The interval and p-value of an estimate. */
bern_marginal_effect bern_wald_figures(const bern_model *m, double estimate, double std_error, double df);

/* Fills the coefficients and their covariance, and by place the degrees of freedom for a test of each alone. */
void bern_fill_wald_table(bern_model *m, double *test_df);

/* That the coefficients at `places` are all 0: by Wald, or from twice the fall in the log-likelihood. */
bern_joint_test bern_joint_wald_test(bern_model *m, bern_term_span places, const double *test_df);
bern_joint_test bern_joint_ratio_test(double statistic, size_t df);

#endif
