#include "table/periods.h"

#include <stdlib.h>

#include "table/time_cells.h"

enum {
    RECENT_BITS = 10,
    /* One month can have a key for each of its twelve ambiguous days, and for two more whose rows a time zone moves
     * into it. */
    MOST_KEYS_A_PERIOD = 16
};

/* The name of a key, as bytes. */
typedef struct {
    double starts[MOST_READINGS];
} period_key;

struct period_decoder {
    key_decoder base;
    time_cells cells;
    name_set keys;
    period_count counted;
    struct {
        bool found;
        row_place place;
    } split_unit[MOST_READINGS]; /* the first row of a unit that lies in two periods by that reading */
    period_list found;
    struct recent_key {
        row_ticks ticks;
        int32_t key_plus_one;
    } recent[1 << RECENT_BITS];
};

static period_key key_at(const period_decoder *self, size_t key) {
    period_key found;
    memcpy(&found, self->keys.names[key], sizeof found);
    return found;
}

/* ---- Limits ---- */

void period_count_add(period_count *count, const period_decoder *self, int32_t key) {
    period_key added = key_at(self, (size_t)key);
    if (added.starts[0] == added.starts[1])
        count->settled++;
    else
        count->ambiguous++;
}

size_t period_count_least(period_count count) {
    size_t of_ambiguous = count.ambiguous / MOST_KEYS_A_PERIOD;
    return count.settled > of_ambiguous ? count.settled : of_ambiguous;
}

static void suggest_longer(problem *fault, period_unit unit) {
    for (size_t longer = unit + 1; longer < PERIOD_COUNT; longer++)
        problem_remedy(fault, SET_TEXT("period", period_name(longer)));
}

void periods_suggest_longer(problem *fault, const period_list *periods) {
    if (periods->format) suggest_longer(fault, periods->unit);
}

void periods_refuse_too_many(const period_decoder *self, const char *what) {
    const table_column *column = self->cells.column;
    problem *fault = column->source->fault;
    bool are_numbers = self->cells.kind == TIMES_NUMBERS;
    problem_withdraw(fault);
    problem_record(fault, PROBLEM_TOO_LARGE, are_numbers ? "/time" : "/period",
                   "column \"%s\" brings the periods %s, the most that a request may have; %s", column_name(column),
                   what,
                   are_numbers ? "each plain number is a period, so if these count from 1970, send time_format=seconds "
                                 "or milliseconds, and otherwise fewer rows"
                               : "send a longer period, or fewer rows");
    fault->column = column_name(column);
    if (are_numbers)
        time_cells_suggest_format(&self->cells);
    else
        suggest_longer(fault, self->cells.unit);
}

static bool check_count(const period_decoder *self, size_t count) {
    if (count > MAX_PERIODS)
        periods_refuse_too_many(self, phrase(self->cells.column->source->memory, "to over %d", MAX_PERIODS));
    return count <= MAX_PERIODS;
}

/* ---- Rows ---- */

static __attribute__((noinline)) int32_t look_up_key(period_decoder *self, row_ticks ticks) {
    period_key wanted;
    for (size_t i = 0; i < MOST_READINGS; i++)
        wanted.starts[i] = self->cells.kind == TIMES_NUMBERS
                               ? ticks.number
                               : (double)period_start(self->cells.unit, ticks.by_reading[i]);
    size_t key = names_add(&self->keys, self->cells.column->source->memory, (const char *)&wanted, sizeof wanted);
    if (key == NO_NAME) return MEANING_REFUSED;
    if (key < self->base.count) return (int32_t)key;
    self->base.count++;
    period_count_add(&self->counted, self, (int32_t)key);
    return check_count(self, period_count_least(self->counted)) ? (int32_t)key : MEANING_REFUSED;
}

static void read_keys(key_decoder *decoder, table_column *column, row_batch *batch, int32_t *keys) {
    period_decoder *self = (period_decoder *)decoder;
    (void)column;
    row_ticks ticks[BLOCK_ROWS];
    time_cells_read(&self->cells, batch, ticks);
    for (size_t row = 0; row < batch->count; row++) {
        keys[row] = -1;
        if (batch->left_out[row]) continue;
        uint64_t hash = (uint64_t)ticks[row].by_reading[0] * UINT64_C(0x9e3779b97f4a7c15);
        struct recent_key *recent = &self->recent[hash >> (64 - RECENT_BITS)];
        if (!recent->key_plus_one || memcmp(recent->ticks.by_reading, ticks[row].by_reading, sizeof *ticks) != 0) {
            int32_t key = look_up_key(self, ticks[row]);
            if (key == MEANING_REFUSED) {
                batch_stop_at(batch, row);
                return;
            }
            *recent = (struct recent_key){ticks[row], key + 1};
        }
        keys[row] = recent->key_plus_one - 1;
    }
}

bool periods_may_be_one(period_decoder *self, int32_t key, int32_t other, uint64_t position) {
    period_key one = key_at(self, (size_t)key), another = key_at(self, (size_t)other);
    bool may_be_one = false;
    for (size_t i = 0; i < MOST_READINGS; i++) {
        may_be_one |= one.starts[i] == another.starts[i];
        if (one.starts[i] == another.starts[i] || self->split_unit[i].found) continue;
        self->split_unit[i].found = true;
        self->split_unit[i].place = source_place(self->cells.column->source, position);
    }
    return may_be_one;
}

/* ---- The end ---- */

static int by_value(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool list_periods(period_decoder *self, size_t reading) {
    arena *memory = self->cells.column->source->memory;
    size_t keys = self->keys.count, count = 0;
    double *starts = arena_alloc(memory, keys * sizeof *starts);
    uint32_t *places = arena_alloc(memory, keys * sizeof *places);
    if (!starts || !places) return false;
    for (size_t key = 0; key < keys; key++) starts[key] = key_at(self, key).starts[reading];
    qsort(starts, keys, sizeof *starts, by_value);
    for (size_t i = 0; i < keys; i++)
        if (i == 0 || starts[i] != starts[count - 1]) starts[count++] = starts[i];
    for (size_t key = 0; key < keys; key++) {
        double start = key_at(self, key).starts[reading];
        places[key] = (uint32_t)((double *)bsearch(&start, starts, count, sizeof *starts, by_value) - starts);
    }
    self->found = (period_list){
        count, starts, places, self->cells.unit, time_cells_format(&self->cells), self->cells.reader.utc_offset};
    return check_count(self, count);
}

static bool finish(key_decoder *decoder) {
    period_decoder *self = (period_decoder *)decoder;
    if (!time_cells_finish(&self->cells)) return false;
    size_t reading = self->cells.reader.first;
    if (!self->split_unit[reading].found) return list_periods(self, reading);
    return column_refuse_in(self->cells.column, self->split_unit[reading].place, PROBLEM_INVALID_VALUE,
                            "is the time of " UNIT_IN_TWO_PERIODS);
}

period_decoder *periods_new(table_column *column) {
    period_decoder *self = arena_zeroed(column->source->memory, 1, sizeof *self);
    if (!self) return NULL;
    self->base = (key_decoder){.read = read_keys, .finish = finish};
    return time_cells_start(&self->cells, column) ? self : NULL;
}

const char *period_phrase(arena *memory, const period_list *periods, size_t place) {
    double start = periods->starts[place];
    return phrase(memory, "%s",
                  periods->format ? period_text(periods->unit, (int64_t)start).text : number_text(start).text);
}

key_decoder *periods_as_decoder(period_decoder *self) { return &self->base; }

const period_list *periods_found(const period_decoder *self) { return &self->found; }
