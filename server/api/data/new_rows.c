#include "api/data/new_rows.h"

#include <float.h>

#include "table/numbers.h"

typedef struct {
    table_column *column;
    const typed_column *fitted; /* NULL for the offset */
    number_rule rule;
    double *numbers;
    uint32_t *codes;
} new_column;

typedef struct {
    table_source source;
    new_column *columns;
    size_t count, rows, rows_used;
    bool *left_out;
} new_row_reader;

static int32_t judge_level(void *context, row_batch *batch, size_t row, const cell_text *seen) {
    new_column *self = context;
    size_t level = typed_column_level(self->fitted, seen->text, seen->length);
    if (level != NO_NAME) return (int32_t)level;
    if (seen->marker != NOT_MISSING)
        return column_missing_meaning(self->column, seen->marker, seen->text, seen->length);
    arena *memory = self->column->source->memory;
    column_refuse(self->column, batch, row, PROBLEM_INVALID_VALUE,
                  phrase(memory, "is \"%.*s\", a level that the fit never saw; use one of %s", (int)seen->length,
                         seen->text, quoted_list(memory, self->fitted->levels, self->fitted->level_count)));
    return MEANING_REFUSED;
}

static bool take(row_sink *sink, const row_block *block) {
    new_row_reader *self = (new_row_reader *)sink;
    size_t first = self->rows_used;
    row_batch batch;
    batch_start(&batch, block, self->rows);
    for (new_column *each = self->columns; each < self->columns + self->count; each++) {
        if (each->codes)
            column_read_meanings(each->column, &batch, judge_level, each, (int32_t *)each->codes + first);
        else
            column_read_numbers(each->column, &batch, &each->rule, each->numbers + first, NULL);
    }
    if (batch.refused) return false;
    for (size_t row = 0; row < batch.count; row++) {
        self->left_out[self->rows++] = batch.left_out[row];
        if (batch.left_out[row]) continue;
        for (new_column *each = self->columns; batch.any_left_out && each < self->columns + self->count; each++) {
            if (each->codes)
                each->codes[self->rows_used] = each->codes[first + row];
            else
                each->numbers[self->rows_used] = each->numbers[first + row];
        }
        self->rows_used++;
    }
    return true;
}

static bool add_column(new_row_reader *self, const char *name, const typed_column *fitted, size_t fitted_rows,
                       size_t rows) {
    arena *memory = self->source.memory;
    new_column *each = &self->columns[self->count++];
    *each = (new_column){
        .column = column_new(&self->source, source_want(&self->source, name), fitted ? "one of the features" : "offset",
                             "/predict"),
        .fitted = fitted,
        .rule = {-DBL_MAX, DBL_MAX, .remedy = "the fit took this column as numbers; give a finite number, or null"}};
    if (!fitted || !fitted->is_factor) {
        each->rule.flags = fitted && typed_column_is_binary(fitted, fitted_rows);
        each->numbers = arena_alloc(memory, rows * sizeof *each->numbers);
        return each->column && each->numbers;
    }
    each->codes = arena_alloc(memory, rows * sizeof *each->codes);
    if (each->column) each->column->exact = fitted->labels->exact;
    return !arena_exhausted(memory);
}

static bool check_columns(new_row_reader *self) {
    for (size_t i = 0; i < self->count; i++) {
        table_column *column = self->columns[i].column;
        if (!source_check_found(&self->source, column->found, column->role, column->pointer) ||
            !column_check_marks(column) || !column_check_signs(column))
            return false;
        for (size_t j = 0; j < i; j++)
            if (self->columns[j].column->found != column->found &&
                self->columns[j].column->found->slot == column->found->slot)
                return refuse(self->source.fault, PROBLEM_INVALID_VALUE, "/predict",
                              "column \"%s\" of predict could be either of two features; name each exactly",
                              column_name(column));
    }
    return true;
}

static bool check_width(const new_row_reader *self, const table_source *data) {
    const table_source *rows = &self->source;
    return rows->sink.layout.shape != SHAPE_MATRIX || data->sink.layout.shape != SHAPE_MATRIX ||
           rows->column_count <= data->column_count ||
           refuse(rows->fault, PROBLEM_INVALID_VALUE, "/predict",
                  "the rows of predict have %zu values and those of data have %zu; give the same columns",
                  rows->column_count, data->column_count);
}

bool new_rows_read(request *req, const typed_table *fitted, new_rows *found) {
    size_t rows = held_table_size(req->bulk.predict).rows, count = fitted->feature_count;
    new_row_reader self = {.columns = arena_alloc(req->memory, (count + 1) * sizeof *self.columns),
                           .left_out = arena_alloc(req->memory, rows)};
    typed_column *features = arena_alloc(req->memory, count * sizeof *features);
    if (!self.columns || !self.left_out || !features ||
        !source_start(&self.source, req->memory, &req->fault, table_source_of(req)->spec, "predict"))
        return false;
    self.source.sink.take = take;
    for (size_t i = 0; i < count; i++) {
        if (!add_column(&self, fitted->features[i].name, &fitted->features[i], fitted->rows, rows)) return false;
        features[i] = fitted->features[i];
        features[i].numbers = self.columns[i].numbers;
        features[i].codes = self.columns[i].codes;
    }
    if (fitted->offset_name && !add_column(&self, fitted->offset_name, NULL, 0, rows)) return false;
    if (rows > 0 && !(table_replay(req, req->bulk.predict, &self.source.sink) &&
                      check_width(&self, table_source_of(req)) && check_columns(&self)))
        return false;
    *found = (new_rows){rows, self.rows_used, self.left_out, features,
                        fitted->offset_name ? self.columns[count].numbers : NULL};
    return true;
}
