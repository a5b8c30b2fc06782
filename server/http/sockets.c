#include "http/sockets.h"

#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { HEALTH_TIMEOUT_SECONDS = 3 };

static bool start_listening(int socket, const struct addrinfo *address) {
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (address->ai_family == AF_INET6) /* so that :: takes IPv4 too */
        setsockopt(socket, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int));
    return bind(socket, address->ai_addr, address->ai_addrlen) == 0 && listen(socket, SOMAXCONN) == 0;
}

/* Linux takes 0.0.0.0 and :: to mean the local host. */
static bool start_asking(int socket, const struct addrinfo *address) {
    struct timeval limit = {.tv_sec = HEALTH_TIMEOUT_SECONDS};
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    return connect(socket, address->ai_addr, address->ai_addrlen) == 0;
}

/* Tries each address of the host until `start` succeeds. A port in use ends the search: the same port at another
 * address would leave two servers under one name. */
static int open_socket(const http_options *options, int flags, bool start(int, const struct addrinfo *),
                       const char *verb) {
    char port[24];
    snprintf(port, sizeof port, "%" PRIu64, options->port);
    struct addrinfo *addresses = NULL;
    int lookup = getaddrinfo(options->host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
    int opened = -1, cause = 0;
    for (const struct addrinfo *at = addresses; at && opened < 0 && cause != EADDRINUSE; at = at->ai_next) {
        opened = socket(at->ai_family, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
        if (opened >= 0 && start(opened, at)) break;
        cause = errno;
        if (opened >= 0) close(opened);
        opened = -1;
    }
    if (addresses) freeaddrinfo(addresses);
    if (opened < 0)
        fprintf(stderr, "bernoulli-server: cannot %s --host %s --port %s: %s\n", verb, options->host, port,
                lookup != 0 ? gai_strerror(lookup) : strerror(cause));
    return opened;
}

int socket_listen(const http_options *options) {
    return open_socket(options, SOCK_NONBLOCK, start_listening, "listen on");
}

void socket_announce(int listener, const http_options *options) {
    struct sockaddr_storage address;
    socklen_t length = sizeof address;
    char port[NI_MAXSERV] = "";
    if (getsockname(listener, (struct sockaddr *)&address, &length) == 0)
        getnameinfo((struct sockaddr *)&address, length, NULL, 0, port, sizeof port, NI_NUMERICSERV);
    bool ipv6 = strchr(options->host, ':');
    fprintf(stderr, "listening on http://%s%s%s:%s\n", ipv6 ? "[" : "", options->host, ipv6 ? "]" : "", port);
}

/* Linux resets a TCP connection that is connected anew to AF_UNSPEC. */
void socket_reset(int socket) {
    struct sockaddr nowhere = {.sa_family = AF_UNSPEC};
    if (connect(socket, &nowhere, sizeof nowhere) != 0) shutdown(socket, SHUT_RDWR);
}

/* Linux grows the receive buffer to about twice SO_RCVLOWAT, and does not shrink it when that is set back. SO_RCVBUF
 * would be cut to net.core.rmem_max, about 200 kB, and would end the kernel's own tuning. */
void socket_widen_window(int socket) {
    setsockopt(socket, SOL_SOCKET, SO_RCVLOWAT, &(int){WIDE_WINDOW_BYTES / 2}, sizeof(int));
    setsockopt(socket, SOL_SOCKET, SO_RCVLOWAT, &(int){1}, sizeof(int));
}

bool socket_check_health(const http_options *options) {
    static const char request[] = "GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    static const char healthy[] = "HTTP/1.1 200";
    int server = open_socket(options, 0, start_asking, "reach a server at");
    if (server < 0) return false;
    char reply[1024] = "";
    if (send(server, request, sizeof request - 1, MSG_NOSIGNAL) > 0) recv(server, reply, sizeof reply - 1, MSG_WAITALL);
    close(server);
    if (strncmp(reply, healthy, strlen(healthy)) == 0) return true;
    fprintf(stderr, "bernoulli-server: /healthz %s\n", *reply ? "did not answer 200" : "did not answer");
    return false;
}
