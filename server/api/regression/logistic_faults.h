/* Tells the user what is wrong with a regression, in terms of the columns that were sent. */
#ifndef API_LOGISTIC_FAULTS_H
#define API_LOGISTIC_FAULTS_H

#include "api/regression/design.h"

/* Refuses a constant outcome, and more terms than rows. */
bool logistic_check_estimable(request *req, const design *model);
/* For a fit whose status is not BERN_OK. */
bool logistic_refuse_fit(request *req, const design *model, const bern_logistic_result *fit, bern_status status);
/* For `coefficients` that are outside the domain of bern_logistic_evaluate. */
bool logistic_refuse_overflow(request *req);
void logistic_warn_of_collinear(request *req, const design *model, const bern_logistic_result *fit);

#endif
