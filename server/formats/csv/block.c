#include "formats/csv/block.h"

#include <string.h>

/* A wide table has fewer rows to a block, so that this stays in the cache. */
enum { MOST_CELLS = 32 << 10, LEAST_TEXT_BYTES = 32 << 10 };

bool csv_block_shape(csv_block *self, size_t slots) {
    self->slots = slots;
    self->most_rows = slots * BLOCK_ROWS <= MOST_CELLS ? BLOCK_ROWS : 1 + MOST_CELLS / slots;
    /* Columns that lay a power of two apart would compete for a few sets of the cache. */
    size_t stride = self->most_rows == BLOCK_ROWS ? BLOCK_ROWS + 4 : self->most_rows;
    cell *cells = arena_alloc(self->memory, slots * stride * sizeof *cells);
    self->columns = arena_alloc(self->memory, slots * sizeof(cell *));
    if (!cells || !self->columns) return false;
    for (size_t slot = 0; slot < slots; slot++) self->columns[slot] = cells + slot * stride;
    return true;
}

bool csv_block_flush(csv_block *self) {
    row_block block = {.rows = self->rows,
                       .width = self->slots,
                       .columns = (const cell *const *)self->columns,
                       .positions = self->lines};
    self->rows = 0;
    self->text_length = 0;
    return block.rows == 0 || self->sink->take(self->sink, &block);
}

bool csv_block_make_room(csv_block *self, size_t bytes) {
    bytes += CELL_READABLE;
    if (self->rows < self->most_rows && bytes <= self->text_capacity - self->text_length) return true;
    if (!csv_block_flush(self)) return false;
    if (bytes < LEAST_TEXT_BYTES) bytes = LEAST_TEXT_BYTES;
    char *text = arena_reserve(self->memory, self->text, &self->text_capacity, bytes, 1);
    if (!text) return false;
    self->text = text;
    return true;
}

bool csv_block_add(csv_block *self, const csv_row *row) {
    if (!csv_block_make_room(self, row->text_length)) return false;
    char *text = self->text + self->text_length;
    if (row->text_length > 0) memcpy(text, row->text, row->text_length);
    self->text_length += row->text_length;
    for (size_t slot = 0; slot < self->slots; slot++) {
        cell value = slot < row->kept_count ? row->kept[slot] : (cell){.form = CELL_ABSENT};
        value.text = text;
        text += value.length;
        self->columns[slot][self->rows] = value;
    }
    self->lines[self->rows++] = row->line;
    return true;
}
