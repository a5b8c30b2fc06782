#include "wire/table/json_table.h"

#include <inttypes.h>

#include "wire/table/table.h"

#define SHAPES "a table is records [{\"x\": 1.5, \"y\": 1}], columns {\"x\": [1.5], \"y\": [1]} or a matrix [[1.5, 1]]"

enum { BATCH = 256 }; /* numbers that the tokenizer is asked for at once */

typedef struct table_filler table_filler;
/* The reader's state is the function that takes the next token. */
typedef bool step(table_filler *self, json_parser *json);

struct table_filler {
    value_reader reader;
    table *data;
    step *next;
    table_column *column; /* being filled */
    size_t row;           /* of the next cell */
    size_t position;      /* in a row, of the column that is likely to come next */
    bool keyed;           /* whether `column` is keyed by row number */
    const char *keys_of;  /* the name of the column that data->keys came from */
    /* While in an array or object that stands where a cell should. */
    struct {
        step *then;
        unsigned depth;
        size_t tokens;
        bool is_array;
        double entry;
    } nest;
};

static step in_rows, in_record, in_matrix_row, in_columns, in_array_column, in_keyed_column;

static bool go(table_filler *self, step *next) {
    self->next = next;
    return true;
}

static bool finish(table_filler *self) {
    table_trim(self->data);
    return go(self, NULL);
}

/* The detail starts with the name of the field. */
static bool refuse_at(const table_filler *self, const char *pointer, const char *complaint) {
    return refuse(self->data->fault, PROBLEM_INVALID_VALUE, pointer, "%s%s", self->data->pointer + 1, complaint);
}

/* ---- Cells ---- */

/* A short gap, where records lack the key, is filled. From the first long one on, each cell's row is kept instead. */
static bool make_room(table *data, table_column *column, size_t row) {
    enum { LONGEST_FILLED_GAP = 4 };
    if (!column->sparse.numbers && row - column->count <= LONGEST_FILLED_GAP) {
        if (!column_reserve(data, column, row + 1)) return false;
        while (column->count < row) column->cells[column->count++] = NAN;
        return true;
    }
    column->sparse.count = column->count;
    return row_numbers_add(&column->sparse, data->fault->memory, row) &&
           column_reserve(data, column, column->count + 1);
}

static inline bool append(table *data, table_column *column, size_t row, double entry) {
    if ((column->count != row || row == column->capacity) && !make_room(data, column, row)) return false;
    column->cells[column->count++] = entry;
    return true;
}

static inline bool read_scalar(table_filler *self, const json_token *token, double *entry) {
    *entry = token->kind == JSON_NUMBER ? token->number : NAN;
    if (token->kind == JSON_LONG_STRING) column_set_flaw(self->column, self->row, FLAW_TOO_LONG);
    bool is_text = token->kind == JSON_STRING || token->kind == JSON_TRUE || token->kind == JSON_FALSE;
    return !is_text || text_is_missing(token->text, token->length) ||
           table_text_cell(self->data, self->column, self->row, token->text, token->length, entry);
}

/* One value boxed in an array is that value. Anything else spoils the column. */
static bool in_nest(table_filler *self, json_parser *json) {
    if (json->depth >= self->nest.depth)
        return self->nest.tokens++ > 0 || read_scalar(self, &json->token, &self->nest.entry);
    if (!self->nest.is_array || self->nest.tokens != 1)
        column_set_flaw(self->column, self->row,
                        self->nest.is_array ? FLAW_ARRAY : "is an object; a cell holds one number, text or boolean");
    return append(self->data, self->column, self->row, self->nest.entry) && go(self, self->nest.then);
}

/* Takes the first token of a cell, and goes on to `then` after its last. */
static inline bool read_cell(table_filler *self, json_parser *json, step *then) {
    json_kind kind = json->token.kind;
    if (kind == JSON_ARRAY || kind == JSON_OBJECT) {
        self->nest.then = then;
        self->nest.depth = json->depth;
        self->nest.tokens = 0;
        self->nest.is_array = kind == JSON_ARRAY;
        self->nest.entry = NAN;
        return go(self, in_nest);
    }
    double entry;
    return read_scalar(self, &json->token, &entry) && append(self->data, self->column, self->row, entry) &&
           go(self, then);
}

/* ---- Records and matrices ---- */

static bool refuse_row(const table_filler *self, const char *complaint) {
    problem *fault = self->data->fault;
    return refuse_at(self, pointer_to_index(fault->memory, self->data->pointer, self->row),
                     phrase(fault->memory, "[%zu] %s", self->row, complaint));
}

static bool end_row(table_filler *self) {
    self->data->rows = ++self->row;
    return go(self, in_rows);
}

static bool at_record_value(table_filler *self, json_parser *json) { return read_cell(self, json, in_record); }

static inline bool has_name(const table_column *column, const json_token *key) {
    size_t i = 0;
    while (i < key->length && column->name[i] == key->text[i]) i++;
    return i == key->length && column->name[i] == '\0';
}

static bool in_record(table_filler *self, json_parser *json) {
    if (json->token.kind == JSON_OBJECT_END) return end_row(self);
    table *data = self->data;
    bool in_turn = self->position < data->names.count && has_name(&data->columns[self->position], &json->token);
    table_column *column =
        in_turn ? &data->columns[self->position] : table_add_column(data, json->token.text, json->token.length);
    if (!column) return false;
    if (column->count > self->row || (column->sparse.numbers && column->sparse.numbers[column->count - 1] == self->row))
        return refuse_row(self, phrase(data->fault->memory, "has the key \"%s\" twice; keep one", column->name));
    self->column = column;
    self->position = (size_t)(column - data->columns) + 1;
    return go(self, at_record_value);
}

static bool refuse_ragged(const table_filler *self, const char *comparison) {
    return refuse_row(self, phrase(self->data->fault->memory,
                                   "has %s values than the %zu of the first row; the rows of a matrix have one "
                                   "length, with null for a missing value",
                                   comparison, self->data->names.count));
}

static bool spread_numbers(table_filler *self, json_parser *json) {
    table *data = self->data;
    double batch[BATCH];
    size_t left = data->names.count - self->position, row = self->row;
    size_t count = json_next_numbers(json, batch, left < BATCH ? left : BATCH);
    table_column *columns = &data->columns[self->position];
    self->position += count;
    for (size_t i = 0; i < count; i++)
        if (!append(data, &columns[i], row, batch[i])) return false;
    return true;
}

static bool in_matrix_row(table_filler *self, json_parser *json) {
    table *data = self->data;
    bool full = self->position == data->names.count;
    if (json->token.kind == JSON_ARRAY_END) return full ? end_row(self) : refuse_ragged(self, "fewer");
    if (full && self->row > 0) return refuse_ragged(self, "more");
    if (self->position == MAX_ROW_CELLS)
        return refuse(data->fault, PROBLEM_TOO_LARGE, data->pointer,
                      "a row of a matrix may have %d values; is it transposed? Each inner array is one row",
                      MAX_ROW_CELLS);
    if (full && !table_add_numbered_column(data, self->position)) return false;
    self->column = &data->columns[self->position++];
    return read_cell(self, json, in_matrix_row) && (json->token.kind != JSON_NUMBER || spread_numbers(self, json));
}

static bool in_rows(table_filler *self, json_parser *json) {
    table *data = self->data;
    json_kind kind = json->token.kind;
    if (kind == JSON_ARRAY_END) return finish(self);
    if (self->row == 0 && kind == JSON_ARRAY) data->shape = SHAPE_MATRIX;
    self->position = 0;
    if (kind == JSON_OBJECT && data->shape == SHAPE_RECORDS) return go(self, in_record);
    if (kind == JSON_ARRAY && data->shape == SHAPE_MATRIX) return go(self, in_matrix_row);
    return refuse_row(self, phrase(data->fault->memory, "is %s, %s; " SHAPES, json_describe(json),
                                   self->row > 0 ? "unlike the rows before it" : "which is not a row"));
}

/* ---- Columns ---- */

static bool refuse_column(const table_filler *self, const char *complaint) {
    const table *data = self->data;
    const char *name = self->column->name;
    if (data->shape == SHAPE_LONE_COLUMN)
        return refuse_at(self, data->pointer, phrase(data->fault->memory, " %s", complaint));
    return refuse_at(self, pointer_to_member(data->fault->memory, data->pointer, name),
                     phrase(data->fault->memory, ": column \"%s\" %s%s", name, complaint, data->advice));
}

static bool end_column(table_filler *self) {
    table *data = self->data;
    size_t count = self->column->count;
    if (self->column != data->columns && count != data->rows)
        return refuse_column(self, phrase(data->fault->memory,
                                          "has length %zu, but column \"%s\" has length %zu; all need the same, "
                                          "with null for a missing value",
                                          count, data->columns->name, data->rows));
    data->rows = count;
    uint64_t twice;
    if (self->keyed && self->keys_of == self->column->name &&
        row_numbers_repeat(&data->keys, data->fault->memory, &twice))
        return refuse_column(self,
                             phrase(data->fault->memory, "has row %" PRIu64 " twice; number the rows anew", twice));
    return data->shape == SHAPE_LONE_COLUMN ? finish(self) : go(self, in_columns);
}

static bool in_array_column(table_filler *self, json_parser *json) {
    if (json->token.kind == JSON_ARRAY_END) return end_column(self);
    table_column *column = self->column;
    self->row = column->count;
    if (!read_cell(self, json, in_array_column)) return false;
    if (json->token.kind == JSON_NUMBER)
        column->count += json_next_numbers(json, column->cells + column->count, column->capacity - column->count);
    return true;
}

static bool at_keyed_value(table_filler *self, json_parser *json) { return read_cell(self, json, in_keyed_column); }

static const char *keys_remedy(const table *data) {
    if (data->shape == SHAPE_LONE_COLUMN) return "send an array";
    return *data->advice ? SHAPES : SHAPES ". If pandas wrote this, use orient=\"records\"";
}

static bool in_keyed_column(table_filler *self, json_parser *json) {
    if (json->token.kind == JSON_OBJECT_END) return end_column(self);
    table *data = self->data;
    uint64_t key;
    if (!row_number_read(json->token.text, json->token.length, &key))
        return refuse_column(self, phrase(data->fault->memory, "has the key %s, which is not a row number; %s",
                                          json_describe(json), keys_remedy(data)));
    self->row = self->column->count;
    if (self->keys_of == self->column->name) {
        if (!row_numbers_add(&data->keys, data->fault->memory, key)) return false;
    } else if (self->row < data->keys.count && key != row_number_at(&data->keys, self->row)) {
        return refuse_column(self, phrase(data->fault->memory,
                                          "has row %" PRIu64 " where column \"%s\" has row %" PRIu64
                                          "; all need the same row numbers, in the same order",
                                          key, self->keys_of, row_number_at(&data->keys, self->row)));
    }
    return go(self, at_keyed_value);
}

static bool at_column(table_filler *self, json_parser *json) {
    json_kind kind = json->token.kind;
    self->row = 0;
    self->keyed = kind == JSON_OBJECT;
    if (self->keyed && !self->keys_of) self->keys_of = self->column->name;
    /* A column after the first should be as long. */
    if (!column_reserve(self->data, self->column, self->data->rows)) return false;
    if (kind == JSON_ARRAY || kind == JSON_OBJECT) return go(self, self->keyed ? in_keyed_column : in_array_column);
    return read_cell(self, json, NULL) && end_column(self);
}

static bool in_columns(table_filler *self, json_parser *json) {
    if (json->token.kind == JSON_OBJECT_END) return finish(self);
    table *data = self->data;
    size_t known = data->names.count;
    self->column = table_add_column(data, json->token.text, json->token.length);
    if (!self->column) return false;
    if (data->names.count == known) return refuse_column(self, "appears twice; keep one, or rename one");
    if (strcmp(self->column->name, "columns") == 0 || strcmp(self->column->name, "schema") == 0)
        data->advice = ". If pandas wrote this, use its default orient, or orient=\"records\"";
    return go(self, at_column);
}

/* ---- The value as a whole ---- */

static bool at_table(table_filler *self, json_parser *json) {
    table *data = self->data;
    if (json->token.kind == JSON_ARRAY) return go(self, in_rows);
    data->shape = SHAPE_COLUMNS;
    if (json->token.kind == JSON_OBJECT) return go(self, in_columns);
    return refuse_at(self, data->pointer, phrase(data->fault->memory, " is %s; " SHAPES, json_describe(json)));
}

static bool take(value_reader *reader, json_parser *json) {
    table_filler *self = (table_filler *)reader;
    do {
        if (!self->next(self, json)) return false;
    } while (self->next && json_next(json));
    return self->data->fault->code == PROBLEM_NONE;
}

static table_filler *filler_create(table *data, step *first) {
    table_filler *self = data ? arena_alloc(data->fault->memory, sizeof *self) : NULL;
    if (self) *self = (table_filler){.reader = {take}, .data = data, .next = first};
    return self;
}

value_reader *table_reader(problem *fault, const char *pointer, table **result) {
    *result = table_create(fault, pointer, SHAPE_RECORDS);
    table_filler *self = filler_create(*result, at_table);
    return self ? &self->reader : NULL;
}

value_reader *column_reader(problem *fault, const char *pointer, table **result) {
    *result = table_create(fault, pointer, SHAPE_LONE_COLUMN);
    table_filler *self = filler_create(*result, at_column);
    if (self) self->column = table_add_numbered_column(*result, 0);
    return self && self->column ? &self->reader : NULL;
}
