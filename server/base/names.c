#include "base/names.h"

#include <string.h>

#include "base/hash.h"

/* Open addressing with linear probing, at most half full. */
struct name_slot {
    uint32_t hash, length;
    size_t number_plus_one; /* 0 in a free slot */
};

static uint32_t hash_of(const char *name, size_t length) {
    return (uint32_t)XXH3_64bits_withSeed(name, length, hash_seed());
}

static struct name_slot *slot_for(const name_set *set, const char *name, size_t length, uint32_t hash) {
    for (size_t i = hash;; i++) {
        struct name_slot *slot = &set->slots[i & (set->slot_count - 1)];
        if (slot->number_plus_one == 0) return slot;
        if (slot->hash == hash && slot->length == length &&
            !memcmp(set->names[slot->number_plus_one - 1], name, length))
            return slot;
    }
}

static bool double_slots(name_set *set, arena *memory) {
    size_t count = set->slot_count ? 2 * set->slot_count : 16;
    struct name_slot *slots = arena_resize(memory, NULL, count * sizeof *slots);
    if (!slots) return false;
    memset(slots, 0, count * sizeof *slots);
    for (size_t old = 0; old < set->slot_count; old++) {
        if (set->slots[old].number_plus_one == 0) continue;
        size_t i = set->slots[old].hash;
        while (slots[i & (count - 1)].number_plus_one) i++;
        slots[i & (count - 1)] = set->slots[old];
    }
    arena_release(memory, set->slots);
    set->slots = slots;
    set->slot_count = count;
    return true;
}

size_t names_find(const name_set *set, const char *name, size_t length) {
    return set->count ? slot_for(set, name, length, hash_of(name, length))->number_plus_one - 1 : NO_NAME;
}

size_t names_add(name_set *set, arena *memory, const char *name, size_t length) {
    if (2 * set->count >= set->slot_count && !double_slots(set, memory)) return NO_NAME;
    uint32_t hash = hash_of(name, length);
    struct name_slot *slot = slot_for(set, name, length, hash);
    if (slot->number_plus_one) return slot->number_plus_one - 1;

    const char **names = arena_reserve(memory, set->names, &set->capacity, set->slot_count / 2, sizeof *names);
    if (!names) return NO_NAME;
    set->names = names;
    names[set->count] = arena_text(memory, name, length);
    if (!names[set->count]) return NO_NAME;
    *slot = (struct name_slot){hash, (uint32_t)length, set->count + 1};
    return set->count++;
}
