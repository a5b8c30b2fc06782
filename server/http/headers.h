/* The headers of a request that matter here, read in one pass. */
#ifndef HTTP_HEADERS_H
#define HTTP_HEADERS_H

#include <microhttpd.h>
#include <stdbool.h>

typedef enum { ENCODING_NONE, ENCODING_GZIP, ENCODING_UNKNOWN } body_encoding;

typedef struct {
    /* As sent, or NULL. They last as long as the request. */
    const char *content_length, *content_type, *origin, *request_id, *if_none_match;
    body_encoding encoding;
    bool chunked, expects_continue;
    /* Set if a proxy and this server could disagree on where the body ends. */
    const char *framing_fault;
} request_headers;

void headers_read(struct MHD_Connection *connection, request_headers *out);

#endif
