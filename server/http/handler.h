/* The life of a request, as libmicrohttpd's callbacks, in the order in which they come. `server` is the service. */
#ifndef HTTP_HANDLER_H
#define HTTP_HANDLER_H

#include <microhttpd.h>

void on_connection(void *server, struct MHD_Connection *connection, void **slot,
                   enum MHD_ConnectionNotificationCode event);
void *on_request_line(void *server, const char *target, struct MHD_Connection *connection);
/* Called after the headers, for each piece of the body, at its end, and again when a worker has finished. */
enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path, const char *method,
                           const char *version, const char *piece, size_t *piece_length, void **slot);
/* Success, a missed deadline and a client that left all end here. */
void on_request_end(void *server, struct MHD_Connection *connection, void **slot, enum MHD_RequestTerminationCode why);

#endif
