/* A table that is an array of rows, which are records or a matrix; or an object of records, keyed by name. */
#include <inttypes.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "formats/json/json_runs.h"
#include "formats/records/block_builder.h"
#include "formats/records/record_reader.h"
#include "formats/records/shapes.h"
#include "formats/records/table_reader.h"

enum { MOST_KEY_BYTES = 1 << 20 }; /* that are kept for refusals */

typedef struct {
    value_reader base;
    arena *memory;
    held_table *table;     /* NULL for rows that are streamed from the start */
    row_sink *early;       /* until the rows go to it */
    block_builder *blocks; /* NULL while the rows are held */
    bool is_matrix, is_keyed, ended;
    size_t key_slot; /* of the column _key */
    char *keys;      /* of the first records, each with a NUL after it */
    size_t key_count, key_bytes, key_capacity;
    record_reader rows; /* a matrix shares its store, its count of rows and its reader of a cell */

    /* Of a matrix. */
    bool in_row;
    size_t width, column;
    const column_choice *choices; /* NULL while it is held, when a column's slot is its index */
    column_choice *own_choices;   /* the same, where it is streamed from the start */
    size_t choice_capacity;
} rows_reader;

static bool stream_if_large(rows_reader *self) {
    if (!self->table || !self->early || self->table->bytes < HELD_BYTES_BEFORE_STREAMING) return true;
    row_sink *sink = self->early;
    self->early = NULL;
    size_t width;
    if (!held_table_stream(self->table, sink, &self->choices, &width)) return false;
    if (!self->table->streamed) return true;
    self->blocks = block_builder_new(sink, width, self->memory, self->rows.fault);
    if (!self->blocks) return false;
    self->rows.store = &self->blocks->store;
    keys_rebind(&self->rows.keys, self->choices);
    return true;
}

/* ---- A matrix ---- */

static size_t slot_of(const rows_reader *self, size_t column) {
    return self->choices ? self->choices[column].slot : column;
}

static bool refuse_ragged(const rows_reader *self, const char *comparison) {
    return refuse_row(&self->rows, self->rows.fault,
                      phrase(self->memory,
                             "has %s values than the %zu of the first row; the rows of a matrix have one length, with "
                             "null for a missing value",
                             comparison, self->width));
}

static bool add_matrix_column(rows_reader *self) {
    if (self->rows.rows > 0) return refuse_ragged(self, "more");
    if (self->width == MAX_ROW_CELLS)
        return refuse(self->rows.fault, PROBLEM_TOO_LARGE, self->rows.pointer,
                      "a row of a matrix may have %d values; is it transposed? Each inner array is one row",
                      MAX_ROW_CELLS);
    char name[1 + NUMBER_TEXT_SIZE] = "x";
    column_offer column = {.name = name, .length = (size_t)(count_print(name + 1, ++self->width) - name)};
    column_choice choice = {.slot = NO_SLOT};
    if (!self->rows.store->offer(self->rows.store, &column, NO_SLOT, &choice)) return false;
    if (self->table) return true;
    column_choice *choices =
        arena_reserve(self->memory, self->own_choices, &self->choice_capacity, self->width, sizeof *choices);
    if (!choices) return false;
    choices[self->width - 1] = choice;
    self->choices = self->own_choices = choices;
    return true;
}

static bool put_numbers(rows_reader *self, const double *numbers, size_t count) {
    placed_cell cells[NUMBER_BATCH];
    size_t wanted = 0;
    for (size_t i = 0; i < count; i++) {
        size_t slot = slot_of(self, self->column + i);
        cells[wanted] = (placed_cell){.slot = slot, .value = {.number = numbers[i], .form = CELL_NUMBER}};
        wanted += slot != NO_SLOT;
    }
    self->column += count;
    return wanted == 0 || self->rows.store->put(self->rows.store, cells, wanted);
}

static bool take_following_numbers(rows_reader *self, json_parser *json) {
    double numbers[NUMBER_BATCH];
    size_t left = self->width - self->column;
    return put_numbers(self, numbers, json_next_numbers(json, numbers, left < NUMBER_BATCH ? left : NUMBER_BATCH));
}

static bool end_matrix_row(rows_reader *self) {
    if (self->column < self->width) return refuse_ragged(self, "fewer");
    self->in_row = false;
    self->rows.rows++;
    return store_end_of_row(self->rows.store, self->rows.position++);
}

static bool put_number_rows(rows_reader *self, const double *numbers, size_t rows) {
    if (!self->blocks) {
        self->rows.position = self->rows.rows += rows;
        return held_table_add_numbers(self->table, numbers, rows);
    }
    for (size_t row = 0; row < rows; row++) {
        self->column = 0;
        if (!put_numbers(self, numbers + row * self->width, self->width) || !end_matrix_row(self)) return false;
    }
    return true;
}

static bool take_following_rows(rows_reader *self, json_parser *json) {
    double numbers[NUMBER_BATCH];
    size_t rows;
    while ((rows = json_next_number_rows(json, self->width, numbers)) > 0)
        if (!stream_if_large(self) || !put_number_rows(self, numbers, rows)) return false;
    return true;
}

static bool take_in_matrix_row(rows_reader *self, json_parser *json) {
    cell_reader *value = &self->rows.value;
    if (!cell_reader_is_busy(value)) {
        if (json->token.kind == JSON_ARRAY_END) return end_matrix_row(self) && take_following_rows(self, json);
        if (self->column == self->width && !add_matrix_column(self)) return false;
    }
    if (!cell_reader_take(value, json)) return true;
    return store_cell(self->rows.store, slot_of(self, self->column++), value->value) &&
           take_following_numbers(self, json);
}

/* ---- Records with keys ---- */

static bool take_key(rows_reader *self, const json_token *key) {
    if (self->key_bytes < MOST_KEY_BYTES) {
        size_t length = is_plain_text(key->text, key->length) ? key->length : 0;
        char *keys = arena_reserve(self->memory, self->keys, &self->key_capacity, self->key_bytes + length + 1, 1);
        if (!keys) return false;
        *(char *)mempcpy(keys + self->key_bytes, key->text, length) = '\0';
        self->keys = keys;
        self->key_bytes += length + 1;
        self->key_count++;
    }
    return store_cell(self->rows.store, self->key_slot,
                      (cell){.text = key->text, .length = (uint32_t)key->length, .form = CELL_QUOTED});
}

void streamed_rows_explain_refusal(const value_reader *reader) {
    const rows_reader *self = (const rows_reader *)reader;
    problem *fault = self->rows.fault;
    if (fault->record == 0 || fault->record > self->key_count) return;
    const char *key = self->keys;
    for (uint64_t record = 1; record < fault->record; record++) key += strlen(key) + 1;
    if (!*key) return;
    fault->pointer = pointer_to_member(fault->memory, self->rows.pointer, key);
    fault->detail = phrase(fault->memory, "%s. That record has the key \"%s\"", fault->detail, key);
}

/* ---- Rows ---- */

/* Reads on in a record and, if it ends, through the ordinary ones that follow. */
static bool take_records(rows_reader *self, json_parser *json) {
    if (!record_reader_take(&self->rows, json)) return false;
    if (record_reader_is_busy(&self->rows) || self->is_keyed) return true;
    size_t taken;
    do {
        json_text rest = json_rest_of_piece(json);
        if (!stream_if_large(self) ||
            !record_reader_scan(&self->rows, json, rest.text, rest.length, UINT64_MAX, &taken))
            return false;
        json_pass_elements(json, taken);
    } while (taken > 0);
    return true;
}

static bool start_row(rows_reader *self, json_parser *json) {
    json_kind kind = json->token.kind;
    if (self->is_keyed && kind != JSON_OBJECT)
        return refuse(self->rows.fault, PROBLEM_INVALID_VALUE, "/records",
                      "records leads to an object, so each of its members must be a record such as {\"x\": 1.5, \"y\": "
                      "1}, but member %" PRIu64 " is %s",
                      self->rows.rows + 1, json_describe(json));
    if (kind == JSON_ARRAY && self->rows.rows == 0) {
        self->is_matrix = true;
        (self->table ? &self->table->layout : &self->blocks->sink->layout)->shape = SHAPE_MATRIX;
    }
    if (kind != (self->is_matrix ? JSON_ARRAY : JSON_OBJECT))
        return refuse_row(&self->rows, self->rows.fault,
                          phrase(self->memory, "is %s, %s; " SHAPES, json_describe(json),
                                 self->rows.rows > 0 ? "unlike the rows before it" : "which is not a row"));
    if (!stream_if_large(self)) return false;
    if (!self->is_matrix) return take_records(self, json);
    self->in_row = true;
    self->column = 0;
    return true;
}

static bool take_token(rows_reader *self, json_parser *json) {
    if (self->in_row) return take_in_matrix_row(self, json);
    if (record_reader_is_busy(&self->rows)) return take_records(self, json);
    const json_token *token = &json->token;
    if (token->kind == JSON_KEY) return take_key(self, token);
    if (token->kind != JSON_ARRAY_END && token->kind != JSON_OBJECT_END) return start_row(self, json);
    self->ended = true;
    if (self->table) self->table->rows = self->rows.rows;
    return true;
}

static bool take(value_reader *base, json_parser *json) {
    rows_reader *self = (rows_reader *)base;
    json->in_table = true;
    bool taken = take_token(self, json);
    while (taken && !self->ended && json_next(json)) taken = take_token(self, json);
    json->in_table = !self->ended;
    if (self->blocks && !block_builder_settle(self->blocks)) return false;
    return taken && self->rows.fault->code == PROBLEM_NONE;
}

static rows_reader *rows_reader_new(cell_store *store, const char *pointer, arena *memory, problem *fault) {
    rows_reader *self = arena_zeroed(memory, 1, sizeof *self);
    if (!self) return NULL;
    self->base.take = take;
    self->memory = memory;
    record_reader_start(&self->rows, store, pointer, memory, fault);
    return self;
}

value_reader *held_rows_reader(held_table *table, row_sink *early) {
    rows_reader *self = rows_reader_new(&table->store, table->pointer, table->memory, table->fault);
    if (!self) return NULL;
    self->table = table;
    self->early = early;
    return &self->base;
}

value_reader *streamed_rows_reader(row_sink *sink, const char *pointer, bool is_keyed, arena *memory, problem *fault) {
    sink->layout = (table_layout){.shape = SHAPE_RECORDS, .pointer = pointer};
    block_builder *blocks = block_builder_new(sink, 0, memory, fault);
    rows_reader *self = blocks ? rows_reader_new(&blocks->store, pointer, memory, fault) : NULL;
    if (!self) return NULL;
    self->blocks = blocks;
    self->is_keyed = sink->layout.is_keyed = is_keyed;
    column_offer keys = {.name = "_key", .length = strlen("_key"), .is_key = true};
    column_choice choice = {.slot = NO_SLOT};
    if (is_keyed && !blocks->store.offer(&blocks->store, &keys, NO_SLOT, &choice)) return NULL;
    self->key_slot = choice.slot;
    return &self->base;
}
