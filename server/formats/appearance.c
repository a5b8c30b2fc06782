#include "formats/appearance.h"

#include <ctype.h>

#include "base/sizes.h"
#include "base/text.h"

static const char *past_spaces(const char *at, const char *end) {
    while (at < end && isspace((unsigned char)*at)) at++;
    return at;
}

static appearance look_at_array(const char *bracket, const char *end) {
    const char *first = past_spaces(bracket + 1, end);
    if (first == end) return LOOKS_UNCLEAR;
    return *first == '{' ? LOOKS_LIKE_RECORDS : LOOKS_LIKE_ARRAY;
}

/* In no JSON text does a line end with one object and the next begin with another. */
static appearance look_at_object(const char *brace, const char *end) {
    const char *last = memchr(brace, '\n', (size_t)(end - brace)), *next = last ? past_spaces(last, end) : end;
    if (next == end) return LOOKS_UNCLEAR;
    while (isspace((unsigned char)*last)) last--;
    return *last == '}' && *next == '{' ? LOOKS_LIKE_JSON_LINES : LOOKS_AS_DECLARED;
}

appearance appearance_of(byte_span start, bool is_declared_json) {
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (start.length < mark) return LOOKS_UNCLEAR;
    const char *text = start.bytes, *end = text + lesser(start.length, LONGEST_LOOK);
    const char *first = past_spaces(memcmp(text, BYTE_ORDER_MARK, mark) == 0 ? text + mark : text, end);
    if (first == end) return LOOKS_UNCLEAR;
    if (*first == '[') return look_at_array(first, end);
    return *first == '{' && is_declared_json ? look_at_object(first, end) : LOOKS_AS_DECLARED;
}
