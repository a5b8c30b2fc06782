/* The least that a libmicrohttpd service can do: drop the body, and send a reply made in advance. Usage: floor PORT */
#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { REPLY_BYTES = 700 }; /* about that of /fit */

static enum MHD_Result on_request(void *fixed_reply, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *piece, size_t *piece_length,
                                  void **seen_before) {
    (void)path, (void)method, (void)version, (void)piece;
    bool body_has_ended = *seen_before && *piece_length == 0;
    *seen_before = connection;
    *piece_length = 0;
    return body_has_ended ? MHD_queue_response(connection, MHD_HTTP_OK, fixed_reply) : MHD_YES;
}

int main(int argc, char **argv) {
    if (argc != 2) return EXIT_FAILURE;
    static char text[REPLY_BYTES + 1];
    snprintf(text, sizeof text, "%*s", REPLY_BYTES, "{}");
    struct MHD_Response *fixed_reply = MHD_create_response_from_buffer(REPLY_BYTES, text, MHD_RESPMEM_PERSISTENT);
    MHD_add_response_header(fixed_reply, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");

    struct sockaddr_in loopback = {.sin_family = AF_INET, .sin_port = htons((uint16_t)strtol(argv[1], NULL, 10))};
    inet_pton(AF_INET, "127.0.0.1", &loopback.sin_addr);
    if (!MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_USE_TURBO, 0, NULL, NULL, on_request, fixed_reply,
                          MHD_OPTION_SOCK_ADDR, &loopback, MHD_OPTION_END))
        return EXIT_FAILURE;
    pause();
}
