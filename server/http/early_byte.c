#include "http/early_byte.h"

#include <microhttpd.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

bool early_byte_send(int socket) {
    int unsent = 0;
    if (ioctl(socket, TIOCOUTQ, &unsent) != 0 || unsent > 0) return false;
    return send(socket, "H", 1, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

void early_byte_complete(int socket, unsigned status) {
    char rest[96];
    snprintf(rest, sizeof rest, "TTP/1.1 %u %s\r\nX-Status-Line: ", status, MHD_get_reason_phrase_for(status));
    send(socket, rest, strlen(rest), MSG_DONTWAIT | MSG_NOSIGNAL | MSG_MORE);
}
