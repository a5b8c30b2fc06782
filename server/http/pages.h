/* The replies that take no call: OPTIONS, /healthz, /metrics and the files. None draws on --max-memory to succeed. */
#ifndef HTTP_PAGES_H
#define HTTP_PAGES_H

#include "http/exchange.h"

enum MHD_Result page_reply(exchange *ex);

#endif
