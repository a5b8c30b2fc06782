#include "table/roles.h"

#include "api/frame/fields.h"
#include "base/sizes.h"

/* With 100,000 cells a row, a longer list would make each block of rows a long step. */
enum { MOST_COLUMNS_A_ROLE = 1000 };

static text_list distinct_names(arena *memory, const text_map *map) {
    name_set names = {0};
    for (size_t i = 0; i < map->count; i++)
        names_add(&names, memory, map->entries[i].name, strlen(map->entries[i].name));
    return (text_list){.items = names.names, .count = names.count};
}

static text_list names_given(const table_source *source, const field *description) {
    const void *value = (const char *)source->asked + description->offset;
    if (description->kind == KIND_MAP) return distinct_names(source->memory, value);
    return description->is_list ? *(const text_list *)value : (text_list){.items = value, .count = 1};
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
    for (field_set rest = source->asked->given; rest; rest = without_first(rest)) {
        const field *description = first_field(rest);
        if (description->role == ROLE_NONE) continue;
        text_list whole = names_given(source, description);
        text_list parts = text_list_split(source->memory, whole, is_never_a_name, NULL);
        if (parts.count > MOST_COLUMNS_A_ROLE)
            return refuse(source->fault, PROBLEM_TOO_LARGE, pointer_to_field(source->memory, description->name),
                          "%s names %zu columns, and the limit is %d", description->name, parts.count,
                          MOST_COLUMNS_A_ROLE);
        if (!want_all(source, whole) || !want_all(source, parts)) return false;
    }
    return !arena_exhausted(source->memory);
}

static bool bind_field(table_source *source, const field *description, column_list *columns) {
    arena *memory = source->memory;
    text_list names = text_list_split(memory, names_given(source, description), source_starts_with, source);
    table_column **items = arena_alloc(memory, names.count * sizeof(table_column *));
    if (arena_exhausted(memory)) return false;
    bool by_index = description->is_list && (names.count > 1 || description->role == ROLE_FEATURE);
    for (size_t i = 0; i < names.count; i++) {
        const char *role = description->name, *pointer = pointer_to_field(memory, role);
        if (by_index) {
            role = phrase(memory, "%s[%zu]", role, i);
            pointer = pointer_to_index(memory, pointer, i);
        }
        items[i] = column_new(source, source_want(source, names.items[i]), role, pointer);
        if (!items[i]) return false;
    }
    *columns = (column_list){items, names.count};
    return true;
}

bool roles_bind(table_source *source, role_columns *roles) {
    *roles = (role_columns){0};
    for (field_set rest = source->asked->given; rest; rest = without_first(rest)) {
        const field *description = first_field(rest);
        if (description->role != ROLE_NONE && !bind_field(source, description, &roles->of[description->role]))
            return false;
    }
    return true;
}

size_t role_place_of(const role_columns *roles, column_role role, const found_column *column) {
    const column_list *columns = &roles->of[role];
    size_t place = 0;
    while (place < columns->count && columns->items[place]->found->slot != column->slot) place++;
    return place;
}

bool is_row_as_unit(const table_column *cluster) {
    return cluster->found->match == MATCH_NONE && strcmp(column_name(cluster), "_row") == 0;
}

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
        if (counted && counted->found->slot == column->found->slot)
            return refuse_use(column,
                              phrase(column->source->memory, "is the %s already; name another column", counted->role));
    }
    return true;
}

bool roles_check(table_source *source, const role_columns *roles) {
    for (column_role role = ROLE_NONE; role < ROLE_COUNT; role++) {
        for (size_t i = 0; i < roles->of[role].count; i++) {
            const table_column *column = roles->of[role].items[i];
            if (role == ROLE_CLUSTER && is_row_as_unit(column)) continue;
            if (!source_check_found(source, column->found, column->role, column->pointer) ||
                !check_apart(roles, role, column))
                return false;
            if (role != ROLE_FILTER && role_place_of(roles, role, column->found) < i)
                return refuse_use(column, "is named twice; name it once");
            if (role == ROLE_FEATURE && !*column_name(column))
                return refuse_use(column, "holds row labels; take it out of features");
        }
    }
    return true;
}
