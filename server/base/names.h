/* Numbers distinct names in the order in which they first appear: groups, columns, the levels of a factor. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include <stdint.h>

#include "base/arena.h"

#define NO_NAME SIZE_MAX

/* Start from a zeroed set. */
typedef struct {
    const char **names; /* each ends in NUL, and stays in place */
    size_t count, capacity;
    struct name_slot *slots;
    size_t slot_count;
} name_set;

/* The name's number, or NO_NAME. */
size_t names_find(const name_set *set, const char *name, size_t length);
/* The name's number, which is the old `count` if it is new. NO_NAME when out of memory. */
size_t names_add(name_set *set, arena *memory, const char *name, size_t length);

#endif
