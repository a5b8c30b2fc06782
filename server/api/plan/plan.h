/* /plan: the size of a study, its power, or the rate that it can detect. */
#ifndef API_PLAN_PLAN_H
#define API_PLAN_PLAN_H

#include "api/frame/endpoints.h"

extern const endpoint plan_endpoint;

#endif
