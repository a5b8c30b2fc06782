/* /columns: what is in a table. */
#ifndef API_COLUMNS_COLUMNS_H
#define API_COLUMNS_COLUMNS_H

#include "api/frame/endpoint.h"

extern const endpoint columns_endpoint;

#endif
