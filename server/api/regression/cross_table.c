#include "api/regression/cross_table.h"

#include "base/number.h"

/* ---- The table ---- */

typedef struct {
    const typed_column *column;
    size_t levels;
    double values[2]; /* of a column of numbers */
} margin;

/* The combinations of the levels of some columns, numbered with the first column's changing fastest. */
typedef struct {
    size_t margin_count, cell_count;
    margin margins[BERN_MAX_INTERACTING];
} cross_table;

/* Numbers make one level, unless they take exactly two values. */
static margin margin_of(const typed_column *column, size_t rows) {
    if (column->is_factor) return (margin){.column = column, .levels = column->level_count};
    double first = column->numbers[0], other = first;
    for (size_t row = 1; row < rows; row++) {
        double value = column->numbers[row];
        if (value == first || value == other) continue;
        if (other != first) return (margin){.column = column, .levels = 1};
        other = value;
    }
    return (margin){.column = column, .levels = other == first ? 1 : 2, .values = {first, other}};
}

static cross_table cross_of(const regression *model, size_t feature) {
    bern_interaction parts = bern_feature_columns(&model->design, feature);
    cross_table cross = {.cell_count = 1};
    if (bern_feature_terms(&model->design, feature) == 0) return cross;
    for (size_t k = 0; k < parts.count; k++) {
        margin found = margin_of(&model->table->features[parts.columns[k]], model->table->rows);
        if (found.levels < 2) continue;
        cross.margins[cross.margin_count++] = found;
        cross.cell_count *= found.levels;
    }
    return cross;
}

static size_t level_at(const margin *self, size_t row) {
    if (self->column->is_factor) return self->column->codes[row];
    return self->column->numbers[row] == self->values[0] ? 0 : 1;
}

static size_t cell_of_row(const cross_table *cross, size_t row) {
    size_t index = 0;
    for (size_t k = cross->margin_count; k-- > 0;)
        index = index * cross->margins[k].levels + level_at(&cross->margins[k], row);
    return index;
}

/* Such as: arm "b" and sex "1". */
static const char *describe_cell(arena *memory, const cross_table *cross, size_t index) {
    const char *text = "";
    for (size_t k = 0; k < cross->margin_count; k++) {
        const margin *each = &cross->margins[k];
        size_t level = index % each->levels;
        index /= each->levels;
        text = phrase(memory, "%s%s%s \"%s\"", text, k > 0 ? " and " : "", each->column->name,
                      each->column->is_factor ? each->column->levels[level] : number_text(each->values[level]).text);
    }
    return text;
}

/* ---- Empty cells ---- */

static bool check_filled(request *req, const regression *model, size_t feature) {
    cross_table cross = cross_of(model, feature);
    if (cross.margin_count < 2) return true;
    bool *filled = arena_zeroed(req->memory, cross.cell_count, sizeof *filled);
    if (!filled) return false;
    size_t empty_count = cross.cell_count;
    for (size_t row = 0; row < model->table->rows && empty_count > 0; row++) {
        size_t index = cell_of_row(&cross, row);
        if (!filled[index]) empty_count--;
        filled[index] = true;
    }
    if (empty_count == 0) return true;
    size_t first_empty = 0;
    while (filled[first_empty]) first_empty++;
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/interactions",
                  "interaction \"%s\" cannot be estimated: no row in use has %s (empty cells: %zu of %zu). Leave it "
                  "out, merge levels, or choose other rows with where",
                  model->feature_names[feature], describe_cell(req->memory, &cross, first_empty), empty_count,
                  cross.cell_count);
}

bool check_cells_are_filled(request *req, const regression *model) {
    for (size_t f = model->design.column_count; f < bern_design_features(&model->design); f++)
        if (!check_filled(req, model, f)) return false;
    return true;
}

/* ---- Cells in one unit ---- */

/* The units that the rows of a cell have shown, up to two. */
typedef struct {
    size_t count;
    uint32_t first;
} cell_units;

static bool check_units(request *req, const regression *model, size_t feature) {
    const typed_table *table = model->table;
    cross_table cross = cross_of(model, feature);
    if (cross.margin_count == 0) return true;
    cell_units *cells = arena_zeroed(req->memory, cross.cell_count, sizeof *cells);
    if (!cells) return false;
    size_t wanting = cross.cell_count;
    for (size_t row = 0; row < table->rows && wanting > 0; row++) {
        cell_units *seen = &cells[cell_of_row(&cross, row)];
        uint32_t unit = table->clusters ? table->clusters[row] : (uint32_t)row;
        if (seen->count > 1 || (seen->count == 1 && seen->first == unit)) continue;
        seen->first = unit;
        seen->count += !table->clusters && table->frequencies && table->frequencies[row] > 1 ? 2 : 1;
        if (seen->count > 1) wanting--;
    }
    size_t index = 0;
    while (index < cross.cell_count && cells[index].count != 1) index++;
    if (index == cross.cell_count) return true;
    const char *name = model->feature_names[feature];
    if (feature < model->design.column_count) {
        req->fault.column = name;
        remedy_without(req, &req->fault, name);
    }
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, is_given(req, FIELD(CLUSTER)) ? "/cluster" : "/weight",
                  "the errors of \"%s\" cannot be estimated: they come from the differences among units, and %s lies "
                  "in only 1 %s. Merge that level with another, leave out its rows with where, or leave out \"%s\"",
                  name, describe_cell(req->memory, &cross, index), table->clusters ? "cluster" : "row", name);
}

bool check_cells_span_units(request *req, const regression *model) {
    if (!bern_design_is_sampled(&model->design)) return true;
    for (size_t f = 0; f < bern_design_features(&model->design); f++)
        if (!check_units(req, model, f)) return false;
    return true;
}
