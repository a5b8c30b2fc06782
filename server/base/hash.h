/* Hashes for tables whose keys come from a request. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stdint.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/arena.h"

/* An address, which differs from one process to the next, so that keys cannot be made to collide. */
static inline uint64_t hash_seed(void) { return (uintptr_t)arena_create; }

#endif
