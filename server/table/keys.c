#include "table/keys.h"

#include <math.h>

struct key_part {
    const key_reader *reader;
    table_column *column;
    label_set *labels;
    label_set own_labels;
};

bool label_check(const table_column *column, row_batch *batch, size_t row, const cell_text *seen) {
    if (seen->form != CELL_NUMBER || fabs(column_cells(column, batch)[row].number) < 0x1p53) return true;
    return column_refuse(
        column, batch, row, PROBLEM_INVALID_VALUE,
        phrase(column->source->memory,
               "is %s; a number this large has lost digits that may tell labels apart: send labels as text, in quotes",
               seen->text));
}

static int32_t key_within_limit(const key_reader *self, const table_column *column, size_t key) {
    if (key < self->most) return (int32_t)key;
    if (key == NO_NAME) return MEANING_REFUSED;
    problem *fault = column->source->fault;
    problem_withdraw(fault); /* that of another column, in a later row of the batch */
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
    part->labels->exact = column->exact;
    column->labels = part->labels;
    return key_within_limit(part->reader, column,
                            label_set_add(part->labels, column->source->memory, seen->text, seen->length));
}

/* ---- Several columns ---- */

static bool start_parts(key_reader *self, arena *memory) {
    size_t count = self->columns.count;
    struct key_part *parts = arena_zeroed(memory, count, sizeof *parts);
    self->tuples = arena_zeroed(memory, count * BLOCK_ROWS + CELL_READABLE, sizeof *self->tuples);
    if (!parts || !self->tuples) return false;
    for (size_t i = 0; i < count; i++)
        parts[i] = (struct key_part){.reader = self, .column = self->columns.items[i], .labels = &parts[i].own_labels};
    self->parts = parts;
    return true;
}

static void read_combinations(key_reader *self, row_batch *batch, int32_t *keys) {
    size_t width = self->columns.count;
    const table_column *last = self->columns.items[width - 1];
    arena *memory = last->source->memory;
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
        if (keys[row] < 0 || spelling_recall(&self->known_combinations, &bytes, &keys[row])) continue;
        keys[row] = key_within_limit(self, last, names_add(&self->combinations, memory, bytes.text, bytes.length));
        if (keys[row] == MEANING_REFUSED)
            batch_stop_at(batch, row);
        else
            spelling_note(&self->known_combinations, memory, &bytes, keys[row]);
    }
}

/* A temporary buffer, or NULL when out of memory. */
static char *joined(arena *memory, const char *const *labels, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += strlen(labels[i]) + sizeof " / ";
    char *name = arena_resize(memory, NULL, size), *at = name;
    for (size_t i = 0; name && i < count; i++) at = stpcpy(stpcpy(at, i > 0 ? " / " : ""), labels[i]);
    return name;
}

static bool name_combinations(key_reader *self, const table_source *source) {
    size_t width = self->columns.count;
    self->labels = arena_alloc(source->memory, (self->count * width + 1) * sizeof *self->labels);
    if (!self->labels) return false;
    for (size_t i = 0; i < width; i++) self->by_label.exact |= self->columns.items[i]->exact;
    for (size_t key = 0; key < self->count; key++) {
        const char **labels = &self->labels[key * width];
        memcpy(self->tuples, self->combinations.names[key], width * sizeof *self->tuples);
        for (size_t i = 0; i < width; i++) labels[i] = self->parts[i].labels->spellings[self->tuples[i]];
        char *name = joined(source->memory, labels, width);
        size_t number = name ? label_set_add(&self->by_label, source->memory, name, strlen(name)) : NO_NAME;
        arena_release(source->memory, name);
        if (number == NO_NAME) return false;
        if (number != key)
            return refuse(
                source->fault, PROBLEM_INVALID_VALUE, source->pointer,
                "two of the %s would have the name \"%s\", since a label has \" / \" in it; rename that label",
                self->what, self->by_label.spellings[number]);
    }
    return true;
}

/* ---- Any keys ---- */

void keys_read(key_reader *self, row_batch *batch, int32_t *keys) {
    if (self->columns.count == 0) {
        memset(keys, 0, batch->count * sizeof *keys);
        self->count = 1;
    } else if (self->decoder) {
        self->decoder->read(self->decoder, self->columns.items[0], batch, keys);
        self->count = self->decoder->count;
    } else if (self->columns.count > 1) {
        read_combinations(self, batch, keys);
        self->count = self->combinations.count;
    } else {
        struct key_part only = {.reader = self, .column = self->columns.items[0], .labels = &self->by_label};
        column_read_meanings(only.column, batch, judge_label, &only, keys);
        self->count = self->by_label.keys.count;
    }
}

bool keys_finish(key_reader *self) {
    if (self->columns.count == 0) return true;
    if (self->decoder) return self->decoder->finish(self->decoder);
    const table_source *source = self->columns.items[0]->source;
    if (self->columns.count > 1 && !name_combinations(self, source)) return false;
    for (size_t key = 0; key < self->count; key++) {
        const char *name = self->by_label.spellings[key];
        if (names_add(&self->names, source->memory, name, strlen(name)) == NO_NAME) return false;
    }
    return true;
}

const char *const *key_labels(const key_reader *self) {
    return self->columns.count > 1 ? self->labels : self->names.names;
}

size_t keys_find_name(const key_reader *self, const char *name) {
    return label_set_find(&self->by_label, name, strlen(name));
}
