#include "table/column.h"

#include <inttypes.h>

#include "base/limits.h"
#include "base/text.h"

void batch_start(row_batch *batch, const row_block *block, uint64_t rows_before) {
    *batch = (row_batch){.block = block, .count = block->rows, .rows_before = rows_before};
}

bool batch_stop_at(row_batch *batch, size_t row) {
    batch->count = row;
    batch->refused = true;
    return false;
}

table_column *column_new(table_source *source, const found_column *found, const char *role, const char *pointer) {
    table_column *column = found ? arena_alloc(source->memory, sizeof *column) : NULL;
    if (!column) return NULL;
    *column = (table_column){
        .source = source, .found = found, .role = role, .pointer = pointer, .exact = source->spec->exact_case};
    if (source->spec->decimal != MARK_NONE) column->marks.decimal[source->spec->decimal] = true;
    *source->last_in_use = column;
    source->last_in_use = &column->next_in_use;
    return column;
}

/* ---- One cell ---- */

static bool refuse_form(const table_column *column, row_batch *batch, size_t row, cell_form form) {
    if (form == CELL_TOO_LONG)
        return column_refuse(column, batch, row, PROBLEM_TOO_LARGE,
                             "is a text of over 1 KiB, the limit for a column in use");
    if (form == CELL_MISQUOTED)
        return column_refuse(column, batch, row, PROBLEM_MALFORMED_BODY,
                             "goes on after its closing quote; is a quote missing? Inside quotes, write a quote twice, "
                             "and not after a backslash");
    if (form == CELL_ARRAY)
        return column_refuse(column, batch, row, PROBLEM_INVALID_VALUE,
                             "is an array; a cell holds one number, text or boolean");
    return column_refuse(column, batch, row, PROBLEM_INVALID_VALUE,
                         phrase(column->source->memory,
                                "is an object; name a value inside it by its path, as in \"%s.value\"",
                                column_name(column)));
}

static bool refuse_bytes(const table_column *column, row_batch *batch, size_t row, cell value) {
    if (memchr(value.text, '\0', value.length))
        return column_refuse(column, batch, row, PROBLEM_MALFORMED_BODY,
                             source_is_text(column->source)
                                 ? "holds a NUL, which a cell in use may not; if the file is UTF-16, give its charset"
                                 : "holds \\u0000, which a cell in use may not");
    column_refuse(column, batch, row, PROBLEM_MALFORMED_BODY,
                  "is not UTF-8 text; give the file's charset, such as charset=windows-1252 for Excel's plain CSV, or "
                  "save it as UTF-8");
    problem_remedy(column->source->fault, SET_TEXT("charset", "windows-1252"));
    return false;
}

bool column_look(table_column *column, row_batch *batch, size_t row, cell_text *seen) {
    cell value = cell_trimmed(column_cells(column, batch)[row]);
    seen->form = value.length > MAX_TOKEN_BYTES ? CELL_TOO_LONG : value.form;
    if (seen->form > CELL_NUMBER) return refuse_form(column, batch, row, seen->form);
    if (value.form == CELL_NUMBER) {
        seen->printed = number_text(value.number);
        seen->text = seen->printed.text;
        seen->length = strlen(seen->text);
    } else {
        seen->text = value.length > 0 ? value.text : "";
        seen->length = value.length;
    }
    if (!is_plain_text(seen->text, seen->length)) return refuse_bytes(column, batch, row, value);
    seen->marker = marker_of(&column->source->markers, seen->text, seen->length, column->exact);
    return true;
}

bool label_is_missing(const table_column *column, const cell_text *seen) {
    if (seen->marker == NOT_MISSING) return false;
    return seen->marker == MARKER_EMPTY || seen->form != CELL_QUOTED || column->source->markers.stated;
}

const char *cell_shown(const table_column *column, const cell_text *seen) {
    numeral number;
    bool is_bare_number = seen->form == CELL_BARE && numeral_read(seen->text, seen->length, &number);
    const char *quote = is_bare_number || seen->form == CELL_NUMBER ? "" : "\"";
    return phrase(column->source->memory, "%s%.*s%s", quote, (int)seen->length, seen->text, quote);
}

int32_t column_missing_meaning(table_column *column, int marker, const char *text, size_t length) {
    arena *memory = column->source->memory;
    missing_markers *markers = &column->source->markers;
    if (!column->missing) column->missing = arena_zeroed(memory, marker_count(markers), sizeof *column->missing);
    if (!column->missing) return MEANING_REFUSED;
    if (marker >= FIRST_STATED_MARKER)
        markers->lists[column->exact].labels[marker - FIRST_STATED_MARKER].matched = true;
    missing_count *count = &column->missing[marker];
    if (!count->value || spelling_compare(text, length, count->value) < 0)
        count->value = arena_text(memory, text, length);
    return count->value ? -1 - marker : MEANING_REFUSED;
}

uint64_t column_missing_rows(const table_column *column) {
    uint64_t rows = 0;
    for (size_t marker = 0; column->missing && marker < marker_count(&column->source->markers); marker++)
        rows += column->missing[marker].rows;
    return rows;
}

const table_column *source_most_missing(const table_source *source) {
    const table_column *worst = NULL;
    for (const table_column *column = source->first_in_use; column; column = column->next_in_use)
        if (column_missing_rows(column) > (worst ? column_missing_rows(worst) : 0)) worst = column;
    return worst;
}

/* ---- Columns whose spellings repeat ---- */

static __attribute__((noinline)) int32_t learn_spelling(table_column *column, row_batch *batch, size_t row,
                                                        spelling_judge *judge, void *context) {
    cell_text seen;
    int32_t meaning = column_look(column, batch, row, &seen) ? judge(context, batch, row, &seen) : MEANING_REFUSED;
    if (meaning == MEANING_REFUSED)
        batch_stop_at(batch, row);
    else
        spelling_note(&column->spellings, column->source->memory, &column_cells(column, batch)[row], meaning);
    return meaning;
}

void column_read_meanings(table_column *column, row_batch *batch, spelling_judge *judge, void *context,
                          int32_t *meanings) {
    const cell *cells = column_cells(column, batch);
    spelling_map known = column->spellings;
    for (size_t row = 0, count = batch->count; row < count; row++) {
        int32_t meaning;
        if (!spelling_recall(&known, &cells[row], &meaning)) {
            meaning = learn_spelling(column, batch, row, judge, context);
            if (meaning == MEANING_REFUSED) return;
            known = column->spellings;
        }
        meanings[row] = meaning;
        if (meaning < 0) column_leave_out(column, batch, row, meaning);
    }
}

/* ---- Refusals ---- */

static const char *pointer_to_key(arena *memory, const char *record, const found_column *column) {
    if (!column->nested) return pointer_to_member(memory, record, column->name);
    const char *pointer = record;
    for (const char *key = column->name, *dot;; key = dot + 1) {
        dot = strchrnul(key, '.');
        pointer = pointer_to_member(memory, pointer, phrase(memory, "%.*s", (int)(dot - key), key));
        if (!*dot) return pointer;
    }
}

static const char *pointer_to_cell(const table_column *column, row_place place) {
    const table_source *source = column->source;
    arena *memory = source->memory;
    const char *table = source->sink.layout.pointer ? source->sink.layout.pointer : source->pointer;
    if (source->sink.layout.is_keyed) return table;
    const char *to_row = pointer_to_index(memory, table, place.position);
    switch (place.shape) {
    case SHAPE_RECORDS:
        return pointer_to_key(memory, to_row, column->found);
    case SHAPE_COLUMNS:
        return pointer_to_index(memory, pointer_to_member(memory, table, column_name(column)), place.position);
    case SHAPE_MATRIX:
        return pointer_to_index(memory, to_row, column->found->index);
    case SHAPE_LONE_COLUMN:
        return to_row;
    default:
        return source->pointer;
    }
}

bool column_refuse_in(const table_column *column, row_place place, problem_code code, const char *complaint) {
    const table_source *source = column->source;
    problem *fault = source->fault;
    const char *pointer = pointer_to_cell(column, place), *name = column_name(column);
    uint64_t position = place.position;
    problem_withdraw(fault); /* that of another column, in a later row of the batch */
    fault->file = place.file;
    if (place.shape == SHAPE_LONE_COLUMN)
        return refuse(fault, code, pointer, "%s[%" PRIu64 "] %s", source->field, position, complaint);
    fault->column = name;
    fault->record = position + 1;
    if (!shape_has_lines(place.shape))
        return refuse(fault, code, pointer, "in %s, row %" PRIu64 " of column \"%s\" %s", source->field, position, name,
                      complaint);
    problem_at_line(fault, position);
    return refuse(fault, code, pointer, "line %" PRIu64 " of column \"%s\" %s", position, name, complaint);
}

bool column_refuse_at(const table_column *column, uint64_t position, problem_code code, const char *complaint) {
    return column_refuse_in(column, source_place(column->source, position), code, complaint);
}

bool column_refuse(const table_column *column, row_batch *batch, size_t row, problem_code code, const char *complaint) {
    column_refuse_at(column, row_position(batch->block, row), code, complaint);
    cell value = cell_trimmed(column_cells(column, batch)[row]);
    if (value.form == CELL_NUMBER)
        column->source->fault->value = phrase(column->source->memory, "%s", number_text(value.number).text);
    if (value.length > 0 && is_plain_text(value.text, value.length))
        column->source->fault->value = arena_text(column->source->memory, value.text, value.length);
    return batch_stop_at(batch, row);
}
