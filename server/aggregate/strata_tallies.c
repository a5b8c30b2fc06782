#include "aggregate/strata_tallies.h"

#include "aggregate/period_tallies.h"
#include "base/growth.h"

strata_tallies *strata_tallies_new(const table_reading *reading) {
    strata_tallies *self = arena_alloc(reading->source.memory, sizeof *self);
    if (!self) return NULL;
    *self = (strata_tallies){
        .source = &reading->source,
        .keys = {.columns = reading->roles.of[ROLE_STRATUM], .most = MAX_STRATA, .what = "strata"},
    };
    table_column *time = role_column(&reading->roles, ROLE_TIME);
    if (!time) return self;
    self->periods = period_tallies_new(time);
    if (!self->periods) return NULL;
    self->keys =
        (key_reader){.columns = reading->roles.of[ROLE_TIME], .decoder = periods_as_decoder(self->periods->decoder)};
    return self;
}

void strata_read(strata_tallies *self, row_batch *batch, size_t group_count, int32_t *strata) {
    keys_read(&self->keys, batch, strata);
    if (self->periods || group_count * self->keys.count <= MAX_GROUPS_TIMES_STRATA) return;
    problem_record(self->source->fault, PROBLEM_TOO_LARGE, "/strata",
                   "the groups times the strata come to over %d, the most that a request may have; name fewer columns "
                   "in strata or group_by, or pick some rows with where",
                   MAX_GROUPS_TIMES_STRATA);
    batch_stop_at(batch, 0);
}

stratum_tally *stratum_tally_of(strata_tallies *self, size_t group, size_t stratum) {
    if (self->periods) return period_tally_of(self->periods, group, stratum);
    arena *memory = self->source->memory;
    struct group_strata *groups =
        grown_with_zeros(memory, self->groups, &self->group_count, &self->group_capacity, group + 1, sizeof *groups);
    if (!groups) return NULL;
    self->groups = groups;
    struct group_strata *own = &groups[group];
    stratum_tally *tallies =
        grown_with_zeros(memory, own->tallies, &own->count, &own->capacity, stratum + 1, sizeof *tallies);
    if (!tallies) return NULL;
    own->tallies = tallies;
    return &tallies[stratum];
}

void strata_take(strata_tallies *self, const trial_rows *rows, const int32_t *strata) {
    for (size_t row = 0; row < rows->batch->count; row++) {
        if (rows->batch->left_out[row]) continue;
        stratum_tally *tally = stratum_tally_of(self, (size_t)rows->groups[row], (size_t)strata[row]);
        if (!tally) {
            batch_stop_at(rows->batch, row);
            return;
        }
        bern_counts counts = {(uint64_t)rows->successes[row], (uint64_t)trials_at(rows, row)};
        uint64_t frequency = (uint64_t)frequency_at(rows, row);
        tally->counts.successes += frequency * counts.successes;
        tally->counts.trials += frequency * counts.trials;
        if (rows->trials) bern_count_rows_add(&tally->rows, counts, frequency);
    }
}

bern_counts stratum_counts(const strata_tallies *self, size_t group, size_t stratum) {
    bool is_kept = group < self->group_count && stratum < self->groups[group].count;
    return is_kept ? self->groups[group].tallies[stratum].counts : (bern_counts){0};
}

bern_p_value strata_dispersion(const strata_tallies *self) {
    bern_dispersion evidence = {0};
    for (size_t group = 0; group < self->group_count; group++)
        for (size_t i = 0; i < self->groups[group].count; i++)
            bern_dispersion_add_group(&evidence, &self->groups[group].tallies[i].rows);
    return bern_dispersion_test(&evidence);
}
