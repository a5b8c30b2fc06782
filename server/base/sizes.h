/* Arithmetic on the sizes of arrays. */
#ifndef BASE_SIZES_H
#define BASE_SIZES_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline size_t lesser(size_t one, size_t other) { return one < other ? one : other; }

#endif
