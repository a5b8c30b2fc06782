/* Inflates a gzip body piece by piece, in the memory of its request. */
#ifndef HTTP_GZIP_H
#define HTTP_GZIP_H

#include "base/problem.h"

typedef struct gzip_reader gzip_reader;

typedef struct {
    const char *bytes;
    size_t length;
} byte_span;

/* NULL when out of memory. */
gzip_reader *gzip_begin(arena *memory);
/* Takes from the front of `input` what gives some tens of kilobytes of `output`, which lasts until the next call. */
bool gzip_read(gzip_reader *reader, byte_span *input, byte_span *output, problem *fault);
/* Whether gzip_read may have more to give without further input. */
bool gzip_has_more(const gzip_reader *reader);
/* Refuses data that was cut short. */
bool gzip_end(const gzip_reader *reader, problem *fault);

#endif
