/* Logistic regression: its fit, for /fit, and its likelihood at given coefficients, for /loglik. */
#ifndef API_REGRESSION_LOGISTIC_H
#define API_REGRESSION_LOGISTIC_H

#include "api/frame/endpoint.h"

extern const form logistic_fit_form, logistic_loglik_form;

#endif
