/* Tells the user why a regression has no answer, in terms of the columns that were sent. These give false. */
#ifndef API_REGRESSION_FAILED_FIT_H
#define API_REGRESSION_FAILED_FIT_H

#include "api/regression/model.h"

/* For a status other than BERN_OK. `fit` was zeroed before the call that gave it. */
bool refuse_fit(request *req, const regression *model, const bern_logistic_result *fit, bern_status status);

/* For BERN_EDOMAIN from bern_logistic_evaluate. */
bool refuse_evaluation(request *req, const regression *model);

#endif
