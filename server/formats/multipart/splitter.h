/* The grammar of multipart/form-data: splits a body, which may come in pieces of any size, into the headers and the
 * content of its parts. Content is never copied.
 *
 * libmicrohttpd's post processor is not used. It stops at each CR, which makes it six times as slow on a file saved by
 * Windows; it loses a file name that has no quotes; and it cannot pause while a part is inflated. */
#ifndef FORMATS_MULTIPART_SPLITTER_H
#define FORMATS_MULTIPART_SPLITTER_H

#include "base/problem.h"
#include "base/span.h"

enum { MAX_BOUNDARY_BYTES = 70, MAX_PART_HEADER_BYTES = 4096 };

typedef enum {
    PART_NOTHING, /* some input was used, with nothing to show for it yet */
    PART_HEADERS, /* a part begins: the output is its header lines, each after a CRLF, and a NUL follows it */
    PART_CONTENT,
    PART_END,
    PART_REFUSED
} part_event;

typedef struct {
    problem *fault;
    enum { IN_PREAMBLE, AFTER_BOUNDARY, IN_PART_HEADERS, IN_CONTENT, IN_EPILOGUE } place;
    uint64_t offset;
    char delimiter[sizeof "\r\n--" + MAX_BOUNDARY_BYTES];
    size_t delimiter_length;
    size_t matched; /* how much of the delimiter the last piece ended with */
    char headers[MAX_PART_HEADER_BYTES + 1];
    size_t header_length;
} part_splitter;

/* `boundary` is that parameter of the Content-Type, or NULL. False after refusing it. */
bool part_splitter_start(part_splitter *self, const char *boundary, problem *fault);
/* Takes from the front of `input`, which is not empty. `output` lasts until the next call. */
part_event part_splitter_next(part_splitter *self, byte_span *input, byte_span *output);
/* Refuses a body that was cut short. */
bool part_splitter_finish(const part_splitter *self);

/* The value of a header of PART_HEADERS, or NULL. */
const char *part_header(arena *memory, const char *headers, const char *name);

#endif
