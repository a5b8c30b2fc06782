#include "formats/guess/row_summary.h"

#include <math.h>

#include "base/folding.h"
#include "base/hash.h"
#include "base/names.h"
#include "base/text.h"
#include "formats/csv/split.h"
#include "formats/rows/cell.h"

/* Empty rows and comment lines do not count towards SUMMARIZED_ROWS, so this bounds the time that they take. */
enum { MOST_LINES = 1 << 16 };

typedef struct {
    first_row_summaries *found;
    csv_delimiter delimiter;
    count_list skip;
    bool after_empty_row;
    bool reads_meanings;
    name_set markers;           /* of `na`, whole and in their parts, and case-folded */
    const folded_text *outcome; /* NULL once a row of several cells has named it */
} summarizer;

bool is_numbered_name(const char *name, size_t length) {
    if (length < 2 || (name[0] != 'x' && name[0] != 'X') || name[1] == '0') return false;
    for (size_t i = 1; i < length; i++)
        if (!is_digit(name[i])) return false;
    return true;
}

static bool has_name(cell value, const folded_text *name) {
    folded_text folded;
    return fold_case(value.text, value.length, &folded) && folded.length == name->length &&
           memcmp(folded.text, name->text, name->length) == 0;
}

static bool is_stated_marker(const summarizer *self, cell value) {
    folded_text folded;
    return self->markers.count > 0 && fold_case(value.text, value.length, &folded) &&
           names_find(&self->markers, folded.text, folded.length) != NO_NAME;
}

static void read_meaning(const summarizer *self, cell value, size_t position, row_summary *row) {
    value = cell_has_text(value) ? cell_trimmed(value) : (cell){.text = "some text", .length = strlen("some text")};
    if (value.length == 0) return;
    numeral number;
    bool is_number = numeral_read(value.text, value.length, &number);
    row->filled++;
    if (position == 0) {
        row->first_filled = true;
        row->first = is_number ? number.value : NAN;
        row->first_hash = XXH3_64bits(value.text, value.length);
    }
    if (is_number) {
        row->values++;
        size_t in_turn = row->first_filled ? position : position - 1;
        if (number.mark == MARK_NONE && !number.formatted && number.value == (double)in_turn) row->counted++;
        return;
    }
    bool names_outcome = self->outcome && has_name(value, self->outcome);
    if (is_outcome_letter(value.text, value.length) && !names_outcome) {
        row->letters++;
        return;
    }
    outcome word = outcome_of_word(value.text, value.length);
    if (word <= OUTCOME_ONE && !names_outcome) row->values++;
    bool is_cell = word != OUTCOME_INVALID || is_stated_marker(self, value);
    if (is_cell && !names_outcome) return;
    row->words++;
    if (is_numbered_name(value.text, value.length)) row->has_numbered_name = true;
    if (names_outcome) row->names_outcome = true;
}

static bool is_bare_digits(cell value) {
    for (size_t i = 0; i < value.length; i++)
        if (!is_digit(value.text[i])) return false;
    return value.form == CELL_BARE && value.length > 0;
}

static bool may_have_cut_number(const csv_row *row) {
    for (size_t i = 1; i < row->extent; i++) {
        cell before = row->kept[i - 1], after = row->kept[i];
        bool as_thousands = before.length <= 3 && after.length == 3;
        if ((as_thousands || i == 1) && is_bare_digits(before) && is_bare_digits(after)) return true;
    }
    return false;
}

static bool is_certain_comment(const summarizer *self, const csv_row *row) {
    if (!csv_starts_with_hash(row)) return false;
    if (row->opening[1] == '\0') return row->cells == 1 || self->delimiter == DELIMITER_SPACE;
    return row->opening[1] == '#' || csv_is_blank(row->opening[1]);
}

static void add_row(summarizer *self, const csv_row *row) {
    if (count_list_next(&self->skip, row->line) == row->line) return;
    row_summary summary = {.line = row->line,
                           .cells = row->cells,
                           .extent = row->extent,
                           .starts_quoted = row->starts_quoted,
                           .misquoted = row->misquoted,
                           .after_empty_row = self->after_empty_row,
                           .has_hash = csv_starts_with_hash(row),
                           .is_certain_comment = is_certain_comment(self, row),
                           .first = NAN};
    self->after_empty_row = row->extent == 0;
    if (row->extent == 0) return;
    if (self->reads_meanings) {
        for (size_t i = 0; i < row->extent; i++) read_meaning(self, row->kept[i], i, &summary);
        summary.may_have_cut_number = self->delimiter == DELIMITER_COMMA && may_have_cut_number(row);
    }
    if (summary.names_outcome && summary.extent > 1 && !summary.is_certain_comment) self->outcome = NULL;
    first_row_summaries *found = self->found;
    if (summary.is_certain_comment && found->count > 0 && found->rows[found->count - 1].is_certain_comment)
        found->count--;
    found->rows[found->count++] = summary;
}

static void run(summarizer *self, body_start start, arena *memory) {
    csv_splitter splitter = csv_splitter_new(self->delimiter, memory);
    const char *at = start.text, *end = at + start.length;
    split_status status = SPLIT_ROW;
    self->found->count = 0;
    while (status == SPLIT_ROW && self->found->count < SUMMARIZED_ROWS && splitter.line <= MOST_LINES) {
        status = csv_split(&splitter, &at, end);
        /* Part of a row is better than no row. */
        if (status == SPLIT_MORE && (start.whole || self->found->count == 0)) status = csv_split_last(&splitter);
        if (status == SPLIT_ROW) add_row(self, &splitter.row);
    }
    csv_splitter_release(&splitter);
}

void summarize_shapes(body_start start, csv_delimiter delimiter, const table_dialect *asked, arena *memory,
                      first_row_summaries *found) {
    summarizer self = {.found = found, .delimiter = delimiter, .skip = asked->skip};
    run(&self, start, memory);
}

static void add_marker(summarizer *self, arena *memory, const char *text) {
    folded_text folded;
    if (fold_case(text, strlen(text), &folded)) names_add(&self->markers, memory, folded.text, folded.length);
}

/* The letters t and f are outcomes where several rows have them, and otherwise they may be names. */
static void count_letters(first_row_summaries *found) {
    size_t rows = 0;
    for (size_t i = 0; i < found->count; i++) rows += found->rows[i].letters > 0;
    for (row_summary *row = found->rows; row < found->rows + found->count; row++)
        *(rows > 1 ? &row->values : &row->words) += row->letters;
}

void summarize_meanings(body_start start, csv_delimiter delimiter, const table_dialect *asked, arena *memory,
                        first_row_summaries *found) {
    summarizer self = {.found = found, .delimiter = delimiter, .skip = asked->skip, .reads_meanings = true};
    folded_text name;
    if (asked->outcome && fold_case(asked->outcome, strlen(asked->outcome), &name)) self.outcome = &name;
    found->count = 0;
    for (size_t i = 0; i < asked->na.count; i++) {
        text_list parts = asked->na.from_query ? text_parts(memory, asked->na.items[i]) : (text_list){0};
        add_marker(&self, memory, asked->na.items[i]);
        for (size_t j = 0; j < parts.count; j++) add_marker(&self, memory, parts.items[j]);
    }
    run(&self, start, memory);
    count_letters(found);
}
