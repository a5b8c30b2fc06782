/* The names of a regression's features and terms. */
#ifndef API_REGRESSION_TERM_NAMES_H
#define API_REGRESSION_TERM_NAMES_H

#include "api/regression/design.h"

/* Refuses the request where two terms would have the same name. */
bool design_name_terms(request *req, design *self);

#endif
