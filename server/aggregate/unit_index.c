#include "aggregate/unit_index.h"

#include <string.h>

#include "base/sizes.h"

/* The table is rehashed incrementally. The next one is begun when this one is 5/8 full. For each slot of this one,
 * there are then two slots to clear and under one entry to copy. At these rates for each new entry, the next table is
 * ready before this one is 3/4 full. */
enum {
    FIRST_SLOTS = 64,
    ENTRIES_A_STEP = 8,
    CLEARED_A_STEP = 64 * ENTRIES_A_STEP,
    FILLED_A_STEP = 12 * ENTRIES_A_STEP
};

enum { NEAR_SLOTS = 8 };

/* A polynomial in an odd number, so that the order of the parts counts and no bit of a part is lost. */
void key_extend(unit_key *key, const unit_key *part) {
    const uint32_t odd = 0x9E3779BB;
    *key = (unit_key){key->hash * odd + part->hash, key->unit * odd + part->unit,
                      1 + (key->check * 2 + part->check) % MOST_CHECK};
}

/* Multiples of an odd number all differ, so the hash alone tells one unit's groups apart. */
void key_in_group(uint32_t first_entry, uint32_t group, unit_key *key) {
    const uint32_t odd_stride = 0x9E3779B9;
    uint32_t hash = (uint32_t)XXH3_64bits_withSeed(&first_entry, sizeof first_entry, hash_seed());
    *key = (unit_key){hash + group * odd_stride, first_entry, NO_CHECK};
}

uint32_t unit_of_entry(const unit_index *index, uint32_t number) {
    const unit_entry *own = entry_at(index, number);
    return own->check == NO_CHECK ? own->unit : number;
}

/* ---- Finding ---- */

static size_t size_of(slot_table table) { return (size_t)table.mask + 1; }

static bool may_hold(slot_table table, uint32_t slot, uint32_t hash) { return (slot ^ hash) <= table.mask; }

/* NO_ENTRY for a free slot. */
static uint32_t entry_in(slot_table table, uint32_t slot) { return (slot & table.mask) - 1; }

static bool has_key(const unit_index *index, uint32_t number, const unit_key *key) {
    const unit_entry *own = entry_at(index, number);
    return own->hash == key->hash && own->unit == key->unit && own->check == key->check;
}

uint32_t entry_find(const unit_index *index, const unit_key *key) {
    slot_table table = index->table;
    if (index->count == 0) return NO_ENTRY;
    for (uint32_t at = key->hash;; at++) {
        uint32_t slot = table.slots[at & table.mask], number = entry_in(table, slot);
        if (slot == 0 || (may_hold(table, slot, key->hash) && has_key(index, number, key))) return number;
    }
}

/* Nearly every entry lies within a few slots of its hash, and vectors compare them all with no branch. The answer is a
 * guess, which may be any number. */
static uint32_t likely_entry(slot_table table, uint32_t hash) {
    typedef uint32_t four_slots __attribute__((vector_size(NEAR_SLOTS / 2 * sizeof(uint32_t))));
    four_slots near[2];
    memcpy(near, &table.slots[lesser(hash & table.mask, size_of(table) - NEAR_SLOTS)], sizeof near);
    four_slots matches = (near[0] & (four_slots)(((near[0] ^ hash) & ~table.mask) == 0)) |
                         (near[1] & (four_slots)(((near[1] ^ hash) & ~table.mask) == 0));
    return entry_in(table, matches[0] | matches[1] | matches[2] | matches[3]);
}

void entries_find(const unit_index *index, const unit_key *keys, size_t count, uint32_t *numbers) {
    slot_table table = index->table;
    if (index->count == 0) {
        for (size_t i = 0; i < count; i++) numbers[i] = NO_ENTRY;
        return;
    }
    for (size_t i = 0; i < count; i++) __builtin_prefetch(&table.slots[keys[i].hash & table.mask]);
    for (size_t i = 0; i < count; i++) {
        uint32_t number = likely_entry(table, keys[i].hash);
        numbers[i] = number < index->count ? number : 0;
        __builtin_prefetch(entry_at(index, numbers[i]));
    }
    for (size_t i = 0; i < count; i++)
        if (!has_key(index, numbers[i], &keys[i])) numbers[i] = entry_find(index, &keys[i]);
}

/* ---- Adding ---- */

static void enter(slot_table table, uint32_t hash, size_t number) {
    uint32_t at = hash;
    while (table.slots[at & table.mask] != 0) at++;
    table.slots[at & table.mask] = (hash & ~table.mask) | (uint32_t)(number + 1);
}

static bool begin_next(unit_index *index, arena *memory) {
    size_t size = index->table.slots ? 2 * size_of(index->table) : FIRST_SLOTS;
    index->next = (slot_table){arena_resize(memory, NULL, size * sizeof(uint32_t)), (uint32_t)(size - 1)};
    index->cleared = index->filled = 0;
    return index->next.slots != NULL;
}

static void advance_next(unit_index *index, arena *memory) {
    slot_table next = index->next;
    size_t clearing = lesser(CLEARED_A_STEP, size_of(next) - index->cleared);
    memset(next.slots + index->cleared, 0, clearing * sizeof *next.slots);
    index->cleared += clearing;
    if (index->cleared < size_of(next)) return;

    size_t end = lesser(index->filled + FILLED_A_STEP, index->count);
    for (size_t i = index->filled; i < end; i++) __builtin_prefetch(&next.slots[entry_at(index, i)->hash & next.mask]);
    for (; index->filled < end; index->filled++) enter(next, entry_at(index, index->filled)->hash, index->filled);
    if (index->filled < index->count) return;

    arena_release(memory, index->table.slots);
    index->table = next;
    index->next = (slot_table){0};
}

static bool grow_slots(unit_index *index, arena *memory) {
    bool is_due = index->count >= size_of(index->table) / 8 * 5;
    if (is_due && !index->next.slots && !begin_next(index, memory)) return false;
    if (index->next.slots) advance_next(index, memory);
    return true;
}

static bool add_page(unit_index *index, arena *memory) {
    size_t page = index->count / ENTRIES_A_PAGE;
    unit_entry **pages = arena_reserve(memory, index->pages, &index->page_capacity, page + 1, sizeof(unit_entry *));
    if (!pages) return false;
    index->pages = pages;
    pages[page] = arena_resize(memory, NULL, ENTRIES_A_PAGE * sizeof(unit_entry));
    return pages[page] != NULL;
}

bool entry_add(unit_index *index, arena *memory, const unit_key *key, uint32_t group, uint32_t place) {
    if (index->count % ENTRIES_A_STEP == 0 && !grow_slots(index, memory)) return false;
    if (index->count % ENTRIES_A_PAGE == 0 && !add_page(index, memory)) return false;
    enter(index->table, key->hash, index->count);
    *entry_at(index, index->count++) = (unit_entry){key->hash, key->unit, key->check, group, place};
    return true;
}

void unit_index_close(unit_index *index, arena *memory) {
    arena_release(memory, index->table.slots);
    arena_release(memory, index->next.slots);
    index->table = index->next = (slot_table){0};
}

void unit_index_release(unit_index *index, arena *memory) {
    for (size_t page = 0; page * ENTRIES_A_PAGE < index->count; page++) arena_release(memory, index->pages[page]);
    arena_release(memory, index->pages);
    index->pages = NULL;
}
