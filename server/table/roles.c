#include "table/roles.h"

#include "base/sizes.h"

/* A row may have 100,000 cells. A longer list would let one block of rows hold up its thread for too long. */
enum { MOST_COLUMNS_A_ROLE = 1000 };

static name_set columns_in_where(const table_source *source) {
    const text_map *where = &source->spec->where;
    name_set names = {0};
    for (size_t i = 0; i < where->count; i++)
        names_add(&names, source->memory, where->entries[i].name, strlen(where->entries[i].name));
    return names;
}

static text_list names_given(const table_source *source, column_role role) {
    const role_spec *given = &source->spec->roles[role];
    if (role != ROLE_FILTER) return given->name ? (text_list){.items = &given->name, .count = 1} : given->names;
    name_set names = columns_in_where(source);
    return (text_list){.items = names.names, .count = names.count};
}

static bool want_all(table_source *source, text_list names) {
    for (size_t i = 0; i < names.count; i++)
        if (!source_want(source, names.items[i])) return false;
    return true;
}

static bool is_never_a_name(const void *names, const char *text) {
    (void)names;
    (void)text;
    return false;
}

bool roles_want(table_source *source) {
    for (column_role role = ROLE_NONE; role < ROLE_COUNT; role++) {
        const char *field = source->spec->roles[role].field;
        if (!field) continue;
        text_list whole = names_given(source, role);
        text_list parts = text_list_split(source->memory, whole, is_never_a_name, NULL);
        if (parts.count > MOST_COLUMNS_A_ROLE)
            return refuse(source->fault, PROBLEM_TOO_LARGE, pointer_to_field(source->memory, field),
                          "%s names %zu columns, and the limit is %d", field, parts.count, MOST_COLUMNS_A_ROLE);
        if (!want_all(source, whole) || !want_all(source, parts)) return false;
    }
    return !arena_exhausted(source->memory);
}

static bool bind_role(table_source *source, column_role role, column_list *columns) {
    arena *memory = source->memory;
    text_list names = text_list_split(memory, names_given(source, role), source_starts_with, source);
    table_column **items = arena_alloc(memory, names.count * sizeof(table_column *));
    if (arena_exhausted(memory)) return false;
    bool by_index = role != ROLE_FILTER && (names.count > 1 || role == ROLE_FEATURE);
    for (size_t i = 0; i < names.count; i++) {
        const char *field = source->spec->roles[role].field, *pointer = pointer_to_field(memory, field);
        if (by_index) {
            field = phrase(memory, "%s[%zu]", field, i);
            pointer = pointer_to_index(memory, pointer, i);
        }
        items[i] = column_new(source, source_want(source, names.items[i]), field, pointer);
        if (!items[i]) return false;
    }
    *columns = (column_list){items, names.count};
    return true;
}

/* The values of `where`, by column. NULL when out of memory. */
static const text_list *labels_in_where(const table_source *source) {
    const text_map *where = &source->spec->where;
    name_set names = columns_in_where(source);
    text_list *lists = arena_zeroed(source->memory, names.count + 1, sizeof *lists);
    size_t *capacities = arena_zeroed(source->memory, names.count + 1, sizeof *capacities);
    for (size_t i = 0; i < where->count && !arena_exhausted(source->memory); i++) {
        size_t column = names_find(&names, where->entries[i].name, strlen(where->entries[i].name));
        text_list *list = &lists[column];
        const char **items =
            arena_reserve(source->memory, (void *)list->items, &capacities[column], list->count + 1, sizeof *items);
        if (!items) return NULL;
        items[list->count] = where->entries[i].value;
        *list = (text_list){items, list->count + 1, where->from_query};
    }
    return lists;
}

bool roles_bind(table_source *source, role_columns *roles) {
    *roles = (role_columns){.kept_labels = labels_in_where(source)};
    for (column_role role = ROLE_NONE; role < ROLE_COUNT; role++)
        if (spec_has(source->spec, role) && !bind_role(source, role, &roles->of[role])) return false;
    return !arena_exhausted(source->memory);
}

size_t role_place_of(const role_columns *roles, column_role role, const found_column *column) {
    const column_list *columns = &roles->of[role];
    size_t place = 0;
    while (place < columns->count && !is_same_column(columns->items[place]->found, column)) place++;
    return place;
}

column_list unit_columns(const role_columns *roles) {
    column_list columns = roles->of[ROLE_CLUSTER];
    const found_column *first = columns.count == 1 ? columns.items[0]->found : NULL;
    return first && first->match == MATCH_NONE && strcmp(first->name, "_row") == 0 ? (column_list){0} : columns;
}

/* ---- Letter case ---- */

text_list named_groups(arena *memory, const table_spec *spec) {
    size_t count = spec->allocation.count;
    const char **names = arena_alloc(memory, (count + 1) * sizeof *names);
    if (!names) return (text_list){0};
    for (size_t i = 0; i < count; i++) names[i] = spec->allocation.entries[i].name;
    names[count] = spec->baseline;
    return (text_list){.items = names, .count = count + (spec->baseline != NULL)};
}

/* Whether `na` has one of the labels in another case only. Two of its own markers say nothing about a column. */
static bool na_differs_by_case(const table_source *source, text_list values) {
    const label_list *markers = source->markers.lists;
    label_list labels;
    if (!source->markers.stated || !label_list_start(&labels, source->memory, values, true, NULL)) return false;
    for (size_t i = 0; i < labels.count; i++) {
        const char *text = labels.set.spellings[i];
        if (label_list_find(&markers[false], text, strlen(text)) != NO_NAME &&
            label_list_find(&markers[true], text, strlen(text)) == NO_NAME)
            return true;
    }
    return false;
}

static bool needs_exact_case(const table_source *source, const role_columns *roles, const table_column *column) {
    const table_spec *spec = source->spec;
    const table_column *outcomes = role_column(roles, ROLE_OUTCOME);
    text_list lists[4] = {0};
    size_t condition = role_place_of(roles, ROLE_FILTER, column->found);
    if (condition < roles->of[ROLE_FILTER].count) lists[0] = roles->kept_labels[condition];
    if (column == role_column(roles, ROLE_GROUP)) lists[1] = named_groups(source->memory, spec);
    if (column == outcomes) {
        lists[2] = spec->success;
        lists[3] = spec->failure;
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (na_differs_by_case(source, lists[i])) return true;
    return labels_differ_by_case(source->memory, lists, COUNT_OF(lists));
}

bool roles_choose_case(table_source *source, const role_columns *roles) {
    static const column_role labelled[] = {ROLE_OUTCOME, ROLE_GROUP, ROLE_FILTER};
    for (size_t i = 0; i < COUNT_OF(labelled); i++) {
        const column_list *columns = &roles->of[labelled[i]];
        for (size_t place = 0; place < columns->count; place++) {
            const table_column *column = columns->items[place];
            if (!needs_exact_case(source, roles, column)) continue;
            /* The name of a group is made of all its columns. */
            bool names_groups = labelled[i] == ROLE_GROUP && (source->spec->baseline || source->spec->allocation.count);
            for (table_column *other = source->first_in_use; other; other = other->next_in_use)
                other->exact |= is_same_column(other->found, column->found) ||
                                (names_groups && place == 0 && column_has_role(roles, other->found, ROLE_GROUP));
        }
    }
    return !arena_exhausted(source->memory);
}

/* ---- Checks ---- */

static bool refuse_use(const table_column *column, const char *complaint) {
    column->source->fault->column = column_name(column);
    return refuse(column->source->fault, PROBLEM_INVALID_VALUE, column->pointer, "column \"%s\" %s",
                  column_name(column), complaint);
}

/* Trials are counted from these columns, so no other role may read them. */
static bool check_apart(const role_columns *roles, column_role role, const table_column *column) {
    static const column_role counting[] = {ROLE_OUTCOME, ROLE_TRIALS, ROLE_FREQUENCY};
    if (role == ROLE_FILTER || role == ROLE_EXCLUDED) return true;
    for (size_t i = 0; i < COUNT_OF(counting) && counting[i] != role; i++) {
        const table_column *counted = role_column(roles, counting[i]);
        if (counted && is_same_column(counted->found, column->found))
            return refuse_use(column,
                              phrase(column->source->memory, "is the %s already; name another column", counted->role));
    }
    return true;
}

bool roles_check(table_source *source, const role_columns *roles) {
    for (column_role role = ROLE_NONE; role < ROLE_COUNT; role++) {
        for (size_t i = 0; i < roles->of[role].count; i++) {
            const table_column *column = roles->of[role].items[i];
            if (role == ROLE_EXCLUDED && source->file) continue; /* which only some files need have */
            if (!source_check_found(source, column->found, column->role, column->pointer) ||
                !check_apart(roles, role, column))
                return false;
            if (role != ROLE_FILTER && !source->first_file && role_place_of(roles, role, column->found) < i)
                return refuse_use(column, "is named twice; name it once");
            if (role == ROLE_FEATURE && !*column_name(column))
                return refuse_use(column, "holds row labels; take it out of features");
        }
    }
    return true;
}
