#include "wire/table/csv_layout.h"

#include "wire/limits.h"
#include "wire/table/csv_number.h"
#include "wire/table/csv_split.h"
#include "wire/text.h"

enum { SURVEYED_ROWS = 64 };

typedef struct {
    size_t cells, filled;
    size_t extent;     /* up to the last filled cell */
    size_t words;      /* cells that are neither numbers, outcomes nor missing */
    size_t counted;    /* cells that go 0, 1, 2..., from the first cell or after an empty one */
    double first;      /* the number in the first cell, or NaN */
    bool first_filled; /* whether that cell has any text */
    bool is_comment, names_outcome, after_empty_row;
} row_summary;

/* The first rows that are not empty, as one separator would split them. */
typedef struct {
    csv_splitter splitter;
    const char *outcome;
    row_summary rows[SURVEYED_ROWS + 1]; /* rows[count] is being read */
    size_t count;
    bool after_empty_row;
} survey;

static bool names_column(const char *text, size_t length, const char *name) {
    char entry[MAX_TOKEN_BYTES + 1];
    if (!name || length > MAX_TOKEN_BYTES) return false;
    *(char *)mempcpy(entry, text, length) = '\0';
    return same_but_for_case(entry, name);
}

static bool survey_cell(csv_splitter *splitter, size_t position, const char *text, size_t length) {
    survey *self = (survey *)splitter;
    row_summary *row = &self->rows[self->count];
    if (position == 0)
        *row = (row_summary){.first = NAN, .first_filled = length > 0, .is_comment = length > 0 && *text == '#'};
    if (length == 0) return true;
    double number = NAN;
    mark_evidence unused = {0};
    bool is_number = csv_number(text, length, 0, &unused, &number);
    if (is_number && position == 0) row->first = number;
    row->counted += is_number && number == (double)(position - !row->first_filled) && !memchr(text, '.', length) &&
                    !memchr(text, ',', length);
    row->filled++;
    row->extent = position + 1;
    if (is_number || csv_is_missing(text, length) || text_meaning_of(text, length).kind != TEXT_WORD) return true;
    row->words++;
    row->names_outcome = row->names_outcome || names_column(text, length, self->outcome);
    return true;
}

static bool survey_row(csv_splitter *splitter, size_t cells) {
    survey *self = (survey *)splitter;
    row_summary *row = &self->rows[self->count];
    bool empty = cells == 0 || row->filled == 0;
    row->cells = cells;
    row->after_empty_row = self->after_empty_row;
    self->after_empty_row = empty;
    if (!empty && row->names_outcome && row->extent > 1) self->outcome = NULL; /* found */
    self->count += !empty;
    return self->count < SURVEYED_ROWS;
}

/* A survey ends at the first fault in the text. It is reported later, if this separator is the one. */
static void run_survey(survey *self, arena *memory, const char *text, size_t length, bool whole, char separator) {
    problem dropped = {.memory = memory};
    self->count = 0;
    self->after_empty_row = false;
    csv_split_start(&self->splitter, &dropped, separator);
    self->splitter.take_cell = survey_cell;
    self->splitter.end_row = survey_row;
    if (csv_split(&self->splitter, text, length) && (whole || self->count == 0)) csv_split_finish(&self->splitter);
    arena_release(memory, self->splitter.parser.entry_buf);
}

/* How many rows have the commonest number of cells above one. */
static size_t agreement(const survey *self) {
    size_t best = 0;
    for (size_t i = 0; i < self->count; i++) {
        size_t alike = 0;
        for (size_t j = i; j < self->count; j++) alike += self->rows[j].cells == self->rows[i].cells;
        if (self->rows[i].cells > 1 && alike > best) best = alike;
    }
    return best;
}

/* The separator on which most rows agree. A comma loses a tie, since it may be a decimal mark. */
static char choose_separator(survey *scratch, arena *memory, const char *text, size_t length, bool whole, bool tabs) {
    char chosen = tabs ? '\t' : ',';
    size_t best = 0;
    for (const char *separator = "\t;,"; *separator; separator++) {
        if (!memchr(text, *separator, length)) continue;
        run_survey(scratch, memory, text, length, whole, *separator);
        size_t rows = agreement(scratch);
        /* In a file of one column, a title or a label may hold what only looks like a separator. */
        if (rows > best && (2 * rows >= scratch->count || rows > 1)) chosen = *separator, best = rows;
    }
    return chosen;
}

/* Passes over a byte order mark and `sep=;`, but not the end of that line. */
static void read_preamble(const char *text, size_t length, csv_layout *layout) {
    size_t at = length >= 3 && memcmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    layout->start = at;
    size_t quoted = at < length && text[at] == '"', end = at + strlen("sep=;") + 2 * quoted;
    if (end >= length || memcmp(text + at + quoted, "sep=", 4) != 0 || (text[end] != '\n' && text[end] != '\r')) return;
    char separator = text[at + quoted + 4];
    if (!separator || !strchr(",;\t|", separator)) return;
    layout->separator = separator;
    layout->start = end;
}

static size_t widest(const survey *self, size_t from) {
    size_t extent = 0;
    for (size_t i = from; i < self->count; i++)
        if (self->rows[i].extent > extent) extent = self->rows[i].extent;
    return extent;
}

/* Whether a row that has another after it is a title, to judge by shape alone. */
static bool is_title(const survey *self, size_t index) {
    const row_summary *row = &self->rows[index], *next = row + 1;
    if (row->words == 0) return false;
    if (row->is_comment && (row->cells != next->cells || row->filled == 1) && next->words > 0) return true;
    if (widest(self, index + 1) > 1) return row->extent == 1 && (next->words > 0 || next->after_empty_row);
    /* With one column, a word above an empty row could as well be a header, unless the next word heads outcomes. */
    return next->words > 0 && next->after_empty_row && index + 2 < self->count && next[1].words == 0;
}

/* Whether a row that holds the outcome's name is the header, and not a title or a row of data with such a label. */
static bool heads_outcome(const survey *self, size_t index) {
    const row_summary *row = &self->rows[index];
    if (!row->names_outcome || (row->extent == 1 && widest(self, index + 1) > 1)) return false;
    if (index == 0 || row->after_empty_row || row[-1].is_comment || row->filled > row[-1].filled) return true;
    return row->words == row->filled && index + 1 < self->count && row[1].words < row[1].filled;
}

static size_t count_titles(const survey *self) {
    for (size_t i = 0; i < self->count && self->rows[i].words > 0; i++)
        if (heads_outcome(self, i)) return i;
    size_t titles = 0;
    while (titles + 1 < self->count && is_title(self, titles)) titles++;
    return titles;
}

static csv_header guess_header(const survey *self, size_t index) {
    const row_summary *row = &self->rows[index];
    if (row->words > 0) return HEADER_PRESENT;
    if (row->counted < row->extent - !row->first_filled) return HEADER_ABSENT;
    /* 0,1,2... are pandas's names for columns. Above its own row labels, they can be nothing else. */
    for (size_t i = index + 1; i < self->count; i++)
        if (self->rows[i].first != (double)(i - index - 1)) return HEADER_UNSTATED;
    return row->first_filled || index + 1 == self->count ? HEADER_UNSTATED : HEADER_PRESENT;
}

bool csv_find_layout(arena *memory, const char *text, size_t length, bool whole, const csv_options *options,
                     csv_layout *layout) {
    survey start = {0};
    *layout = (csv_layout){.header = options->header};
    read_preamble(text, length, layout);
    text += layout->start, length -= layout->start;
    if (!layout->separator) layout->separator = choose_separator(&start, memory, text, length, whole, options->tabs);
    start.outcome = options->outcome;
    run_survey(&start, memory, text, length, whole, layout->separator);
    if (start.count > 0) {
        if (options->header != HEADER_ABSENT) layout->titles = count_titles(&start);
        if (options->header == HEADER_UNSTATED) layout->header = guess_header(&start, layout->titles);
    }
    return !arena_exhausted(memory);
}
