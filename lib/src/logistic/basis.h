/* Rotating the working basis, finding collinear terms, and the way back to the caller's terms. */
#ifndef BERNOULLI_LOGISTIC_BASIS_H
#define BERNOULLI_LOGISTIC_BASIS_H

#include "logistic/objective.h"

void bern_copy_position(const bern_model *m, bern_position *to, const bern_position *from);

/* Makes the working basis the standardised one. */
void bern_clear_rotation(bern_model *m);

/* Rotates by the whitener until the inflation is at most `limit`, measuring anew each time. */
bern_status bern_rebase(bern_model *m, const bern_objective *objective, double limit);

/* Finds the terms that are combinations of earlier ones in the rows whose `keep` is not 0 (all, if NULL). Row j of the
 * rotation is then the vanishing combination for each such term, and the other rows are a well-conditioned basis.
 * Returns the factor by which that basis magnifies rounding errors. Leaves `at.beta` meaningless. */
double bern_find_dependent(bern_model *m, const double *keep, bool *dependent);

/* Sets to 0 the parts of a vanishing combination that are only rounding. */
void bern_trim_combination(const bern_model *m, double *combination);

/* The coefficient of the caller's intercept in a combination of the standardised terms. */
double bern_uncentred(const bern_model *m, const double *combination);

/* The vector a for which a'beta is the caller's coefficient of the term at `place`, divided by that term's scale. */
void bern_contrast(const bern_model *m, size_t place, double *out);

#endif
