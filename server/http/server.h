/* Runs the service, from its listening socket to its shutdown. */
#ifndef HTTP_SERVER_H
#define HTTP_SERVER_H

#include "http/options.h"

/* Descriptors that the server needs beside one for each of `max_connections`. */
uint64_t http_spare_descriptors(uint64_t threads);
/* Memory that an open connection holds, outside --max-memory. It bounds each read of a body, and libmicrohttpd zeroes
 * it after each request. At twice the library's default, a large upload gains a fifth and a small request loses 7%. */
enum { HTTP_CONNECTION_BYTES = 64 << 10 };

/* Serves until SIGTERM or SIGINT, and then shuts down in good order. If it cannot start, it says why and gives false.
 */
bool http_serve(const http_options *options);

#endif
