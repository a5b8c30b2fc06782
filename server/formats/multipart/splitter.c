#include "formats/multipart/splitter.h"

#include <inttypes.h>
#include <string.h>

#include "base/sizes.h"

#define CRLF "\r\n"

bool part_splitter_start(part_splitter *self, const char *boundary, problem *fault) {
    size_t length = boundary ? strlen(boundary) : 0;
    if (length == 0 || length > MAX_BOUNDARY_BYTES || strpbrk(boundary, CRLF))
        return refuse(
            fault, PROBLEM_MALFORMED_BODY, NULL,
            "the Content-Type is multipart/form-data, but has no boundary of 1 to %d bytes; leave that header "
            "to the client that joins the files, as curl -F does",
            MAX_BOUNDARY_BYTES);
    /* The first delimiter needs no line end before it. */
    *self = (part_splitter){.fault = fault, .place = IN_PREAMBLE, .matched = strlen(CRLF)};
    self->delimiter_length = (size_t)(stpcpy(stpcpy(self->delimiter, CRLF "--"), boundary) - self->delimiter);
    return true;
}

static bool refuse_body(const part_splitter *self, problem_code code, const char *cause) {
    problem_at_offset(self->fault, self->offset);
    return refuse(self->fault, code, NULL, "at byte %" PRIu64 " the multipart body %s", self->offset, cause);
}

static byte_span take(part_splitter *self, byte_span *input, size_t length) {
    self->offset += length;
    return span_take(input, length);
}

/* ---- Content ---- */

/* How much lies before the first delimiter, or before a start of one that the input ends with. Only a delimiter's first
 * byte is a CR. */
static size_t content_length(const part_splitter *self, byte_span input) {
    const char *end = input.bytes + input.length;
    const char *stop = memmem(input.bytes, input.length, self->delimiter, self->delimiter_length);
    if (stop) return (size_t)(stop - input.bytes);
    size_t tail = lesser(input.length, self->delimiter_length - 1);
    stop = memrchr(end - tail, '\r', tail);
    return stop && memcmp(stop, self->delimiter, (size_t)(end - stop)) == 0 ? (size_t)(stop - input.bytes)
                                                                            : input.length;
}

static part_event in_content(part_splitter *self, byte_span *input, byte_span *output) {
    part_event content = self->place == IN_CONTENT ? PART_CONTENT : PART_NOTHING;
    if (self->matched == 0) {
        *output = take(self, input, content_length(self, *input));
        if (output->length > 0) return content;
    }
    size_t length = lesser(input->length, self->delimiter_length - self->matched);
    if (memcmp(input->bytes, self->delimiter + self->matched, length) != 0) {
        *output = (byte_span){self->delimiter, self->matched};
        self->matched = 0;
        return content;
    }
    take(self, input, length);
    self->matched += length;
    if (self->matched < self->delimiter_length) return PART_NOTHING;
    self->matched = self->header_length = 0;
    self->place = AFTER_BOUNDARY;
    return content == PART_CONTENT ? PART_END : PART_NOTHING;
}

/* ---- From a boundary to the content ---- */

static bool headers_end_with(const part_splitter *self, const char *text) {
    size_t length = strlen(text);
    return self->header_length >= length && memcmp(self->headers + self->header_length - length, text, length) == 0;
}

/* Takes one byte. Blanks may follow a boundary. */
static part_event in_headers(part_splitter *self, byte_span *input, byte_span *output) {
    char byte = *take(self, input, 1).bytes;
    if (self->header_length == 0 && (byte == ' ' || byte == '\t')) return PART_NOTHING;
    if (self->header_length == MAX_PART_HEADER_BYTES) {
        refuse_body(self, PROBLEM_TOO_LARGE, "has a part whose headers take over 4 KiB, the limit");
        return PART_REFUSED;
    }
    self->headers[self->header_length++] = byte;
    if (self->place == AFTER_BOUNDARY && self->header_length == 2) {
        self->place = headers_end_with(self, "--") ? IN_EPILOGUE : IN_PART_HEADERS;
        if (self->place == IN_EPILOGUE || headers_end_with(self, CRLF)) return PART_NOTHING;
        refuse_body(self, PROBLEM_MALFORMED_BODY, "has a boundary that neither CRLF nor \"--\" follows");
        return PART_REFUSED;
    }
    if (!headers_end_with(self, CRLF CRLF)) return PART_NOTHING;
    self->headers[self->header_length] = '\0';
    *output = (byte_span){self->headers, self->header_length};
    self->place = IN_CONTENT;
    return PART_HEADERS;
}

part_event part_splitter_next(part_splitter *self, byte_span *input, byte_span *output) {
    if (self->place == IN_PREAMBLE || self->place == IN_CONTENT) return in_content(self, input, output);
    if (self->place != IN_EPILOGUE) return in_headers(self, input, output);
    take(self, input, input->length);
    return PART_NOTHING;
}

bool part_splitter_finish(const part_splitter *self) {
    return self->place == IN_EPILOGUE ||
           refuse_body(self, PROBLEM_MALFORMED_BODY,
                       self->place == IN_PREAMBLE ? "ends, and no line held the boundary that its Content-Type names"
                                                  : "ends before its last boundary; is it cut short?");
}

const char *part_header(arena *memory, const char *headers, const char *name) {
    size_t length = strlen(name);
    for (const char *line = headers; (line = strstr(line, CRLF));) {
        line += strlen(CRLF);
        if (strncasecmp(line, name, length) != 0 || line[length] != ':') continue;
        const char *value = line + length + 1;
        value += strspn(value, " \t");
        return arena_text(memory, value, strcspn(value, "\r"));
    }
    return NULL;
}
