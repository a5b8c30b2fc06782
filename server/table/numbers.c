#include "table/numbers.h"

/* Spreadsheets part cells by semicolons where the comma marks decimals. */
static decimal_mark customary_mark(const table_source *source) {
    return source_is_csv(source) && source->sink.layout.delimiter == DELIMITER_SEMICOLON ? MARK_COMMA : MARK_POINT;
}

decimal_mark source_decimal_mark(const table_source *source) {
    if (source->asked->given & FIELD(DECIMAL)) return source->asked->decimal;
    if (source->marks_seen[MARK_POINT] == source->marks_seen[MARK_COMMA]) return customary_mark(source);
    return source->marks_seen[MARK_POINT] ? MARK_POINT : MARK_COMMA;
}

static void note_mark(table_column *column, decimal_mark mark) {
    column->marks_seen[mark] = column->source->marks_seen[mark] = true;
}

bool column_numeral(table_column *column, const cell_text *seen, uint64_t position, numeral *found) {
    if (!numeral_read(seen->text, seen->length, found)) return false;
    if (seen->form == CELL_NUMBER) *found = (numeral){.value = found->value, .mark = MARK_NONE, .whole = found->whole};
    const settings *asked = column->source->asked;
    if (!found->doubtful) {
        if (found->mark == MARK_NONE) return true;
        if (asked->given & FIELD(DECIMAL)) return found->mark == asked->decimal;
        note_mark(column, found->mark);
        return true;
    }
    doubtful_number *first = &column->doubtful[found->mark];
    if (!first->text) {
        first->text = phrase(column->source->memory, "%.*s", (int)seen->length, seen->text);
        first->position = position;
    }
    if (found->as_thousands % 10 != 0 || found->percent) first->some_not_round = true;
    return true;
}

static bool refuse_doubtful(const table_column *column, decimal_mark mark) {
    const doubtful_number *first = &column->doubtful[mark];
    column_refuse_at(column, first->position, PROBLEM_INVALID_VALUE,
                     phrase(column->source->memory,
                            "is %s, where \"%c\" may mark decimals or thousands; say which marks decimals, with "
                            "decimal=point or decimal=comma",
                            first->text, mark == MARK_POINT ? '.' : ','));
    problem_settled_by(column->source->fault, "decimal");
    return false;
}

/* As "45,000" and "1,250" are, where commas part the cells: a decimal comma is rare there, and would need no 0. */
static bool are_round_thousands(const table_column *column, decimal_mark mark) {
    const table_source *source = column->source;
    return mark == MARK_COMMA && source_is_csv(source) && source->sink.layout.delimiter == DELIMITER_COMMA &&
           !column->doubtful[mark].some_not_round;
}

/* The column speaks first, then the other columns in use, then custom. */
bool column_settle_mark(const table_column *column, decimal_mark mark, bool like_thousands, bool *is_decimal) {
    const bool *own = column->marks_seen, *all = column->source->marks_seen;
    decimal_mark other = other_mark(mark);
    if (own[mark] || own[other])
        *is_decimal = own[mark];
    else if (all[mark] != all[other])
        *is_decimal = all[mark];
    else if (mark == customary_mark(column->source) || like_thousands || are_round_thousands(column, mark))
        *is_decimal = mark == customary_mark(column->source);
    else
        return refuse_doubtful(column, mark);
    return true;
}

bool column_check_marks(const table_column *column) {
    for (decimal_mark mark = MARK_POINT; mark < MARK_NONE; mark++) {
        const bool *taken_as = column->doubtful[mark].taken_as;
        bool is_decimal = false;
        if (!taken_as[true] && !taken_as[false]) continue;
        if (!column_settle_mark(column, mark, true, &is_decimal)) return false;
        if (taken_as[!is_decimal]) return refuse_doubtful(column, mark);
    }
    return true;
}

/* ---- Numbers that are needed at once ---- */

/* The decimal mark that some counts imply, or MARK_NONE. A count has no fraction, so 8.431 has one reading; and what
 * writes twelve as 12.000 does not write 950 beside it. */
static decimal_mark mark_among_counts(const cell *cells, size_t count) {
    decimal_mark doubtful = MARK_NONE;
    bool has_bare_integer = false;
    for (size_t row = 0; row < count; row++) {
        cell text = cell_trimmed(cells[row]);
        numeral number;
        if (text.length == 0 || !numeral_read(text.text, text.length, &number)) continue;
        if (number.doubtful && !number.whole) return other_mark(number.mark);
        if (number.doubtful)
            doubtful = number.mark;
        else if (number.mark != MARK_NONE)
            return number.mark;
        else if (number.value != 0)
            has_bare_integer = true;
    }
    return has_bare_integer && doubtful != MARK_NONE ? other_mark(doubtful) : MARK_NONE;
}

void counts_preview(table_column *const *columns, size_t count, const row_batch *batch) {
    decimal_mark shown = MARK_NONE;
    for (size_t i = 0; i < count; i++) {
        if (column_known_mark(columns[i])) return; /* from `decimal` */
        decimal_mark own = mark_among_counts(column_cells(columns[i], batch), batch->count);
        if (own == MARK_NONE) continue;
        note_mark(columns[i], own);
        shown = own;
    }
    for (size_t i = 0; i < count && shown != MARK_NONE; i++)
        if (!column_known_mark(columns[i])) note_mark(columns[i], shown);
}

/* Where nothing has shown the mark yet, custom decides, and column_check_marks has the last word. */
static double read_doubtful(table_column *column, const numeral *number, bool is_count) {
    decimal_mark mark = number->mark == MARK_POINT ? MARK_POINT : MARK_COMMA;
    if (is_count && !column_known_mark(column) && !number->whole) note_mark(column, other_mark(mark));
    bool is_decimal = column->marks_seen[mark];
    if (!column_known_mark(column))
        is_decimal = mark == customary_mark(column->source) || (!is_count && mark == MARK_POINT);
    column->doubtful[mark].taken_as[is_decimal] = true;
    return is_decimal ? number->value : number->as_thousands;
}

static bool obeys(const number_rule *rule, double value) {
    return value >= rule->least && value <= rule->most && (!rule->whole || value == (double)(int64_t)value);
}

/* NaN for a text that is no number under the rule. */
static double number_in(table_column *column, const cell_text *seen, uint64_t position, const number_rule *rule) {
    numeral number;
    if (!column_numeral(column, seen, position, &number)) return NAN;
    if (number.percent && (rule->whole || rule->most <= 1)) return NAN; /* a rate is no count, and 0.5% is not 0.5 */
    if (number.doubtful) return read_doubtful(column, &number, rule->whole);
    return rule->whole && !number.whole ? NAN : number.value;
}

static __attribute__((noinline)) bool read_any_number(table_column *column, row_batch *batch, size_t row,
                                                      const number_rule *rule, double *value, bool *from_word) {
    cell_text seen;
    if (!column_look(column, batch, row, &seen)) return false;
    if (seen.marker != NOT_MISSING) {
        int32_t meaning = column_missing_meaning(column, seen.marker, seen.text, seen.length);
        if (meaning == MEANING_REFUSED) return batch_stop_at(batch, row);
        spelling_note(&column->spellings, column->source->memory, &column_cells(column, batch)[row], meaning);
        column_leave_out(column, batch, row, meaning);
        *value = NAN;
        return true;
    }
    *value = number_in(column, &seen, row_position(batch->block, row), rule);
    outcome word = isnan(*value) && rule->flags ? outcome_of_word(seen.text, seen.length) : OUTCOME_INVALID;
    if (word <= OUTCOME_ONE) *value = word;
    if (from_word) from_word[row] = word <= OUTCOME_ONE;
    return obeys(rule, *value) ||
           column_refuse(column, batch, row, PROBLEM_INVALID_VALUE,
                         phrase(column->source->memory, "is %s; %s", cell_shown(column, &seen), rule->remedy));
}

void column_read_numbers(table_column *column, row_batch *batch, const number_rule *rule, double *values,
                         bool *from_word) {
    const cell *cells = column_cells(column, batch);
    const missing_markers *markers = &column->source->markers;
    char mark = column_known_mark(column);
    if (from_word) memset(from_word, 0, batch->count * sizeof *from_word);
    for (size_t row = 0, count = batch->count; row < count; row++) {
        bool is_plain = column_plain_number(&cells[row], mark, &values[row]);
        if (is_plain && obeys(rule, values[row]) && !may_be_marker(markers, values[row])) continue;
        int32_t missing;
        if (spelling_recall(&column->spellings, &cells[row], &missing)) {
            column_leave_out(column, batch, row, missing);
            values[row] = NAN;
            continue;
        }
        if (!read_any_number(column, batch, row, rule, &values[row], from_word)) return;
        mark = column_known_mark(column);
    }
}
