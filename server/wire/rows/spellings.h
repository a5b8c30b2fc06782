/* Remembers what each spelling in a column was found to mean. Labels repeat, so nearly every cell is settled by one
 * look, with no branch on its length, and the decoder runs once for each spelling. */
#ifndef WIRE_ROWS_SPELLINGS_H
#define WIRE_ROWS_SPELLINGS_H

#include <string.h>

#include "wire/rows/cell.h"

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
    size_t count;
    unsigned bits;
} spelling_map;

enum { SPELLING_PROBES = 8 };

spelling spelling_of_any(const cell *value);

static inline uint64_t spelling_tag(uint32_t kind, uint32_t length) {
    return (uint64_t)((kind + 1) << 4 | length) << 56;
}

static inline spelling spelling_of(const cell *value) {
    static const unsigned char ones[32] = {255, 255, 255, 255, 255, 255, 255, 255,
                                           255, 255, 255, 255, 255, 255, 255, 255};
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the tag takes the place of the sixteenth byte");
    spelling key, mask;
    if (value->length - 1 >= sizeof key - 1) return spelling_of_any(value);
    memcpy(&key, value->text, sizeof key);
    memcpy(&mask, ones + sizeof mask - value->length, sizeof mask);
    return (spelling){key.low & mask.low, (key.high & mask.high) | spelling_tag(value->form, value->length)};
}

/* The key's slot, or the free one where it would go, or NULL where its neighbourhood is full. */
static inline spelling_slot *spelling_slot_of(const spelling_map *map, spelling key) {
    size_t home =
        (key.low * UINT64_C(0x9e3779b97f4a7c15) + (key.high ^ key.high >> 29) * UINT64_C(0xc2b2ae3d27d4eb4f)) >>
        (64 - map->bits);
    for (spelling_slot *slot = &map->slots[home]; slot < &map->slots[home + SPELLING_PROBES]; slot++)
        if (((slot->key.low ^ key.low) | (slot->key.high ^ key.high)) == 0 || slot->key.high == 0) return slot;
    return NULL;
}

static inline bool spelling_recall(const spelling_map *map, const cell *value, int32_t *meaning) {
    const spelling_slot *slot = map->slots ? spelling_slot_of(map, spelling_of(value)) : NULL;
    if (!slot || slot->key.high == 0) return false;
    *meaning = slot->meaning;
    return true;
}

/* The map stays small enough for the processor's cache, and past that takes no more. */
void spelling_note(spelling_map *map, arena *memory, const cell *value, int32_t meaning);
void spellings_forget(spelling_map *map, arena *memory);

#endif
