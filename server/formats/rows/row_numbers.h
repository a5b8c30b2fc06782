/* The keys of an object that stands for an array, as pandas and JavaScript's typed arrays write one. They take no
 * memory as long as they are 0, 1, 2... */
#ifndef FORMATS_ROWS_ROW_NUMBERS_H
#define FORMATS_ROWS_ROW_NUMBERS_H

#include <stdint.h>

#include "base/number_set.h"

/* Start from zeroed numbers, which is also what a plain array has. */
typedef struct {
    size_t count;
    size_t counted;    /* the first so many are 0, 1, 2... */
    uint64_t *numbers; /* the rest */
    size_t capacity;
    bool unordered; /* whether they fail to ascend */

    /* To find a repeat. */
    size_t ascending;  /* the first so many, which can be searched as they are */
    number_set *later; /* the rest */
    bool repeats;
    uint64_t repeated;
} row_numbers;

enum { ROW_NUMBER_DIGITS = 19 }; /* at most */

/* Whether a key is a row number: digits only. */
bool row_number_read(const char *key, size_t length, uint64_t *number);
/* False when out of memory. */
bool row_numbers_add_any(row_numbers *rows, arena *memory, uint64_t number);
static inline bool row_numbers_add(row_numbers *rows, arena *memory, uint64_t number) {
    if (rows->numbers || number != rows->count) return row_numbers_add_any(rows, memory, number);
    rows->counted = ++rows->count;
    return true;
}
/* The key of element `index`, or `index` itself in a plain array. */
static inline uint64_t row_number_at(const row_numbers *rows, size_t index) {
    return rows->numbers && index >= rows->counted ? rows->numbers[index - rows->counted] : index;
}
/* After the last: whether some number appears twice, and which did first. */
bool row_numbers_repeat(row_numbers *rows, arena *memory, uint64_t *repeated);
/* Whether two lists of one length may be matched element by element: not if both have keys, and those differ. */
bool row_numbers_agree(const row_numbers *first, const row_numbers *second);

#endif
