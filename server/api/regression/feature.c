#include "api/regression/feature.h"

#include <stdlib.h>

#include "wire/limits.h"

static const char STRAY_WORD[] =
    "the rest of the column is numbers. Write it as a plain number, with no unit or thousands mark, or make it missing "
    "(null, or an empty cell). If the column is a factor, write all its levels as words";

/* What a column holds. */
typedef struct {
    size_t numbers, texts[TEXT_KIND_COUNT];
    size_t first_word;
    bool other_than_0_or_1; /* among the numbers, and the texts that stand for one */
    bool fractions;         /* among the same */
} census;

static census take_census(const table *data, const table_column *column) {
    census seen = {0};
    for (size_t i = 0; i < column->count; i++) {
        double entry = column->cells[i], number = table_number(data, entry);
        if (cell_is_text(entry)) {
            text_kind kind = data->meanings[cell_text_number(entry)].kind;
            if (seen.texts[kind]++ == 0 && kind == TEXT_WORD) seen.first_word = i;
        }
        seen.numbers += !isnan(entry);
        seen.other_than_0_or_1 |= !isnan(number) & (number != 0) & (number != 1);
        seen.fractions |= fabs(number) < 0x1p53 && number != (double)(int64_t)number;
    }
    return seen;
}

/* Whether the column has just one spelling of yes and one of no. */
static bool is_yes_and_no(const table *data, const table_column *column) {
    uint64_t spellings[2] = {0, 0};
    for (size_t i = 0; i < column->count; i++) {
        if (cell_is_missing(column->cells[i])) continue;
        uint64_t *spelling = &spellings[table_number(data, column->cells[i]) == 1];
        if (*spelling && *spelling != cell_bits(column->cells[i])) return false;
        *spelling = cell_bits(column->cells[i]);
    }
    return spellings[0] && spellings[1];
}

/* Whether a text is a number but for its dress, such as $1,234.5 or one with a typographic minus sign. 1.2.3 is a
 * version, so marks count only where one sets off three digits. */
static bool is_dressed_number(const char *text) {
    static const char *const signs[] = {"-", "\u2212", "$", "\u20ac", "\u00a3"};
    static const char marks[] = ".,' \u00a0\u202f";
    bool dressed = false;
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0) text += strlen(signs[i]), dressed |= i == 1;
    for (size_t group = 0, digits; (digits = strspn(text, "0123456789")) > 0; group++) {
        dressed |= group > 0 && digits == 3;
        if (!text[digits]) return dressed;
        text += digits + strspn(text + digits, marks);
    }
    return false;
}

/* Text that is really measurements would make a factor with a level for each. */
static bool check_labels(const table *data, const feature *self, const census *seen, double first_word) {
    enum { MOST_DOSES = 10 };
    table_column *column = self->column;
    size_t count = self->labels.count, numerals = 0, dressed = 0;
    for (size_t i = 0; i < count; i++) {
        const char *label = self->labels.names[i];
        bool is_numeral = text_meaning_of(label, strlen(label)).kind == TEXT_NUMERAL;
        numerals += is_numeral;
        dressed += !is_numeral && is_dressed_number(label);
    }
    bool all_quoted = data->shape != SHAPE_CSV && seen->numbers == 0, mostly_numerals = 2 * numerals > count;
    bool one_stray = mostly_numerals && seen->texts[TEXT_WORD] == 1 && (seen->fractions || 2 * count > column->count);
    if (all_quoted && !one_stray && mostly_numerals &&
        (2 * count > column->count || (seen->fractions && count > MOST_DOSES)))
        return refuse(
            data->fault, PROBLEM_INVALID_VALUE, data->pointer,
            "column \"%s\" holds numbers in quotes, such as \"%s\"%s%s. Text is a factor, and this would have "
            "%zu levels; send numbers without quotes",
            column->name, self->labels.names[0], numerals < count ? ", and " : "",
            seen->texts[TEXT_WORD] ? table_describe(data, first_word) : "", count);
    bool formatted = dressed > 0 && dressed + numerals == count;
    if (!formatted && !one_stray && (all_quoted || 2 * numerals < count)) return true;
    column->cells[seen->first_word] = first_word;
    return column_refuse(data, column, seen->first_word,
                         formatted ? "write numbers plainly, as in -1234.5, with no thousands marks or currency"
                                   : STRAY_WORD);
}

static bool read_factor(const table *data, feature *self, const census *seen) {
    double first_word = self->column->cells[seen->first_word];
    size_t read;
    self->is_factor = true;
    if (!column_read_labels(data, self->column, &self->labels, MAX_COLUMN_TEXTS, &read)) return false;
    if (read < self->column->count)
        column_set_flaw(self->column, row_number_at(&self->column->sparse, read), FLAW_TOO_MANY_TEXTS);
    return column_check(data, self->column) && check_labels(data, self, seen, first_word);
}

static bool is_factor(const table *data, const table_column *column, const census *seen) {
    size_t words = seen->texts[TEXT_WORD], numerals = seen->texts[TEXT_NUMERAL];
    size_t answers = seen->texts[TEXT_YES_NO], flags = answers + seen->texts[TEXT_TRUE_FALSE];
    bool all_quoted = data->shape != SHAPE_CSV && seen->numbers == 0; /* JSON says which cells are text */
    if (words > 0) return all_quoted || (words + flags > seen->numbers + numerals && !seen->fractions);
    if (numerals > 0) return all_quoted && flags == 0;
    return seen->numbers == 0 && answers == flags && is_yes_and_no(data, column);
}

static bool is_all_finite(const table_column *column) {
    uint64_t carries = 0;
    for (size_t i = 0; i < column->count; i++) /* an exponent of all ones carries into the sign */
        carries |= (cell_bits(column->cells[i]) & cell_bits(INFINITY)) + (UINT64_C(1) << 52);
    return carries >> 63 == 0;
}

bool feature_read(const table *data, table_column *column, feature *found) {
    *found = (feature){.column = column, .complete = column->count == data->rows && is_all_finite(column)};
    if (found->complete) return true;
    census seen = take_census(data, column);
    if (is_factor(data, column, &seen)) return read_factor(data, found, &seen);
    return column_read_numbers(data, column, !seen.other_than_0_or_1, STRAY_WORD);
}

static int by_text(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

bool feature_find_levels(const table *data, feature *self, size_t rows) {
    arena *memory = data->fault->memory;
    size_t count = self->labels.count;
    self->levels = arena_alloc(memory, count * sizeof *self->levels);
    self->level_of_label = arena_alloc(memory, count * sizeof *self->level_of_label);
    if (!self->levels || !self->level_of_label) return false;
    for (size_t label = 0; label < count; label++) self->level_of_label[label] = NO_NAME;
    for (size_t i = 0; i < rows; i++) self->level_of_label[(int)self->column->cells[i]] = 0;
    for (size_t label = 0; label < count; label++)
        if (self->level_of_label[label] == 0) self->levels[self->level_count++] = self->labels.names[label];
    qsort(self->levels, self->level_count, sizeof *self->levels, by_text);
    for (size_t level = 0; level < self->level_count; level++)
        self->level_of_label[names_find(&self->labels, self->levels[level], strlen(self->levels[level]))] = level;
    return true;
}

bool feature_read_again(const table *rows, table_column *column, feature *self) {
    if (!self->is_factor) {
        /* True and false count only if the column of the fit, which is all numbers by now, held just 0 and 1. */
        bool flags = rows->texts.count > 0 && !take_census(rows, self->column).other_than_0_or_1;
        return column_read_numbers(rows, column, flags, "the fit took this column as numbers; give a number, or null");
    }
    size_t read, unseen = 0;
    if (!column_read_labels(rows, column, &self->labels, self->labels.count, &read)) return false;
    while (unseen < read &&
           (isnan(column->cells[unseen]) || self->level_of_label[(int)column->cells[unseen]] != NO_NAME))
        unseen++;
    if (unseen == column->count) return true;
    const char *label = self->labels.names[unseen < read ? (size_t)column->cells[unseen] : self->labels.count - 1];
    return table_refuse_cell(rows, column, row_number_at(&column->sparse, unseen), PROBLEM_INVALID_VALUE,
                             phrase(rows->fault->memory, "is \"%s\", a level that the fit never saw; use one of %s",
                                    label, quoted_list(rows->fault->memory, self->levels, self->level_count)));
}

bool feature_expand(const feature *self, arena *memory, const double *cells, size_t rows, const double **columns) {
    if (!self->is_factor) {
        columns[0] = cells;
        return true;
    }
    double *indicators = arena_zeroed(memory, feature_term_count(self) * rows, sizeof *indicators);
    if (!indicators) return false;
    for (size_t term = 0; term < feature_term_count(self); term++) columns[term] = indicators + term * rows;
    for (size_t i = 0; i < rows; i++) {
        size_t level = self->level_of_label[(int)cells[i]];
        if (level > 0) indicators[(level - 1) * rows + i] = 1;
    }
    return true;
}
