/* Remembers what each spelling in a column was found to mean. Labels repeat, so nearly every cell is settled by one
 * look, with no branch on its length, and the decoder runs once for each spelling. */
#ifndef FORMATS_ROWS_SPELLINGS_H
#define FORMATS_ROWS_SPELLINGS_H

#include <string.h>

#include "formats/rows/cell.h"

/* A cell's form and length in the top byte of `high`, which is never 0. The rest is a text of up to 15 bytes, a number,
 * or 120 bits of the seeded hash of a longer text. */
typedef struct {
    uint64_t low, high;
} spelling;

typedef struct {
    spelling key;
    int32_t meaning;
} spelling_slot;

/* Start from a zeroed map. */
typedef struct {
    spelling_slot *slots;
    uint32_t count, bits;
} spelling_map;

/* The slot that holds the cell's spelling, or NULL. */
const spelling_slot *spelling_search(spelling_map map, const cell *value);

static inline uint64_t spelling_tag(uint32_t kind, uint32_t length) {
    return (((uint64_t)kind + 1) * 16 + length) << 56;
}

static inline bool has_short_spelling(const cell *value) { return value->length - 1 < sizeof(spelling) - 1; }

static inline uint64_t spelling_word(const void *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline spelling short_spelling(const cell *value) {
    static const unsigned char ones[32] = {255, 255, 255, 255, 255, 255, 255, 255,
                                           255, 255, 255, 255, 255, 255, 255, 255};
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the tag takes the place of the sixteenth byte");
    const unsigned char *mask = ones + sizeof(spelling) - value->length;
    uint64_t low = spelling_word(value->text) & spelling_word(mask);
    uint64_t high = spelling_word(value->text + sizeof low) & spelling_word(mask + sizeof low);
    return (spelling){low, high | spelling_tag(value->form, value->length)};
}

/* The first of the slots in which the key may be. */
static inline spelling_slot *spelling_home(const spelling_map *map, spelling key) {
    uint64_t hash = key.low * UINT64_C(0x9e3779b97f4a7c15) + key.high * UINT64_C(0xc2b2ae3d27d4eb4f);
    return &map->slots[hash >> (64 - map->bits)];
}

static inline bool spelling_recall(const spelling_map *map, const cell *value, int32_t *meaning) {
    if (__builtin_expect(map->slots && has_short_spelling(value), 1)) {
        spelling key = short_spelling(value);
        const spelling_slot *slot = spelling_home(map, key);
        if (__builtin_expect(slot->key.low == key.low && slot->key.high == key.high, 1)) {
            *meaning = slot->meaning;
            return true;
        }
    }
    const spelling_slot *slot = spelling_search(*map, value);
    if (slot) *meaning = slot->meaning;
    return slot != NULL;
}

/* The map stays small enough for the processor's cache, and past that takes no more. */
void spelling_note(spelling_map *map, arena *memory, const cell *value, int32_t meaning);
void spellings_forget(spelling_map *map, arena *memory);

#endif
