#include "api/columns/columns.h"

#include <math.h>
#include <stdlib.h>

#include "api/call/table_body.h"
#include "api/columns/census.h"
#include "api/data/input.h"
#include "api/data/summary.h"
#include "api/frame/fields.h"
#include "api/frame/forms.h"
#include "api/frame/work.h"
#include "base/sizes.h"
#include "table/labels.h"

/* ---- Reading ---- */

static row_sink *start_census(request *req) {
    census *counted = census_new(req->settings.na, req->settings.letter_case == CASE_EXACT, req->memory);
    if (!counted) return NULL;
    const char *format = req->settings.time_format;
    if (format && time_units_a_second(format) == 0 && !time_reader_state_format(&counted->times, format, &req->fault))
        return NULL;
    req->bulk.sink = &counted->sink;
    return req->bulk.sink;
}

static row_sink *open_sink(request *req) {
    return field_claim(req, &fields[FIELD_DATA]) && form_for(req) ? start_census(req) : NULL;
}

static bool read_held(request *req) { return start_census(req) && table_replay(req, req->bulk.held, req->bulk.sink); }

/* ---- Labels ---- */

typedef struct {
    const char *label;
    uint64_t rows;
} label_count;

static int commonest_first(const void *one, const void *other) {
    const label_count *first = one, *second = other;
    if (first->rows != second->rows) return first->rows > second->rows ? -1 : 1;
    return label_compare(first->label, second->label, true);
}

/* Merges the texts that are one label. NULL when out of memory. */
static label_count *count_labels(const census *table, const census_column *column, arena *memory, size_t *count) {
    label_set labels = {.exact = table->is_exact};
    label_count *counts = arena_zeroed(memory, column->texts.count, sizeof *counts);
    for (size_t i = 0; counts && i < column->texts.count; i++) {
        if (column->counts[i].is_marker && census_kind(column) != COLUMN_LABEL) continue;
        const char *text = readable_text(memory, column->texts.names[i], strlen(column->texts.names[i]));
        size_t number = label_set_add(&labels, memory, text, strlen(text));
        if (number == NO_NAME) return NULL;
        counts[number] = (label_count){labels.spellings[number], counts[number].rows + column->counts[i].rows};
    }
    *count = labels.keys.count;
    return counts;
}

/* Other spellings of these may have gone uncounted, so none are merged. NULL when out of memory. */
static label_count *sample_labels(const census_column *column, arena *memory, size_t *count) {
    label_count *counts = arena_zeroed(memory, column->sample_count, sizeof *counts);
    *count = column->sample_count;
    for (size_t i = 0; counts && i < *count; i++) {
        const sampled_text *each = &column->sample[i];
        counts[i] = (label_count){readable_text(memory, each->text, strlen(each->text)), each->rows};
    }
    return counts;
}

static bool write_labels(request *req, const census *table, const census_column *column) {
    writer *out = &req->out;
    size_t count = 0;
    arena *scratch = arena_next_part(req->memory);
    if (!scratch) return false;
    label_count *counts =
        column->is_uncounted ? sample_labels(column, scratch, &count) : count_labels(table, column, scratch, &count);
    if (!counts || arena_exhausted(req->memory)) return false;
    qsort(counts, count, sizeof *counts, commonest_first);
    write_array(out, "labels");
    for (size_t i = 0; i < lesser(count, MOST_LABELS_SHOWN); i++) {
        write_object(out, NULL);
        write_text(out, "label", counts[i].label);
        write_count(out, "rows", counts[i].rows);
        write_object_end(out);
    }
    write_array_end(out);
    write_bool(out, "more_labels", column->is_uncounted || count > MOST_LABELS_SHOWN);
    return true;
}

/* ---- The reply ---- */

static bool write_column(request *req, const census *table, const census_column *column) {
    static const char *const kinds[COLUMN_KINDS] = {
        [COLUMN_OUTCOME] = "outcome", [COLUMN_NUMBER] = "number", [COLUMN_TIME] = "time", [COLUMN_LABEL] = "label"};
    writer *out = &req->out;
    column_kind kind = census_kind(column);
    uint64_t present = column->filled + (kind == COLUMN_LABEL ? column->quoted_markers : 0);
    /* A column of objects is listed by the paths into it. The empty column that trailing separators make is not
     * listed. */
    if (present == 0 && (column->holds_objects || column->is_unnamed)) return true;
    bool is_numbered = column->has_namesake || column->occurrence > 1;
    write_object(out, NULL);
    write_text(out, "name",
               is_numbered ? phrase(req->memory, "%s#%zu", column->name, column->occurrence) : column->name);
    write_text(out, "kind", kinds[kind]);
    if (column->holds_row_labels) write_bool(out, "row_labels", true);
    write_count(out, "missing", table->rows - present);
    if (!write_labels(req, table, column)) return false;
    write_object_end(out);
    return request_may_go_on(req);
}

static void write_table(request *req, const census *table) {
    writer *out = &req->out;
    const first_rows *shown = req->bulk.first_rows;
    write_object(out, "table");
    table_layout_write(&table->sink.layout, &req->bulk.files, out);
    if (shown && shown->header_line > 0) write_count(out, "header_line", shown->header_line);
    if (shown && shown->header_line == 0) write_null(out, "header_line");
    write_count(out, "rows", table->rows);
    write_object_end(out);
    if (shown) first_rows_write(shown, out);
}

static bool answer(request *req) {
    if (req->bulk.held && !read_held(req)) return false;
    census *table = (census *)req->bulk.sink;
    if (!census_finish(table)) return false;
    write_table(req, table);
    write_array(&req->out, "columns");
    for (size_t i = 0; i < table->column_count; i++)
        if (!write_column(req, table, &table->columns[i])) return false;
    if (table->file && !write_column(req, table, &table->files)) return false;
    write_array_end(&req->out);
    if (table->has_more_columns) write_bool(&req->out, "more_columns", true);
    return true;
}

static double estimate_seconds(const request *req) {
    const double cells_a_text = 20; /* to fold it, merge it and sort it */
    if (req->bulk.held) {
        table_size size = held_table_size(req->bulk.held);
        return work_seconds(WORK_HELD_CELL,
                            (double)size.cells + cells_a_text * fmin((double)size.cells, MOST_COUNTED_TEXTS));
    }
    const census *table = (const census *)req->bulk.sink;
    size_t texts = table->column_count;
    for (size_t i = 0; i < table->column_count; i++) texts += table->columns[i].texts.count;
    return work_seconds(WORK_HELD_CELL, cells_a_text * (double)texts);
}

static const form columns_form = {
    .description = "the columns of a table",
    .allowed = FORMAT_FIELDS | FIELD(NA) | FIELD(DECIMAL) | FIELD(CASE) | FIELD(TOTALS) | FIELD(OUTCOME) |
               FIELD(MISSING) | FIELD(TIME_FORMAT),
    .required = FIELD(DATA),
    .estimate_seconds = estimate_seconds,
    .answer = answer,
};

const endpoint columns_endpoint = {"/columns", (const form *const[]){&columns_form, NULL}, open_sink};
