/* Any query string gives a well-formed reply. */
#include "fuzz/fuzz.h"

#include "api/plan/plan.h"

enum { PLAN_CHOICE = 0xFF };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    direct_call asked = call_picked_by(data[0]);
    if (data[0] == PLAN_CHOICE) asked.target = &plan_endpoint;
    asked.query = (const char *)data + 1;
    asked.query_length = size - 1;
    free(checked_reply(asked));
    return 0;
}
