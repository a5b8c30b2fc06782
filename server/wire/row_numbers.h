/* The keys of an object that stands for an array, as pandas and JavaScript's typed arrays write one. They take no
 * memory as long as they are 0, 1, 2... */
#ifndef WIRE_ROW_NUMBERS_H
#define WIRE_ROW_NUMBERS_H

#include <stdint.h>

#include "wire/arena.h"

/* Start from zeroed numbers, which is also what a plain array has. */
typedef struct {
    size_t count, capacity;
    uint64_t *numbers; /* NULL while number i is i */
    bool unordered;    /* whether they fail to ascend */
} row_numbers;

enum { ROW_NUMBER_DIGITS = 19 }; /* at most */

/* Whether a key is a row number: digits only. */
bool row_number_read(const char *key, size_t length, uint64_t *number);
/* False when out of memory. */
bool row_numbers_add(row_numbers *rows, arena *memory, uint64_t number);
/* The key of element `index`, or `index` itself in a plain array. */
uint64_t row_number_at(const row_numbers *rows, size_t index);
/* Whether some number appears twice, and which. */
bool row_numbers_repeat(const row_numbers *rows, arena *memory, uint64_t *repeated);
/* Whether two lists of one length may be matched element by element: not if both have keys, and those differ. */
bool row_numbers_agree(const row_numbers *first, const row_numbers *second);

#endif
