#include "api/clusters/unit_tallies.h"

#include <inttypes.h>
#include <unistr.h>

#include "api/clusters/growth.h"

enum { KEPT_NAME_BYTES = 40, NAME_PAGE_BYTES = 16 << 10 };

/* In quotes, a marker such as "NA" is a name. It is salted, so that the bare marker does not find it. */
enum { SALT_ORDINARY, SALT_MARKER };

unit_tallies *unit_tallies_new(const table_reading *reading) {
    const settings *asked = reading->source.asked;
    table_column *column = role_column(&reading->roles, ROLE_CLUSTER);
    if (column && is_row_as_unit(column)) column = NULL;
    unit_tallies *self = arena_alloc(reading->source.memory, sizeof *self);
    if (!self) return NULL;
    *self = (unit_tallies){
        .source = &reading->source,
        .column = column,
        .keeps_weights = asked->weight && (asked->given & (FIELD(REDUCE) | FIELD(PASS_AT))),
        .keeps_copies = !column && asked->frequency,
        .keeps_strata = asked->strata.count > 0 && (asked->given & FIELD(REDUCE)),
        .keeps_names = column && asked->pass_at.count > 0,
        .outcomes = role_column(&reading->roles, ROLE_OUTCOME),
    };
    for (size_t i = 0; i < asked->pass_at.count; i++)
        if (asked->pass_at.items[i] > self->largest_k) self->largest_k = asked->pass_at.items[i];
    return self;
}

const char *too_few_trials(const unit_tallies *self, double trials) {
    return phrase(self->source->memory,
                  "has %.0f trial%s, and pass_at has %" PRIu64 "; ask for no k above the fewest trials of any unit",
                  trials, trials == 1 ? "" : "s", self->largest_k);
}

/* The rows of a batch, with the keys that have been read already. */
typedef struct {
    const trial_rows *rows;
    const int32_t *groups, *strata;
} keyed_rows;

static double trials_at(const trial_rows *rows, size_t row) { return rows->trials ? rows->trials[row] : 1; }

/* A unit with no trials is none, but for `pass_at`, which must refuse it. */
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

static bool make_room(const unit_tallies *self, group_units *group) {
    arena *memory = self->source->memory;
    size_t capacity = group->capacity + group->capacity / 4 + 4;
    group->units = arena_resize(memory, group->units, capacity * sizeof *group->units);
    if (self->keeps_weights) group->weights = arena_resize(memory, group->weights, capacity * sizeof *group->weights);
    if (self->keeps_copies) group->copies = arena_resize(memory, group->copies, capacity * sizeof *group->copies);
    if (self->keeps_strata) group->strata = arena_resize(memory, group->strata, capacity * sizeof *group->strata);
    group->capacity = capacity;
    return !arena_exhausted(memory);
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
    return true;
}

static void add_trials(const unit_tallies *self, const trial_rows *rows, size_t row, bern_unit *unit) {
    double times = self->keeps_copies ? 1 : frequency_at(rows, row);
    if (rows->weights && !self->keeps_weights) times *= rows->weights[row];
    unit->successes += times * rows->successes[row];
    unit->trials += times * trials_at(rows, row);
}

/* ---- Rows as units ---- */

static bool check_row_trials(const unit_tallies *self, const trial_rows *rows, size_t row) {
    return !self->outcomes || trials_at(rows, row) >= (double)self->largest_k ||
           column_refuse(self->outcomes, rows->batch, row, PROBLEM_INVALID_VALUE,
                         phrase(self->source->memory, "is in a row, and so a unit, that %s",
                                too_few_trials(self, trials_at(rows, row))));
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
        add_trials(self, rows, row, &group->units[group->count - 1]);
    }
}

/* ---- Units with names ---- */

/* Pages, and not one array, which would leave its outgrown copies in the heap. */
struct name_page {
    struct name_page *earlier;
    size_t first_unit, length;
    char names[NAME_PAGE_BYTES]; /* each ends in NUL */
};

static bool keep_name(unit_tallies *self, const cell_text *seen) {
    struct name_page *page = self->names;
    if (!page || page->length + KEPT_NAME_BYTES + sizeof "..." > NAME_PAGE_BYTES) {
        page = arena_resize(self->source->memory, NULL, sizeof *page);
        if (!page) return false;
        *page = (struct name_page){.earlier = self->names, .first_unit = self->unit_count};
        self->names = page;
    }
    size_t length = seen->length < KEPT_NAME_BYTES ? seen->length : KEPT_NAME_BYTES;
    const uint8_t *cut_character = u8_check((const uint8_t *)seen->text, length);
    if (cut_character) length = (size_t)((const char *)cut_character - seen->text);
    char *name = page->names + page->length;
    memcpy(name, seen->text, length);
    if (length < seen->length) memcpy(name + length, "...", sizeof "...");
    page->length += strlen(name) + 1;
    return true;
}

const char *unit_name(const unit_tallies *self, uint32_t first_cell) {
    size_t unit = 0;
    for (uint32_t number = 0; number < first_cell; number++)
        if (unit_of_cell(&self->index, number) == number) unit++;
    const struct name_page *page = self->names;
    while (page->first_unit > unit) page = page->earlier;
    const char *name = page->names;
    for (size_t passed = page->first_unit; passed < unit; passed++) name += strlen(name) + 1;
    return name;
}

/* The new cell's number. NO_CELL after cutting the batch short. */
static uint32_t add_cell(unit_tallies *self, const keyed_rows *keyed, size_t row, cell_key key) {
    uint32_t group = (uint32_t)keyed->groups[row];
    if (self->index.count == MOST_CELLS)
        column_refuse(self->column, keyed->rows->batch, row, PROBLEM_TOO_LARGE,
                      "takes the units past a billion, the most that a request may have");
    else if (add_tally(self, keyed, row) && cell_add(&self->index, self->source->memory,
                                                     (unit_cell){key, group, (uint32_t)self->groups[group].count - 1}))
        return (uint32_t)self->index.count - 1;
    batch_stop_at(keyed->rows->batch, row);
    return NO_CELL;
}

/* Of the text as it stands, which finds a unit only if it is a name that has been accepted before. */
static void key_as_spelled(const cell *value, cell_key *key) {
    if (value->form == CELL_NUMBER) {
        printed_number printed = number_text(value->number);
        key_of_name(printed.text, strlen(printed.text), SALT_ORDINARY, key);
    } else {
        key_of_name(value->length > 0 ? value->text : "", value->length, SALT_ORDINARY, key);
    }
}

/* Decodes a cell that found no unit, and gives its unit's first cell. NO_CELL if the row is not used, or was refused.
 */
static uint32_t decode_unit(unit_tallies *self, const keyed_rows *keyed, size_t row) {
    row_batch *batch = keyed->rows->batch;
    cell_text seen;
    if (!column_look(self->column, batch, row, &seen)) return NO_CELL;
    if (label_is_missing(self->column, &seen)) {
        int32_t meaning = column_missing_meaning(self->column, seen.marker, seen.text, seen.length);
        if (meaning == MEANING_REFUSED)
            batch_stop_at(batch, row);
        else
            column_leave_out(self->column, batch, row, meaning);
        return NO_CELL;
    }
    if (!label_check(self->column, batch, row, &seen) || !is_used(self, keyed->rows, row)) return NO_CELL;
    cell_key key;
    key_of_name(seen.text, seen.length, seen.marker == NOT_MISSING ? SALT_ORDINARY : SALT_MARKER, &key);
    uint32_t number = cell_find(&self->index, &key);
    if (number != NO_CELL) return number;
    if (self->keeps_names && !keep_name(self, &seen)) {
        batch_stop_at(batch, row);
        return NO_CELL;
    }
    self->unit_count++;
    return add_cell(self, keyed, row, key);
}

/* Gives each row the first cell of its unit, or NO_CELL if it is not used. */
static void find_units(unit_tallies *self, const keyed_rows *keyed, uint32_t *numbers) {
    const row_batch *batch = keyed->rows->batch;
    const cell *cells = column_cells(self->column, batch);
    cell_key keys[BLOCK_ROWS];
    for (size_t row = 0; row < batch->count; row++) key_as_spelled(&cells[row], &keys[row]);
    cells_find(&self->index, keys, batch->count, numbers);
    for (size_t row = 0; row < batch->count; row++) {
        if (numbers[row] == NO_CELL)
            numbers[row] = decode_unit(self, keyed, row);
        else if (!is_used(self, keyed->rows, row))
            numbers[row] = NO_CELL;
    }
}

/* Moves the rows whose unit began in another group on to its cell in their own. */
static void find_further_cells(unit_tallies *self, const keyed_rows *keyed, uint32_t *numbers) {
    const row_batch *batch = keyed->rows->batch;
    cell_key keys[BLOCK_ROWS];
    uint32_t found[BLOCK_ROWS], moved[BLOCK_ROWS];
    size_t count = 0;
    for (uint32_t row = 0; row < batch->count; row++) {
        uint32_t group = (uint32_t)keyed->groups[row];
        if (numbers[row] == NO_CELL || self->index.cells[numbers[row]].group == group) continue;
        key_in_group(numbers[row], group, &keys[count]);
        moved[count++] = row;
    }
    if (count == 0) return;
    cells_find(&self->index, keys, count, found);
    for (size_t i = 0; i < count && moved[i] < batch->count; i++) {
        if (found[i] == NO_CELL) found[i] = cell_find(&self->index, &keys[i]);
        numbers[moved[i]] = found[i] != NO_CELL ? found[i] : add_cell(self, keyed, moved[i], keys[i]);
    }
}

static bool refuse_unit(const unit_tallies *self, row_batch *batch, size_t row, const char *complaint) {
    cell_text seen;
    return column_look(self->column, batch, row, &seen) &&
           column_refuse(self->column, batch, row, PROBLEM_INVALID_VALUE,
                         phrase(self->source->memory, "is %s, %s", cell_shown(self->column, &seen), complaint));
}

/* A unit that counts as one trial has one weight, and lies in one stratum of one group. */
static bool check_unit(const unit_tallies *self, const keyed_rows *keyed, size_t row, uint32_t number) {
    const unit_cell *own = &self->index.cells[number];
    const group_units *group = &self->groups[own->group];
    row_batch *batch = keyed->rows->batch;
    if (self->keeps_weights && group->weights[own->place] != keyed->rows->weights[row])
        return refuse_unit(self, batch, row,
                           "a unit that has another weight in an earlier row; with reduce or pass_at, give all of a "
                           "unit's rows one weight");
    if (self->keeps_strata && unit_of_cell(&self->index, number) != number)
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
    uint32_t numbers[BLOCK_ROWS];
    bern_unit *units[BLOCK_ROWS];
    find_units(self, keyed, numbers);
    find_further_cells(self, keyed, numbers);
    if (arena_exhausted(self->source->memory)) {
        batch_stop_at(keyed->rows->batch, 0);
        return;
    }
    bool has_checks = self->keeps_weights || self->keeps_strata;
    for (size_t row = 0; row < batch->count; row++) {
        units[row] = NULL;
        if (numbers[row] == NO_CELL || (has_checks && !check_unit(self, keyed, row, numbers[row]))) continue;
        const unit_cell *own = &self->index.cells[numbers[row]];
        units[row] = &self->groups[own->group].units[own->place];
        __builtin_prefetch(units[row]);
    }
    for (size_t row = 0; row < batch->count; row++)
        if (units[row]) add_trials(self, keyed->rows, row, units[row]);
}

/* ---- Both ---- */

void units_take(unit_tallies *self, const trial_rows *rows, const int32_t *groups, const int32_t *strata) {
    keyed_rows keyed = {rows, groups, strata};
    if (self->column)
        take_named(self, &keyed);
    else
        take_rows(self, &keyed);
}

void units_forget_successes(unit_tallies *self) {
    for (size_t group = 0; group < self->group_count; group++)
        for (size_t i = 0; i < self->groups[group].count; i++) self->groups[group].units[i].successes = 0;
}

bool units_finish(unit_tallies *self, size_t group_count) {
    cell_index_close(&self->index, self->source->memory);
    return add_groups(self, group_count);
}
