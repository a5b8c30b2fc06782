#include "api/regression/estimable.h"

#include <inttypes.h>
#include <string.h>

/* ---- Sizes ---- */

static bool check_outcome_varies(problem *fault, const typed_table *table) {
    if (table->all_successes > 0 && table->all_successes < table->all_trials) return true;
    const char *column = table->outcome_name;
    return refuse(fault, PROBLEM_INVALID_VALUE, column ? "/outcome" : "/samples",
                  "the outcome is constant: %s has no %s in the rows in use (%zu, with %" PRIu64 " left out for "
                  "missing values), and a regression needs both 0 and 1. Add rows, or leave out model to bound the one "
                  "probability",
                  column ? phrase(fault->memory, "column \"%s\"", column) : "samples",
                  table->all_successes == 0 ? "successes" : "failures", table->rows, table->missing);
}

/* Such as 2027-01-05, 5/1/27 and 2027-01, with or without a time after it. */
static bool looks_like_a_date(const char *text) {
    size_t groups = 0, first_length = strspn(text, "0123456789");
    for (size_t length = first_length; length > 0; length = strspn(text, "0123456789")) {
        groups++;
        if (!text[length] || !strchr("-/.", text[length])) break;
        text += length + 1;
    }
    return groups >= 3 || (groups == 2 && first_length == 4);
}

/* What a factor seems to hold if it is no categories, or NULL. A table of counts may well have one row a category, so
 * there it takes dates, or many levels in a column that nobody asked for. */
static const char *mistaken_content(const request *req, const typed_table *table, const typed_column *factor) {
    enum { LEAST_LEVELS = 3, LEAST_UNASKED_LEVELS = 20, MANY_LEVELS = 100, FEW_TRIALS_A_LEVEL = 4 };
    const double nearly_all = 0.75;
    if (factor->named_as_factor || factor->level_count < LEAST_LEVELS) return NULL;
    double levels = (double)factor->level_count;
    bool is_dates = looks_like_a_date(factor->levels[0]);
    bool is_unasked = !is_given(req, FIELD(FEATURES)) && levels >= LEAST_UNASKED_LEVELS;
    bool a_level_a_trial = levels > nearly_all * table->all_trials;
    bool a_level_a_row = levels > nearly_all * table->occurrences && (is_dates || is_unasked);
    bool many_thin_levels = levels >= MANY_LEVELS && levels * FEW_TRIALS_A_LEVEL > table->all_trials;
    if (!a_level_a_trial && !a_level_a_row && !many_thin_levels) return NULL;
    return is_dates ? "dates" : "identifiers";
}

bool check_factors_are_categories(const request *req, problem *fault) {
    const typed_table *table = table_columns(req);
    for (const typed_column *each = table->features; each < table->features + table->feature_count; each++) {
        const char *content = mistaken_content(req, table, each);
        if (!content) continue;
        fault->column = each->name;
        problem_settled_by(fault, "exclude");
        problem_settled_by(fault, "factors");
        return refuse(fault, PROBLEM_INVALID_VALUE, "/features",
                      "column \"%s\" looks like %s: it has %zu different texts in %zu rows, such as \"%s\", and each "
                      "would make a term; name it in exclude or, if these really are categories, in factors",
                      each->name, content, each->level_count, table->rows, each->levels[0]);
    }
    return true;
}

bool check_estimable(problem *fault, const design *model) {
    if (!check_outcome_varies(fault, model->table)) return false;
    return (double)model->term_count <= model->table->occurrences ||
           refuse(fault, PROBLEM_INVALID_VALUE, "/features",
                  "there are more terms (%zu) than rows in use (%.0f); add rows, or name fewer columns in features%s",
                  model->term_count, model->table->occurrences, design_widest_factor(fault->memory, model));
}

/* ---- Cells ---- */

/* A column of only 0 and 1 has two levels, and any other numbers have one. */
static size_t level_count(const typed_column *column, size_t rows) {
    if (column->is_factor) return column->level_count;
    return typed_column_is_binary(column, rows) ? 2 : 1;
}

static size_t level_at(const typed_column *column, size_t levels, size_t row) {
    if (column->is_factor) return column->codes[row];
    return levels == 2 && column->numbers[row] == 1;
}

/* The combinations of the levels of some columns, numbered with the first column's changing fastest. */
typedef struct {
    size_t column_count, cell_count;
    const typed_column *columns[BERN_MAX_INTERACTING];
    size_t levels[BERN_MAX_INTERACTING];
} cross_table;

static cross_table cross_of(const design *model, size_t feature) {
    bern_interaction parts = bern_feature_columns(&model->matrix, feature);
    cross_table cross = {.cell_count = 1};
    for (size_t k = 0; k < parts.count; k++) {
        const typed_column *column = &model->table->features[parts.columns[k]];
        size_t levels = level_count(column, model->table->rows);
        if (levels < 2) continue;
        cross.columns[cross.column_count] = column;
        cross.levels[cross.column_count++] = levels;
        cross.cell_count *= levels;
    }
    return cross;
}

static const char *describe_cell(arena *memory, const cross_table *cross, size_t index) {
    static const char *const binary_levels[] = {"0", "1"};
    const char *text = "";
    for (size_t k = 0; k < cross->column_count; index /= cross->levels[k++]) {
        const typed_column *column = cross->columns[k];
        const char *const *levels = column->is_factor ? column->levels : binary_levels;
        text =
            phrase(memory, "%s%s%s \"%s\"", text, k > 0 ? " and " : "", column->name, levels[index % cross->levels[k]]);
    }
    return text;
}

static bool check_cells_of(problem *fault, const design *model, size_t feature) {
    cross_table cross = cross_of(model, feature);
    if (cross.column_count < 2) return true;
    bool *filled = arena_zeroed(fault->memory, cross.cell_count, sizeof *filled);
    if (!filled) return false;
    size_t empty_count = cross.cell_count;
    for (size_t row = 0; row < model->table->rows && empty_count > 0; row++) {
        size_t index = 0;
        for (size_t k = cross.column_count; k-- > 0;)
            index = index * cross.levels[k] + level_at(cross.columns[k], cross.levels[k], row);
        empty_count -= !filled[index];
        filled[index] = true;
    }
    if (empty_count == 0) return true;
    size_t first_empty = 0;
    while (filled[first_empty]) first_empty++;
    return refuse(fault, PROBLEM_INVALID_VALUE, "/interactions",
                  "interaction \"%s\" cannot be estimated: no row in use has %s (empty cells: %zu of %zu). Leave it "
                  "out, merge levels, or choose other rows with where",
                  model->feature_names[feature], describe_cell(fault->memory, &cross, first_empty), empty_count,
                  cross.cell_count);
}

bool check_cells_are_filled(problem *fault, const design *model) {
    for (size_t f = model->matrix.column_count; f < bern_design_features(&model->matrix); f++)
        if (bern_feature_terms(&model->matrix, f) > 0 && !check_cells_of(fault, model, f)) return false;
    return true;
}
