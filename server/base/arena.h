/* The memory of one request. Everything in an arena is freed with it, so its users return early and never free.
 * A function that fails only because an allocation did just returns false: the arena remembers why. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stdarg.h>

#include "base/budget.h"

typedef struct arena arena;

/* Each of these gives NULL when the budget or the system has no more. Memory is aligned to 16 bytes. */
arena *arena_create(memory_budget *budget);
void *arena_alloc(arena *memory, size_t size);
void *arena_zeroed(arena *memory, size_t count, size_t size);
char *arena_text(arena *memory, const char *text, size_t length); /* a copy, ending in NUL */
char *arena_format(arena *memory, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(arena *memory, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

/* Memory for one of a series of tasks, such as reading a file: an arena that the next call empties. It is counted, runs
 * out and is destroyed with `whole`. */
arena *arena_next_part(arena *whole);

/* A buffer is an allocation that can change its size or be given back early. As with realloc, NULL starts one, and
 * failure leaves the old one in place. */
void *arena_resize(arena *memory, void *buffer, size_t size);
void arena_release(arena *memory, void *buffer);
/* Resizes `buffer`, if need be and by at least half, to hold `count` items of `size` bytes. */
void *arena_reserve(arena *memory, void *buffer, size_t *capacity, size_t count, size_t size);

/* Has `release` called on `thing` when the arena is destroyed, before its memory goes, the latest first.
 * False when out of memory: `thing` is then still the caller's to release. */
bool arena_on_destroy(arena *memory, void (*release)(void *thing), void *thing);

/* From a pause until `arena_keep`, an older arena that finds the budget spent may evict this one. Its owner touches
 * nothing in it between a pause and the next `arena_resume`. False means that it is evicted: only destroy it. */
bool arena_pause(arena *memory);
bool arena_resume(arena *memory);
bool arena_keep(arena *memory); /* resumes for good */

bool arena_exhausted(const arena *memory); /* whether any allocation has failed */
/* Whether one of those would have failed with the whole budget to itself. */
bool arena_outgrew_budget(const arena *memory);
void arena_destroy(arena *memory);

#endif
