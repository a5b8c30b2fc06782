#include "api/data/spec.h"

#include "api/frame/fields.h"
#include "base/sizes.h"
#include "table/roles.h"

/* Member by member, so that the padding stays as it is. */
static void copy_list(text_list *to, const text_list *from) {
    to->items = from->items;
    to->count = from->count;
    to->from_query = from->from_query;
}

static void copy_map(text_map *to, const text_map *from) {
    to->entries = from->entries;
    to->count = from->count;
    to->from_query = from->from_query;
}

static void fill_roles(const settings *asked, table_spec *spec) {
    for (field_set rest = asked->given; rest; rest = without_first(rest)) {
        const field *description = first_field(rest);
        const void *value = (const char *)asked + description->offset;
        role_spec *role = &spec->roles[description->role];
        if (description->role == ROLE_NONE) continue;
        role->field = description->name;
        if (description->is_list) copy_list(&role->names, value);
        if (!description->is_list && description->kind == KIND_TEXT) role->name = *(const char *const *)value;
    }
}

static void fill_dialect(const settings *asked, table_dialect *dialect) {
    dialect->has_delimiter = (asked->given & FIELD(DELIMITER)) != 0;
    dialect->delimiter = asked->delimiter;
    if (asked->given & FIELD(HEADER)) dialect->header = asked->header ? HEADER_PRESENT : HEADER_ABSENT;
    dialect->skip = asked->skip;
    dialect->outcome = asked->outcome;
    dialect->keeps_blank_lines = asked->missing == MISSING_FAILURE;
    copy_list(&dialect->na, &asked->na);
}

/* The names of groups bear on the reading only where a label differs from one of them by case. */
static void fill_named_groups(const settings *asked, arena *memory, table_spec *spec) {
    if (!(asked->given & (FIELD(BASELINE) | FIELD(ALLOCATION))) || !spec_has(spec, ROLE_GROUP)) return;
    const char **kept = arena_alloc(memory, (asked->where.count + 1) * sizeof *kept);
    if (!kept) return;
    for (size_t i = 0; i < asked->where.count; i++) kept[i] = asked->where.entries[i].value;
    text_list lists[] = {
        named_groups(memory, &(table_spec){.baseline = asked->baseline, .allocation = asked->allocation}),
        {kept, asked->where.count, asked->where.from_query},
        asked->na};
    if (!labels_differ_by_case(memory, lists, COUNT_OF(lists))) return;
    spec->baseline = asked->baseline;
    copy_map(&spec->allocation, &asked->allocation);
}

void spec_from(const settings *asked, arena *memory, table_spec *spec) {
    memset(spec, 0, sizeof *spec);
    fill_roles(asked, spec);
    fill_dialect(asked, &spec->dialect);
    fill_named_groups(asked, memory, spec);
    spec->decimal = asked->given & FIELD(DECIMAL) ? asked->decimal : MARK_NONE;
    copy_list(&spec->success, &asked->success);
    copy_list(&spec->failure, &asked->failure);
    copy_list(&spec->na, &asked->na);
    copy_map(&spec->where, &asked->where);
    spec->exact_case = asked->letter_case == CASE_EXACT;
    spec->missing_is_failure = asked->missing == MISSING_FAILURE;
    spec->has_samples = (asked->given & FIELD(SAMPLES)) != 0;
    spec->refuses_totals = asked->totals;
    spec->period = asked->period;
    spec->time_format = asked->time_format;
    spec->utc_offset = asked->given & FIELD(UTC_OFFSET) ? asked->utc_offset : NULL;
    spec->reduces = (asked->given & FIELD(REDUCE)) != 0;
    spec->largest_k = count_list_largest(asked->pass_at);
    spec->is_regression = asked->model == MODEL_LOGISTIC;
    spec->has_intercept = asked->intercept;
    spec->keeps_empty_rows = (asked->given & FIELD(COEFFICIENTS)) != 0;
}

/* The spec, less what leaves the tallies as they are. Totals are judged at the end, and a unit's counts serve `reduce`
 * and `pass_at` as they stand, unless more has to be checked in each of its rows. */
static void tallying_spec_from(const settings *asked, arena *memory, table_spec *spec) {
    spec_from(asked, memory, spec);
    spec->refuses_totals = true;
    if (spec_has(spec, ROLE_WEIGHT) || spec_has(spec, ROLE_STRATUM) || spec_has(spec, ROLE_TIME)) return;
    spec->reduces = false;
    bool has_named_units = asked->cluster.count > 0 && strcmp(asked->cluster.items[0], "_row") != 0;
    if (has_named_units && !spec_has(spec, ROLE_TRIALS)) spec->largest_k = 0;
}

const field *field_changing_spec(const settings *earlier, const settings *asked, arena *memory) {
    table_spec before, after;
    settings so_far = *earlier;
    tallying_spec_from(earlier, memory, &before);
    for (field_set rest = asked->given & ~earlier->given; rest; rest = without_first(rest)) {
        const field *late = first_field(rest);
        so_far.given |= field_bit(late);
        memcpy((char *)&so_far + late->offset, (const char *)asked + late->offset, late->size);
        tallying_spec_from(&so_far, memory, &after);
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): spec_from zeroes the padding
        if (memcmp(&before, &after, sizeof before) != 0) return late;
    }
    return NULL;
}
