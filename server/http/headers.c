#include "http/headers.h"

#include <string.h>

#include "base/sizes.h"

/* Whether the value is `word` in any letter case, with nothing after it but blanks and parameters. */
static bool says(const char *value, const char *word) {
    if (strncasecmp(value, word, strlen(word)) != 0) return false;
    const char *rest = value + strlen(word);
    rest += strspn(rest, " \t");
    return *rest == '\0' || *rest == ';';
}

static void read_length(request_headers *out, const char *value) {
    if (out->content_length && strcmp(out->content_length, value) != 0)
        out->framing_fault = "the request has two Content-Length headers that differ";
    out->content_length = value;
}

static void read_transfer_encoding(request_headers *out, const char *value) {
    if (out->chunked || strcasecmp(value, "chunked") != 0)
        out->framing_fault = "the only Transfer-Encoding is chunked; to compress, send Content-Encoding: gzip";
    out->chunked = true;
}

static void read_type(request_headers *out, const char *value) { out->content_type = value; }

static void read_encoding(request_headers *out, const char *value) {
    if (says(value, "identity") || *value == '\0') return;
    bool gzip = says(value, "gzip") || says(value, "x-gzip");
    out->encoding = gzip && out->encoding == ENCODING_NONE ? ENCODING_GZIP : ENCODING_UNKNOWN;
}

static void read_expect(request_headers *out, const char *value) {
    out->expects_continue = says(value, "100-continue");
}
static void read_origin(request_headers *out, const char *value) { out->origin = value; }
static void read_request_id(request_headers *out, const char *value) { out->request_id = value; }
static void read_if_none_match(request_headers *out, const char *value) { out->if_none_match = value; }

#define NAME(text) text, sizeof(text) - 1
static const struct {
    const char *name;
    size_t length;
    void (*read)(request_headers *out, const char *value);
} readers[] = {
    {NAME("Content-Length"), read_length},
    {NAME("Content-Type"), read_type},
    {NAME("Content-Encoding"), read_encoding},
    {NAME("Transfer-Encoding"), read_transfer_encoding},
    {NAME("Expect"), read_expect},
    {NAME("Origin"), read_origin},
    {NAME("X-Request-Id"), read_request_id},
    {NAME("If-None-Match"), read_if_none_match},
};

static enum MHD_Result read_header(void *context, enum MHD_ValueKind kind, const char *name, size_t name_length,
                                   const char *value, size_t value_length) {
    (void)kind;
    (void)value_length;
    request_headers *out = context;
    if (name_length > 0 && (name[name_length - 1] == ' ' || name[name_length - 1] == '\t'))
        out->framing_fault = "a header has a blank between its name and the colon";
    for (size_t i = 0; i < COUNT_OF(readers); i++)
        if (name_length == readers[i].length && strcasecmp(name, readers[i].name) == 0) readers[i].read(out, value);
    return MHD_YES;
}

void headers_read(struct MHD_Connection *connection, request_headers *out) {
    MHD_get_connection_values_n(connection, MHD_HEADER_KIND, read_header, out);
    if (out->chunked && out->content_length)
        out->framing_fault = "the request has both Content-Length and Transfer-Encoding; send one";
}
