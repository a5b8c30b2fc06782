/* The member `predictions`, which is streamed. */
#ifndef API_REGRESSION_PREDICTIONS_H
#define API_REGRESSION_PREDICTIONS_H

#include "api/data/new_rows.h"
#include "api/regression/model.h"

/* It must be the form's last member. False after refusing the request. */
bool write_predictions(request *req, const regression *model, const bern_logistic_result *fit, const new_rows *rows);

#endif
