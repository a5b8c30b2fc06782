/* Finds out whether a client still waits for a costly answer, so that no work is done for nobody.
 *
 * A client that has left and one that has only closed its sending side look the same until something is sent to them.
 * Then the first answers with a reset. The second must not notice, and an interim reply would confuse a client that did
 * not ask for one. So the server sends just the "H" of "HTTP/1.1", with which every reply begins, ahead of time. */
#ifndef HTTP_EARLY_BYTE_H
#define HTTP_EARLY_BYTE_H

#include <stdbool.h>

/* Whether it was sent. It is not while any of an earlier reply is still on its way. */
bool early_byte_send(int socket);
/* Sends the rest of the status line that the byte began. Call it just before the reply is written: libmicrohttpd cannot
 * leave out its own status line, which so becomes the value of a header, X-Status-Line. */
void early_byte_complete(int socket, unsigned status);

#endif
