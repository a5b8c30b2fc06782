/* Inflates a gzip body or file piece by piece, in the memory of its request. */
#ifndef FORMATS_GZIP_H
#define FORMATS_GZIP_H

#include "base/problem.h"
#include "base/span.h"

typedef struct gzip_reader gzip_reader;

/* `claim` begins a refusal, and says why gzip was expected. NULL when out of memory. */
gzip_reader *gzip_begin(arena *memory, const char *claim);
/* Takes from the front of `input` what gives some tens of kilobytes of `output`, which lasts until the next call. */
bool gzip_read(gzip_reader *reader, byte_span *input, byte_span *output, problem *fault);
/* Whether gzip_read may have more to give without further input. */
bool gzip_has_more(const gzip_reader *reader);
/* Refuses data that was cut short. */
bool gzip_end(const gzip_reader *reader, problem *fault);

#endif
