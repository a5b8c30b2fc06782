/* /loglik for one predicted probability a sample. */
#ifndef API_LOGLIK_LOG_LOSS_H
#define API_LOGLIK_LOG_LOSS_H

#include "api/frame/endpoint.h"

extern const form log_loss_form;

#endif
