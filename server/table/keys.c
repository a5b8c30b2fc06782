#include "table/keys.h"

#include <math.h>

struct key_part {
    const key_reader *reader;
    table_column *column;
    name_set *labels;
    name_set own_labels;
};

/* Excel saves any number of twelve digits or more as 1.23457E+11. R and pandas write "e", and keep fifteen digits. */
static bool is_rounded_number(const cell_text *seen) {
    if (seen->form != CELL_BARE || seen->length < strlen("1.2E+11")) return false;
    const char *exponent = seen->text + seen->length - strlen("E+11");
    numeral number;
    if (exponent[1] != '+' || !numeral_read(seen->text, seen->length, &number)) return false;
    return number.value >= (*exponent == 'E' ? 1e11 : 1e15);
}

bool label_check(const table_column *column, row_batch *batch, size_t row, const cell_text *seen) {
    if (is_rounded_number(seen) && strcmp(column->role, "cluster") == 0)
        return column_refuse(
            column, batch, row, PROBLEM_INVALID_VALUE,
            phrase(column->source->memory,
                   "is %s, a long identifier that was saved as a rounded number, so different units would "
                   "count as one; export the column as text, or put the cell in quotes if it is exact",
                   cell_shown(column, seen)));
    if (seen->form != CELL_NUMBER || fabs(column_cells(column, batch)[row].number) < 0x1p53) return true;
    return column_refuse(
        column, batch, row, PROBLEM_INVALID_VALUE,
        phrase(column->source->memory,
               "is %s; a number this large has lost digits that may tell labels apart: send labels as text, in quotes",
               seen->text));
}

static int32_t refuse_too_many(const key_reader *self, const table_column *column) {
    problem *fault = column->source->fault;
    problem_withdraw(fault);
    problem_record(
        fault, PROBLEM_TOO_LARGE, column->pointer,
        "column \"%s\" brings the %s to over %zu, the most that a request may have; is it a column of identifiers?",
        column_name(column), self->what, self->most);
    fault->column = column_name(column);
    return MEANING_REFUSED;
}

static int32_t judge_label(void *context, row_batch *batch, size_t row, const cell_text *seen) {
    struct key_part *part = context;
    table_column *column = part->column;
    if (label_is_missing(column, seen)) return column_missing_meaning(column, seen->marker, seen->text, seen->length);
    if (!label_check(column, batch, row, seen)) return MEANING_REFUSED;
    size_t number = names_add(part->labels, column->source->memory, seen->text, seen->length);
    if (number == NO_NAME) return MEANING_REFUSED;
    return number < part->reader->most ? (int32_t)number : refuse_too_many(part->reader, column);
}

/* ---- Several columns ---- */

static bool start_parts(key_reader *self, arena *memory) {
    size_t count = self->columns.count;
    self->parts = arena_zeroed(memory, count, sizeof *self->parts);
    self->tuples = arena_zeroed(memory, count * BLOCK_ROWS + CELL_READABLE, sizeof *self->tuples);
    if (!self->parts || !self->tuples) return false;
    for (size_t i = 0; i < count; i++)
        self->parts[i] =
            (struct key_part){.reader = self, .column = self->columns.items[i], .labels = &self->parts[i].own_labels};
    return true;
}

/* A temporary buffer, or NULL when out of memory. */
static char *joined(arena *memory, const char *const *labels, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += strlen(labels[i]) + sizeof " / ";
    char *name = arena_resize(memory, NULL, size), *at = name;
    for (size_t i = 0; name && i < count; i++) at = stpcpy(stpcpy(at, i > 0 ? " / " : ""), labels[i]);
    return name;
}

static int32_t judge_combination(key_reader *self, row_batch *batch, size_t row, const int32_t *tuple) {
    size_t width = self->columns.count, known = self->names.count;
    const table_column *last = self->columns.items[width - 1];
    arena *memory = last->source->memory;
    const char **labels =
        arena_reserve(memory, self->labels, &self->label_capacity, (known + 1) * width, sizeof *labels);
    if (!labels) return MEANING_REFUSED;
    self->labels = labels;
    const char **own = &labels[known * width];
    for (size_t i = 0; i < width; i++) own[i] = self->parts[i].labels->names[tuple[i]];
    char *name = joined(memory, own, width);
    size_t key = name ? names_add(&self->names, memory, name, strlen(name)) : NO_NAME;
    arena_release(memory, name);
    if (key == NO_NAME) return MEANING_REFUSED;
    if (key >= self->most) return refuse_too_many(self, last);
    if (memcmp(&labels[key * width], own, width * sizeof *own) == 0) return (int32_t)key;
    column_refuse(last, batch, row, PROBLEM_INVALID_VALUE,
                  phrase(memory,
                         "gives a second of the %s the name \"%s\", since a label has \" / \" in it; rename that label",
                         self->what, self->names.names[key]));
    return MEANING_REFUSED;
}

static void read_combinations(key_reader *self, row_batch *batch, int32_t *keys) {
    size_t width = self->columns.count;
    arena *memory = self->columns.items[0]->source->memory;
    if (!self->parts && !start_parts(self, memory)) {
        batch_stop_at(batch, 0);
        return;
    }
    memset(keys, 0, batch->count * sizeof *keys);
    for (size_t i = 0; i < width; i++) {
        int32_t labels[BLOCK_ROWS];
        column_read_meanings(self->parts[i].column, batch, judge_label, &self->parts[i], labels);
        for (size_t row = 0; row < batch->count; row++) {
            self->tuples[row * width + i] = labels[row];
            if (labels[row] < 0) keys[row] = labels[row];
        }
    }
    for (size_t row = 0; row < batch->count; row++) {
        const int32_t *tuple = &self->tuples[row * width];
        cell bytes = {.text = (const char *)tuple, .length = (uint32_t)(width * sizeof *tuple), .form = CELL_BARE};
        if (keys[row] < 0 || spelling_recall(&self->combinations, &bytes, &keys[row])) continue;
        keys[row] = judge_combination(self, batch, row, tuple);
        if (keys[row] == MEANING_REFUSED)
            batch_stop_at(batch, row);
        else
            spelling_note(&self->combinations, memory, &bytes, keys[row]);
    }
}

void keys_read(key_reader *self, row_batch *batch, int32_t *keys) {
    if (self->columns.count > 1) {
        read_combinations(self, batch, keys);
        return;
    }
    struct key_part only = {.reader = self, .column = self->columns.items[0], .labels = &self->names};
    column_read_meanings(only.column, batch, judge_label, &only, keys);
}

const char *const *key_labels(const key_reader *self) {
    return self->columns.count > 1 ? self->labels : self->names.names;
}
