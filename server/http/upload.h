/* Takes in the body of a request: limits it, inflates it, and feeds it to the call. */
#ifndef HTTP_UPLOAD_H
#define HTTP_UPLOAD_H

#include "http/exchange.h"

/* Each returns false to have the request refused. */

/* Checks what the headers declare. */
bool upload_begin(exchange *ex);
/* Takes from the front of `piece`. Where it leaves some, the thread's other connections are due a turn first. */
bool upload_feed(exchange *ex, byte_span *piece);
bool upload_end(exchange *ex);

#endif
