/* The two ends of --host and --port. A function that can fail says why on standard error. */
#ifndef HTTP_SOCKETS_H
#define HTTP_SOCKETS_H

#include "http/options.h"

/* A listening socket that does not block, or -1. */
int socket_listen(const http_options *options);
/* Prints `listening on http://HOST:PORT`, with the port that was picked. */
void socket_announce(int listener, const http_options *options);
/* Whether the server that was started with these options answers /healthz with 200. */
bool socket_check_health(const http_options *options);
/* Ends a connection so that any client sees that its reply was cut short, and leaves the descriptor open. An orderly
 * close would not do: without chunks, as in HTTP/1.0, that is how a whole reply ends. */
void socket_reset(int socket);
enum { WIDE_WINDOW_BYTES = 4 << 20 };
/* Lets the client of a long upload send well ahead of the reader, so that neither waits for the other. */
void socket_widen_window(int socket);

#endif
