#include "http/trace.h"

#include <inttypes.h>
#include <netdb.h>
#include <string.h>
#include <time.h>

/* Needs no escape in a header, a JSON string or a terminal. */
static bool is_plain(char byte) { return byte > ' ' && byte <= '~' && byte != '"' && byte != '\\'; }

static char *print_hex(char *at, uint64_t value, int digits) {
    for (int i = digits - 1; i >= 0; i--) {
        at[i] = "0123456789abcdef"[value % 16];
        value /= 16;
    }
    return at + digits;
}

void trace_name_request(client *from, const char *sent_id) {
    size_t length = 0;
    while (sent_id && is_plain(sent_id[length])) length++;
    if (length > 0 && length <= MOST_ID_BYTES && sent_id[length] == '\0')
        memcpy(from->id, sent_id, length + 1);
    else
        *print_hex(from->id, from->next_id++, 16) = '\0';
}

const char *trace_printable(char *out, size_t size, const char *text) {
    char *at = out;
    for (; *text && at + sizeof "%00" <= out + size; text++) {
        if (is_plain(*text) && *text != '%') {
            *at++ = *text;
        } else {
            *at++ = '%';
            at = print_hex(at, (unsigned char)*text, 2);
        }
    }
    *at = '\0';
    return out;
}

void trace_log(const exchange *ex) {
    const client *from = ex->from;
    const union MHD_ConnectionInfo *info =
        MHD_get_connection_info(from->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    char address[NI_MAXHOST] = "", date[32];
    getnameinfo(info->client_addr, sizeof(struct sockaddr_in6), address, sizeof address, NULL, 0, NI_NUMERICHOST);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(date, sizeof date, "%FT%T", gmtime_r(&now.tv_sec, &(struct tm){0}));
    char line[sizeof from->id + sizeof from->shown_path + sizeof address + 256];
    snprintf(line, sizeof line,
             "{\"time\":\"%s.%03ldZ\",\"request_id\":\"%s\",\"client\":\"%s\",\"method\":\"%s\",\"path\":\"%s\","
             "\"status\":%u,\"bytes_in\":%" PRIu64 ",\"bytes_out\":%" PRIu64 ",\"seconds\":%.6f}\n",
             date, now.tv_nsec / 1000000, from->id, address, from->shown_method, from->shown_path, ex->summary.status,
             ex->summary.received, ex->summary.sent, ex->summary.seconds);
    access_log_add(&from->server->log, line);
}
