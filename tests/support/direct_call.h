/* Drives an endpoint with no HTTP in between, so that a test decides the kernel and how the body is cut. */
#ifndef TESTS_DIRECT_CALL_H
#define TESTS_DIRECT_CALL_H

#include "api/call/call.h"
#include "formats/kernel/kernel.h"

typedef struct {
    const endpoint *target; /* /fit unless set */
    const char *content_type;
    const char *query; /* name=value&name=value, with no percent-encoding; may be NULL */
    size_t query_length;
    const char *body;
    size_t body_length;
    const vector_kernel *kernel; /* the best unless set */
    /* Each piece has from 1 to this many bytes, drawn from `seed`, in a heap block of its exact size. 0 for one piece.
     */
    size_t longest_piece;
    uint64_t seed;
    double most_seconds; /* if set, costlier work is not run, and the reply is "{}" */
} direct_call;

/* The reply or the problem document, for the caller to free. Aborts if the call keeps any of its memory budget. */
char *call_directly(direct_call asked);

#endif
