/* Student's t distribution, on any positive degrees of freedom. Infinitely many give the normal distribution. */
#ifndef BERNOULLI_NUMERIC_STUDENT_H
#define BERNOULLI_NUMERIC_STUDENT_H

#include "bernoulli/types.h"

/* P(T > t). */
bern_p_value bern_student_tail(double t, double df);

/* The t >= 0 with log P(T > t) = log_tail, or 0 for a tail of a half or more. */
double bern_student_quantile(double log_tail, double df);

#endif
