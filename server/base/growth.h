/* Arrays that are indexed by a number which the rows bring, such as a group's. */
#ifndef BASE_GROWTH_H
#define BASE_GROWTH_H

#include <string.h>

#include "base/arena.h"

/* The array, with at least `wanted` items, of which the new are zeros. NULL when out of memory. */
static inline void *grown_with_zeros(arena *memory, void *items, size_t *count, size_t *capacity, size_t wanted,
                                     size_t size) {
    if (wanted <= *count) return items;
    char *grown = arena_reserve(memory, items, capacity, wanted, size);
    if (!grown) return NULL;
    memset(grown + *count * size, 0, (wanted - *count) * size);
    *count = wanted;
    return grown;
}

#endif
