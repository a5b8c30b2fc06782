#include "formats/rows/row_numbers.h"

#include <stdlib.h>
#include <string.h>

#include "base/lists.h"
#include "base/text.h"

bool row_number_read(const char *key, size_t length, uint64_t *number) {
    *number = 0;
    for (size_t i = 0; i < length; i++) {
        if (!is_digit(key[i])) return false;
        *number = 10 * *number + (uint64_t)(key[i] - '0');
    }
    return length > 0 && length <= ROW_NUMBER_DIGITS;
}

static bool look_for_repeat(row_numbers *rows, arena *memory, uint64_t number) {
    if (!rows->later) rows->later = number_set_new(memory);
    if (!rows->later || !number_set_add(rows->later, memory, number, &rows->repeats)) return false;
    if (number < rows->counted ||
        bsearch(&number, rows->numbers, rows->ascending - rows->counted, sizeof number, compare_counts))
        rows->repeats = true;
    rows->repeated = number;
    return true;
}

bool row_numbers_add_any(row_numbers *rows, arena *memory, uint64_t number) {
    size_t kept = rows->count - rows->counted;
    uint64_t *numbers = arena_reserve(memory, rows->numbers, &rows->capacity, kept + 1, sizeof *numbers);
    if (!numbers) return false;
    rows->numbers = numbers;
    if (!rows->unordered && rows->count > 0 && number <= row_number_at(rows, rows->count - 1)) {
        rows->unordered = true;
        rows->ascending = rows->count;
    }
    numbers[kept] = number;
    rows->count++;
    return !rows->unordered || rows->repeats || look_for_repeat(rows, memory, number);
}

bool row_numbers_repeat(row_numbers *rows, arena *memory, uint64_t *repeated) {
    number_set_release(rows->later, memory);
    rows->later = NULL;
    *repeated = rows->repeated;
    return rows->repeats;
}

bool row_numbers_agree(const row_numbers *first, const row_numbers *second) {
    if (first->count == 0 || second->count == 0) return true;
    if (first->count != second->count || first->counted != second->counted) return false;
    size_t kept = first->count - first->counted;
    return kept == 0 || memcmp(first->numbers, second->numbers, kept * sizeof *first->numbers) == 0;
}
