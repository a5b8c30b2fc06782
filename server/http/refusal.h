/* Turns what went wrong into a problem document, and gives back the rest of the request's memory at once. */
#ifndef HTTP_REFUSAL_H
#define HTTP_REFUSAL_H

#include "http/exchange.h"

/* Gives the exchange an arena, and its `fault` a place for text, unless it has them. False if there is no memory. */
bool exchange_reserve(exchange *ex);

/* For a step that returned false: the cause is a lack of memory, the exchange's `fault` or else the call's. */
void refuse_exchange(exchange *ex);
/* For a cause that overrides any of those. */
void refuse_with(exchange *ex, problem_code code, const char *format, ...) __attribute__((cold, format(printf, 3, 4)));
/* This one needs no memory. */
void refuse_as_busy(exchange *ex);

static inline bool is_refused(const exchange *ex) { return ex->refusal.bytes != NULL; }

#endif
