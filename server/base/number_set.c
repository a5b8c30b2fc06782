#include "base/number_set.h"

#include <string.h>

#include "base/hash.h"

/* Eight numbers in a row share an entry, which has a bit for each. Such a run belongs to a page of PARTS runs, and
 * each run of a page goes to another part. So an entry need only name its page, and fits in a word. */
enum { RUN = 8, PARTS = 256, FIRST_SLOTS = 8 };
_Static_assert((1 << RUN) <= RUN * PARTS, "the number of a page leaves room for the bits of a run");

/* Open addressing with linear probing. A free slot is 0. */
typedef struct {
    uint64_t *slots;
    size_t slot_count, room;
} set_part;

struct number_set {
    set_part parts[PARTS];
};

static uint64_t hash_of(uint64_t page) { return XXH3_64bits_withSeed(&page, sizeof page, hash_seed()); }

static uint64_t *slot_for(const set_part *part, uint64_t page, uint64_t hash) {
    for (uint64_t i = hash / PARTS;; i++) {
        uint64_t *slot = &part->slots[i & (part->slot_count - 1)];
        if (*slot == 0 || *slot >> RUN == page) return slot;
    }
}

/* The parts fill up alike, so each grows at a load of its own, from a half to three quarters. */
static bool grow(set_part *part, size_t index, arena *memory) {
    set_part grown = {.slot_count = part->slots ? 2 * part->slot_count : FIRST_SLOTS};
    grown.slots = arena_resize(memory, NULL, grown.slot_count * sizeof *grown.slots);
    if (!grown.slots) return false;
    memset(grown.slots, 0, grown.slot_count * sizeof *grown.slots);
    grown.room = grown.slot_count / 2 + grown.slot_count / 4 * index / PARTS;
    for (size_t i = 0; part->slots && i < part->slot_count; i++) {
        if (part->slots[i] == 0) continue;
        uint64_t page = part->slots[i] >> RUN;
        *slot_for(&grown, page, hash_of(page)) = part->slots[i];
        grown.room--;
    }
    arena_release(memory, part->slots);
    *part = grown;
    return true;
}

number_set *number_set_new(arena *memory) {
    number_set *set = arena_resize(memory, NULL, sizeof *set);
    return set ? memset(set, 0, sizeof *set) : NULL;
}

bool number_set_add(number_set *set, arena *memory, uint64_t number, bool *was_there) {
    uint64_t run = number / RUN, page = run / PARTS, hash = hash_of(page), bit = UINT64_C(1) << number % RUN;
    size_t index = (run + hash) % PARTS;
    set_part *part = &set->parts[index];
    if (part->room == 0 && !grow(part, index, memory)) return false;
    uint64_t *slot = slot_for(part, page, hash);
    if (*slot == 0) part->room--;
    *was_there = (*slot & bit) != 0;
    *slot |= page << RUN | bit;
    return true;
}

void number_set_release(number_set *set, arena *memory) {
    for (size_t i = 0; set && i < PARTS; i++) arena_release(memory, set->parts[i].slots);
    arena_release(memory, set);
}
