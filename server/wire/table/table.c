#include "wire/table/table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unicase.h>

#include "wire/limits.h"
#include "wire/number.h"
#include "wire/outcome.h"

const char FLAW_TOO_LONG[] = "is a text of over 1 KiB, the limit for a column in use";
const char FLAW_ARRAY[] = "is an array; a cell holds one number, text or boolean";
const char FLAW_TOO_MANY_TEXTS[] = "takes the column past 100000 different texts, the limit for a column in use; "
                                   "leave out a column of identifiers, and send numbers without quotes";

text_meaning text_meaning_of(const char *text, size_t length) {
    double number;
    if (number_read(text, length, &number)) return (text_meaning){TEXT_NUMERAL, number};
    outcome spelled = outcome_of_word(text, length);
    if (spelled > OUTCOME_ONE) return (text_meaning){TEXT_WORD, NAN};
    return (text_meaning){length <= strlen("yes") ? TEXT_YES_NO : TEXT_TRUE_FALSE, spelled};
}

/* ---- Filling ---- */

table *table_create(problem *fault, const char *pointer, table_shape shape) {
    table *self = arena_alloc(fault->memory, sizeof *self);
    if (self) *self = (table){.fault = fault, .pointer = pointer, .shape = shape, .advice = ""};
    return self;
}

table_column *table_add_column(table *self, const char *name, size_t length) {
    arena *memory = self->fault->memory;
    size_t count = self->names.count;
    table_column *columns = arena_reserve(memory, self->columns, &self->column_capacity, count + 1, sizeof *columns);
    if (!columns) return NULL;
    self->columns = columns;
    size_t index = names_add(&self->names, memory, name, length);
    if (index == count) {
        name = self->names.names[index];
        bool row_labels = length == 0 || strcmp(name, "_row") == 0; /* as R's jsonlite writes them */
        columns[index] = (table_column){.name = name, .ignored = row_labels};
    }
    return index == NO_NAME ? NULL : &columns[index];
}

table_column *table_add_numbered_column(table *self, size_t index) {
    char name[1 + NUMBER_TEXT_SIZE] = "x";
    return table_add_column(self, name, (size_t)(count_print(name + 1, index + 1) - name));
}

bool column_reserve(table *self, table_column *column, size_t count) {
    double *cells = arena_reserve(self->fault->memory, column->cells, &column->capacity, count, sizeof *cells);
    if (cells) column->cells = cells;
    return cells != NULL;
}

void column_set_flaw(table_column *column, size_t row, const char *flaw) {
    if (column->flaw) return;
    column->flaw = flaw;
    column->flaw_row = row;
}

static bool add_meaning(table *self, size_t number, const char *text, size_t length) {
    text_meaning *meanings =
        arena_reserve(self->fault->memory, self->meanings, &self->meaning_capacity, number + 1, sizeof *meanings);
    if (!meanings) return false;
    self->meanings = meanings;
    meanings[number] = text_meaning_of(text, length);
    return true;
}

/* A column with more texts than any use allows, such as one of identifiers, costs no more than a column of numbers. */
bool table_text_cell(table *self, table_column *column, size_t row, const char *text, size_t length, double *entry) {
    *entry = NAN;
    if (length > MAX_TOKEN_BYTES) column_set_flaw(column, row, FLAW_TOO_LONG);
    if (column->flaw) return true;
    size_t known = self->texts.count, number = names_add(&self->texts, self->fault->memory, text, length);
    if (number == NO_NAME || (number == known && !add_meaning(self, number, text, length))) return false;
    if (number == known && ++column->new_texts > MAX_COLUMN_TEXTS) column_set_flaw(column, row, FLAW_TOO_MANY_TEXTS);
    uint64_t bits = TEXT_CELL_TAG + number;
    memcpy(entry, &bits, sizeof bits);
    return true;
}

void table_trim(table *self) {
    for (size_t i = 0; i < self->names.count; i++) {
        table_column *column = &self->columns[i];
        if (column->count == column->capacity) continue;
        double *cells = arena_resize(self->fault->memory, column->cells, column->count * sizeof *cells);
        if (!cells) return;
        column->cells = cells;
        column->capacity = column->count;
    }
}

/* ---- Finding a column ---- */

/* Unicode's case folding makes a text at most three times as long. */
typedef struct {
    char text[3 * MAX_TOKEN_BYTES];
    size_t length;
} folded_name;

static bool fold(const char *name, folded_name *folded) {
    uint8_t *room = (uint8_t *)folded->text;
    folded->length = sizeof folded->text;
    uint8_t *result = u8_casefold((const uint8_t *)name, strlen(name), NULL, UNINORM_NFC, room, &folded->length);
    if (result == room) return true;
    free(result);
    return false;
}

bool same_but_for_case(const char *first, const char *second) {
    folded_name a, b;
    return fold(first, &a) && fold(second, &b) && a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static bool fold_names(table *self) {
    arena *memory = self->fault->memory;
    self->folded_owners = arena_alloc(memory, self->names.count * sizeof *self->folded_owners);
    if (!self->folded_owners) return false;
    for (size_t i = 0; i < self->names.count; i++) {
        folded_name name;
        if (!fold(self->names.names[i], &name)) continue;
        size_t known = self->folded_names.count;
        size_t number = names_add(&self->folded_names, memory, name.text, name.length);
        if (number == NO_NAME) return false;
        self->folded_owners[number] = number == known ? i : SEVERAL_NAMES;
    }
    return true;
}

size_t table_find(table *self, const char *name) {
    size_t index = names_find(&self->names, name, strlen(name));
    if (index != NO_NAME) return index;
    folded_name folded;
    if (!fold(name, &folded) || (!self->folded_owners && !fold_names(self))) return NO_NAME;
    index = names_find(&self->folded_names, folded.text, folded.length);
    return index == NO_NAME ? NO_NAME : self->folded_owners[index];
}

/* ---- Messages ---- */

const char *table_describe(const table *self, double entry) {
    if (cell_is_text(entry)) return phrase(self->fault->memory, "\"%s\"", self->texts.names[cell_text_number(entry)]);
    return phrase(self->fault->memory, "%s", number_text(entry).text);
}

static uint64_t line_of(const table *self, size_t row) {
    const line_run *run = &self->lines[self->line_count - 1];
    while (run->row > row) run--;
    return run->line + (row - run->row) * run->step;
}

static const char *pointer_to_cell(const table *self, const table_column *column, uint64_t row) {
    problem *fault = self->fault;
    switch (self->shape) {
    case SHAPE_RECORDS:
        return pointer_to_member(fault->memory, pointer_to_index(fault->memory, self->pointer, row), column->name);
    case SHAPE_COLUMNS:
        return pointer_to_index(fault->memory, pointer_to_member(fault->memory, self->pointer, column->name), row);
    case SHAPE_MATRIX:
        return pointer_to_index(fault->memory, pointer_to_index(fault->memory, self->pointer, row),
                                (uint64_t)(column - self->columns));
    default:
        return pointer_to_index(fault->memory, self->pointer, row);
    }
}

bool table_refuse_cell(const table *self, const table_column *column, size_t row, problem_code code,
                       const char *complaint) {
    problem *fault = self->fault;
    if (self->shape == SHAPE_CSV) {
        fault->position_unit = "line";
        fault->position = line_of(self, row);
        return refuse(fault, code, self->pointer, "line %" PRIu64 " of column \"%s\" %s%s", fault->position,
                      column->name, complaint, self->advice);
    }
    uint64_t key = row_number_at(&self->keys, row);
    const char *field = self->pointer + 1, *pointer = pointer_to_cell(self, column, key);
    if (self->shape == SHAPE_LONE_COLUMN)
        return refuse(fault, code, pointer, "%s[%" PRIu64 "] %s", field, key, complaint);
    return refuse(fault, code, pointer, "in %s, row %" PRIu64 " of column \"%s\" %s", field, key, column->name,
                  complaint);
}
