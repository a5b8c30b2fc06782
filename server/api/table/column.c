#include "api/table/column.h"

#include "wire/number.h"

table_column *column_named(table *data, const char *name, const char *role, const char *pointer) {
    problem *fault = data->fault;
    size_t index = table_find(data, name);
    if (index < SEVERAL_NAMES) return column_check(data, &data->columns[index]) ? &data->columns[index] : NULL;
    bool headless = data->shape == SHAPE_CSV && !data->has_header;
    problem_record(
        fault, PROBLEM_INVALID_VALUE, pointer, "%s is \"%s\", but %s has %s; its columns are %s%s%s", role, name,
        data->pointer + 1, index == NO_NAME ? "no such column" : "that name only in several other letter cases",
        quoted_list(fault->memory, data->names.names, data->names.count),
        headless ? ". The first row was read as data; if it holds names, add header=true" : "", data->advice);
    return NULL;
}

bool column_check(const table *data, const table_column *column) {
    if (column->repeated)
        return refuse(data->fault, PROBLEM_INVALID_VALUE, data->pointer,
                      "the header has two columns named \"%s\"; rename or remove one", column->name);
    return !column->flaw ||
           table_refuse_cell(data, column, column->flaw_row,
                             column->flaw == FLAW_TOO_LONG ? PROBLEM_TOO_LARGE : PROBLEM_INVALID_VALUE, column->flaw);
}

bool column_fill(table *data, table_column *column) {
    if (column->count == data->rows) return true;
    if (!column_reserve(data, column, data->rows)) return false;
    for (size_t row = data->rows, left = column->count; row-- > 0;)
        column->cells[row] = left > 0 && row_number_at(&column->sparse, left - 1) == row ? column->cells[--left] : NAN;
    column->count = data->rows;
    column->sparse = (row_numbers){0};
    return true;
}

bool column_refuse(const table *data, const table_column *column, size_t index, const char *remedy) {
    return table_refuse_cell(
        data, column, row_number_at(&column->sparse, index), PROBLEM_INVALID_VALUE,
        phrase(data->fault->memory, "is %s; %s", table_describe(data, column->cells[index]), remedy));
}

bool column_read_numbers(const table *data, table_column *column, bool flags, const char *remedy) {
    for (size_t i = 0; i < column->count; i++) {
        double entry = column->cells[i];
        if (isfinite(entry) || cell_is_missing(entry)) continue;
        double number = table_number(data, entry);
        if (isinf(number))
            return column_refuse(data, column, i, "a value must be finite: correct it, or make it missing");
        if (isnan(number) || (!flags && data->meanings[cell_text_number(entry)].kind != TEXT_NUMERAL))
            return column_refuse(data, column, i, remedy);
        column->cells[i] = number;
    }
    return true;
}

/* NO_NAME after a refusal. */
static size_t label_of(const table *data, const table_column *column, size_t index, name_set *labels) {
    double entry = column->cells[index];
    if (fabs(entry) >= 0x1p53) {
        column_refuse(data, column, index,
                      "a number this large has lost digits that may tell labels apart: send labels as text, in quotes");
        return NO_NAME;
    }
    printed_number printed = number_text(entry);
    const char *label = cell_is_text(entry) ? data->texts.names[cell_text_number(entry)] : printed.text;
    return names_add(labels, data->fault->memory, label, strlen(label));
}

bool column_read_labels(const table *data, table_column *column, name_set *labels, size_t most, size_t *read) {
    /* Recent cells and their labels' numbers. A missing value stands for itself. */
    enum { SLOT_BITS = 9 };
    struct {
        uint64_t entry;
        double number;
    } recent[1 << SLOT_BITS];
    for (size_t i = 0; i < 1 << SLOT_BITS; i++) recent[i].entry = cell_bits(recent[i].number = NAN);

    double *cells = column->cells;
    for (size_t i = 0, count = column->count; i < count; i++) {
        uint64_t entry = cell_bits(cells[i]), slot = fibonacci_hash(entry, SLOT_BITS);
        if (recent[slot].entry != entry) {
            if (cell_is_missing(cells[i])) continue;
            size_t number = label_of(data, column, i, labels);
            *read = i;
            if (number == NO_NAME || number >= most) return number != NO_NAME;
            recent[slot].entry = entry;
            recent[slot].number = (double)number;
        }
        cells[i] = recent[slot].number;
    }
    *read = column->count;
    return true;
}

bool table_check_rows(const table *data) {
    return data->rows > 0 ||
           refuse(data->fault, PROBLEM_NO_DATA, data->pointer, "%s has no rows%s; at least one is needed%s",
                  data->pointer + 1, data->has_header ? " below its header" : "", data->advice);
}
