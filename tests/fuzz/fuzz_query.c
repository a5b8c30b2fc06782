/* Any query string gives a well-formed reply. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    direct_call asked = call_picked_by(data[0]);
    asked.query = (const char *)data + 1;
    asked.query_length = size - 1;
    free(checked_reply(asked));
    return 0;
}
