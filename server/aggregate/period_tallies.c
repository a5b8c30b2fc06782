#include "aggregate/period_tallies.h"

#include <stdlib.h>

#include "base/sizes.h"

period_tallies *period_tallies_new(table_column *column) {
    period_tallies *self = arena_zeroed(column->source->memory, 1, sizeof *self);
    if (!self) return NULL;
    self->memory = column->source->memory;
    self->decoder = periods_new(column);
    return self->decoder ? self : NULL;
}

static bool check_count(const period_tallies *self, size_t count) {
    if (count > MAX_PERIODS_OF_ALL_GROUPS)
        periods_refuse_too_many(self->decoder,
                                phrase(self->memory, "of all groups together to over %d", MAX_PERIODS_OF_ALL_GROUPS));
    return count <= MAX_PERIODS_OF_ALL_GROUPS;
}

static __attribute__((noinline)) stratum_tally *look_up(period_tallies *self, uint32_t group, uint32_t key,
                                                        uint32_t *recent) {
    const uint32_t pair[] = {group, key};
    period_tally *items = arena_reserve(self->memory, self->items, &self->capacity, self->count + 1, sizeof *items);
    if (!items) return NULL;
    self->items = items;
    size_t place = names_add(&self->pairs, self->memory, (const char *)pair, sizeof pair);
    if (place == NO_NAME) return NULL;
    if (place == self->count) {
        items[self->count++] = (period_tally){.group = group, .period = key};
        period_count_add(&self->counted, self->decoder, (int32_t)key);
        if (!check_count(self, period_count_least(self->counted))) return NULL;
    }
    *recent = (uint32_t)place;
    return &items[place].tally;
}

/* The multiplier is near the table's size over the golden ratio, which keeps the groups' runs of keys apart. */
stratum_tally *period_tally_of(period_tallies *self, size_t group, size_t key) {
    uint32_t *recent = &self->recent[(key + group * 2531) % COUNT_OF(self->recent)];
    if (self->count > 0 && self->items[*recent].group == group && self->items[*recent].period == key)
        return &self->items[*recent].tally;
    return look_up(self, (uint32_t)group, (uint32_t)key, recent);
}

static int by_group_and_period(const void *left, const void *right) {
    const period_tally *a = left, *b = right;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    return (a->period > b->period) - (a->period < b->period);
}

bool period_tallies_sort(period_tallies *self) {
    const uint32_t *places = periods_found(self->decoder)->place_of_key;
    period_tally *items = self->items;
    size_t with_trials = 0;
    for (size_t i = 0; i < self->count; i++) {
        items[i].period = places[items[i].period];
        if (items[i].tally.counts.trials > 0) items[with_trials++] = items[i];
    }
    if (with_trials > 0) qsort(items, with_trials, sizeof *items, by_group_and_period);
    self->count = 0;
    for (size_t i = 0; i < with_trials; i++) {
        if (i > 0 && by_group_and_period(&items[self->count - 1], &items[i]) == 0)
            stratum_tally_merge(&items[self->count - 1].tally, &items[i].tally);
        else
            items[self->count++] = items[i];
    }
    return check_count(self, self->count);
}

void stratum_tally_merge(stratum_tally *into, const stratum_tally *other) {
    into->counts.successes += other->counts.successes;
    into->counts.trials += other->counts.trials;
    bern_count_rows_merge(&into->rows, &other->rows);
}
