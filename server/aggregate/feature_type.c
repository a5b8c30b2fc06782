#include "aggregate/feature_type.h"

#include <stdlib.h>

#include "base/limits.h"
#include "table/numbers.h"

static bool is_text(double stored) { return tag_of(stored) == TAG_TEXT; }

/* ---- What a column holds ---- */

typedef struct {
    size_t numbers, texts[TEXT_KIND_COUNT]; /* counts of cells */
    int32_t first[TEXT_KIND_COUNT];         /* the earliest text of each kind */
    bool other_than_0_or_1, fractions;      /* among the numbers, and the texts that stand for one */
    size_t spellings[2];                    /* of no and of yes */
} column_contents;

static void count_number(column_contents *seen, double number) {
    seen->other_than_0_or_1 |= number != 0 && number != 1;
    seen->fractions |= number != floor(number);
}

static bool take_census(const feature_cells *self, size_t rows, column_contents *seen) {
    size_t *uses = arena_zeroed(self->column->source->memory, self->texts.count + 1, sizeof *uses);
    if (!uses) return false;
    *seen = (column_contents){0};
    for (size_t row = 0; row < rows; row++) {
        if (is_text(self->cells[row])) {
            uses[payload_of(self->cells[row])]++;
            continue;
        }
        seen->numbers++;
        count_number(seen, self->cells[row]);
    }
    for (size_t text = 0; text < self->texts.count; text++) {
        const text_meaning *meaning = &self->meanings[text];
        if (uses[text] == 0) continue;
        if (seen->texts[meaning->kind] == 0) seen->first[meaning->kind] = (int32_t)text;
        seen->texts[meaning->kind] += uses[text];
        if (meaning->kind >= TEXT_NUMERAL) count_number(seen, meaning->stands_for);
        if (meaning->kind == TEXT_YES_NO) seen->spellings[meaning->stands_for == 1]++;
    }
    return true;
}

/* Whether every cell is a JSON string. In CSV, quotes do not make a number text. */
static bool is_all_quoted(const feature_cells *self, const column_contents *seen) {
    return !self->column->source->has_text_file && seen->numbers == 0;
}

static bool is_factor(const feature_cells *self, const column_contents *seen) {
    const size_t *texts = seen->texts;
    size_t flags = texts[TEXT_YES_NO] + texts[TEXT_TRUE_FALSE],
           numbers = seen->numbers + texts[TEXT_NUMERAL] + texts[TEXT_FORMATTED];
    if (texts[TEXT_WORD] > 0)
        return is_all_quoted(self, seen) || (texts[TEXT_WORD] + flags > numbers && !seen->fractions);
    if (numbers > 0) return is_all_quoted(self, seen) && flags + texts[TEXT_FORMATTED] == 0;
    size_t most_spellings = self->column->exact ? 1 : SIZE_MAX;
    return texts[TEXT_TRUE_FALSE] == 0 && seen->spellings[0] - 1 < most_spellings &&
           seen->spellings[1] - 1 < most_spellings;
}

static bool spells_infinity(const char *word) {
    const char *end = word + strlen(word);
    double number = 0;
    return decimal_parse(word, end, '.', &number) == end && isinf(number);
}

static void remedy_by_factors(const table_column *column) {
    const table_source *source = column->source;
    text_list factors = source->spec->roles[ROLE_FACTOR].names;
    problem_remedy(source->fault, SET_TEXTS("factors", text_list_plus(source->memory, factors, column_name(column))));
}

static bool refuse_stray_word(const feature_cells *self, int32_t text) {
    const table_source *source = self->column->source;
    const char *word = self->texts.names[text];
    const char *remedy = spells_infinity(word)
                             ? "a value must be finite: correct it, or list it in na to make it missing"
                             : "the rest of the column is numbers. Write it as a number with no unit, or list it in na "
                               "to make it missing. If the column is categories, name it in factors";
    column_refuse_in(self->column, self->meanings[text].place, PROBLEM_INVALID_VALUE,
                     phrase(source->memory, "is \"%s\"; %s", word, remedy));
    source->fault->value = word;
    source_remedy_na(source, word);
    remedy_by_factors(self->column);
    return false;
}

/* ---- Numbers ---- */

bool typed_column_is_binary(const typed_column *column, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        if (column->numbers[row] != 0 && column->numbers[row] != 1) return false;
    return true;
}

static bool has_large_integers(const feature_cells *self, size_t rows) {
    for (size_t row = 0; row < rows; row++) {
        double stored = self->cells[row],
               number = is_text(stored) ? self->meanings[payload_of(stored)].stands_for : stored;
        if (number == floor(number) && fabs(number) >= LARGE_INTEGER) return true;
    }
    return false;
}

static void settle(double *stored, const double divisors[MARK_NONE]) {
    unsigned kind = tag_of(*stored);
    if (kind == TAG_AMBIGUOUS_POINT || kind == TAG_AMBIGUOUS_COMMA)
        *stored = payload_of(*stored) / divisors[kind - TAG_AMBIGUOUS_POINT];
}

static bool settle_marks(feature_cells *self, size_t rows) {
    double divisors[MARK_NONE] = {0};
    for (decimal_mark mark = MARK_POINT; mark < MARK_NONE; mark++) {
        bool is_decimal = false;
        if (!self->column->marks.ambiguous[mark].text) continue;
        if (!column_settle_mark(self->column, mark, self->column->signs.currency || has_large_integers(self, rows),
                                &is_decimal))
            return false;
        divisors[mark] = is_decimal ? 1000 : 1;
    }
    if (divisors[MARK_POINT] + divisors[MARK_COMMA] == 0) return true;
    for (size_t row = 0; row < rows; row++) settle(&self->cells[row], divisors);
    for (size_t text = 0; text < self->texts.count; text++) settle(&self->meanings[text].stands_for, divisors);
    return true;
}

static bool make_numbers(feature_cells *self, size_t rows, const column_contents *seen, bool *left_out) {
    if (seen->texts[TEXT_WORD] > 0) return refuse_stray_word(self, seen->first[TEXT_WORD]);
    for (text_kind flag = TEXT_TRUE_FALSE; flag <= TEXT_YES_NO; flag++)
        if (seen->texts[flag] > 0 && seen->other_than_0_or_1) return refuse_stray_word(self, seen->first[flag]);
    for (size_t row = 0; row < rows; row++) {
        if (!is_text(self->cells[row])) continue;
        int32_t text = payload_of(self->cells[row]);
        self->cells[row] = self->meanings[text].stands_for;
        if (self->meanings[text].kind != TEXT_MARKER) continue;
        const char *marker = self->texts.names[text];
        int32_t meaning = column_missing_meaning(
            self->column, marker_of(&self->column->source->markers, marker, strlen(marker), self->column->exact),
            marker, strlen(marker));
        if (meaning == MEANING_REFUSED) return false;
        column_count_missing(self->column, meaning, 1);
        left_out[row] = true;
    }
    return true;
}

bool feature_decide(feature_cells *cells, size_t rows, bool named_as_factor, bool *left_out, typed_column *typed) {
    *typed = (typed_column){
        .name = column_name(cells->column), .is_factor = named_as_factor, .named_as_factor = named_as_factor};
    column_contents seen;
    if (cells->has_tags && !settle_marks(cells, rows)) return false;
    if (!named_as_factor && cells->texts.count > 0) {
        if (!take_census(cells, rows, &seen)) return false;
        typed->is_factor = is_factor(cells, &seen);
        if (!typed->is_factor && !make_numbers(cells, rows, &seen, left_out)) return false;
    }
    if (typed->is_factor || column_check_signs(cells->column)) return true;
    remedy_by_factors(cells->column);
    return false;
}

/* ---- Factors ---- */

typedef struct {
    const char *label;
    double number; /* that it stands for, or NaN */
    uint32_t first_code;
} level;

typedef struct {
    label_set *labels;
    level *levels;
    size_t capacity, numerals;
    spelling_map known;
} level_list;

static int by_label(const void *first, const void *second) {
    return label_compare(((const level *)first)->label, ((const level *)second)->label, false);
}

static int by_number(const void *first, const void *second) {
    double a = ((const level *)first)->number, b = ((const level *)second)->number;
    if (isnan(a)) a = INFINITY; /* words come last */
    if (isnan(b)) b = INFINITY;
    if (a == b) return by_label(first, second);
    return a < b ? -1 : 1;
}

static int32_t refuse_levels(const feature_cells *self, const char *complaint) {
    const table_source *source = self->column->source;
    source->fault->column = column_name(self->column);
    problem_record(source->fault, PROBLEM_INVALID_VALUE, source->pointer, "column \"%s\" %s", column_name(self->column),
                   complaint);
    return MEANING_REFUSED;
}

/* A number is labelled by its value, so 2.0 is "2". */
static int32_t code_of(const feature_cells *self, level_list *found, double stored) {
    arena *memory = self->column->source->memory;
    if (fabs(stored) >= 0x1p53)
        return refuse_levels(self, "is a factor, and has a number so large that it has lost digits which may tell "
                                   "levels apart; send the labels as words");
    const text_meaning *meaning = is_text(stored) ? &self->meanings[payload_of(stored)] : NULL;
    printed_number printed = number_text(stored);
    const char *label = meaning ? self->texts.names[payload_of(stored)] : printed.text;
    size_t known = found->labels->keys.count, code = label_set_add(found->labels, memory, label, strlen(label));
    if (code != known) return code == NO_NAME ? MEANING_REFUSED : (int32_t)code;
    if (code == MAX_COLUMN_TEXTS)
        return refuse_levels(self,
                             phrase(memory, "has over %d different values, too many for a factor", MAX_COLUMN_TEXTS));
    level *levels = arena_reserve(memory, found->levels, &found->capacity, code + 1, sizeof *levels);
    if (!levels) return MEANING_REFUSED;
    found->levels = levels;
    double number = meaning ? meaning->stands_for : stored;
    bool is_numeral = !meaning || meaning->kind == TEXT_NUMERAL || meaning->kind == TEXT_FORMATTED;
    found->numerals += is_numeral;
    levels[code] = (level){NULL, is_numeral ? number : NAN, (uint32_t)code};
    return (int32_t)code;
}

static bool find_codes(const feature_cells *self, size_t rows, level_list *found, uint32_t *codes) {
    for (size_t row = 0; row < rows; row++) {
        cell key = {.number = self->cells[row], .form = CELL_NUMBER};
        int32_t code;
        if (!spelling_recall(&found->known, &key, &code)) {
            code = code_of(self, found, self->cells[row]);
            if (code == MEANING_REFUSED) return false;
            spelling_note(&found->known, self->column->source->memory, &key, code);
        }
        codes[row] = (uint32_t)code;
    }
    return true;
}

/* Text that is really measurements would make a factor with a level for each. */
static bool check_levels(const feature_cells *self, size_t rows, const level_list *found) {
    enum { MOST_LEVELS_WITH_FRACTIONS = 10 };
    size_t count = found->labels->keys.count;
    column_contents seen;
    if (2 * found->numerals < count) return true;
    if (!take_census(self, rows, &seen)) return false;
    size_t words = seen.texts[TEXT_WORD];
    if (words > 0 && (!is_all_quoted(self, &seen) || seen.texts[TEXT_FORMATTED] > 0))
        return refuse_stray_word(self, seen.first[TEXT_WORD]);
    bool mostly_differ = 2 * count > rows;
    if (2 * found->numerals == count) return true;
    if (words == 1 && (seen.fractions || mostly_differ)) return refuse_stray_word(self, seen.first[TEXT_WORD]);
    if (!mostly_differ && !(seen.fractions && count > MOST_LEVELS_WITH_FRACTIONS)) return true;
    arena *memory = self->column->source->memory;
    remedy_by_factors(self->column);
    refuse_levels(
        self, phrase(memory,
                     "holds numbers in quotes, such as \"%s\"%s. Text is a factor, and this would have %zu levels; "
                     "send numbers without quotes, or name the column in factors",
                     found->labels->spellings[0],
                     words > 0 ? phrase(memory, ", and \"%s\"", self->texts.names[seen.first[TEXT_WORD]]) : "", count));
    return false;
}

static bool sort_levels(arena *memory, level_list *found, size_t rows, uint32_t *codes, typed_column *typed) {
    size_t count = found->labels->keys.count;
    const char **labels = arena_alloc(memory, count * sizeof *labels);
    uint32_t *ranks = arena_alloc(memory, count * sizeof *ranks);
    if (!labels || !ranks) return false;
    for (size_t code = 0; code < count; code++) found->levels[code].label = found->labels->spellings[code];
    qsort(found->levels, count, sizeof *found->levels, typed->named_as_factor ? by_number : by_label);
    for (size_t rank = 0; rank < count; rank++) {
        labels[rank] = found->levels[rank].label;
        ranks[found->levels[rank].first_code] = (uint32_t)rank;
    }
    for (size_t row = 0; row < rows; row++) codes[row] = ranks[codes[row]];
    typed->codes = codes;
    typed->levels = labels;
    typed->level_count = count;
    typed->labels = found->labels;
    typed->level_of_label = ranks;
    return true;
}

size_t typed_column_level(const typed_column *column, const char *text, size_t length) {
    size_t label = column->is_factor ? label_set_find(column->labels, text, length) : NO_NAME;
    return label == NO_NAME ? NO_NAME : column->level_of_label[label];
}

bool feature_complete(feature_cells *cells, size_t rows, typed_column *typed) {
    arena *memory = cells->column->source->memory;
    if (!typed->is_factor) {
        typed->numbers = cells->cells;
        return true;
    }
    level_list found = {.labels = arena_alloc(memory, sizeof *found.labels)};
    if (!found.labels) return false;
    *found.labels = (label_set){.exact = cells->column->exact};
    cells->column->labels = found.labels;
    uint32_t *codes = arena_alloc(memory, rows * sizeof *codes);
    if (!codes || !find_codes(cells, rows, &found, codes) ||
        !(typed->named_as_factor || check_levels(cells, rows, &found)))
        return false;
    spellings_forget(&found.known, memory);
    arena_release(memory, cells->cells);
    cells->cells = NULL;
    return sort_levels(memory, &found, rows, codes, typed);
}
