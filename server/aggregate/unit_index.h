/* Finds the place of a tally among tens of millions, by an entry for each unit in each of its groups. It keeps no
 * names, so a long one costs no more than a short one, and it grows a little with each entry, so no call takes long. */
#ifndef AGGREGATE_UNIT_INDEX_H
#define AGGREGATE_UNIT_INDEX_H

#include <stdint.h>

#include "base/arena.h"
#include "base/hash.h"
#include "base/limits.h"

enum { MOST_ENTRIES = 1000000000, ENTRIES_A_PAGE = 4096 };
#define NO_ENTRY UINT32_MAX

/* A unit's first entry is identified by 79 bits of the seeded hash of its name: among ten million units, the chance
 * that any two are taken for one is 1e-10. An entry in a further group has the number of that first entry as `unit`,
 * and no `check`. */
typedef struct {
    uint32_t hash, unit, check;
} unit_key;

enum { CHECK_BITS = 15, GROUP_BITS = 17, NO_CHECK = 0, MOST_CHECK = (1 << CHECK_BITS) - 1 };
_Static_assert(MAX_GROUPS <= 1 << GROUP_BITS, "an entry holds the number of any group");

/* Keys with different salts differ. The key is written through a pointer and not returned, since twelve bytes in
 * registers stall the processor. */
static inline void key_of_name(const char *name, size_t length, unsigned salt, unit_key *key) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(name, length, hash_seed());
    uint32_t check = hash.high64 & MOST_CHECK;
    *key = (unit_key){(uint32_t)hash.low64, (uint32_t)(hash.low64 >> 32) + salt, check + (check == NO_CHECK)};
}

/* Makes the key of a name into that of a combination, which has this next part too. */
void key_extend(unit_key *key, const unit_key *part);
void key_in_group(uint32_t first_entry, uint32_t group, unit_key *key);

/* A key, and the place of its tally, in 16 bytes. */
typedef struct {
    uint32_t hash, unit, check : CHECK_BITS;
    uint32_t group : GROUP_BITS, place;
} unit_entry;
_Static_assert(sizeof(unit_entry) == 16, "`check` and `group` share one word");

/* Open addressing with linear probing. A slot is 0, or an entry's number plus one, under the bits of its hash that
 * `mask` leaves. */
typedef struct {
    uint32_t *slots, mask;
} slot_table;

/* Start from zeros. Entries are numbered in the order in which they were added. */
typedef struct {
    unit_entry **pages; /* one array would leave its outgrown copies in the heap; pages fill what other arrays leave */
    size_t count, page_capacity;
    slot_table table;
    slot_table next; /* twice as large, and being made ready: first cleared, then filled */
    size_t cleared, filled;
} unit_index;

static inline unit_entry *entry_at(const unit_index *index, size_t number) {
    return &index->pages[number / ENTRIES_A_PAGE][number % ENTRIES_A_PAGE];
}

/* The entry's number, or NO_ENTRY. */
uint32_t entry_find(const unit_index *index, const unit_key *key);
/* entry_find for each key, with the waits for memory overlapped. */
void entries_find(const unit_index *index, const unit_key *keys, size_t count, uint32_t *numbers);
/* For a new key. False when out of memory. */
bool entry_add(unit_index *index, arena *memory, const unit_key *key, uint32_t group, uint32_t place);

/* The number of the first entry of this entry's unit, which stands for the unit. */
uint32_t unit_of_entry(const unit_index *index, uint32_t number);

/* Gives back the memory that finds entries. The entries themselves stay. */
void unit_index_close(unit_index *index, arena *memory);
/* Gives back the entries too. Only `count` stays. */
void unit_index_release(unit_index *index, arena *memory);

#endif
