/* The values of fields that take several. */
#ifndef BASE_LISTS_H
#define BASE_LISTS_H

#include <stdint.h>

#include "base/arena.h"

typedef struct {
    const double *items;
    size_t count;
} number_list;

typedef struct {
    const uint64_t *items;
    size_t count;
} count_list;

/* Names of columns, or labels. In a query string a comma may part two of them or belong to one, which only the data can
 * tell. So there a column's name that is exactly one stays whole, and a label stands for itself and its parts. */
typedef struct {
    const char *const *items;
    size_t count;
    bool from_query;
} text_list;

typedef struct {
    const char *name, *value;
} map_entry;

/* A name with several values has an entry for each. `from_query` is as in a text_list. */
typedef struct {
    const map_entry *entries;
    size_t count;
    bool from_query;
} text_map;

/* The order of two uint64_t, for qsort and bsearch. */
int compare_counts(const void *one, const void *other);

/* Points the list at a copy of its items, in rising order. False when out of memory. */
bool count_list_sort(count_list *list, arena *memory);

/* The first item of a sorted list that is `least` or more, or UINT64_MAX. Those before it are dropped from the list. */
static inline uint64_t count_list_next(count_list *sorted, uint64_t least) {
    while (sorted->count > 0 && sorted->items[0] < least) *sorted = (count_list){sorted->items + 1, sorted->count - 1};
    return sorted->count > 0 ? sorted->items[0] : UINT64_MAX;
}

/* The parts of a text between its commas, without the spaces around them. Empty when out of memory. */
text_list text_parts(arena *memory, const char *text);

/* The list with each item from a query string replaced by its parts, unless `is_name` says that it is one name. */
text_list text_list_split(arena *memory, text_list list, bool (*is_name)(const void *names, const char *text),
                          const void *names);

/* 0 for an empty list. */
static inline uint64_t count_list_largest(count_list list) {
    uint64_t largest = 0;
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i] > largest) largest = list.items[i];
    return largest;
}

#endif
