#include "aggregate/shared_units.h"

/* In the order of their first entries. */
static void number_units(const unit_index *index, uint32_t **unit_at) {
    uint32_t units = 0;
    for (uint32_t number = 0; number < index->count; number++) {
        const unit_entry *own = entry_at(index, number), *first = entry_at(index, unit_of_entry(index, number));
        unit_at[own->group][own->place] = own == first ? units++ : unit_at[first->group][first->place];
    }
}

bool shared_search_start(shared_search *self, arena *memory, unit_tallies *units) {
    *self = (shared_search){.units = units, .baseline = NO_NAME};
    if (!any_unit_is_shared(units)) return true;
    unit_index *index = &units->index;
    self->unit_at = arena_alloc(memory, units->group_count * sizeof(uint32_t *));
    if (!self->unit_at) return false;
    size_t largest = 0;
    for (size_t group = 0; group < units->group_count; group++) {
        size_t count = units->groups[group].count;
        self->unit_at[group] = arena_alloc(memory, count * sizeof(uint32_t));
        if (!self->unit_at[group]) return false;
        if (count > largest) largest = count;
    }
    number_units(index, self->unit_at);
    unit_index_release(index, memory);
    self->baseline_places = arena_zeroed(memory, units->unit_count, sizeof *self->baseline_places);
    self->found = arena_alloc(memory, largest * sizeof *self->found);
    return self->baseline_places && self->found;
}

static void change_baseline(shared_search *self, size_t baseline) {
    const group_units *groups = self->units->groups;
    for (size_t place = 0; self->baseline != NO_NAME && place < groups[self->baseline].count; place++)
        self->baseline_places[self->unit_at[self->baseline][place]] = 0;
    for (uint32_t place = 0; place < groups[baseline].count; place++)
        self->baseline_places[self->unit_at[baseline][place]] = place + 1;
    self->baseline = baseline;
}

size_t shared_search_find(shared_search *self, size_t group, size_t baseline) {
    if (!self->unit_at) return 0;
    if (baseline != self->baseline) change_baseline(self, baseline);
    size_t count = 0;
    for (uint32_t place = 0; place < self->units->groups[group].count; place++) {
        uint32_t in_baseline = self->baseline_places[self->unit_at[group][place]];
        if (in_baseline > 0) self->found[count++] = (bern_shared_unit){place, in_baseline - 1};
    }
    return count;
}
