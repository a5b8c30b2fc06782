/* What the libFuzzer targets share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <cjson/cJSON.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "support/check.h"
#include "support/direct_call.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The first byte of an input picks the endpoint. A simulation gets a seed, so that its reply can be compared. The limit
 * on work lets in a small Firth fit with its search of ridges. */
static inline direct_call call_picked_by(uint8_t byte) {
    static const endpoint *const endpoints[] = {&fit_endpoint, &loglik_endpoint, &simulate_endpoint};
    direct_call asked = {.target = endpoints[byte % COUNT_OF(endpoints)], .seed = byte, .most_seconds = 0.02};
    if (asked.target == &simulate_endpoint) {
        asked.query = "seed=1";
        asked.query_length = strlen(asked.query);
        asked.most_seconds = 0.002;
    }
    return asked;
}

/* Whatever was sent, the reply is JSON in UTF-8. */
static inline char *checked_reply(direct_call asked) {
    char *reply = call_directly(asked);
    cJSON *parsed = cJSON_ParseWithOpts(reply, NULL, true);
    if (!parsed || u8_check((const uint8_t *)reply, strlen(reply))) abort();
    cJSON_Delete(parsed);
    return reply;
}

static inline void require_reply(direct_call asked, const char *want) {
    char *got = call_directly(asked);
    if (strcmp(got, want) != 0) {
        fprintf(stderr, "got %s\nwant %s\n", got, want);
        abort();
    }
    free(got);
}

#endif
