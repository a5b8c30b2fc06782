#include "base/phrase.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

const char *phrase_from(arena *memory, const char *format, va_list arguments) {
    const char *text = arena_vformat(memory, format, arguments);
    return text ? text : "";
}

const char *phrase(arena *memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = phrase_from(memory, format, arguments);
    va_end(arguments);
    return text;
}

/* RFC 6901 writes ~ as ~0 and / as ~1. */
const char *pointer_to_member(arena *memory, const char *parent, const char *name) {
    char *pointer = arena_alloc(memory, strlen(parent) + 2 * strlen(name) + 2);
    if (!pointer) return "";
    char *at = stpcpy(stpcpy(pointer, parent), "/");
    for (; *name; name++) {
        if (*name == '~')
            at = stpcpy(at, "~0");
        else if (*name == '/')
            at = stpcpy(at, "~1");
        else
            *at++ = *name;
    }
    *at = '\0';
    return pointer;
}

const char *pointer_to_field(arena *memory, const char *name) { return pointer_to_member(memory, "", name); }

const char *pointer_to_index(arena *memory, const char *parent, uint64_t index) {
    return phrase(memory, "%s/%" PRIu64, parent, index);
}

const char *quoted_first(arena *memory, const char *const *names, size_t count, size_t most) {
    const char *list = "";
    for (size_t i = 0; i < count && i < most; i++)
        list = phrase(memory, "%s%s\"%s\"", list, i > 0 ? ", " : "", names[i]);
    return count > most ? phrase(memory, "%s and %zu more", list, count - most) : list;
}

const char *quoted_list(arena *memory, const char *const *names, size_t count) {
    return quoted_first(memory, names, count, 20);
}

const char *readable_text(arena *memory, const char *bytes, size_t length) {
    bool is_plain = is_plain_text(bytes, length);
    char *text = arena_alloc(memory, (is_plain ? 1 : strlen("\ufffd")) * length + 1), *at = text;
    if (!text) return "";
    for (size_t i = 0; i < length; i++) {
        bool is_kept = is_plain || (bytes[i] != '\0' && (unsigned char)bytes[i] < 0x80);
        at = is_kept ? mempcpy(at, &bytes[i], 1) : stpcpy(at, "\ufffd");
    }
    *at = '\0';
    return text;
}
