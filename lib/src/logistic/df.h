/* The degrees of freedom of CR2 errors. A contrast is a vector c in the working basis, for the estimate c'beta.
 * Degrees of freedom of 0 say that the units leave no residuals from which to estimate its error. */
#ifndef BERNOULLI_LOGISTIC_DF_H
#define BERNOULLI_LOGISTIC_DF_H

#include "logistic/model.h"

/* Imbens and Kolesar's, for each of `count` rows of `contrasts`. Unless NULL, `test_df` gets what bern_joint_df would
 * give for each alone. */
void bern_find_df(bern_model *m, const double *contrasts, size_t count, double *df, double *test_df);

/* Prepares for `count` further contrasts, and returns whether they are too many for a pass over the rows. */
bool bern_prepare_for_contrasts(bern_model *m, size_t count);

/* For so many: where leverages are small, a lower bound that takes no pass over the rows. */
void bern_bound_df(bern_model *m, const double *contrasts, size_t count, double *df);

/* The eta of the HTZ test of `count` rows of `contrasts` together, which it overwrites. */
double bern_joint_df(bern_model *m, double *contrasts, size_t count);

#endif
