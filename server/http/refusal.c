#include "http/refusal.h"

#include <stdio.h>

bool exchange_reserve(exchange *ex) {
    if (!ex->memory) ex->memory = arena_create(&ex->from->server->budget);
    ex->fault.memory = ex->memory;
    return ex->memory != NULL;
}

/* Frees all of the request's memory, and makes `kept` its arena. */
static void settle(exchange *ex, arena *kept, problem_code code, byte_span document) {
    arena_destroy(ex->memory);
    ex->memory = kept;
    ex->call = NULL;
    ex->gzip = NULL;
    ex->fault = (problem){.memory = kept, .code = code};
    ex->refusal = document;
    ex->summary.status = problem_types[code].status;
}

void refuse_as_busy(exchange *ex) {
    static const char document[] =
        "{\"type\":\"/docs#busy\",\"title\":\"Server busy\",\"status\":503,\"code\":\"busy\","
        "\"detail\":\"the server has no memory to spare for this request (--max-memory); try again shortly\"}\n";
    settle(ex, NULL, PROBLEM_BUSY, (byte_span){document, sizeof document - 1});
}

static bool wants_pretty(const exchange *ex) { return ex->call && call_is_pretty(ex->call); }

static void render(exchange *ex, const problem *fault, bool pretty) {
    writer out = {.memory = arena_create(&ex->from->server->budget), .pretty = pretty};
    if (out.memory) problem_write(fault, &out);
    if (out.memory && !arena_exhausted(out.memory)) {
        settle(ex, out.memory, fault->code, (byte_span){out.text, out.length});
    } else {
        arena_destroy(out.memory);
        refuse_as_busy(ex);
    }
}

void refuse_with(exchange *ex, problem_code code, const char *format, ...) {
    char detail[2 * MOST_SHOWN_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    bool pretty = wants_pretty(ex);
    refuse_as_busy(ex); /* this frees the request's memory, which makes room for the document */
    render(ex, &(problem){.code = code, .detail = detail}, pretty);
}

void refuse_exchange(exchange *ex) {
    if (ex->memory && arena_outgrew_budget(ex->memory))
        refuse_with(ex, PROBLEM_TOO_LARGE,
                    "this request alone needs more memory than the server's --max-memory of %zu bytes, so trying again "
                    "will not help; send less at a time, or raise the limit",
                    ex->from->server->budget.limit);
    else if (!ex->memory || arena_exhausted(ex->memory))
        refuse_as_busy(ex);
    else
        render(ex, ex->fault.code != PROBLEM_NONE ? &ex->fault : call_problem(ex->call), wants_pretty(ex));
}
