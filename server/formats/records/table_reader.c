#include "formats/records/table_reader.h"

#include "formats/records/shapes.h"

typedef struct {
    value_reader base;
    held_table *table;
    row_sink *early;
    value_reader *shape; /* NULL before the first token */
} table_opener;

static bool take(value_reader *base, json_parser *json) {
    table_opener *self = (table_opener *)base;
    held_table *table = self->table;
    if (self->shape) return self->shape->take(self->shape, json);
    if (json->token.kind == JSON_ARRAY) {
        table->layout.shape = SHAPE_RECORDS;
        self->shape = held_rows_reader(table, self->early);
    } else if (json->token.kind == JSON_OBJECT) {
        table->layout.shape = SHAPE_COLUMNS;
        self->shape = held_columns_reader(table);
    } else {
        return refuse(table->fault, PROBLEM_INVALID_VALUE, table->pointer, "%s is %s; " SHAPES, table->pointer + 1,
                      json_describe(json));
    }
    json->in_table = true;
    return self->shape != NULL;
}

value_reader *held_table_reader(held_table **table, const char *pointer, bool lone_column, row_sink *early,
                                arena *memory, problem *fault) {
    *table = held_table_new(pointer, memory, fault);
    if (!*table) return NULL;
    if (lone_column) {
        (*table)->layout.shape = SHAPE_LONE_COLUMN;
        return held_columns_reader(*table);
    }
    table_opener *self = arena_alloc(memory, sizeof *self);
    if (!self) return NULL;
    *self = (table_opener){.base.take = take, .table = *table, .early = early};
    return &self->base;
}
