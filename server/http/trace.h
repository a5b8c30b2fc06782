/* How an operator follows one request: its id, and its line in the access log. */
#ifndef HTTP_TRACE_H
#define HTTP_TRACE_H

#include "http/exchange.h"

/* Keeps the id that was sent, if that is plain ASCII and not too long, and otherwise makes one. */
void trace_name_request(client *from, const char *sent_id);
/* Copies as much of `text` as fits, with every byte that is not plain in a URL percent-encoded. */
const char *trace_printable(char *out, size_t size, const char *text);
/* One line of JSON on standard output. It has no query string and no body, since those are the data. */
void trace_log(const exchange *ex);

#endif
