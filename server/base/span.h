/* Bytes that belong to someone else, with no NUL after them. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stddef.h>

typedef struct {
    const char *bytes;
    size_t length;
} byte_span;

/* Takes that many bytes from the front, and gives them. */
static inline byte_span span_take(byte_span *span, size_t length) {
    byte_span front = {span->bytes, length};
    *span = (byte_span){span->bytes + length, span->length - length};
    return front;
}

#endif
