/* Puts the columns of a table to use. Reading one changes its cells in place, so each is read once. */
#ifndef API_TABLE_COLUMN_H
#define API_TABLE_COLUMN_H

#include "wire/lists.h"
#include "wire/table/table.h"

/* These give NULL or false after refusing the request. */

/* The column that the field at `pointer` names, in any letter case. `role` is what the message calls that field. */
table_column *column_named(table *data, const char *name, const char *role, const char *pointer);
/* Refuses a column that has a flaw, or shares its name. */
bool column_check(const table *data, const table_column *column);
/* Gives the column a cell in every row. */
bool column_fill(table *data, table_column *column);

/* Refuses the request over cell `index`: the detail is where it lies, "is", its value, a semicolon and `remedy`. */
bool column_refuse(const table *data, const table_column *column, size_t index, const char *remedy);

/* Turns each cell that is not missing into a finite number. True, false, yes and no count only where `flags` says. */
bool column_read_numbers(const table *data, table_column *column, bool flags, const char *remedy);
/* Turns each cell that is not missing into the number of its label in `labels`, to which it adds those that are new.
 * It stops once there are more than `most`; `*read` says how many cells it changed. */
bool column_read_labels(const table *data, table_column *column, name_set *labels, size_t most, size_t *read);

/* Refuses a table that has no rows. */
bool table_check_rows(const table *data);

static inline const char *first_text(text_list list) { return list.count > 0 ? list.items[0] : NULL; }

#endif
