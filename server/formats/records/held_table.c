#include <string.h>

#include "base/limits.h"
#include "formats/records/block_builder.h"
#include "formats/records/held_store.h"

/* ---- Filling ---- */

static bool offer(cell_store *store, const column_offer *column, size_t parent, column_choice *choice) {
    held_table *self = (held_table *)store;
    size_t slot = self->column_count;
    stored_column *columns =
        arena_reserve(self->memory, self->columns, &self->column_capacity, slot + 1, sizeof *columns);
    if (!columns) return false;
    self->columns = columns;
    columns[slot] = (stored_column){.offer = *column, .parent = parent};
    columns[slot].offer.name = arena_text(self->memory, column->name, column->length);
    self->column_count++;
    self->bytes += sizeof *columns + column->length;
    *choice = (column_choice){.slot = slot, .enter = true};
    return columns[slot].offer.name != NULL;
}

static bool put(cell_store *store, const placed_cell *cells, size_t count) {
    held_table *self = (held_table *)store;
    for (const placed_cell *next = cells; next < cells + count; next++) {
        if (next->slot == END_OF_ROW) {
            self->rows++;
            continue;
        }
        held_column *column = &self->columns[next->slot].cells;
        size_t bytes_before = column->bytes;
        if (!held_column_add(column, self->memory, self->rows, next->value)) return false;
        self->bytes += column->bytes - bytes_before;
        self->cells++;
    }
    return true;
}

bool held_table_add_numbers(held_table *self, const double *numbers, size_t rows) {
    for (size_t i = 0; i < self->column_count; i++) {
        held_column *column = &self->columns[i].cells;
        size_t bytes_before = column->bytes;
        if (!held_column_add_numbers(column, self->memory, numbers + i, rows, self->column_count)) return false;
        self->bytes += column->bytes - bytes_before;
    }
    self->rows += rows;
    self->cells += rows * self->column_count;
    return true;
}

static bool defer_error(cell_store *store, size_t slot, const problem *refusal) {
    held_table *self = (held_table *)store;
    problem *kept = arena_alloc(self->memory, sizeof *kept);
    if (!kept) return false;
    *kept = *refusal;
    self->columns[slot].deferred_error = kept;
    return true;
}

held_table *held_table_new(const char *pointer, arena *memory, problem *fault) {
    held_table *self = arena_alloc(memory, sizeof *self);
    if (self)
        *self = (held_table){.store = {offer, put, defer_error}, .memory = memory, .fault = fault, .pointer = pointer};
    return self;
}

bool held_table_was_streamed(const held_table *self) { return self->streamed; }

table_size held_table_size(const held_table *self) {
    return (table_size){.rows = self->rows, .columns = self->column_count, .cells = self->cells};
}

const row_numbers *held_table_keys(const held_table *self) { return &self->keys; }

/* ---- Replaying ---- */

typedef struct {
    held_table *table;
    row_sink *sink;
    bern_stop stop;
    column_choice *choices; /* for each column */
    column_cursor *cursors; /* for each of the sink's slots */
    size_t width;
    bool keeps_cells; /* which are otherwise released as they are passed */
} replay;

static bool refuse_lost_texts(const held_table *table, const stored_column *column) {
    return refuse(table->fault, PROBLEM_INVALID_VALUE, table->pointer,
                  "in %s, column \"%s\" has over %d different texts, and some of over %d bytes; leave it out, or send "
                  "the table as JSON Lines",
                  table->pointer + 1, column->offer.name, MAX_COLUMN_TEXTS, LONGEST_IDENTIFIER);
}

static bool offer_column(replay *self, size_t index) {
    held_table *table = self->table;
    stored_column *column = &table->columns[index];
    column_choice *choice = &self->choices[index];
    *choice = (column_choice){.slot = NO_SLOT};
    bool is_reached = column->parent == NO_SLOT || self->choices[column->parent].enter;
    if (is_reached && !self->sink->offer(self->sink, &column->offer, choice)) return false;
    if (choice->enter && column->deferred_error) return refuse_as_prepared(table->fault, column->deferred_error);
    if (choice->slot == NO_SLOT) {
        if (!self->keeps_cells) held_column_release(&column->cells, table->memory);
        return true;
    }
    if (column->cells.lost_texts && !choice->optional) return refuse_lost_texts(table, column);
    self->width = choice->slot + 1;
    return cursor_open(&self->cursors[choice->slot], &column->cells, table->memory);
}

/* `cells` has room for a block, and `columns` points into it. */
static bool send_blocks(replay *self, cell *cells, const cell **columns) {
    const held_table *table = self->table;
    size_t most_rows = block_rows_for(self->width);
    uint64_t keys[BLOCK_ROWS];
    row_block block = {.width = self->width, .columns = columns, .positions = table->keys.count ? keys : NULL};
    for (uint64_t row = 0; row < table->rows; row += block.rows) {
        block.rows = table->rows - row < most_rows ? table->rows - row : most_rows;
        block.first_position = row;
        for (size_t i = 0; block.positions && i < block.rows; i++) keys[i] = row_number_at(&table->keys, row + i);
        for (size_t slot = 0; slot < self->width; slot++) {
            if (!self->keeps_cells) cursor_release_passed(&self->cursors[slot], table->memory);
            cursor_read(&self->cursors[slot], cells + slot * block.rows, block.rows);
            columns[slot] = cells + slot * block.rows;
        }
        if (bern_stop_asked(self->stop) || !self->sink->take(self->sink, &block)) return false;
    }
    return true;
}

static bool offer_and_send(replay *self) {
    const held_table *table = self->table;
    self->sink->layout = table->layout;
    for (size_t i = 0; i < table->column_count; i++)
        if (!offer_column(self, i)) return false;
    size_t rows = block_rows_for(self->width) < table->rows ? block_rows_for(self->width) : table->rows;
    cell *cells = arena_resize(table->memory, NULL, self->width * (rows * sizeof(cell) + sizeof(cell *)));
    bool sent = cells && send_blocks(self, cells, (const cell **)(cells + self->width * rows));
    arena_release(table->memory, cells);
    return sent;
}

static bool run(replay *self) {
    held_table *table = self->table;
    self->choices = arena_alloc(table->memory, table->column_count * sizeof *self->choices);
    self->cursors = arena_zeroed(table->memory, table->column_count, sizeof *self->cursors);
    if (!self->choices || !self->cursors) return false;
    bool sent = offer_and_send(self);
    for (size_t slot = 0; slot < self->width; slot++) cursor_close(&self->cursors[slot], table->memory);
    return sent;
}

static void release_cells(held_table *self) {
    for (size_t i = 0; i < self->column_count; i++) held_column_release(&self->columns[i].cells, self->memory);
}

bool held_table_replay(held_table *self, row_sink *sink, bern_stop stop) {
    if (!run(&(replay){.table = self, .sink = sink, .stop = stop})) return false;
    release_cells(self);
    return true;
}

bool held_table_stream(held_table *self, row_sink *sink, const column_choice **choices, size_t *width) {
    replay so_far = {.table = self, .sink = sink, .keeps_cells = true};
    if (!run(&so_far)) return false;
    if (sink->has_fault) return true;
    release_cells(self);
    self->streamed = true;
    *choices = so_far.choices;
    *width = so_far.width;
    return true;
}
