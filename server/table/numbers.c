#include "table/numbers.h"

#include "base/text.h"
#include "formats/rows/decimal_runs.h"

/* ---- The default mark: the one that a file's delimiter suggests ---- */

/* Spreadsheets part cells by semicolons where the comma marks decimals. */
static decimal_mark default_mark_of_file(const table_source *source) {
    return source_is_text(source) && source->sink.layout.delimiter == DELIMITER_SEMICOLON ? MARK_COMMA : MARK_POINT;
}

/* MARK_NONE where the files differ. */
static decimal_mark default_mark_of_table(const table_source *source) {
    const unsigned semicolon = 1U << DELIMITER_SEMICOLON;
    if (!(source->delimiters_seen & semicolon)) return MARK_POINT;
    return source->delimiters_seen == semicolon ? MARK_COMMA : MARK_NONE;
}

decimal_mark source_decimal_mark(const table_source *source) {
    if (source->spec->decimal != MARK_NONE) return source->spec->decimal;
    if (source->marks_seen[MARK_POINT] != source->marks_seen[MARK_COMMA])
        return source->marks_seen[MARK_POINT] ? MARK_POINT : MARK_COMMA;
    return default_mark_of_table(source) == MARK_COMMA ? MARK_COMMA : MARK_POINT;
}

/* ---- What a number shows ---- */

static void note_signs(table_column *column, const cell_text *seen, uint64_t position, const numeral *number) {
    number_signs *signs = &column->signs;
    if (!signs->currency) signs->currency = number->currency;
    bool is_second_currency = number->currency && number->currency != signs->currency;
    if ((number->percent || is_second_currency) && !signs->odd_text) {
        signs->odd_text = phrase(column->source->memory, "%.*s", (int)seen->length, seen->text);
        signs->odd_place = source_place(column->source, position);
    }
    signs->has_two_currencies |= is_second_currency;
    signs->has_percent |= number->percent;
    signs->has_no_percent |= !number->percent;
}

static void note_ambiguous(table_column *column, const cell_text *seen, uint64_t position, const numeral *number) {
    ambiguous_numbers *all = &column->marks.ambiguous[number->mark];
    if (!all->text) {
        all->text = phrase(column->source->memory, "%.*s", (int)seen->length, seen->text);
        all->place = source_place(column->source, position);
    }
    all->has_fraction |= !number->whole;
    all->some_not_round |= number->as_thousands % 10 != 0 || number->percent;
}

bool column_numeral(table_column *column, const cell_text *seen, uint64_t position, numeral *found) {
    table_source *source = column->source;
    if (!numeral_read(seen->text, seen->length, found)) return false;
    if (seen->form == CELL_NUMBER) *found = (numeral){.value = found->value, .mark = MARK_NONE, .whole = found->whole};
    note_signs(column, seen, position, found);
    if (found->ambiguous)
        note_ambiguous(column, seen, position, found);
    else if (found->mark == MARK_NONE)
        column->marks.largest_integer = fmax(column->marks.largest_integer, found->value);
    else if (source->spec->decimal != MARK_NONE)
        return found->mark == source->spec->decimal;
    else
        column->marks.decimal[found->mark] = source->marks_seen[found->mark] = true;
    return true;
}

bool column_check_signs(const table_column *column) {
    const number_signs *signs = &column->signs;
    if (!signs->has_two_currencies && !(signs->has_percent && signs->has_no_percent)) return true;
    column_refuse_in(column, signs->odd_place, PROBLEM_INVALID_VALUE,
                     phrase(column->source->memory, "is %s, and %s; write all the column's numbers in one unit",
                            signs->odd_text,
                            signs->has_percent ? "others have no %, so that 10% would be 100 times 0.1"
                                               : "others have another currency"));
    column->source->fault->value = signs->odd_text;
    return false;
}

/* ---- Marks, for a column that waits for the table's end ---- */

static bool refuse_ambiguous(const table_column *column, decimal_mark mark, const ambiguous_numbers *first,
                             const char *complaint) {
    problem *fault = column->source->fault;
    if (!complaint)
        complaint = phrase(column->source->memory,
                           "where \"%c\" may mark decimals or thousands; say which marks decimals, with "
                           "decimal=point or decimal=comma",
                           mark == MARK_POINT ? '.' : ',');
    column_refuse_in(column, first->place, PROBLEM_INVALID_VALUE,
                     phrase(column->source->memory, "is %s, %s", first->text, complaint));
    fault->value = first->text;
    problem_remedy(fault, SET_TEXT("decimal", mark == MARK_POINT ? "comma" : "point"));
    if (!column->holds_counts || !first->has_fraction)
        problem_remedy(fault, SET_TEXT("decimal", mark == MARK_POINT ? "point" : "comma"));
    return false;
}

/* Whether the numbers are like "45,000" and "1,250" in a file of commas. A decimal comma is rare there, and a fraction
 * would seldom end in 0. */
static bool are_round_thousands(const table_column *column, decimal_mark mark) {
    return mark == MARK_COMMA && column->source->delimiters_seen == 1U << DELIMITER_COMMA &&
           !column->marks.ambiguous[mark].some_not_round;
}

/* The column's own numbers decide. Failing that, those of the other columns in use do, and then the default mark. */
bool column_settle_mark(const table_column *column, decimal_mark mark, bool like_thousands, bool *is_decimal) {
    const bool *own = column->marks.decimal, *all = column->source->marks_seen;
    decimal_mark other = other_mark(mark), default_mark = default_mark_of_table(column->source);
    if (own[mark] || own[other])
        *is_decimal = own[mark];
    else if (all[mark] != all[other])
        *is_decimal = all[mark];
    else if (default_mark != MARK_NONE && (mark == default_mark || like_thousands || are_round_thousands(column, mark)))
        *is_decimal = mark == default_mark;
    else
        return refuse_ambiguous(column, mark, &column->marks.ambiguous[mark], NULL);
    return true;
}

/* ---- Marks, for a column that is read at once ---- */

typedef struct {
    bool decimal, thousands;
} mark_evidence;

/* A count has no fraction, so 8.431 has one reading; and a program that writes twelve as 12.000 would not write 950
 * without decimals. */
static mark_evidence own_evidence(const table_column *column, decimal_mark mark) {
    const number_marks *marks = &column->marks;
    const ambiguous_numbers *ambiguous = &marks->ambiguous[mark];
    bool by_counts = column->holds_counts && ambiguous->text && (ambiguous->has_fraction || marks->largest_integer > 0);
    return (mark_evidence){marks->decimal[mark], marks->decimal[other_mark(mark)] || by_counts};
}

static mark_evidence evidence_of_all(const table_source *source, decimal_mark mark) {
    mark_evidence all = {0};
    for (const table_column *column = source->first_in_use; column; column = column->next_in_use) {
        if (!column->is_read_at_once) continue;
        all.decimal |= own_evidence(column, mark).decimal || own_evidence(column, other_mark(mark)).thousands;
        all.thousands |= own_evidence(column, mark).thousands;
    }
    return all;
}

/* The column's own numbers decide. Failing that, the other columns that are read at once do, and then the default
 * mark. */
static bool is_decimal_so_far(const table_column *column, decimal_mark mark) {
    const table_source *source = column->source;
    if (source->spec->decimal != MARK_NONE) return mark == source->spec->decimal;
    mark_evidence shown = own_evidence(column, mark);
    if (shown.decimal || shown.thousands) return shown.decimal;
    shown = evidence_of_all(source, mark);
    return shown.decimal != shown.thousands ? shown.decimal : mark == default_mark_of_file(source);
}

/* A weight such as 1.234 is ordinary, and may be all that a long file has, so it is read with the default mark and
 * never waits. */
static bool is_read_by_default(const table_column *column, decimal_mark mark) {
    return !column->holds_counts && column->source->spec->decimal == MARK_NONE &&
           mark == default_mark_of_file(column->source);
}

/* Waiting rows take memory. Past this many counts such as 12.000, they are read with the default mark, and the file is
 * refused if its other numbers go against that. */
static bool are_too_many_to_wait(const table_column *column, decimal_mark mark) {
    enum { MOST_WAITING = 100000 };
    const ambiguous_numbers *all = &column->marks.ambiguous[mark];
    return column->holds_counts && column->source->spec->decimal == MARK_NONE &&
           (all->previewed > MOST_WAITING || all->read > MOST_WAITING);
}

static bool would_wait_for(const table_column *column, decimal_mark mark) {
    const number_marks *marks = &column->marks;
    if (column->source->spec->decimal != MARK_NONE || is_read_by_default(column, mark)) return false;
    if (!column->holds_counts) return !marks->decimal[mark];
    if (are_too_many_to_wait(column, mark)) return false;
    return !column_known_mark(column) && marks->largest_integer == 0 && !marks->ambiguous[mark].has_fraction;
}

bool column_must_wait(const table_column *column) {
    for (decimal_mark mark = MARK_POINT; mark < MARK_NONE; mark++)
        if (column->marks.ambiguous[mark].text && would_wait_for(column, mark)) return true;
    return false;
}

/* The loop has no branch on a cell's length, which would often be mispredicted. */
bool column_may_wait(const table_column *column, const row_block *block) {
    static const char plain[] = "0000";
    bool for_point = would_wait_for(column, MARK_POINT), for_comma = would_wait_for(column, MARK_COMMA);
    if (!for_point && !for_comma) return false;
    const cell *cells = found_cells(column->found, block);
    const char one_mark = for_point ? '.' : ',', other = for_comma ? ',' : '.';
    unsigned may = 0;
    for (size_t row = 0; row < block->rows; row++) {
        uintptr_t is_long = -(uintptr_t)(cells[row].length > strlen(plain));
        uintptr_t own_end = (uintptr_t)cells[row].text + cells[row].length - strlen(plain);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a conditional would be compiled to a branch
        const char *end = (const char *)((own_end & is_long) | ((uintptr_t)plain & ~is_long));
        may |= (unsigned)(end[0] == one_mark) | (end[0] == other) | !is_digit(end[strlen(plain) - 1]);
    }
    return may;
}

void column_preview_marks(table_column *column, const row_block *block) {
    const cell *cells = found_cells(column->found, block);
    for (size_t row = 0; row < block->rows; row++) {
        cell value = cell_trimmed(cells[row]);
        cell_text seen = {.text = value.text, .length = value.length, .form = value.form};
        if (value.form == CELL_NUMBER) {
            seen.printed = number_text(value.number);
            seen.text = seen.printed.text;
            seen.length = strlen(seen.text);
        }
        numeral number;
        if (seen.length > 0 && is_plain_text(seen.text, seen.length) &&
            marker_of(&column->source->markers, seen.text, seen.length, column->exact) == NOT_MISSING &&
            column_numeral(column, &seen, row_position(block, row), &number) && number.ambiguous)
            column->marks.ambiguous[number.mark].previewed += number.whole;
    }
}

static double read_ambiguous(table_column *column, const numeral *number) {
    decimal_mark mark = number->mark == MARK_POINT ? MARK_POINT : MARK_COMMA;
    bool is_decimal = is_read_by_default(column, mark) || is_decimal_so_far(column, mark);
    column->marks.ambiguous[mark].read += number->whole;
    if (are_too_many_to_wait(column, mark)) is_decimal = mark == default_mark_of_file(column->source);
    column->marks.ambiguous[mark].read_as[is_decimal] = true;
    return is_decimal ? number->value : number->as_thousands;
}

/* Sampling weights look just like frequencies with a mark for thousands, so such a frequency needs further evidence of
 * thousands. */
static bool may_be_weights(const table_column *column, decimal_mark mark) {
    const table_source *source = column->source;
    if (strcmp(column->role, "frequency") != 0 || !column->marks.ambiguous[mark].has_fraction) return false;
    for (const table_column *other = source->first_in_use; other; other = other->next_in_use)
        if (other->is_read_at_once && other->marks.decimal[other_mark(mark)]) return false;
    csv_delimiter delimiter = source_is_text(source) ? source->sink.layout.delimiter : DELIMITER_TAB;
    bool separator_tells = delimiter == (mark == MARK_POINT ? DELIMITER_SEMICOLON : DELIMITER_COMMA);
    return !separator_tells && column->marks.largest_integer < LARGE_INTEGER;
}

/* The parts of one export are written alike, so a part with nothing but 2.000 is not read with the default mark beside
 * one that shows thousands. */
static bool check_across_files(table_column *column, decimal_mark mark) {
    const table_source *source = column->source;
    bool is_default = mark == default_mark_of_file(source);
    mark_across_files *files = &column->across_files[default_mark_of_file(source)][mark];
    mark_evidence own = own_evidence(column, mark), all = evidence_of_all(source, mark);
    bool is_shown = own.decimal || own.thousands || all.decimal != all.thousands;
    if (!is_shown && !files->by_default.text) files->by_default = column->marks.ambiguous[mark];
    bool has_bare_counts = column->holds_counts && column->marks.largest_integer > 0 && !own.decimal;
    files->is_contradicted |= is_decimal_so_far(column, mark) != is_default || (is_default && has_bare_counts);
    return !files->by_default.text || !files->is_contradicted ||
           refuse_ambiguous(column, mark, &files->by_default, NULL);
}

bool column_check_marks(table_column *column) {
    table_source *source = column->source;
    for (decimal_mark mark = MARK_POINT; mark < MARK_NONE && source->spec->decimal == MARK_NONE; mark++) {
        const ambiguous_numbers *ambiguous = &column->marks.ambiguous[mark];
        if (source->file && !check_across_files(column, mark)) return false;
        if (!ambiguous->text) continue;
        mark_evidence own = own_evidence(column, mark);
        bool is_decimal = is_decimal_so_far(column, mark);
        if (ambiguous->read_as[!is_decimal] || (column->holds_counts && own.decimal && own.thousands))
            return refuse_ambiguous(column, mark, ambiguous, NULL);
        if (may_be_weights(column, mark))
            return refuse_ambiguous(column, mark, ambiguous,
                                    "which is no count unless its mark sets off thousands. For sampling weights, name "
                                    "the column as weight and not as frequency; for thousands, name the other mark as "
                                    "decimal");
        if (own.thousands) source->marks_seen[other_mark(mark)] = true;
    }
    return true;
}

/* ---- Reading at once ---- */

static bool obeys(const number_rule *rule, double value) {
    return value >= rule->least && value <= rule->most && (!rule->whole || value == (double)(int64_t)value);
}

/* NaN for a text that is no number under the rule. */
static double number_in(table_column *column, const cell_text *seen, uint64_t position, const number_rule *rule) {
    numeral number;
    if (!column_numeral(column, seen, position, &number)) return NAN;
    if (number.percent && (rule->whole || rule->most <= 1)) return NAN; /* a rate is no count, and 0.5% is not 0.5 */
    if (number.ambiguous) return read_ambiguous(column, &number);
    return rule->whole && !number.whole ? NAN : number.value;
}

static void leave_out(table_column *column, row_batch *batch, size_t row, int32_t meaning, const number_rule *rule,
                      double *value) {
    *value = rule->missing_is_zero ? 0 : NAN;
    if (!rule->missing_is_zero) column_leave_out(column, batch, row, meaning);
}

static __attribute__((noinline)) bool read_any_number(table_column *column, row_batch *batch, size_t row,
                                                      const number_rule *rule, double *value, bool *from_word) {
    cell_text seen;
    if (!column_look(column, batch, row, &seen)) return false;
    if (seen.marker != NOT_MISSING) {
        int32_t meaning = column_missing_meaning(column, seen.marker, seen.text, seen.length);
        if (meaning == MEANING_REFUSED) return batch_stop_at(batch, row);
        spelling_note(&column->spellings, column->source->memory, &column_cells(column, batch)[row], meaning);
        leave_out(column, batch, row, meaning, rule, value);
        return true;
    }
    *value = number_in(column, &seen, row_position(batch->block, row), rule);
    outcome word = isnan(*value) && rule->flags ? outcome_of_word(seen.text, seen.length) : OUTCOME_INVALID;
    if (word <= OUTCOME_ONE) *value = word;
    if (from_word) from_word[row] = word <= OUTCOME_ONE;
    if (obeys(rule, *value)) return true;
    column_refuse(column, batch, row, PROBLEM_INVALID_VALUE,
                  phrase(column->source->memory, "is %s; %s", cell_shown(column, &seen), rule->remedy));
    bool has_digit = false;
    for (size_t i = 0; i < seen.length; i++) has_digit |= is_digit(seen.text[i]);
    if (!has_digit && column->source->fault->value) source_remedy_na(column->source, column->source->fault->value);
    return false;
}

/* Whether the text ends as 1.234 does. */
static inline bool ends_in_group(const cell *value, char mark) {
    return value->length > strlen(".234") && value->text[value->length - strlen(".234")] == mark;
}

/* The fast path. It leaves to the slow one a count such as 12.000, which has to be noted as ambiguous. */
static inline __attribute__((always_inline)) bool read_plain_count(const cell *value, char mark, double *number,
                                                                   double *integer) {
    if (column_plain_number(value, '\0', number)) {
        *integer = *number;
        return true;
    }
    return mark && !ends_in_group(value, mark) && column_plain_number(value, mark, number);
}

/* Reads the plain decimals that start the batch by the vector scan, and returns how many. */
static size_t read_decimal_run(const table_column *column, const row_batch *batch, const number_rule *rule,
                               double *values) {
    decimal_runs runs;
    if (!source_is_text(column->source) || column_known_mark(column) != '.' ||
        !decimal_runs_start(&runs, column_cells(column, batch), batch->count))
        return 0;
    size_t count = decimal_runs_read(&runs, 0, values), row = 0;
    while (row < count && obeys(rule, values[row]) && !may_be_marker(&column->source->markers, values[row])) row++;
    return row;
}

static inline __attribute__((always_inline)) void read_numbers(table_column *column, row_batch *batch,
                                                               const number_rule *rule, double *values, bool *from_word,
                                                               bool holds_counts) {
    const cell *cells = column_cells(column, batch);
    const missing_markers *markers = &column->source->markers;
    char mark = column_known_mark(column);
    double largest = column->marks.largest_integer;
    size_t first = holds_counts ? 0 : read_decimal_run(column, batch, rule, values);
    bool has_plain = first > 0;
    if (from_word) memset(from_word, 0, batch->count * sizeof *from_word);
    for (size_t row = first, count = batch->count; row < count; row++) {
        double integer = 0;
        bool is_plain = holds_counts ? read_plain_count(&cells[row], mark, &values[row], &integer)
                                     : column_plain_number(&cells[row], mark, &values[row]);
        if (is_plain && obeys(rule, values[row]) && !may_be_marker(markers, values[row])) {
            largest = integer > largest ? integer : largest;
            has_plain = true;
            continue;
        }
        int32_t missing;
        if (spelling_recall(&column->spellings, &cells[row], &missing)) {
            leave_out(column, batch, row, missing, rule, &values[row]);
            continue;
        }
        column->marks.largest_integer = largest;
        if (!read_any_number(column, batch, row, rule, &values[row], from_word)) return;
        largest = column->marks.largest_integer;
        mark = column_known_mark(column);
    }
    column->marks.largest_integer = largest;
    column->signs.has_no_percent |= has_plain;
}

void column_read_numbers(table_column *column, row_batch *batch, const number_rule *rule, double *values,
                         bool *from_word) {
    if (column->holds_counts)
        read_numbers(column, batch, rule, values, from_word, true);
    else
        read_numbers(column, batch, rule, values, from_word, false);
}
