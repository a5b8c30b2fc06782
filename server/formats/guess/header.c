#include "formats/guess/header.h"

#include <string.h>

#include "base/sizes.h"

/* A row, and those below it. */
typedef struct {
    const row_summary *row, *end;
} candidate;

static bool is_lone_comment(const row_summary *row) { return row->has_hash && row->cells == 1; }

/* The next row that is no comment, or `end`. */
static const row_summary *below(candidate at, const row_summary *row) {
    do row++;
    while (row < at.end && (row->is_certain_comment || (is_lone_comment(row) && at.row->cells > 1)));
    return row;
}

static bool has_wide_row_below(candidate at) {
    for (const row_summary *row = below(at, at.row); row < at.end; row = below(at, row))
        if (row->extent > 1) return true;
    return false;
}

static bool repeats_label(candidate at, const row_summary *row) {
    for (const row_summary *later = below(at, row); later < at.end; later = below(at, later))
        if (later->first_hash == row->first_hash) return true;
    return false;
}

/* Whether every row below has one cell more, and starts with a label of its own. */
static bool heads_labelled_rows(candidate at) {
    bool overhangs = false, quoted = true, numbered = true, rising = true, may_be_cut = true;
    double number = 0, last_label = -1;
    for (const row_summary *row = below(at, at.row); row < at.end; row = below(at, row)) {
        if (row->misquoted) continue; /* its cells cannot be counted */
        if (row->cells != at.row->cells + 1 || !row->first_filled || repeats_label(at, row)) return false;
        number++;
        overhangs = overhangs || row->extent == row->cells;
        quoted = quoted && row->starts_quoted;
        numbered = numbered && row->first == number;
        rising = rising && row->first > last_label;
        may_be_cut = may_be_cut && row->may_have_cut_number;
        last_label = row->first;
    }
    if (!overhangs) return false;
    /* A single name above two cells could also be a title. An unquoted comma in a number adds a cell too. */
    bool heads_outcomes = at.row->names_outcome && !below(at, at.row)->names_outcome && !may_be_cut;
    if (at.row->cells == 1) return numbered || (quoted && at.row->starts_quoted) || heads_outcomes;
    return quoted || rising || !may_be_cut;
}

/* ---- Titles: each rule is asked of a row that has words, and another row after it ---- */

static bool is_comment(candidate at) {
    const row_summary *row = at.row, *next = row + 1;
    if (is_lone_comment(row)) return next->cells > 1;
    return row->is_certain_comment && row->cells != next->cells && row->extent != next->extent;
}

static bool is_lone_cell_above_table(candidate at) {
    return at.row->cells == 1 && at.row[1].cells > 1 && at.row[1].after_empty_row;
}

static bool is_comment_above_words(candidate at) {
    const row_summary *row = at.row, *next = row + 1;
    return row->has_hash && (row->cells != next->cells || row->filled == 1) && next->words > 0;
}

static bool is_title_above_table(candidate at) {
    const row_summary *row = at.row, *next = row + 1;
    return row->extent == 1 && (next->words > 0 || next->after_empty_row) && has_wide_row_below(at);
}

/* In a file of one column, a word above an empty row could be a header. It is a title only if the next row is a word
 * too, with no words in the row below that. */
static bool is_title_above_column(candidate at) {
    const row_summary *next = at.row + 1;
    return next->words > 0 && next->after_empty_row && next + 1 < at.end && next[1].words == 0 &&
           !has_wide_row_below(at);
}

static bool is_title(candidate at, bool may_have_header) {
    static const struct {
        bool (*holds)(candidate at);
        bool needs_header; /* without one, such a row could be data */
    } rules[] = {
        {is_comment, false},          {is_lone_cell_above_table, false}, {is_comment_above_words, true},
        {is_title_above_table, true}, {is_title_above_column, true},
    };
    if (at.row + 1 == at.end || at.row->words == 0) return false;
    if (at.row->is_certain_comment && !may_have_header) return true;
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if ((may_have_header || !rules[i].needs_header) && rules[i].holds(at)) return true;
    return false;
}

static const row_summary *below_titles(const first_row_summaries *seen, bool may_have_header) {
    candidate at = {seen->rows, seen->rows + seen->count};
    while (is_title(at, may_have_header)) at.row++;
    return at.row;
}

/* ---- The header ---- */

/* Whether a row that holds the outcome's name is the header, and not a title or a row of data with such a label. */
static bool heads_outcome(candidate at, bool is_first) {
    const row_summary *row = at.row, *next = row + 1;
    if (!row->names_outcome) return false;
    if (row->is_certain_comment && next < at.end && next->names_outcome) return false;
    if (row->extent == 1 && has_wide_row_below(at)) return heads_labelled_rows(at);
    if (is_first || row->after_empty_row || row[-1].has_hash || row->filled > row[-1].filled) return true;
    return row->words == row->filled && next < at.end && next->words < next->filled;
}

/* The row that is the header, if there is one. */
static const row_summary *likeliest_header(const first_row_summaries *seen) {
    candidate at = {seen->rows, seen->rows + seen->count};
    for (; at.row < at.end && (at.row->words > 0 || at.row->has_hash); at.row++)
        if (heads_outcome(at, at.row == seen->rows)) return at.row;
    return below_titles(seen, true);
}

/* Whether a row is all words, and each below has a number or an outcome. */
static bool stands_out(candidate at) {
    const row_summary *row = below(at, at.row);
    if (row == at.end || at.row->words < at.row->filled) return false;
    while (row < at.end && row->values > 0) row = below(at, row);
    return row == at.end;
}

/* A request for the outcome x2 says that there is no header, unless the file has such names or plainly has others. */
static bool request_denies_header(const first_row_summaries *seen, const table_dialect *asked) {
    if (asked->header != HEADER_UNSTATED) return asked->header == HEADER_ABSENT;
    if (!asked->outcome || !is_numbered_name(asked->outcome, strlen(asked->outcome))) return false;
    candidate header = {likeliest_header(seen), seen->rows + seen->count};
    return !header.row->has_numbered_name && (header.row->is_certain_comment || !stands_out(header));
}

/* Of a row without words. Above pandas's own row labels, 0,1,2... can be nothing but its names for columns. */
static first_row_kind kind_of_numbers(candidate at) {
    const row_summary *row = at.row;
    if (row->counted < (row->first_filled ? row->extent : row->extent - 1)) return FIRST_ROW_DATA;
    if (row->first_filled || row + 1 == at.end) return FIRST_ROW_EITHER;
    double label = 0;
    for (row = below(at, row); row < at.end; row = below(at, row))
        if (row->first != label++) return FIRST_ROW_EITHER;
    return FIRST_ROW_HEADER;
}

first_row_kind csv_find_first_row(const first_row_summaries *seen, const table_dialect *asked, uint64_t *line) {
    static const first_row_kind stated[] = {
        [HEADER_UNSTATED] = FIRST_ROW_UNSEEN, [HEADER_PRESENT] = FIRST_ROW_HEADER, [HEADER_ABSENT] = FIRST_ROW_DATA};
    *line = 1;
    if (seen->count == 0) return stated[asked->header];
    if (request_denies_header(seen, asked)) {
        *line = below_titles(seen, false)->line;
        return FIRST_ROW_DATA;
    }
    candidate first = {likeliest_header(seen), seen->rows + seen->count};
    *line = first.row->line;
    if (first.row->words == 0 && asked->header == HEADER_UNSTATED) return kind_of_numbers(first);
    return heads_labelled_rows(first) ? FIRST_ROW_SHORT_HEADER : FIRST_ROW_HEADER;
}
