#include "support/direct_call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

static bool add_query(call *self, const char *query, size_t length) {
    for (size_t at = 0, end; at < length; at = end + 1) {
        const char *key = query + at, *ampersand = memchr(key, '&', length - at);
        end = ampersand ? (size_t)(ampersand - query) : length;
        const char *equals = memchr(key, '=', end - at), *value = equals ? equals + 1 : NULL;
        if (!call_add_query(self, key, equals ? (size_t)(equals - key) : end - at, value,
                            value ? (size_t)(query + end - value) : 0))
            return false;
    }
    return call_end_query(self);
}

static bool feed(call *self, direct_call asked) {
    bool accepted = true;
    for (size_t at = 0, length; accepted && at < asked.body_length; at += length) {
        length = asked.longest_piece ? 1 + test_below(&asked.seed, asked.longest_piece) : SIZE_MAX;
        if (length > asked.body_length - at) length = asked.body_length - at;
        char *piece = malloc(length);
        accepted = call_feed(self, memcpy(piece, asked.body + at, length), length);
        free(piece);
    }
    return accepted;
}

static bool answer(call *self, direct_call asked, FILE *reply) {
    double seconds;
    kernel_force(asked.kernel);
    if (!add_query(self, asked.query, asked.query_length) || !feed(self, asked) || !call_end_body(self, &seconds))
        return false;
    if (asked.most_seconds > 0 && seconds > asked.most_seconds) return fputs("{}", reply) >= 0;
    if (!call_run(self, (bern_stop){0})) return false;
    for (;;) {
        reply_piece piece = call_reply(self);
        fwrite(piece.text, 1, piece.length, reply);
        if (piece.complete) return true;
        if (!call_continue(self)) abort();
    }
}

char *call_directly(direct_call asked) {
    memory_budget budget = {.limit = (size_t)1 << 30};
    arena *memory = arena_create(&budget);
    call *self = call_begin(asked.target ? asked.target : &fit_endpoint, asked.content_type, memory);
    char *text;
    size_t length;
    FILE *reply = open_memstream(&text, &length);
    if (!answer(self, asked, reply)) {
        writer out = {.memory = memory};
        problem_write(call_problem(self), &out);
        fwrite(out.text, 1, out.length, reply);
    }
    fclose(reply);
    arena_destroy(memory);
    if (budget.used != 0) abort();
    return text;
}
