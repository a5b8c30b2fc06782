#include "table/subtotals.h"

#include <math.h>

#include "base/growth.h"
#include "base/hash.h"

typedef struct counted_row {
    double successes, trials;
    uint64_t position;
    uint64_t group_hash;
} counted_row;

/* One for each row, and 0 for an empty cell. */
typedef struct label_hashes {
    uint64_t *items;
    size_t count, capacity;
} label_hashes;

/* ---- The rows ---- */

static uint64_t hash_of(cell label, size_t column) {
    uint64_t seed = hash_seed() + column + 1;
    if (label.form == CELL_NUMBER) return XXH3_64bits_withSeed(&label.number, sizeof label.number, seed);
    label = cell_trimmed(label);
    return label.length > 0 ? XXH3_64bits_withSeed(label.text, label.length, seed) : 0;
}

/* Lists the rows of the batch that it adds. */
static bool add_rows(subtotals_watch *self, arena *memory, const trial_rows *rows, uint16_t *added) {
    const row_batch *batch = rows->batch;
    counted_row *kept =
        arena_reserve(memory, self->rows, &self->capacity, self->count + batch->count + 1, sizeof *kept);
    if (!kept) return false;
    self->rows = kept;
    for (size_t row = 0; row < batch->count; row++) {
        if (batch->left_out[row] || trials_at(rows, row) == 0) continue;
        double frequency = frequency_at(rows, row);
        uint64_t group_hash = XXH3_64bits_withSeed(&rows->groups[row], sizeof *rows->groups, hash_seed());
        kept[self->count++] = (counted_row){frequency * rows->successes[row], frequency * trials_at(rows, row),
                                            row_position(batch->block, row), group_hash};
        *added++ = (uint16_t)row;
    }
    return true;
}

bool subtotals_take(subtotals_watch *self, arena *memory, const trial_rows *rows, const cell *const *labels,
                    size_t column_count) {
    if (self->count > MOST_ROWS_WITH_SUBTOTALS) return true;
    uint16_t added[BLOCK_ROWS] = {0};
    size_t first = self->count;
    self->columns = grown_with_zeros(memory, self->columns, &self->column_count, &self->column_capacity, column_count,
                                     sizeof *self->columns);
    if (arena_exhausted(memory) || !add_rows(self, memory, rows, added)) return false;
    for (size_t i = 0; i < column_count && first < self->count; i++) {
        label_hashes *column = &self->columns[i];
        column->items = grown_with_zeros(memory, column->items, &column->count, &column->capacity, self->count,
                                         sizeof *column->items);
        if (!column->items) return false;
        for (size_t row = first; row < self->count; row++)
            column->items[row] = hash_of(labels[i][added[row - first]], i);
    }
    return true;
}

/* ---- Sections ---- */

typedef struct {
    double successes, trials;
    const counted_row *largest;
    size_t rows;
    bool rates_differ;
} section;

/* One way to divide the rows. */
typedef struct {
    const subtotals_watch *table;
    uint64_t *keys;    /* of each row's section */
    uint32_t *numbers; /* a hash table, of 1 plus the first row with each key */
    size_t slot_count; /* a power of two */
    section *sections; /* by their first rows; the rest have no rows */
    size_t section_count;
} division;

static void divide(division *self) {
    const counted_row *rows = self->table->rows;
    memset(self->numbers, 0, self->slot_count * sizeof *self->numbers);
    self->section_count = 0;
    for (size_t row = 0; row < self->table->count; row++) {
        size_t slot = self->keys[row] & (self->slot_count - 1);
        while (self->numbers[slot] && self->keys[self->numbers[slot] - 1] != self->keys[row])
            slot = (slot + 1) & (self->slot_count - 1);
        self->sections[row] = (section){.largest = &rows[row]};
        if (!self->numbers[slot]) self->numbers[slot] = (uint32_t)row + 1;
        section *own = &self->sections[self->numbers[slot] - 1];
        self->section_count += own->rows++ == 0;
        own->successes += rows[row].successes;
        own->trials += rows[row].trials;
        own->rates_differ |= rows[row].successes * own->largest->trials != own->largest->successes * rows[row].trials;
        if (rows[row].trials > own->largest->trials) own->largest = &rows[row];
    }
}

/* A single matching sum may be chance, and so may sums of a few trials. Rows that all have one rate are taken for a
 * planned split, such as 2:1:1, and not for a subtotal and its parts. */
static bool has_subtotals(const division *self) {
    enum { LEAST_SUMS = 2, LEAST_TRIALS = 10 };
    size_t sums = 0;
    for (const section *each = self->sections; each < self->sections + self->table->count; each++) {
        if (each->rows < 2) continue;
        if (each->successes != 2 * each->largest->successes || each->trials != 2 * each->largest->trials) return false;
        sums += each->rates_differ && each->largest->trials >= LEAST_TRIALS;
    }
    return sums >= LEAST_SUMS;
}

/* Makes the column a part of the keys, or with -1 takes it out again. */
static void add_to_keys(division *self, size_t column, int sign) {
    const label_hashes *labels = &self->table->columns[column];
    for (size_t row = 0; row < labels->count; row++) self->keys[row] += (uint64_t)sign * labels->items[row];
}

static bool divides_at_subtotals(division *self, size_t column, int sign) {
    add_to_keys(self, column, sign);
    divide(self);
    add_to_keys(self, column, -sign);
    return has_subtotals(self);
}

/* A column that gives most rows a section of their own, such as a rate, does not count among "all but one". */
static bool search(division *self, bool *repeats) {
    const subtotals_watch *table = self->table;
    for (size_t row = 0; row < table->count; row++) self->keys[row] = table->rows[row].group_hash;
    divide(self);
    if (has_subtotals(self)) return true;
    if (self->section_count == table->count) return false;
    size_t repeating = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        if (divides_at_subtotals(self, i, 1)) return true;
        repeats[i] = 2 * self->section_count <= table->count;
        repeating += repeats[i];
    }
    if (repeating < 2) return false;
    for (size_t i = 0; i < table->column_count; i++)
        if (repeats[i]) add_to_keys(self, i, 1);
    for (size_t i = 0; i < table->column_count; i++)
        if (repeats[i] && divides_at_subtotals(self, i, -1)) return true;
    return false;
}

static count_list largest_rows(const division *found, arena *memory) {
    uint64_t *positions = arena_alloc(memory, found->section_count * sizeof *positions);
    size_t count = 0;
    for (size_t row = 0; positions && row < found->table->count; row++)
        if (found->sections[row].rows > 1) positions[count++] = found->sections[row].largest->position;
    return (count_list){positions, count};
}

count_list subtotals_find(subtotals_watch *self, arena *memory) {
    enum { LEAST_ROWS = 6 };
    count_list found = {0};
    if (self->count >= LEAST_ROWS && self->count <= MOST_ROWS_WITH_SUBTOTALS) {
        division way = {self, .slot_count = 1};
        while (way.slot_count < 2 * self->count) way.slot_count *= 2;
        way.keys = arena_resize(memory, NULL, self->count * sizeof *way.keys);
        way.numbers = arena_resize(memory, NULL, way.slot_count * sizeof *way.numbers);
        way.sections = arena_resize(memory, NULL, self->count * sizeof *way.sections);
        bool *repeats = arena_zeroed(memory, self->column_count + 1, sizeof *repeats);
        if (!arena_exhausted(memory) && search(&way, repeats)) found = largest_rows(&way, memory);
        arena_release(memory, way.keys);
        arena_release(memory, way.numbers);
        arena_release(memory, way.sections);
    }
    for (size_t i = 0; i < self->column_count; i++) self->columns[i].count = 0;
    self->count = 0;
    return found;
}
