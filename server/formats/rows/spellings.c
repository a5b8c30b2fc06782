#include "formats/rows/spellings.h"

#include "base/hash.h"

enum { FIRST_BITS = 7, MOST_BITS = 15, SLOTS_A_SPELLING = 4, SPELLING_PROBES = 8 };

static spelling spelling_of(const cell *value) {
    if (has_short_spelling(value)) return short_spelling(value);
    spelling key = {0, spelling_tag(value->form, 0)};
    if (value->form == CELL_NUMBER) memcpy(&key.low, &value->number, sizeof key.low);
    if (value->length == 0) return key;
    XXH128_hash_t hash = XXH3_128bits_withSeed(value->text, value->length, hash_seed());
    return (spelling){hash.low64, hash.high64 >> 8 | key.high};
}

/* The key's slot, or the free one where it would go, or NULL where its neighbourhood is full. */
static spelling_slot *slot_of(const spelling_map *map, spelling key) {
    spelling_slot *home = spelling_home(map, key);
    for (spelling_slot *slot = home; slot < home + SPELLING_PROBES; slot++)
        if (slot->key.high == 0 || (slot->key.low == key.low && slot->key.high == key.high)) return slot;
    return NULL;
}

const spelling_slot *spelling_search(spelling_map map, const cell *value) {
    const spelling_slot *slot = map.slots ? slot_of(&map, spelling_of(value)) : NULL;
    return slot && slot->key.high != 0 ? slot : NULL;
}

static size_t slot_count(const spelling_map *map) {
    return map->slots ? ((size_t)1 << map->bits) + SPELLING_PROBES : 0;
}

static void put(spelling_map *map, spelling_slot entry) {
    spelling_slot *slot = slot_of(map, entry.key);
    if (!slot) return;
    *slot = entry;
    map->count++;
}

static bool grow(spelling_map *map, arena *memory) {
    spelling_map larger = {.bits = map->slots ? map->bits + 1 : FIRST_BITS};
    size_t size = (((size_t)1 << larger.bits) + SPELLING_PROBES) * sizeof *larger.slots;
    larger.slots = larger.bits <= MOST_BITS ? arena_resize(memory, NULL, size) : NULL;
    if (!larger.slots) return false;
    memset(larger.slots, 0, size);
    for (size_t i = 0; i < slot_count(map); i++)
        if (map->slots[i].key.high != 0) put(&larger, map->slots[i]);
    arena_release(memory, map->slots);
    *map = larger;
    return true;
}

void spelling_note(spelling_map *map, arena *memory, const cell *value, int32_t meaning) {
    if ((size_t)SLOTS_A_SPELLING * map->count < slot_count(map) || grow(map, memory))
        put(map, (spelling_slot){spelling_of(value), meaning});
}

void spellings_forget(spelling_map *map, arena *memory) {
    arena_release(memory, map->slots);
    *map = (spelling_map){0};
}
