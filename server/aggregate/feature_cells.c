#include "aggregate/feature_cells.h"

#include "base/limits.h"
#include "formats/rows/decimal_runs.h"
#include "table/numbers.h"

/* Numbers that may be labels keep their spelling, unless there are too many of them for a factor. */
enum { MOST_SPELLED_NUMBERS = 1000 };

static double tagged(unsigned kind, int32_t content) {
    uint64_t bits = (uint64_t)kind << 48 | (uint32_t)content;
    double stored;
    memcpy(&stored, &bits, sizeof stored);
    return stored;
}

static bool is_padded_code(const cell_text *seen, const numeral *number) {
    return seen->length > 1 && has_leading_zero(seen->text) && number->mark == MARK_NONE;
}

static text_meaning meaning_of(feature_cells *self, const cell_text *seen, uint64_t position, bool *keeps_spelling) {
    text_meaning meaning = {TEXT_WORD, NAN, source_place(self->column->source, position)};
    outcome word = outcome_of_word(seen->text, seen->length);
    numeral number;
    *keeps_spelling = true;
    if (seen->marker != NOT_MISSING) {
        meaning.kind = TEXT_MARKER;
    } else if (column_numeral(self->column, seen, position, &number)) {
        bool in_json_quotes = seen->form == CELL_QUOTED && !source_is_text(self->column->source);
        bool formatted = number.formatted || (number.ambiguous && number.mark == MARK_COMMA);
        meaning.kind = formatted ? TEXT_FORMATTED : TEXT_NUMERAL;
        meaning.stands_for =
            number.ambiguous ? tagged(TAG_AMBIGUOUS_POINT + number.mark, number.as_thousands) : number.value;
        bool may_be_label = number.formatted || is_padded_code(seen, &number) || (formatted && in_json_quotes);
        *keeps_spelling =
            may_be_label ? self->texts.count < MOST_SPELLED_NUMBERS || (in_json_quotes && !formatted) : in_json_quotes;
    } else if (word <= OUTCOME_ONE && !is_outcome_letter(seen->text, seen->length)) {
        meaning.kind = seen->length <= strlen("yes") ? TEXT_YES_NO : TEXT_TRUE_FALSE;
        meaning.stands_for = word;
    }
    return meaning;
}

static int32_t add_text(feature_cells *self, row_batch *batch, size_t row, const cell_text *seen,
                        text_meaning meaning) {
    arena *memory = self->column->source->memory;
    size_t known = self->texts.count, number = names_add(&self->texts, memory, seen->text, seen->length);
    text_meaning *meanings =
        arena_reserve(memory, self->meanings, &self->meaning_capacity, known + 1, sizeof *meanings);
    if (meanings) self->meanings = meanings;
    if (number == NO_NAME || !meanings) return MEANING_REFUSED;
    if (number == known) meanings[number] = meaning;
    if (number < MAX_COLUMN_TEXTS) return (int32_t)number;
    column_refuse(self->column, batch, row, PROBLEM_INVALID_VALUE,
                  phrase(memory,
                         "takes the column past %d different texts, the limit for a column in use; name a column of "
                         "identifiers in exclude, and send numbers without quotes",
                         MAX_COLUMN_TEXTS));
    const table_source *source = self->column->source;
    problem_remedy(source->fault, SET_TEXTS("exclude", text_list_plus(memory, source->spec->roles[ROLE_EXCLUDED].names,
                                                                      column_name(self->column))));
    return MEANING_REFUSED;
}

static void store_meaning(feature_cells *self, row_batch *batch, size_t row, int32_t meaning, double *stored) {
    *stored = tagged(TAG_TEXT, meaning);
    if (meaning < 0) column_leave_out(self->column, batch, row, meaning);
}

static __attribute__((noinline)) bool read_new_cell(feature_cells *self, row_batch *batch, size_t row, double *stored) {
    table_column *column = self->column;
    const cell *value = &column_cells(column, batch)[row];
    cell_text seen;
    int32_t meaning;
    if (!column_look(column, batch, row, &seen)) return false;
    if (label_is_missing(column, &seen)) {
        meaning = column_missing_meaning(column, seen.marker, seen.text, seen.length);
    } else {
        if (seen.form == CELL_NUMBER && isinf(value->number))
            return column_refuse(column, batch, row, PROBLEM_INVALID_VALUE,
                                 phrase(column->source->memory,
                                        "is %s; a value must be finite: correct it, or make it missing", seen.text));
        bool keeps_spelling;
        text_meaning found = meaning_of(self, &seen, row_position(batch->block, row), &keeps_spelling);
        self->has_tags |= keeps_spelling || isnan(found.stands_for);
        *stored = found.stands_for;
        if (!keeps_spelling && names_find(&self->texts, seen.text, seen.length) == NO_NAME) return true;
        meaning = add_text(self, batch, row, &seen, found);
    }
    if (meaning == MEANING_REFUSED) return batch_stop_at(batch, row);
    spelling_note(&column->spellings, column->source->memory, value, meaning);
    store_meaning(self, batch, row, meaning, stored);
    return true;
}

/* Such as 1.5e-04, which cannot be a label, once the column is known to have points. */
static bool read_with_exponent(const cell *value, double *number) {
    const char *mantissa_end = decimal_scan(value->text, '.', number), *end = value->text + value->length;
    if (!mantissa_end || mantissa_end >= end || (*mantissa_end != 'e' && *mantissa_end != 'E')) return false;
    return decimal_parse(value->text, end, '.', number) == end && isfinite(*number);
}

/* The cells from `row` to `end`, one at a time. False once the batch is refused. */
static bool read_cells(feature_cells *self, row_batch *batch, size_t row, size_t end, double *stored) {
    table_column *column = self->column;
    const cell *cells = column_cells(column, batch);
    const missing_markers *markers = &column->source->markers;
    bool is_text = source_is_text(column->source);
    char mark = column_known_mark(column);
    for (; row < end; row++) {
        const cell *value = &cells[row];
        bool is_bare = is_text && value->length > 0 && !has_leading_zero(value->text);
        bool is_number = (is_bare || value->form == CELL_NUMBER) && column_plain_number(value, mark, &stored[row]);
        if (!is_number && is_bare && mark == '.') is_number = read_with_exponent(value, &stored[row]);
        if (is_number && !may_be_marker(markers, stored[row])) {
            column->signs.has_no_percent = true;
            continue;
        }
        int32_t meaning;
        if (spelling_recall(&column->spellings, value, &meaning))
            store_meaning(self, batch, row, meaning, &stored[row]);
        else if (read_new_cell(self, batch, row, &stored[row]))
            mark = column_known_mark(column);
        else
            return false;
    }
    return true;
}

/* How many of the numbers come before one that `na` may name. */
static size_t count_unmarked(const missing_markers *markers, const double *numbers, size_t count) {
    if (!markers->has_numbers) return count;
    size_t unmarked = 0;
    while (unmarked < count && !may_be_marker(markers, numbers[unmarked])) unmarked++;
    return unmarked;
}

/* JSON's finite numbers, up to the first cell that is something else. Returns how many. */
static size_t copy_numbers(const cell *cells, size_t count, double *numbers) {
    size_t row = 0;
    for (; row < count && cells[row].form == CELL_NUMBER && isfinite(cells[row].number); row++)
        numbers[row] = cells[row].number;
    return row;
}

/* Runs of decimals go to the vector scan. Each start of the scan has a fixed cost, so after a few restarts the rest of
 * the batch is read cell by cell. */
void feature_cells_read(feature_cells *self, row_batch *batch, size_t first) {
    enum { MOST_RUNS = 8 };
    table_column *column = self->column;
    double *stored = self->cells + first;
    size_t row = 0, count = batch->count;
    if (!source_is_text(column->source)) {
        size_t numbers = copy_numbers(column_cells(column, batch), count, stored);
        row = count_unmarked(&column->source->markers, stored, numbers);
        column->signs.has_no_percent |= row > 0;
    }
    decimal_runs runs;
    if (source_is_text(column->source) && column_known_mark(column) == '.' &&
        decimal_runs_start(&runs, column_cells(column, batch), count)) {
        for (int run = 0; run < MOST_RUNS && row < count; run++, row++) {
            size_t plain =
                count_unmarked(&column->source->markers, stored + row, decimal_runs_read(&runs, row, stored + row));
            column->signs.has_no_percent |= plain > 0;
            row += plain;
            if (row < count && !read_cells(self, batch, row, row + 1, stored)) return;
        }
    }
    read_cells(self, batch, row, count, stored);
}
