/* From the maximum and its `errors`, in the working basis, to Wald's table and tests in the caller's terms. */
#ifndef BERNOULLI_LOGISTIC_WALD_H
#define BERNOULLI_LOGISTIC_WALD_H

#include <math.h>

#include "logistic/model.h"

#define BERN_NO_TEST ((bern_joint_test){.statistic = NAN, .p_value = {NAN, NAN}})

/* The multiple of a standard error in a two-sided interval, on `df` degrees of freedom, which may be infinite. */
double bern_wald_multiple(double level, double df);

/* The interval and p-value of an estimate, on the model's degrees of freedom. */
bern_marginal_effect bern_wald_figures(const bern_model *m, double estimate, double std_error);

/* Fills the coefficients and their covariance. */
void bern_fill_wald_table(bern_model *m);

/* That the coefficients at `places` are all 0: by Wald, or from twice the fall in the log-likelihood. */
bern_joint_test bern_joint_wald_test(bern_model *m, bern_term_span places);
bern_joint_test bern_joint_ratio_test(double statistic, size_t df);

#endif
