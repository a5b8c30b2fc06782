#include "aggregate/unit_tallies.h"

#include <inttypes.h>
#include <math.h>

#include "aggregate/unit_keys.h"
#include "base/growth.h"
#include "base/sizes.h"

enum { FIRST_UNITS = 4, MANY_UNITS = 1 << 20 };

unit_tallies *unit_tallies_new(const table_reading *reading) {
    const table_spec *spec = reading->source.spec;
    column_list columns = unit_columns(&reading->roles);
    bool are_named = columns.count > 0, needs_counts = spec->reduces || spec->largest_k > 0;
    unit_tallies *self = arena_alloc(reading->source.memory, sizeof *self);
    if (!self) return NULL;
    *self = (unit_tallies){
        .source = &reading->source,
        .columns = columns,
        .outcomes = role_column(&reading->roles, ROLE_OUTCOME),
        .largest_k = spec->largest_k,
        .keeps_weights = spec_has(spec, ROLE_WEIGHT) && needs_counts,
        .keeps_copies = !are_named && spec_has(spec, ROLE_FREQUENCY),
        .keeps_strata = (spec_has(spec, ROLE_STRATUM) || spec_has(spec, ROLE_TIME)) && spec->reduces,
        .keeps_roundings = are_named && spec_has(spec, ROLE_WEIGHT) && !needs_counts,
        .keeps_names = are_named && spec->largest_k > 0,
    };
    return self;
}

const char *too_few_trials(arena *memory, double trials, uint64_t largest_k) {
    return phrase(memory,
                  "has %.0f trial%s, and pass_at has %" PRIu64 "; ask for no k above the fewest trials of any unit",
                  trials, trials == 1 ? "" : "s", largest_k);
}

/* The rows of a batch, with the keys that have been read already. */
typedef struct {
    const trial_rows *rows;
    const int32_t *groups, *strata;
} keyed_rows;

/* A row with no trials makes no unit, except with `pass_at`, which must refuse such a unit. */
static bool is_used(const unit_tallies *self, const trial_rows *rows, size_t row) {
    return !rows->batch->left_out[row] && (trials_at(rows, row) > 0 || self->largest_k > 0);
}

/* ---- The tallies ---- */

static bool add_groups(unit_tallies *self, size_t count) {
    group_units *groups = grown_with_zeros(self->source->memory, self->groups, &self->group_count,
                                           &self->group_capacity, count, sizeof *groups);
    if (groups) self->groups = groups;
    return groups != NULL;
}

/* A small array is copied as it grows, and each copy leaves a gap in the heap, so it takes few steps. A large one grows
 * in place, and there spare room is what costs. */
static size_t next_capacity(size_t capacity) {
    if (capacity == 0) return FIRST_UNITS;
    return capacity < MANY_UNITS ? 2 * capacity : capacity + capacity / 4;
}

static bool make_room(const unit_tallies *self, group_units *group) {
    arena *memory = self->source->memory;
    size_t capacity = next_capacity(group->capacity);
    group->units = arena_resize(memory, group->units, capacity * sizeof *group->units);
    if (self->keeps_weights) group->weights = arena_resize(memory, group->weights, capacity * sizeof *group->weights);
    if (self->keeps_copies) group->copies = arena_resize(memory, group->copies, capacity * sizeof *group->copies);
    if (self->keeps_strata) group->strata = arena_resize(memory, group->strata, capacity * sizeof *group->strata);
    if (self->keeps_roundings)
        group->roundings = arena_resize(memory, group->roundings, capacity * sizeof *group->roundings);
    if (arena_exhausted(memory)) return false;
    group->capacity = capacity;
    return true;
}

/* Adds an empty tally at the end of the row's group. */
static bool add_tally(unit_tallies *self, const keyed_rows *keyed, size_t row) {
    if (!add_groups(self, (size_t)keyed->groups[row] + 1)) return false;
    group_units *group = &self->groups[keyed->groups[row]];
    if (group->count == group->capacity && !make_room(self, group)) return false;
    size_t place = group->count++;
    group->units[place] = (bern_unit){0};
    if (self->keeps_weights) group->weights[place] = keyed->rows->weights[row];
    if (self->keeps_copies) group->copies[place] = (uint64_t)frequency_at(keyed->rows, row);
    if (self->keeps_strata) group->strata[place] = keyed->strata[row];
    if (self->keeps_roundings) group->roundings[place] = (bern_unit){0};
    return true;
}

static inline bern_unit tally_of_row(const unit_tallies *self, const trial_rows *rows, size_t row) {
    double times = self->keeps_copies ? 1 : frequency_at(rows, row);
    if (rows->weights && !self->keeps_weights) times *= rows->weights[row];
    return (bern_unit){times * rows->successes[row], times * trials_at(rows, row)};
}

/* What `sum + term` loses to rounding, exactly (Knuth's two-sum). These losses add up with no loss of their own, unless
 * a unit's sum times its rows is over 2^53 times its least weight. */
static double rounding_of(double sum, double term) {
    double rounded = sum + term, term_part = rounded - sum, sum_part = rounded - term_part;
    return (sum - sum_part) + (term - term_part);
}

static inline void add_to_unit(group_units *group, size_t place, bern_unit added) {
    bern_unit *unit = &group->units[place];
    if (group->roundings) {
        group->roundings[place].successes += rounding_of(unit->successes, added.successes);
        group->roundings[place].trials += rounding_of(unit->trials, added.trials);
    }
    unit->successes += added.successes;
    unit->trials += added.trials;
}

void units_settle(unit_tallies *self, group_units *group) {
    if (!group->roundings) return;
    for (size_t i = 0; i < group->count; i++) {
        bern_unit *unit = &group->units[i];
        unit->trials += group->roundings[i].trials;
        unit->successes = fmin(unit->trials, unit->successes + group->roundings[i].successes);
    }
    arena_release(self->source->memory, group->roundings);
    group->roundings = NULL;
}

/* ---- Pooling equal units ---- */

enum { POOLED_TRIALS = 32 }; /* units of fewer trials are pooled */

bool units_pool(unit_tallies *self, group_units *group) {
    uint64_t pooled[POOLED_TRIALS][POOLED_TRIALS] = {0};
    size_t large = 0;
    for (size_t i = 0; i < group->count; i++) {
        bern_unit unit = group->units[i];
        if (unit.trials < POOLED_TRIALS) {
            pooled[(int)unit.trials][(int)unit.successes] += group->copies ? group->copies[i] : 1;
            continue;
        }
        if (group->copies) group->copies[large] = group->copies[i];
        group->units[large++] = unit;
    }
    if (!group->copies) {
        size_t most = lesser(group->count, large + (size_t)POOLED_TRIALS * POOLED_TRIALS);
        group->copies = arena_resize(self->source->memory, NULL, most * sizeof *group->copies);
        if (!group->copies) return false;
        for (size_t i = 0; i < large; i++) group->copies[i] = 1;
    }
    group->count = large;
    for (int trials = 0; trials < POOLED_TRIALS; trials++) {
        for (int successes = 0; successes <= trials; successes++) {
            if (pooled[trials][successes] == 0) continue;
            group->copies[group->count] = pooled[trials][successes];
            group->units[group->count++] = (bern_unit){successes, trials};
        }
    }
    return true;
}

/* ---- Rows as units ---- */

static bool check_row_trials(const unit_tallies *self, const trial_rows *rows, size_t row) {
    return !self->outcomes || trials_at(rows, row) >= (double)self->largest_k ||
           column_refuse(self->outcomes, rows->batch, row, PROBLEM_INVALID_VALUE,
                         phrase(self->source->memory, "is in a row, and so a unit, that %s",
                                too_few_trials(self->source->memory, trials_at(rows, row), self->largest_k)));
}

static void take_rows(unit_tallies *self, const keyed_rows *keyed) {
    const trial_rows *rows = keyed->rows;
    for (size_t row = 0; row < rows->batch->count; row++) {
        if (!is_used(self, rows, row)) continue;
        if (!check_row_trials(self, rows, row) || !add_tally(self, keyed, row)) {
            batch_stop_at(rows->batch, row);
            return;
        }
        group_units *group = &self->groups[keyed->groups[row]];
        group->units[group->count - 1] = tally_of_row(self, rows, row);
    }
}

/* ---- Units with names ---- */

const char *unit_name(const unit_tallies *self, uint32_t first_entry) {
    size_t unit = 0;
    for (uint32_t number = 0; number < first_entry; number++)
        if (unit_of_entry(&self->index, number) == number) unit++;
    return unit_names_at(&self->names, unit);
}

/* The new entry's number. NO_ENTRY after cutting the batch short. */
static uint32_t add_entry(unit_tallies *self, const keyed_rows *keyed, size_t row, const unit_key *key) {
    row_batch *batch = keyed->rows->batch;
    if (self->index.count == MOST_ENTRIES) {
        column_refuse(self->columns.items[0], batch, row, PROBLEM_TOO_LARGE,
                      "takes the units past a billion, the most that a request may have");
        return NO_ENTRY;
    }
    uint32_t group = (uint32_t)keyed->groups[row];
    if (add_tally(self, keyed, row) &&
        entry_add(&self->index, self->source->memory, key, group, (uint32_t)self->groups[group].count - 1))
        return (uint32_t)self->index.count - 1;
    batch_stop_at(batch, row);
    return NO_ENTRY;
}

/* For a row whose text found no unit: its unit's first entry. NO_ENTRY if the row is not used, or was refused. */
static uint32_t decode_unit(unit_tallies *self, const keyed_rows *keyed, size_t row, unit_key *key) {
    row_batch *batch = keyed->rows->batch;
    if (!unit_key_decoded(self->columns, batch, row, key) || !is_used(self, keyed->rows, row)) return NO_ENTRY;
    uint32_t number = entry_find(&self->index, key);
    if (number != NO_ENTRY) return number;
    char name[UNIT_NAME_BYTES];
    if (self->keeps_names &&
        !unit_names_add(&self->names, self->source->memory, name, unit_name_in(self->columns, batch, row, name))) {
        batch_stop_at(batch, row);
        return NO_ENTRY;
    }
    self->unit_count++;
    return add_entry(self, keyed, row, key);
}

/* Gives each row the first entry of its unit, or NO_ENTRY if it is not used. */
static void find_units(unit_tallies *self, const keyed_rows *keyed, uint32_t *numbers) {
    const row_batch *batch = keyed->rows->batch;
    unit_key keys[BLOCK_ROWS];
    unit_keys_as_spelled(self->columns, batch, keys);
    entries_find(&self->index, keys, batch->count, numbers);
    for (size_t row = 0; row < batch->count; row++) {
        if (numbers[row] == NO_ENTRY)
            numbers[row] = decode_unit(self, keyed, row, &keys[row]);
        else if (!is_used(self, keyed->rows, row))
            numbers[row] = NO_ENTRY;
    }
}

/* Gives each row the place of its tally. Where its unit began in another group, its number moves on to the unit's entry
 * in its own. */
static void find_places(unit_tallies *self, const keyed_rows *keyed, uint32_t *numbers, uint32_t *places) {
    const row_batch *batch = keyed->rows->batch;
    unit_key keys[BLOCK_ROWS];
    uint32_t found[BLOCK_ROWS], moved[BLOCK_ROWS];
    size_t count = 0;
    for (uint32_t row = 0, rows = (uint32_t)batch->count; row < rows; row++) {
        if (numbers[row] == NO_ENTRY) continue;
        const unit_entry *first = entry_at(&self->index, numbers[row]);
        places[row] = first->place;
        __builtin_prefetch(&self->groups[first->group].units[first->place]);
        if (first->group == keyed->groups[row]) continue;
        key_in_group(numbers[row], (uint32_t)keyed->groups[row], &keys[count]);
        moved[count++] = row;
    }
    if (count == 0) return;
    entries_find(&self->index, keys, count, found);
    for (size_t i = 0; i < count && moved[i] < batch->count; i++) {
        if (found[i] == NO_ENTRY) found[i] = entry_find(&self->index, &keys[i]);
        if (found[i] == NO_ENTRY) found[i] = add_entry(self, keyed, moved[i], &keys[i]);
        if (found[i] == NO_ENTRY) return;
        const unit_entry *own = entry_at(&self->index, found[i]);
        numbers[moved[i]] = found[i];
        places[moved[i]] = own->place;
        __builtin_prefetch(&self->groups[own->group].units[own->place]);
    }
}

static bool refuse_unit(const unit_tallies *self, row_batch *batch, size_t row, const char *complaint) {
    char name[UNIT_NAME_BYTES];
    size_t length = unit_name_in(self->columns, batch, row, name);
    return column_refuse(self->columns.items[0], batch, row, PROBLEM_INVALID_VALUE,
                         phrase(self->source->memory, "is \"%.*s\", %s", (int)length, name, complaint));
}

static bool check_period(const unit_tallies *self, const keyed_rows *keyed, size_t row, uint32_t number) {
    const unit_entry *own = entry_at(&self->index, number);
    row_batch *batch = keyed->rows->batch;
    if (unit_of_entry(&self->index, number) != number)
        return refuse_unit(self, batch, row,
                           "a unit that lies in another group too; time needs groups that share no unit, so leave it "
                           "out, or follow one group at a time with where");
    int32_t period = self->groups[own->group].strata[own->place];
    return period == keyed->strata[row] ||
           periods_may_be_one(self->periods, period, keyed->strata[row], row_position(batch->block, row)) ||
           refuse_unit(self, batch, row, UNIT_IN_TWO_PERIODS);
}

/* A unit that counts as one trial has one weight, and lies in one stratum or period of one group. */
static bool check_unit(const unit_tallies *self, const keyed_rows *keyed, size_t row, uint32_t number) {
    const unit_entry *own = entry_at(&self->index, number);
    const group_units *group = &self->groups[own->group];
    row_batch *batch = keyed->rows->batch;
    if (self->keeps_weights && group->weights[own->place] != keyed->rows->weights[row])
        return refuse_unit(self, batch, row,
                           "a unit that has another weight in an earlier row; with reduce or pass_at, give all of a "
                           "unit's rows one weight");
    if (self->periods && self->keeps_strata) return check_period(self, keyed, row, number);
    if (self->keeps_strata && unit_of_entry(&self->index, number) != number)
        return refuse_unit(self, batch, row,
                           "a unit that lies in another group too; strata need groups that share no unit, so leave "
                           "strata out: cluster alone compares such groups unit by unit");
    if (self->keeps_strata && group->strata[own->place] != keyed->strata[row])
        return refuse_unit(self, batch, row,
                           "a unit that lies in another stratum too; name strata that hold whole units, or send "
                           "model=logistic with cluster, and the strata among its features");
    return true;
}

static void take_named(unit_tallies *self, const keyed_rows *keyed) {
    const row_batch *batch = keyed->rows->batch;
    uint32_t numbers[BLOCK_ROWS], places[BLOCK_ROWS] = {0};
    find_units(self, keyed, numbers);
    find_places(self, keyed, numbers, places);
    if (arena_exhausted(self->source->memory)) {
        batch_stop_at(keyed->rows->batch, 0);
        return;
    }
    if (self->keeps_weights || self->keeps_strata)
        for (size_t row = 0; row < batch->count; row++)
            if (numbers[row] != NO_ENTRY)
                check_unit(self, keyed, row, numbers[row]); /* which may cut the batch short */
    for (size_t row = 0; row < batch->count; row++)
        if (numbers[row] != NO_ENTRY)
            add_to_unit(&self->groups[keyed->groups[row]], places[row], tally_of_row(self, keyed->rows, row));
}

/* ---- Both ---- */

void units_take(unit_tallies *self, const trial_rows *rows, const int32_t *strata) {
    keyed_rows keyed = {rows, rows->groups, strata};
    if (self->columns.count > 0)
        take_named(self, &keyed);
    else
        take_rows(self, &keyed);
}

bool units_finish(unit_tallies *self, size_t group_count) {
    unit_index_close(&self->index, self->source->memory);
    return add_groups(self, group_count);
}
