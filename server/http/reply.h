/* Sends replies, with the headers that all of them have. Each function gives what the handler must return. */
#ifndef HTTP_REPLY_H
#define HTTP_REPLY_H

#include "http/exchange.h"

typedef struct {
    const char *name, *value;
} header;

typedef struct {
    unsigned status;
    const char *content_type;
    byte_span body;        /* not copied: it must last as long as the request */
    const header *headers; /* a few further ones, up to one without a name */
    bool may_be_kept;      /* by a cache, which must then ask whether it has changed */
} reply;

enum MHD_Result reply_send(exchange *ex, reply content);
/* What call_run wrote, streamed if it comes in pieces. */
enum MHD_Result reply_with_answer(exchange *ex);
enum MHD_Result reply_with_refusal(exchange *ex);
/* Writes the refusal straight to the socket, and ends the connection. That needs no memory, and works in mid-upload,
 * where libmicrohttpd takes no reply. */
enum MHD_Result reply_and_hang_up(exchange *ex);

#endif
