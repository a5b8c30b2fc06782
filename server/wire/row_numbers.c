#include "wire/row_numbers.h"

#include <stdlib.h>
#include <string.h>

#include "wire/text.h"

bool row_number_read(const char *key, size_t length, uint64_t *number) {
    *number = 0;
    for (size_t i = 0; i < length; i++) {
        if (!is_digit(key[i])) return false;
        *number = 10 * *number + (uint64_t)(key[i] - '0');
    }
    return length > 0 && length <= ROW_NUMBER_DIGITS;
}

uint64_t row_number_at(const row_numbers *rows, size_t index) { return rows->numbers ? rows->numbers[index] : index; }

bool row_numbers_add(row_numbers *rows, arena *memory, uint64_t number) {
    if (rows->numbers || number != rows->count) {
        uint64_t *numbers = arena_reserve(memory, rows->numbers, &rows->capacity, rows->count + 1, sizeof *numbers);
        if (!numbers) return false;
        if (!rows->numbers)
            for (size_t i = 0; i < rows->count; i++) numbers[i] = i;
        rows->numbers = numbers;
        numbers[rows->count] = number;
        rows->unordered |= rows->count > 0 && number <= numbers[rows->count - 1];
    }
    rows->count++;
    return true;
}

static int by_value(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

bool row_numbers_repeat(const row_numbers *rows, arena *memory, uint64_t *repeated) {
    if (!rows->unordered) return false;
    uint64_t *sorted = arena_resize(memory, NULL, rows->count * sizeof *sorted);
    if (!sorted) return false; /* the request is lost to `busy` anyway */
    qsort(memcpy(sorted, rows->numbers, rows->count * sizeof *sorted), rows->count, sizeof *sorted, by_value);
    size_t i = 1;
    while (i < rows->count && sorted[i] != sorted[i - 1]) i++;
    if (i < rows->count) *repeated = sorted[i];
    arena_release(memory, sorted);
    return i < rows->count;
}

bool row_numbers_agree(const row_numbers *first, const row_numbers *second) {
    if (first->count == 0 || second->count == 0) return true;
    if (first->count != second->count) return false;
    if (!first->numbers || !second->numbers) return first->numbers == second->numbers;
    return memcmp(first->numbers, second->numbers, first->count * sizeof *first->numbers) == 0;
}
