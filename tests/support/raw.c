#include "support/raw.h"

#include <arpa/inet.h>
#include <errno.h>
#include <math.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

enum { PATIENCE_SECONDS = 30 };

FILE *raw_connect(const test_server *server) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)server->port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (connect(connection, (struct sockaddr *)&address, sizeof address) == 0) return fdopen(connection, "r");
    close(connection);
    return NULL;
}

bool raw_write(FILE *connection, const void *bytes, size_t length) {
    return send(fileno(connection), bytes, length, MSG_NOSIGNAL) == (ssize_t)length;
}

bool raw_send(FILE *connection, const char *text) { return raw_write(connection, text, strlen(text)); }

static bool copy_bytes(FILE *from, FILE *to, size_t length) {
    char block[16 << 10];
    while (length > 0) {
        size_t got = fread(block, 1, length < sizeof block ? length : sizeof block, from);
        if (got == 0) return false;
        length -= fwrite(block, 1, got, to);
    }
    return true;
}

static bool copy_chunks(FILE *from, FILE *to) {
    for (char line[32]; fgets(line, sizeof line, from);) {
        size_t length = strtoul(line, NULL, 16);
        if (!copy_bytes(from, to, length) || !fgets(line, sizeof line, from)) break;
        if (length == 0) return true;
    }
    return false;
}

/* Its status, or 0. */
static long read_head(FILE *connection, reply *got) {
    size_t length = 0;
    free(got->headers);
    FILE *head = open_memstream(&got->headers, &length);
    char line[1024] = "";
    while (strcmp(line, "\r\n") != 0 && fgets(line, sizeof line, connection)) fputs(line, head);
    fclose(head);
    return strcmp(line, "\r\n") == 0 && strncmp(got->headers, "HTTP/1.", strlen("HTTP/1.")) == 0
               ? strtol(got->headers + strlen("HTTP/1.1"), NULL, 10)
               : 0;
}

reply *raw_receive(FILE *connection) {
    reply *got = calloc(1, sizeof *got);
    if (!got) abort();
    long status;
    while ((status = read_head(connection, got)) == 100) continue;
    FILE *body = open_memstream(&got->text, &got->length);
    const char *length = strstr(got->headers, "\nContent-Length: ");
    bool whole = status == 204;
    if (status && length)
        whole = copy_bytes(connection, body, strtoul(strchr(length, ' '), NULL, 10));
    else if (status && strstr(got->headers, "\nTransfer-Encoding: chunked"))
        whole = copy_chunks(connection, body);
    fclose(body);
    got->status = whole ? status : 0;
    return got;
}

bool raw_is_ready(FILE *connection, int milliseconds) {
    return poll(&(struct pollfd){.fd = fileno(connection), .events = POLLIN}, 1, milliseconds) > 0;
}

bool raw_is_closed(FILE *connection) { return fgetc(connection) == EOF && (feof(connection) || errno == ECONNRESET); }

char *gzip_of(const char *text, size_t times, size_t *length) {
    char *packed = NULL;
    FILE *out = open_memstream(&packed, length);
    z_stream stream = {0};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    for (size_t i = 1; i <= times; i++) {
        stream.next_in = (const Bytef *)text;
        stream.avail_in = (unsigned)strlen(text);
        do {
            Bytef block[4096];
            stream.next_out = block;
            stream.avail_out = sizeof block;
            deflate(&stream, i == times ? Z_FINISH : Z_NO_FLUSH);
            fwrite(block, 1, sizeof block - stream.avail_out, out);
        } while (stream.avail_out == 0);
    }
    deflateEnd(&stream);
    fclose(out);
    return packed;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double metric_of(const test_server *server, const char *series) {
    reply *got = http_try((http_request){.method = "GET", .path = "/metrics", .server = server});
    char start[256];
    snprintf(start, sizeof start, "\n%s ", series);
    const char *line = strstr(got->text, start);
    double value = got->status != 200 ? NAN : line ? strtod(line + strlen(start), NULL) : 0;
    reply_free(got);
    return value;
}

void await_metric(const test_server *server, const char *series, double value) {
    double deadline = seconds_now() + 10, last;
    while ((last = metric_of(server, series)) != value) {
        if (seconds_now() > deadline) fail_msg("%s stays at %g, and should be %g", series, last, value);
        usleep(2000);
    }
}

void expect_raw(FILE *connection, long status, const char *part) {
    reply *got = raw_receive(connection);
    bool right = got->status == status && (strstr(got->headers, part) || strstr(got->text, part));
    if (!right) fprintf(stderr, "wanted %ld with %s, and got:\n%s%.1000s\n", status, part, got->headers, got->text);
    reply_free(got);
    assert_true(right);
}
