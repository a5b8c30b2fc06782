/* A JSON body gives the same reply through every kernel, whole or in pieces. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    direct_call asked = call_picked_by(data[0]);
    asked.body = (const char *)data + 1;
    asked.body_length = size - 1;
    char *want = checked_reply(asked);
    for (size_t rank = 0; kernel_at(rank); rank++) {
        asked.kernel = kernel_at(rank);
        asked.longest_piece = kernel_at(rank + 1) ? 400 : 5; /* a vector kernel needs room to do anything */
        require_reply(asked, want);
    }
    free(want);
    return 0;
}
