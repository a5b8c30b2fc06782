/* Binds the roles of a table's spec to its columns. */
#ifndef TABLE_ROLES_H
#define TABLE_ROLES_H

#include "table/column.h"

typedef struct {
    column_list of[ROLE_COUNT];
    const text_list *kept_labels; /* for each column of ROLE_FILTER, its values in `where` */
} role_columns;

/* Before the first offer: asks for every column that a field may name. */
bool roles_want(table_source *source);
/* Once the first row is known. A role's first column stands for it where it takes only one. */
bool roles_bind(table_source *source, role_columns *roles);
/* Then: makes a column exact if two of the request's labels for it differ only by case. */
bool roles_choose_case(table_source *source, const role_columns *roles);
/* Refuses a name that leads to no column of this file, and a column in two roles that exclude each other. */
bool roles_check(table_source *source, const role_columns *roles);

static inline table_column *role_column(const role_columns *roles, column_role role) {
    return roles->of[role].count > 0 ? roles->of[role].items[0] : NULL;
}
/* The place of a column in a role's list, or the length of that. */
size_t role_place_of(const role_columns *roles, column_role role, const found_column *column);
static inline bool column_has_role(const role_columns *roles, const found_column *column, column_role role) {
    return role_place_of(roles, role, column) < roles->of[role].count;
}

/* The columns that name units. There are none for `cluster=_row`, where each row is a unit. */
column_list unit_columns(const role_columns *roles);

/* The spec's `baseline` and the names in its `allocation`. Empty when out of memory. */
text_list named_groups(arena *memory, const table_spec *spec);

#endif
