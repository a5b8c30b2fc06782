#include "base/lists.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

int compare_counts(const void *one, const void *other) {
    uint64_t first = *(const uint64_t *)one, second = *(const uint64_t *)other;
    return (first > second) - (first < second);
}

bool count_list_sort(count_list *list, arena *memory) {
    if (list->count == 0) return true;
    uint64_t *sorted = arena_alloc(memory, list->count * sizeof *sorted);
    if (!sorted) return false;
    memcpy(sorted, list->items, list->count * sizeof *sorted);
    qsort(sorted, list->count, sizeof *sorted, compare_counts);
    list->items = sorted;
    return true;
}

static size_t count_parts(const char *text) {
    size_t count = 1;
    for (; *text; text++) count += *text == ',';
    return count;
}

/* Returns where the next item goes, or NULL when out of memory. */
static const char **put_parts(arena *memory, const char *text, const char **item) {
    for (;;) {
        const char *comma = strchrnul(text, ','), *end = comma;
        trim_spaces(&text, &end);
        *item = arena_text(memory, text, (size_t)(end - text));
        if (!*item++) return NULL;
        if (!*comma) return item;
        text = comma + 1;
    }
}

text_list text_parts(arena *memory, const char *text) {
    size_t count = count_parts(text);
    const char **items = arena_alloc(memory, count * sizeof *items);
    return items && put_parts(memory, text, items) ? (text_list){.items = items, .count = count} : (text_list){0};
}

text_list text_list_split(arena *memory, text_list list, bool (*is_name)(const void *names, const char *text),
                          const void *names) {
    if (!list.from_query) return list;
    size_t most = 0;
    for (size_t i = 0; i < list.count; i++) most += count_parts(list.items[i]);
    const char **items = arena_alloc(memory, most * sizeof *items), **next = items;
    for (size_t i = 0; next && i < list.count; i++) {
        if (is_name(names, list.items[i]))
            *next++ = list.items[i];
        else
            next = put_parts(memory, list.items[i], next);
    }
    return next ? (text_list){.items = items, .count = (size_t)(next - items)} : (text_list){0};
}
