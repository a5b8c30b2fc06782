/* The members of a regression's replies, and their warnings. */
#ifndef API_REGRESSION_LOGISTIC_REPLY_H
#define API_REGRESSION_LOGISTIC_REPLY_H

#include "api/regression/design.h"

void write_logistic_fit(request *req, const design *model, const bern_logistic_result *fit);
void write_logistic_point(request *req, const design *model, const bern_logistic_point *point);

#endif
