#include "aggregate/feature_list.h"

#include "bernoulli/logistic.h"

static bool is_default(const feature_list *self) { return !spec_has(self->source->spec, ROLE_FEATURE); }

bool feature_has_role(const feature_list *self, const listed_feature *each, column_role role) {
    return column_has_role(self->roles, each->read.column->found, role);
}

/* ---- As the table arrives ---- */

static bool add_feature(feature_list *self, table_column *column, bool is_pending) {
    listed_feature *items =
        arena_reserve(self->source->memory, self->items, &self->capacity, self->count + 1, sizeof *items);
    if (!items || !column) return false;
    self->items = items;
    items[self->count++] = (listed_feature){.read.column = column, .is_pending = is_pending};
    return true;
}

bool feature_list_start(feature_list *self, table_reading *reading) {
    const column_list *named = &reading->roles.of[ROLE_FEATURE];
    *self = (feature_list){.source = &reading->source, .roles = &reading->roles};
    for (size_t i = 0; i < named->count; i++)
        if (!add_feature(self, named->items[i], false)) return false;
    return true;
}

static bool has_another_role(const role_columns *roles, const found_column *column) {
    for (column_role role = ROLE_NONE; role < ROLE_COUNT; role++)
        if (role != ROLE_FACTOR && column_has_role(roles, column, role)) return true;
    return false;
}

static bool refuse_late_column(const table_source *source, const found_column *column) {
    source->fault->file = source->first_file;
    problem_remedy(
        source->fault,
        SET_TEXTS("exclude", text_list_plus(source->memory, source->spec->roles[ROLE_EXCLUDED].names, column->name)));
    return refuse(source->fault, PROBLEM_INVALID_VALUE, "/features",
                  "%s has the column \"%s\", and %s has not; name it in exclude, or the others in features",
                  source->file, column->name, source->first_file);
}

bool feature_list_extend(feature_list *self) {
    if (!is_default(self)) return true;
    table_source *source = self->source;
    for (; self->leading_seen < source->leading_count; self->leading_seen++) {
        const found_column *column = source->leading[self->leading_seen];
        if (column->holds_row_labels || has_another_role(self->roles, column)) continue;
        if (column->is_late && !column->unnamed) return refuse_late_column(source, column);
        if (!add_feature(self, column_new(source, column, "features", "/features"), true)) return false;
    }
    return true;
}

bool feature_begins_in(const listed_feature *each, const row_batch *batch) {
    if (!each->read.column->found->unnamed) return true;
    const cell *cells = column_cells(each->read.column, batch);
    for (size_t row = 0; row < batch->count; row++)
        if (cells[row].form > CELL_FLAG || cell_trimmed(cells[row]).length > 0) return true;
    return false;
}

/* ---- At its end ---- */

static bool check_count(const feature_list *self) {
    const table_source *source = self->source;
    size_t count = self->count;
    if (is_default(self) && source->plain_count > source->leading_count)
        count += source->plain_count - source->leading_count;
    return count <= BERN_MAX_TERMS ||
           refuse(source->fault, PROBLEM_TOO_LARGE, "/features",
                  "the model would have %zu terms, and the limit is %d; name fewer columns in features",
                  count + source->spec->has_intercept, BERN_MAX_TERMS);
}

static bool check_default_feature(const table_source *source, const found_column *column, name_set *names) {
    size_t known = names->count, number = names_add(names, source->memory, column->name, strlen(column->name));
    if (column->miscoded) {
        problem_remedy(source->fault, SET_TEXT("charset", "windows-1252"));
        return refuse(source->fault, PROBLEM_MALFORMED_BODY, source->pointer,
                      "the name of column \"%s\" is not UTF-8; give the file's charset, such as charset=windows-1252 "
                      "for Excel's plain CSV",
                      column->name);
    }
    return number == known ||
           refuse(source->fault, PROBLEM_INVALID_VALUE, source->pointer,
                  "the header has two columns named \"%s\"; tell them apart in features or exclude, as %s#1 and %s#2",
                  column->name, column->name, column->name);
}

static bool check_not_excluded(const feature_list *self, const listed_feature *each) {
    const table_column *column = each->read.column;
    return !feature_has_role(self, each, ROLE_EXCLUDED) ||
           refuse(self->source->fault, PROBLEM_INVALID_VALUE, column->pointer,
                  "column \"%s\" is in both features and exclude; take it out of one", column_name(column));
}

static bool check_factor(const feature_list *self, const table_column *factor) {
    for (size_t i = 0; i < self->count; i++)
        if (is_same_column(self->items[i].read.column->found, factor->found)) return true;
    return refuse(self->source->fault, PROBLEM_INVALID_VALUE, factor->pointer,
                  "column \"%s\" is in factors, but is no feature; name it in features too, or take it out of factors",
                  column_name(factor));
}

bool feature_list_finish(feature_list *self) {
    size_t begun = 0;
    for (size_t i = 0; i < self->count; i++)
        if (!self->items[i].is_pending) self->items[begun++] = self->items[i];
    self->count = begun;
    if (!check_count(self)) return false;

    name_set names = {0};
    for (size_t i = 0; i < self->count; i++) {
        const listed_feature *each = &self->items[i];
        if (is_default(self) && !check_default_feature(self->source, each->read.column->found, &names)) return false;
        if (!check_not_excluded(self, each)) return false;
    }
    const column_list *factors = &self->roles->of[ROLE_FACTOR];
    for (size_t i = 0; i < factors->count; i++)
        if (!check_factor(self, factors->items[i])) return false;
    return true;
}
