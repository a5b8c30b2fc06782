/* A CSV body gives the same reply whole or in pieces. The first byte of an input picks what is asked of it. */
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const queries[] = {
        "",
        "outcome=y",
        "outcome=y&group_by=g",
        "outcome=y&success=a&header=true",
        "outcome=y&trials_column=n&group_by=g",
        "model=logistic&outcome=y",
        "model=logistic&outcome=y&penalty=firth&features=x,g",
        "model=logistic&outcome=x1&header=false",
    };
    if (size == 0) return 0;
    direct_call asked = call_picked_by(0);
    asked.query = queries[data[0] % 8];
    asked.query_length = strlen(asked.query);
    asked.format = data[0] & 8 ? BODY_TSV : BODY_CSV;
    asked.body = (const char *)data + 1;
    asked.body_length = size - 1;
    char *want = checked_reply(asked);
    asked.longest_piece = 1 + data[0] / 8;
    require_reply(asked, want);
    free(want);
    return 0;
}
