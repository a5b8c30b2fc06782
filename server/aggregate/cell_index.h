/* Finds the place of a unit's tally in a group, among tens of millions. It keeps no names, so a long one costs no more
 * than a short one, and it grows a little with each cell, so no call takes long. */
#ifndef AGGREGATE_CELL_INDEX_H
#define AGGREGATE_CELL_INDEX_H

#include <stdint.h>

#include "base/arena.h"
#include "base/hash.h"
#include "base/limits.h"

enum { MOST_CELLS = 1000000000, CELLS_A_PAGE = 4096 };
#define NO_CELL UINT32_MAX

/* A unit's first cell goes by 79 bits of the seeded hash of its name: among ten million units, the chance that any two
 * are taken for one is 1e-10. A cell in a further group has the number of that first cell as `unit`, and no `check`. */
typedef struct {
    uint32_t hash, unit, check;
} cell_key;

enum { CHECK_BITS = 15, GROUP_BITS = 17, NO_CHECK = 0, MOST_CHECK = (1 << CHECK_BITS) - 1 };
_Static_assert(MAX_GROUPS <= 1 << GROUP_BITS, "a cell holds the number of any group");

/* Keys with different salts differ. They are not returned, since twelve bytes in registers stall the processor. */
static inline void key_of_name(const char *name, size_t length, unsigned salt, cell_key *key) {
    XXH128_hash_t hash = XXH3_128bits_withSeed(name, length, hash_seed());
    uint32_t check = hash.high64 & MOST_CHECK;
    *key = (cell_key){(uint32_t)hash.low64, (uint32_t)(hash.low64 >> 32) + salt, check + (check == NO_CHECK)};
}

/* Makes the key of a name into that of a combination, which has this next part too. */
void key_extend(cell_key *key, const cell_key *part);
void key_in_group(uint32_t first_cell, uint32_t group, cell_key *key);

/* A key, and the place of its tally, in 16 bytes. */
typedef struct {
    uint32_t hash, unit, check : CHECK_BITS;
    uint32_t group : GROUP_BITS, place;
} unit_cell;
_Static_assert(sizeof(unit_cell) == 16, "`check` and `group` share one word");

/* Open addressing with linear probing. A slot is 0, or a cell's number plus one, under the bits of its hash that `mask`
 * leaves. */
typedef struct {
    uint32_t *slots, mask;
} slot_table;

/* Start from zeros. Cells are numbered in the order in which they were added. */
typedef struct {
    unit_cell **pages; /* one array would leave its outgrown copies in the heap; pages fill what other arrays leave */
    size_t count, page_capacity;
    slot_table table;
    slot_table next; /* twice as large, and being made ready: first cleared, then filled */
    size_t cleared, filled;
} cell_index;

static inline unit_cell *cell_at(const cell_index *index, size_t number) {
    return &index->pages[number / CELLS_A_PAGE][number % CELLS_A_PAGE];
}

/* The cell's number, or NO_CELL. */
uint32_t cell_find(const cell_index *index, const cell_key *key);
/* cell_find for each key, with the waits for memory overlapped. */
void cells_find(const cell_index *index, const cell_key *keys, size_t count, uint32_t *numbers);
/* For a new key. False when out of memory. */
bool cell_add(cell_index *index, arena *memory, const cell_key *key, uint32_t group, uint32_t place);

/* The number of the first cell of this cell's unit, which stands for the unit. */
uint32_t unit_of_cell(const cell_index *index, uint32_t number);

/* Gives back the memory that finds cells. The cells themselves stay. */
void cell_index_close(cell_index *index, arena *memory);
/* Gives back the cells too. Only `count` stays. */
void cell_index_release(cell_index *index, arena *memory);

#endif
