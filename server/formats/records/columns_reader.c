/* A table that is an object of columns, or one column alone. */
#include <inttypes.h>
#include <string.h>

#include "formats/json/json_runs.h"
#include "formats/records/cell_reader.h"
#include "formats/records/keys.h"
#include "formats/records/shapes.h"

#define NO_COLUMN SIZE_MAX

typedef struct {
    value_reader base;
    held_table *table;
    enum { BETWEEN_COLUMNS, AT_COLUMN, IN_ARRAY, IN_KEYED, ENDED } state;
    key_tree names;
    size_t keys_from; /* the column that the table's keys came from, or NO_COLUMN */
    cell_reader value;
} columns_reader;

static bool is_lone(const columns_reader *self) { return self->table->layout.shape == SHAPE_LONE_COLUMN; }
static size_t last_index(const columns_reader *self) { return self->table->column_count - 1; }
static held_column *last_column(const columns_reader *self) { return &self->table->columns[last_index(self)].cells; }
static const char *name_of(const columns_reader *self, size_t index) { return self->table->columns[index].offer.name; }

static bool refuse_column(const columns_reader *self, size_t index, const char *complaint) {
    const held_table *table = self->table;
    const char *field = table->pointer + 1, *name = name_of(self, index), *advice = table->layout.advice;
    if (is_lone(self)) return refuse(table->fault, PROBLEM_INVALID_VALUE, table->pointer, "%s %s", field, complaint);
    return refuse(table->fault, PROBLEM_INVALID_VALUE, pointer_to_member(table->memory, table->pointer, name),
                  "%s: column \"%s\" %s%s", field, name, complaint, advice ? advice : "");
}

static bool end_column(columns_reader *self) {
    held_table *table = self->table;
    size_t index = last_index(self);
    uint64_t rows = last_column(self)->rows, twice;
    if (index > 0 && rows != table->rows)
        return refuse_column(self, index,
                             phrase(table->memory,
                                    "has length %" PRIu64 ", but column \"%s\" has length %" PRIu64
                                    "; all need the same, with null for a missing value",
                                    rows, name_of(self, 0), table->rows));
    if (index == self->keys_from && row_numbers_repeat(&table->keys, table->memory, &twice))
        return refuse_column(self, index,
                             phrase(table->memory, "has row %" PRIu64 " twice; number the rows anew", twice));
    table->rows = rows;
    table->cells += rows;
    table->layout.unordered = table->keys.unordered;
    self->state = is_lone(self) ? ENDED : BETWEEN_COLUMNS;
    return true;
}

static bool add_cell(columns_reader *self, cell value) {
    held_column *column = last_column(self);
    return held_column_add(column, self->table->memory, column->rows, value);
}

static bool take_in_array(columns_reader *self, json_parser *json) {
    if (json->token.kind == JSON_ARRAY_END && !cell_reader_is_busy(&self->value)) return end_column(self);
    if (!cell_reader_take(&self->value, json)) return true;
    if (!add_cell(self, self->value.value)) return false;
    if (json->token.kind != JSON_NUMBER) return true;
    double numbers[NUMBER_BATCH];
    size_t count;
    do {
        count = json_next_numbers(json, numbers, NUMBER_BATCH);
        if (!held_column_add_numbers(last_column(self), self->table->memory, numbers, count, 1)) return false;
    } while (count == NUMBER_BATCH);
    return true;
}

static const char *keys_remedy(const columns_reader *self) {
    if (is_lone(self)) return "send an array";
    return self->table->layout.advice ? SHAPES : SHAPES ". If pandas wrote this, use orient=\"records\"";
}

static bool take_row_number(columns_reader *self, uint64_t key) {
    held_table *table = self->table;
    uint64_t row = last_column(self)->rows;
    if (self->keys_from == last_index(self)) return row_numbers_add(&table->keys, table->memory, key);
    if (row >= table->keys.count || key == row_number_at(&table->keys, row)) return true;
    return refuse_column(self, last_index(self),
                         phrase(table->memory,
                                "has row %" PRIu64 " where column \"%s\" has row %" PRIu64
                                "; all need the same row numbers, in the same order",
                                key, name_of(self, self->keys_from), row_number_at(&table->keys, row)));
}

static bool take_following_members(columns_reader *self, json_parser *json) {
    keyed_scalars members;
    while (json_next_keyed(json, &members))
        for (size_t i = 0; i < members.count; i++)
            if (!take_row_number(self, members.keys[i]) || !add_cell(self, cell_of_token(&members.values[i])))
                return false;
    return true;
}

static bool take_in_keyed(columns_reader *self, json_parser *json) {
    const json_token *token = &json->token;
    if (!cell_reader_is_busy(&self->value)) {
        if (token->kind == JSON_OBJECT_END) return end_column(self);
        if (token->kind == JSON_KEY) {
            uint64_t key;
            if (row_number_read(token->text, token->length, &key)) return take_row_number(self, key);
            return refuse_column(self, last_index(self),
                                 phrase(self->table->memory, "has the key %s, which is not a row number; %s",
                                        json_describe(json), keys_remedy(self)));
        }
    }
    if (!cell_reader_take(&self->value, json)) return true;
    return add_cell(self, self->value.value) && take_following_members(self, json);
}

static bool start_column(columns_reader *self, const json_parser *json) {
    if (json->token.kind == JSON_ARRAY) {
        self->state = IN_ARRAY;
        return true;
    }
    if (json->token.kind == JSON_OBJECT) {
        self->state = IN_KEYED;
        if (self->keys_from == NO_COLUMN) self->keys_from = last_index(self);
        return true;
    }
    return add_cell(self, cell_of_token(&json->token)) && end_column(self);
}

static bool add_column(columns_reader *self, const char *name, size_t length) {
    held_table *table = self->table;
    key_set *set = &self->names.top;
    size_t earlier = names_find(&set->names, name, length);
    if (earlier != NO_NAME) return refuse_column(self, earlier, "appears twice; keep one, or rename one");
    if (!keys_have_room(&self->names, set, length)) return refuse_key_count(table->fault, table->pointer, set);
    if (!keys_add(&self->names, set, name, length, 0, &table->store)) return false;
    name = name_of(self, last_index(self));
    if (strcmp(name, "columns") == 0 || strcmp(name, "schema") == 0)
        table->layout.advice = ". If pandas wrote this, use its default orient, or orient=\"records\"";
    self->state = AT_COLUMN;
    return true;
}

static bool take_token(columns_reader *self, json_parser *json) {
    if (self->state == IN_ARRAY) return take_in_array(self, json);
    if (self->state == IN_KEYED) return take_in_keyed(self, json);
    if (self->state == AT_COLUMN) return start_column(self, json);
    if (json->token.kind == JSON_KEY) return add_column(self, json->token.text, json->token.length);
    self->state = ENDED;
    return true;
}

static bool take(value_reader *base, json_parser *json) {
    columns_reader *self = (columns_reader *)base;
    json->in_table = true;
    bool taken = take_token(self, json);
    while (taken && self->state != ENDED && json_next(json)) taken = take_token(self, json);
    json->in_table = self->state != ENDED;
    return taken && self->table->fault->code == PROBLEM_NONE;
}

value_reader *held_columns_reader(held_table *table) {
    columns_reader *self = arena_alloc(table->memory, sizeof *self);
    if (!self) return NULL;
    *self = (columns_reader){.base.take = take, .table = table, .keys_from = NO_COLUMN};
    keys_start(&self->names, table->memory);
    if (is_lone(self) && !add_column(self, "x1", strlen("x1"))) return NULL;
    return &self->base;
}
