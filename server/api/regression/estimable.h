/* What can be seen to be wrong with a regression before it is fitted. These give false after refusing, in `fault`. */
#ifndef API_REGRESSION_ESTIMABLE_H
#define API_REGRESSION_ESTIMABLE_H

#include "api/regression/model.h"

/* Refuses a factor that is really identifiers or dates, unless `factors` names it. */
bool check_factors_are_categories(const request *req, problem *fault);

/* Refuses a constant outcome, and more terms than rows. */
bool check_estimable(const request *req, problem *fault, const regression *model);

#endif
