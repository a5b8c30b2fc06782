#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 16, FIRST_CHUNK = 8 << 10, LARGEST_CHUNK = 256 << 10 };

/* Heads each buffer. Small allocations are cut from chunks, which are buffers too. */
typedef struct header {
    alignas(ALIGNMENT) struct header *next;
    struct header **link; /* the pointer that points here */
    size_t size;
} header;

typedef struct cleanup {
    void (*release)(void *thing);
    void *thing;
    struct cleanup *next;
} cleanup;

struct arena {
    budget_account account;
    arena *whole; /* itself or, for a part, the arena that holds its account and flags */
    arena *part;
    header *buffers;
    cleanup *cleanups;
    char *unused;
    size_t room, chunk_size;
    bool exhausted, outgrown;
    alignas(ALIGNMENT) char first_chunk[FIRST_CHUNK];
};

static void *give_up(arena *memory, size_t growth) {
    memory = memory->whole;
    if (growth > memory->account.budget->limit - memory->account.held) memory->outgrown = true;
    memory->exhausted = true;
    return NULL;
}

/* Leaves only the arena itself. */
static void empty(arena *memory) {
    for (const cleanup *due = memory->cleanups; due; due = due->next) due->release(due->thing);
    memory->cleanups = NULL;
    for (header *block = memory->buffers, *next; block; block = next) {
        next = block->next;
        arena_release(memory, block + 1);
    }
}

static void release_all(budget_account *account) {
    arena *memory = (arena *)account;
    if (memory->part) empty(memory->part);
    memory->part = NULL;
    empty(memory);
}

static arena *start(arena *memory, arena *whole) {
    memory->whole = whole;
    memory->part = NULL;
    memory->buffers = NULL;
    memory->cleanups = NULL;
    memory->unused = memory->first_chunk;
    memory->room = memory->chunk_size = FIRST_CHUNK;
    memory->exhausted = memory->outgrown = false;
    return memory;
}

arena *arena_create(memory_budget *budget) {
    budget_account account = budget_open(budget, release_all);
    if (!budget_charge(&account, sizeof(arena))) return NULL;
    arena *memory = malloc(sizeof *memory);
    if (!memory) {
        budget_refund(&account, sizeof *memory);
        return NULL;
    }
    memory->account = account;
    return start(memory, memory);
}

arena *arena_next_part(arena *whole) {
    if (whole->part)
        empty(whole->part);
    else
        whole->part = arena_alloc(whole, sizeof(arena));
    return whole->part ? start(whole->part, whole) : NULL;
}

void *arena_resize(arena *memory, void *buffer, size_t size) {
    if (size > PTRDIFF_MAX) return give_up(memory, SIZE_MAX);
    header *old = buffer ? (header *)buffer - 1 : NULL;
    size_t old_size = old ? old->size : 0, new_size = sizeof(header) + size;
    size_t growth = new_size > old_size ? new_size - old_size : 0;
    if (!budget_charge(&memory->whole->account, growth)) return give_up(memory, growth);
    header *block = realloc(old, new_size);
    if (!block) {
        budget_refund(&memory->whole->account, growth);
        return give_up(memory, growth);
    }
    if (new_size < old_size) budget_refund(&memory->whole->account, old_size - new_size);
    if (!buffer) *block = (header){.next = memory->buffers, .link = &memory->buffers};
    block->size = new_size;
    *block->link = block;
    if (block->next) block->next->link = &block->next;
    return block + 1;
}

void *arena_reserve(arena *memory, void *buffer, size_t *capacity, size_t count, size_t size) {
    if (buffer && count <= *capacity) return buffer;
    size_t grown = *capacity + *capacity / 2, bytes;
    if (grown < count) grown = count;
    if (__builtin_mul_overflow(grown, size, &bytes)) return give_up(memory, SIZE_MAX);
    buffer = arena_resize(memory, buffer, bytes);
    if (buffer) *capacity = grown;
    return buffer;
}

void arena_release(arena *memory, void *buffer) {
    if (!buffer) return;
    header *block = (header *)buffer - 1;
    *block->link = block->next;
    if (block->next) block->next->link = block->link;
    size_t size = block->size;
    free(block);
    budget_refund(&memory->whole->account, size);
}

void *arena_alloc(arena *memory, size_t size) {
    if (size > memory->room) {
        if (size > memory->chunk_size / 4) return arena_resize(memory, NULL, size);
        if (memory->chunk_size < LARGEST_CHUNK) memory->chunk_size *= 2;
        char *chunk = arena_resize(memory, NULL, memory->chunk_size);
        if (!chunk) return NULL;
        memory->unused = chunk;
        memory->room = memory->chunk_size;
    }
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    memory->room -= size;
    memory->unused += size;
    return memory->unused - size;
}

void *arena_zeroed(arena *memory, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes)) return give_up(memory, SIZE_MAX);
    void *block = arena_alloc(memory, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

char *arena_text(arena *memory, const char *text, size_t length) {
    char *copy = arena_alloc(memory, length + 1);
    if (!copy) return NULL;
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

char *arena_vformat(arena *memory, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(memory, size);
    if (text) vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(memory, format, arguments);
    va_end(arguments);
    return text;
}

bool arena_on_destroy(arena *memory, void (*release)(void *thing), void *thing) {
    cleanup *added = arena_alloc(memory, sizeof *added);
    if (!added) return false;
    *added = (cleanup){release, thing, memory->cleanups};
    memory->cleanups = added;
    return true;
}

bool arena_pause(arena *memory) { return budget_pause(&memory->account); }
bool arena_resume(arena *memory) { return budget_resume(&memory->account); }
bool arena_keep(arena *memory) { return budget_keep(&memory->account); }

bool arena_exhausted(const arena *memory) { return memory->whole->exhausted; }
bool arena_outgrew_budget(const arena *memory) { return memory->whole->outgrown; }

void arena_destroy(arena *memory) {
    if (!memory) return;
    budget_keep(&memory->account);
    release_all(&memory->account);
    budget_refund(&memory->account, sizeof *memory);
    free(memory);
}
