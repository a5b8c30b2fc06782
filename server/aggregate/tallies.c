#include "aggregate/tallies.h"

#include "aggregate/period_tallies.h"

typedef struct {
    trial_sink base;
    const table_reading *reading;
    group_list groups;
    table_tallies kept;
    struct waiting {
        uint64_t outcomes, count;
    } * waiting;
    size_t count, capacity, waiting_capacity;
} tallies;

static bool add_groups(tallies *self, size_t count) {
    arena *memory = self->reading->source.memory;
    sample *samples = arena_reserve(memory, self->groups.samples, &self->capacity, count + 1, sizeof *samples);
    if (samples) self->groups.samples = samples;
    struct waiting *waiting = arena_reserve(memory, self->waiting, &self->waiting_capacity, count + 1, sizeof *waiting);
    if (waiting) self->waiting = waiting;
    for (; samples && waiting && self->count < count; self->count++) {
        samples[self->count] = (sample){0};
        waiting[self->count] = (struct waiting){0};
    }
    return samples && waiting;
}

static __attribute__((noinline)) void flush(tallies *self, size_t group) {
    bern_tally_add(&self->groups.samples[group].tally, &self->waiting[group].outcomes, self->waiting[group].count);
    self->waiting[group] = (struct waiting){0};
}

/* The outcomes wait until they fill a word, since a tally takes 64 in the time of one. */
static void add_outcomes(tallies *self, const trial_rows *rows) {
    const int32_t *groups = rows->groups;
    const row_batch *batch = rows->batch;
    struct waiting *all = self->waiting;
    for (size_t row = 0, count = batch->count; row < count; row++) {
        if (batch->left_out[row]) continue;
        struct waiting *waiting = &all[groups[row]];
        waiting->outcomes |= (uint64_t)(int64_t)rows->successes[row] << waiting->count;
        if (++waiting->count == 64) flush(self, (size_t)groups[row]);
    }
}

static void add_counts(tallies *self, const trial_rows *rows) {
    const int32_t *groups = rows->groups;
    for (size_t row = 0; row < rows->batch->count; row++) {
        if (rows->batch->left_out[row]) continue;
        bern_counts *counts = &self->groups.samples[groups[row]].tally.counts;
        double frequency = frequency_at(rows, row);
        counts->successes += (uint64_t)(frequency * rows->successes[row]);
        counts->trials += (uint64_t)(frequency * trials_at(rows, row));
    }
}

static void count_missing(tallies *self, const trial_rows *rows) {
    const int32_t *groups = rows->groups;
    for (size_t row = 0; row < rows->batch->count; row++) {
        if (!rows->batch->left_out[row]) continue;
        uint64_t *missing = groups[row] < 0 ? &self->groups.ungrouped : &self->groups.samples[groups[row]].missing;
        *missing += (uint64_t)frequency_at(rows, row);
        self->base.rows_used--;
    }
}

/* The columns of units are decoded last, since a unit is added as soon as it is read, and must not come from a row that
 * another column leaves out. */
static void take_by_keys(const table_tallies *kept, const trial_rows *rows, size_t group_count) {
    int32_t strata[BLOCK_ROWS];
    if (kept->strata) strata_read(kept->strata, rows->batch, group_count, strata);
    if (kept->units)
        units_take(kept->units, rows, strata);
    else if (kept->strata)
        strata_take(kept->strata, rows, strata);
}

static void take(trial_sink *sink, const trial_rows *rows) {
    tallies *self = (tallies *)sink;
    if (!add_groups(self, self->reading->groups.count)) batch_stop_at(rows->batch, 0);
    take_by_keys(&self->kept, rows, self->count);
    self->base.rows_used += rows->batch->count;
    if (rows->batch->any_left_out) count_missing(self, rows);
    if (rows->trials || rows->frequencies)
        add_counts(self, rows);
    else
        add_outcomes(self, rows);
}

static bool finish(trial_sink *sink) {
    tallies *self = (tallies *)sink;
    const table_reading *reading = self->reading;
    const table_source *source = &reading->source;
    const key_reader *keys = &reading->groups;
    if (self->count == 0)
        return refuse(source->fault, PROBLEM_NO_DATA, "/group_by",
                      "every row has a missing value in group_by, such as in column \"%s\"; name a column that gives "
                      "each row's group",
                      column_name(keys->columns.items[0]));
    bool listed = !spec_has_counts(source->spec);
    bool in_order = !reading->has_unordered_file && (!reading->samples || reading->samples->ordered);
    /* Rows that are sorted by unit or by stratum would fail the checks of order for that alone. */
    bool order_tells = in_order && !self->kept.units && !self->kept.strata;
    for (size_t i = 0; i < self->count; i++) {
        flush(self, i);
        self->groups.samples[i].listed = listed;
        self->groups.samples[i].ordered = listed && order_tells;
    }
    self->groups.names = keys->names;
    self->groups.labels = key_labels(keys);
    self->groups.labels_a_group = keys->columns.count;
    return (!self->kept.strata || keys_finish(&self->kept.strata->keys)) &&
           (!self->kept.units || units_finish(self->kept.units, self->count));
}

trial_sink *tallies_new(table_reading *reading) {
    tallies *self = arena_alloc(reading->source.memory, sizeof *self);
    if (!self) return NULL;
    *self = (tallies){.base = {.take = take, .finish = finish}, .reading = reading};
    const table_spec *spec = reading->source.spec;
    bool has_units = spec_has(spec, ROLE_CLUSTER) || spec_has(spec, ROLE_WEIGHT);
    self->kept.groups = &self->groups;
    if (reading->roles.of[ROLE_STRATUM].count > 0 || spec_has(spec, ROLE_TIME) ||
        (spec_has(spec, ROLE_TRIALS) && !has_units)) {
        self->kept.strata = strata_tallies_new(reading);
        if (!self->kept.strata) return NULL;
    }
    if (has_units) self->kept.units = unit_tallies_new(reading);
    if (self->kept.units && spec_has(spec, ROLE_TIME)) self->kept.units->periods = self->kept.strata->periods->decoder;
    return arena_exhausted(reading->source.memory) ? NULL : &self->base;
}

const table_tallies *tallies_kept(const trial_sink *sink) { return &((const tallies *)sink)->kept; }
