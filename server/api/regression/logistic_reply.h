/* The members of a regression's replies, and their warnings. */
#ifndef API_REGRESSION_LOGISTIC_REPLY_H
#define API_REGRESSION_LOGISTIC_REPLY_H

#include "api/regression/model.h"

void write_logistic_fit(request *req, const regression *model, const bern_logistic_result *fit);
void write_logistic_point(request *req, const regression *model, const bern_logistic_point *point);

/* With clusters or weights, writes the member `df` of an interval, and warns if they are few. */
void write_df(request *req, double df);

#endif
