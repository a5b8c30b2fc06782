#include "support/recorded_rows.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append(recorded_rows *self, recorded_text *out, const char *text, size_t length) {
    out->text = arena_reserve(self->fault.memory, out->text, &out->capacity, out->length + 2 * length + 1, 1);
    if (!out->text) abort();
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\0') out->text[out->length++] = '\\';
        out->text[out->length++] = (char)(text[i] == '\0' ? '0' : text[i]);
    }
    out->text[out->length] = '\0';
}

static void append_to_rows(recorded_rows *self, const char *text) { append(self, &self->rows, text, strlen(text)); }

static bool is_wanted(const recorded_rows *self, const column_offer *column) {
    if (!self->wanted) return true;
    for (const char *const *name = self->wanted; *name; name++)
        if (strlen(*name) == column->length && memcmp(*name, column->name, column->length) == 0) return true;
    return false;
}

static bool record_offer(row_sink *sink, const column_offer *column, column_choice *choice) {
    recorded_rows *self = (recorded_rows *)sink;
    append(self, &self->columns, column->name, column->length);
    append(self, &self->columns, "|", 1);
    *choice = (column_choice){.slot = is_wanted(self, column) ? self->slots++ : NO_SLOT, .enter = self->enter};
    return true;
}

static void record_cell(recorded_rows *self, const cell *value) {
    static const struct {
        const char *before, *after;
        bool has_text;
    } forms[] = {
        [CELL_ABSENT] = {"<absent>", "", false},
        [CELL_BARE] = {"", "", true},
        [CELL_QUOTED] = {"\"", "\"", true},
        [CELL_FLAG] = {"<", ">", true},
        [CELL_NUMBER] = {"#", "", false},
        [CELL_ARRAY] = {"<array>", "", false},
        [CELL_OBJECT] = {"<object>", "", false},
        [CELL_TOO_LONG] = {"<too long>", "", false},
        [CELL_MISQUOTED] = {"<misquoted>", "", false},
    };
    append_to_rows(self, forms[value->form].before);
    if (forms[value->form].has_text) {
        /* A sanitizer sees here whether the reader keeps its promise. */
        for (size_t i = 0; i < CELL_READABLE; i++) (void)((const volatile char *)value->text)[i];
        append(self, &self->rows, value->text, value->length);
    } else if (value->form == CELL_NUMBER) {
        char number[32];
        snprintf(number, sizeof number, "%.17g", value->number);
        append_to_rows(self, number);
    }
    append_to_rows(self, forms[value->form].after);
}

static bool record_block(row_sink *sink, const row_block *block) {
    recorded_rows *self = (recorded_rows *)sink;
    if (block->rows > BLOCK_ROWS || block->width > self->slots) abort();
    for (size_t row = 0; row < block->rows; row++) {
        char position[32];
        snprintf(position, sizeof position, "%" PRIu64 ":", row_position(block, row));
        append_to_rows(self, position);
        size_t width = block->width;
        while (width > 0 && block->columns[width - 1][row].form == CELL_ABSENT) width--;
        for (size_t slot = 0; slot < width; slot++) {
            if (slot > 0) append_to_rows(self, "|");
            record_cell(self, &block->columns[slot][row]);
        }
        append_to_rows(self, "\n");
    }
    self->row_count += block->rows;
    return true;
}

void recorded_rows_start(recorded_rows *self) {
    *self = (recorded_rows){.sink = {.offer = record_offer, .take = record_block}, .budget.limit = (size_t)1 << 30};
    self->fault.memory = arena_create(&self->budget);
    if (!self->fault.memory) abort();
    append(self, &self->columns, "", 0);
    append(self, &self->rows, "", 0);
}

void recorded_rows_end(recorded_rows *self) { arena_destroy(self->fault.memory); }

bool feed_in_pieces(row_reader *reader, const char *body, size_t length, size_t longest_piece, uint64_t seed) {
    unsigned short state[3] = {(unsigned short)seed, (unsigned short)(seed >> 16), (unsigned short)(seed >> 32)};
    for (size_t done = 0; done < length;) {
        size_t size = seed ? 1 + (size_t)nrand48(state) % longest_piece : longest_piece;
        if (size > length - done) size = length - done;
        char *piece = malloc(size);
        if (!piece) abort();
        bool taken = reader->feed(reader, memcpy(piece, body + done, size), size);
        explicit_bzero(piece, size);
        free(piece);
        if (!taken) return false;
        done += size;
    }
    return reader->finish(reader);
}

static bool same_text(const char *one, const char *other) {
    return one && other ? strcmp(one, other) == 0 : one == other;
}

static bool same_layout(const table_layout *one, const table_layout *other) {
    return one->shape == other->shape && one->delimiter == other->delimiter && one->has_header == other->has_header &&
           one->unordered == other->unordered && same_text(one->advice, other->advice);
}

static bool same_problem(const problem *one, const problem *other) {
    return one->code == other->code && one->position == other->position && same_text(one->detail, other->detail) &&
           same_text(one->pointer, other->pointer);
}

bool recorded_rows_same(const recorded_rows *one, const recorded_rows *other) {
    return same_text(one->columns.text, other->columns.text) && same_text(one->rows.text, other->rows.text) &&
           same_layout(&one->sink.layout, &other->sink.layout) && same_problem(&one->fault, &other->fault);
}
