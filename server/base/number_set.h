/* A set of whole numbers. It is in many parts that grow one at a time, so that no addition takes long. */
#ifndef BASE_NUMBER_SET_H
#define BASE_NUMBER_SET_H

#include <stdint.h>

#include "base/arena.h"

typedef struct number_set number_set;

/* NULL when out of memory. */
number_set *number_set_new(arena *memory);
/* False when out of memory. */
bool number_set_add(number_set *set, arena *memory, uint64_t number, bool *was_there);
/* The set may be NULL. */
void number_set_release(number_set *set, arena *memory);

#endif
