/* The columns that the fields of a request name, by the role that each field's row in api/frame/fields.c declares. */
#ifndef TABLE_ROLES_H
#define TABLE_ROLES_H

#include "api/frame/field_value.h"
#include "table/keys.h"

typedef struct {
    column_list of[ROLE_COUNT];
} role_columns;

/* Before the first offer: asks for every column that a field may name. */
bool roles_want(table_source *source);
/* Once the first row is known. A role's first column stands for it where it takes only one. */
bool roles_bind(table_source *source, role_columns *roles);
/* Refuses a name that leads to no column, and a column in two roles that exclude each other. */
bool roles_check(table_source *source, const role_columns *roles);

static inline table_column *role_column(const role_columns *roles, column_role role) {
    return roles->of[role].count > 0 ? roles->of[role].items[0] : NULL;
}
/* The place of a column in a role's list, or the length of that. */
size_t role_place_of(const role_columns *roles, column_role role, const found_column *column);

/* Whether it is `cluster=_row` in a table with no such column: each row is then a unit. */
bool is_row_as_unit(const table_column *cluster);

#endif
