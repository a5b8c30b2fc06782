#include "table/waiting_rows.h"

/* One allocation: this, then the cells, their columns, the rows' positions and origins, and the text. */
struct waiting_block {
    struct waiting_block *next;
    kept_rows rows;
    cell cells[];
};

static size_t size_of_copy(const row_block *block) {
    size_t size = sizeof(struct waiting_block) + block->width * (block->rows * sizeof(cell) + sizeof(cell *)) +
                  block->rows * (sizeof(uint64_t) + sizeof(uint16_t)) + CELL_READABLE;
    for (size_t slot = 0; slot < block->width; slot++)
        for (size_t row = 0; row < block->rows; row++) size += block->columns[slot][row].length;
    return size;
}

bool waiting_add(waiting_rows *self, arena *memory, const kept_rows *rows) {
    const row_block *block = &rows->block;
    struct waiting_block *copy = arena_resize(memory, NULL, size_of_copy(block));
    if (!copy) return false;
    const cell **columns = (const cell **)(copy->cells + block->width * block->rows);
    uint64_t *positions = (uint64_t *)(columns + block->width);
    uint16_t *origins = (uint16_t *)(positions + block->rows);
    char *text = (char *)(origins + block->rows);
    for (size_t slot = 0; slot < block->width; slot++) {
        cell *cells = copy->cells + slot * block->rows;
        columns[slot] = cells;
        for (size_t row = 0; row < block->rows; row++) {
            cells[row] = block->columns[slot][row];
            if (!cell_has_text(cells[row])) continue;
            cells[row].text = memcpy(text, cells[row].text, cells[row].length);
            text += cells[row].length;
        }
    }
    memset(text, 0, CELL_READABLE);
    for (size_t row = 0; row < block->rows; row++) {
        positions[row] = row_position(block, row);
        origins[row] = (uint16_t)(kept_row_index(rows, row) - rows->first_row);
    }
    copy->next = NULL;
    copy->rows = (kept_rows){{block->rows, block->width, columns, .positions = positions}, rows->first_row, origins};
    *(self->first ? &self->last->next : &self->first) = copy;
    self->last = copy;
    return true;
}

const kept_rows *waiting_first(const waiting_rows *self) { return self->first ? &self->first->rows : NULL; }

void waiting_drop_first(waiting_rows *self, arena *memory) {
    struct waiting_block *first = self->first;
    self->first = first->next;
    arena_release(memory, first);
}
