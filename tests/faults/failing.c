/* Linked into the server with --wrap, these stand between it and everything that it gets memory from. An arena serves
 * most calls without malloc, so those are failed too: otherwise few of the checks on them would ever be taken. */
#include <microhttpd.h>
#include <stdio.h>

#include "api/call/call.h"
#include "base/arena.h"
#include "faults/plan.h"
#include "http/heap.h"

static fault_plan *plan;
static _Thread_local bool must_fail;

__attribute__((constructor)) static void open_plan(void) { plan = fault_plan_open(getenv("FAULT_PLAN")); }

static bool fails(void) {
    if (must_fail) return true;
    long number = ++plan->calls;
    return number >= plan->first_bad && number <= plan->last_bad;
}

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name
WRAP(malloc);
WRAP(calloc);
WRAP(realloc);
WRAP(free);
WRAP(fmemopen);
WRAP(arena_alloc);
WRAP(arena_zeroed);
WRAP(arena_text);
WRAP(arena_vformat);
WRAP(call_continue);
WRAP(MHD_create_response_from_buffer);
WRAP(MHD_create_response_from_callback);
WRAP(MHD_add_response_header);
WRAP(MHD_destroy_response);
WRAP(heap_note_use);

/* It keeps a block for a while, which would blur the count. */
void __wrap_heap_note_use(void) {}

static void *counted(atomic_long *count, void *block) {
    *count += block != NULL;
    return block;
}

void *__wrap_malloc(size_t size) { return fails() ? NULL : counted(&plan->blocks, __real_malloc(size)); }

void *__wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : counted(&plan->blocks, __real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    if (!block) return __wrap_malloc(size);
    return fails() ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block) {
    plan->blocks -= block != NULL;
    __real_free(block);
}

FILE *__wrap_fmemopen(void *text, size_t size, const char *mode) {
    return fails() ? NULL : __real_fmemopen(text, size, mode);
}

/* By way of a malloc that fails, so that the arena remembers. */
static void *exhaust(arena *memory) {
    must_fail = true;
    void *none = arena_resize(memory, NULL, 1);
    must_fail = false;
    return none;
}

void *__wrap_arena_alloc(arena *memory, size_t size) {
    return fails() ? exhaust(memory) : __real_arena_alloc(memory, size);
}

void *__wrap_arena_zeroed(arena *memory, size_t count, size_t size) {
    return fails() ? exhaust(memory) : __real_arena_zeroed(memory, count, size);
}

char *__wrap_arena_text(arena *memory, const char *text, size_t length) {
    return fails() ? exhaust(memory) : __real_arena_text(memory, text, length);
}

char *__wrap_arena_vformat(arena *memory, const char *format, va_list arguments) {
    return fails() ? exhaust(memory) : __real_arena_vformat(memory, format, arguments);
}

bool __wrap_call_continue(call *self) { return !plan->breaks_streams && __real_call_continue(self); }

struct MHD_Response *__wrap_MHD_create_response_from_buffer(size_t size, void *bytes,
                                                            enum MHD_ResponseMemoryMode mode) {
    return fails() ? NULL : counted(&plan->responses, __real_MHD_create_response_from_buffer(size, bytes, mode));
}

struct MHD_Response *__wrap_MHD_create_response_from_callback(uint64_t size, size_t block,
                                                              MHD_ContentReaderCallback read, void *context,
                                                              MHD_ContentReaderFreeCallback end) {
    if (fails()) return NULL;
    return counted(&plan->responses, __real_MHD_create_response_from_callback(size, block, read, context, end));
}

enum MHD_Result __wrap_MHD_add_response_header(struct MHD_Response *response, const char *name, const char *value) {
    return fails() ? MHD_NO : __real_MHD_add_response_header(response, name, value);
}

void __wrap_MHD_destroy_response(struct MHD_Response *response) {
    plan->responses--;
    __real_MHD_destroy_response(response);
}
