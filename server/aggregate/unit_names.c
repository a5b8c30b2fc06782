#include "aggregate/unit_names.h"

#include <string.h>
#include <unistr.h>

enum { KEPT_BYTES = 40, PAGE_BYTES = 16 << 10 };

/* Pages, and not one array, which would leave its outgrown copies in the heap. */
struct name_page {
    struct name_page *earlier;
    size_t first_unit, length;
    char names[PAGE_BYTES]; /* each ends in NUL */
};

bool unit_names_add(unit_names *names, arena *memory, const char *text, size_t length) {
    struct name_page *page = names->latest;
    if (!page || page->length + KEPT_BYTES + sizeof "..." > PAGE_BYTES) {
        page = arena_resize(memory, NULL, sizeof *page);
        if (!page) return false;
        *page = (struct name_page){.earlier = names->latest, .first_unit = names->count};
        names->latest = page;
    }
    size_t kept = length < KEPT_BYTES ? length : KEPT_BYTES;
    const uint8_t *cut_character = u8_check((const uint8_t *)text, kept);
    if (cut_character) kept = (size_t)((const char *)cut_character - text);
    char *name = page->names + page->length;
    memcpy(name, text, kept);
    if (kept < length) memcpy(name + kept, "...", sizeof "...");
    page->length += strlen(name) + 1;
    names->count++;
    return true;
}

const char *unit_names_at(const unit_names *names, size_t unit) {
    const struct name_page *page = names->latest;
    while (page->first_unit > unit) page = page->earlier;
    const char *name = page->names;
    for (size_t passed = page->first_unit; passed < unit; passed++) name += strlen(name) + 1;
    return name;
}
