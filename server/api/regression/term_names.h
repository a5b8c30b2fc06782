/* The names of a regression's features and terms. */
#ifndef API_REGRESSION_TERM_NAMES_H
#define API_REGRESSION_TERM_NAMES_H

#include "api/regression/model.h"

/* Refuses the request where two terms would have the same name. */
bool model_name_terms(request *req, regression *self);

#endif
