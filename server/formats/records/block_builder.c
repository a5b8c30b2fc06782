#include "formats/records/block_builder.h"

#include <string.h>

#include "formats/rows/cell.h"

enum { BLOCK_CELLS = 1 << 15, FIRST_WIDTH = 4, FIRST_TEXT_BYTES = 1 << 10, ENOUGH_TEXT_BYTES = 128 << 10 };

_Static_assert(CELL_ABSENT == 0, "a zeroed cell is absent");

size_t block_rows_for(size_t width) {
    if (width * BLOCK_ROWS <= BLOCK_CELLS) return BLOCK_ROWS;
    return width < BLOCK_CELLS ? BLOCK_CELLS / width : 1;
}

/* The spare cell keeps columns from lying a power of two apart, where they would compete for the same cache lines. */
static size_t column_length(const block_builder *self) { return self->most_rows + 1; }

static cell *cell_at(const block_builder *self, size_t slot, size_t row) {
    return &self->cells[slot * column_length(self) + row];
}

static bool hand_over(block_builder *self) {
    if (self->handed == self->row) return true;
    for (size_t slot = 0; slot < self->width; slot++) self->columns[slot] = cell_at(self, slot, self->handed);
    row_block block = {.rows = self->row - self->handed,
                       .width = self->width,
                       .columns = self->columns,
                       .positions = self->positions + self->handed};
    self->handed = self->row;
    self->sink_refused = !self->sink->take(self->sink, &block);
    return !self->sink_refused;
}

static void place(block_builder *self, size_t slot, cell value) {
    if (cell_has_text(value)) {
        value.text = memcpy(self->text + self->text_length, value.text, value.length);
        self->text_length += value.length;
    }
    *cell_at(self, slot, self->row) = value;
}

/* Hands over the whole rows, and moves the unfinished one to the top of a new block of the given size. */
static bool renew(block_builder *self, size_t most_width, size_t text_capacity) {
    if (!hand_over(self)) return false;
    size_t most_rows = block_rows_for(most_width), cell_bytes = most_width * (most_rows + 1) * sizeof(cell);
    size_t size = cell_bytes + most_width * sizeof(cell *) + text_capacity + CELL_READABLE;
    cell *cells = arena_resize(self->memory, NULL, size);
    if (!cells) return false;
    block_builder old = *self;
    self->cells = memset(cells, 0, size);
    self->columns = (const cell **)((char *)cells + cell_bytes);
    self->text = (char *)(self->columns + most_width);
    self->most_width = most_width;
    self->most_rows = most_rows;
    self->text_capacity = text_capacity;
    self->handed = self->row = self->text_length = 0;
    for (size_t slot = 0; slot < old.width; slot++) place(self, slot, *cell_at(&old, slot, old.row));
    arena_release(self->memory, old.cells);
    return true;
}

static bool end_row(block_builder *self, uint64_t position) {
    self->positions[self->row++] = position;
    if (self->row < self->most_rows && self->text_length < ENOUGH_TEXT_BYTES) return true;
    if (!hand_over(self)) return false;
    for (size_t slot = 0; slot < self->width; slot++) memset(cell_at(self, slot, 0), 0, self->row * sizeof(cell));
    self->handed = self->row = self->text_length = 0;
    return true;
}

static bool put(cell_store *store, const placed_cell *cells, size_t count) {
    block_builder *self = (block_builder *)store;
    for (const placed_cell *next = cells; next < cells + count; next++) {
        if (next->slot == END_OF_ROW) {
            if (!end_row(self, next->position)) return false;
            continue;
        }
        size_t text_length = self->text_length + next->value.length;
        if (text_length > self->text_capacity && !renew(self, self->most_width, 2 * text_length)) return false;
        place(self, next->slot, next->value);
    }
    return true;
}

static bool offer(cell_store *store, const column_offer *column, size_t parent, column_choice *choice) {
    (void)parent;
    block_builder *self = (block_builder *)store;
    if (!hand_over(self) || !self->sink->offer(self->sink, column, choice)) return false;
    if (choice->slot == NO_SLOT || choice->slot < self->width) return true;
    if (choice->slot >= self->most_width && !renew(self, 2 * choice->slot, self->text_capacity)) return false;
    self->width = choice->slot + 1;
    return true;
}

/* The error stands at once: keys are only read here if the sink has asked for them. */
static bool defer_error(cell_store *store, size_t slot, const problem *refusal) {
    (void)slot;
    return refuse_as_prepared(((block_builder *)store)->fault, refusal);
}

block_builder *block_builder_new(row_sink *sink, size_t width, arena *memory, problem *fault) {
    block_builder *self = arena_alloc(memory, sizeof *self);
    if (!self) return NULL;
    *self = (block_builder){.store = {offer, put, defer_error}, .sink = sink, .fault = fault, .memory = memory};
    if (!renew(self, width > FIRST_WIDTH ? width : FIRST_WIDTH, FIRST_TEXT_BYTES)) return NULL;
    self->width = width;
    return self;
}

bool block_builder_settle(block_builder *self) {
    if (self->sink_refused || arena_exhausted(self->memory)) return false;
    problem readers = *self->fault;
    problem_withdraw(self->fault);
    if (!hand_over(self)) return false;
    *self->fault = readers;
    return readers.code == PROBLEM_NONE;
}
