/* Text for messages, and JSON Pointers. None of these gives NULL: out of memory they give "", and the arena's failure
 * refuses the request anyway. */
#ifndef BASE_PHRASE_H
#define BASE_PHRASE_H

#include <stdint.h>

#include "base/arena.h"

const char *phrase(arena *memory, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *phrase_from(arena *memory, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

/* Any bytes as UTF-8. If they are not that, or hold a NUL, all but ASCII is shown as U+FFFD. */
const char *readable_text(arena *memory, const char *bytes, size_t length);

const char *pointer_to_field(arena *memory, const char *name);
const char *pointer_to_member(arena *memory, const char *parent, const char *name);
const char *pointer_to_index(arena *memory, const char *parent, uint64_t index);

/* `"a", "b" and 7 more`: reads and shows only the first `most` of the names. quoted_list shows twenty. */
const char *quoted_first(arena *memory, const char *const *names, size_t count, size_t most);
const char *quoted_list(arena *memory, const char *const *names, size_t count);

#endif
