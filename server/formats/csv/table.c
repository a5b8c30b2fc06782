#include "formats/csv/table.h"

#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "formats/csv/lines.h"
#include "formats/rows/cell.h"

/* ---- Refusals ---- */

#define LINE_ENDS_LOST                                                                                                 \
    ", the limit; were the line ends lost? Give each row a line, and use curl's --data-binary, since -d drops line "   \
    "ends"

_Static_assert(MAX_ROW_CELLS == 100000 && MAX_FIRST_ROW_BYTES == 8 << 20 && MAX_TOKEN_BYTES == 1024,
               "the complaints state these limits");

/* The rows above it come first, since one of them may have a fault of its own. */
static bool refuse_row(csv_table *self, line_complaint complaint) {
    static const line_complaint escaped = {
        PROBLEM_MALFORMED_BODY,
        .text =
            "has a quote that is escaped by a backslash, which CSV takes as the end of the cell; write a quote twice "
            "inside quotes, as Spark does with option(\"escape\", \"\\\"\")"};
    if (complaint.code == PROBLEM_MALFORMED_BODY && self->splitter.row.has_escaped_quote) complaint = escaped;
    return csv_block_flush(&self->block) && refuse_line(self->fault, self->splitter.row.line, complaint);
}

static bool refuse_split(csv_table *self, split_status status) {
    static const line_complaint complaints[] = {
        [SPLIT_UNCLOSED] = {PROBLEM_MALFORMED_BODY, .text = "opens a quote that is never closed"},
        [SPLIT_MISQUOTED] = {PROBLEM_MALFORMED_BODY,
                             "has a cell that goes on after its closing quote; is a quote missing? Inside quotes, "
                             "write a quote twice. If something else parts the cells, name it as delimiter",
                             .settled_by = "delimiter"},
        [SPLIT_SWALLOWED] =
            {PROBLEM_MALFORMED_BODY,
             .text = "opens a quote that runs over both a tab and a line end, and so would swallow "
                     "rows; if the quote is part of the text, put the cell in quotes and write that one twice"},
        [SPLIT_TOO_WIDE] = {PROBLEM_TOO_LARGE, .text = "has over 100000 cells" LINE_ENDS_LOST},
        [SPLIT_TOO_LONG] = {PROBLEM_TOO_LARGE, .text = "is a first row of over 8 MiB" LINE_ENDS_LOST},
    };
    return status != SPLIT_NO_MEMORY && refuse_row(self, complaints[status]);
}

static bool has_header(const csv_table *self) { return self->dialect.first_row != FIRST_ROW_DATA; }

static bool refuse_ragged(csv_table *self, size_t cells) {
    const char *remedy = cells > self->width
                             ? "put quotes around a cell that holds the separator, and give every column a name"
                             : "leave a missing value empty between its separators";
    const char *model = has_header(self) ? "the header has" : "the first row has";
    if (self->dialect.first_row == FIRST_ROW_SHORT_HEADER) model = "the rows with labels above it have";
    const char *text = phrase(
        self->memory, "has %zu cell%s, but %s %zu; %s. To pass over a title or a note, give its line in skip", cells,
        cells == 1 ? "" : "s", model, cells >= self->named_width ? self->width : self->named_width, remedy);
    count_list lines = count_list_plus(self->fault->memory, self->all_skipped, self->splitter.row.line);
    const remedy_field skip[] = {SET_COUNTS("skip", lines), {0}};
    return refuse_row(self, (line_complaint){PROBLEM_MALFORMED_BODY, text, .alternatives = skip});
}

/* Blank lines count only once a row follows them, since many files end in some. */
static bool add_blank_lines(csv_table *self, uint64_t next_line) {
    for (; self->blank_lines > 0; self->blank_lines--)
        if (!csv_block_add(&self->block, &(csv_row){.line = next_line - self->blank_lines})) return false;
    return true;
}

/* ---- The first row ---- */

enum { MADE_NAME_BYTES = 32 };

/* `heading` is the cell of the first row at that position. A name that has to be made is written to `room`. */
static column_offer column_at(const csv_table *self, size_t position, cell heading, char room[MADE_NAME_BYTES]) {
    heading = cell_trimmed(heading);
    column_offer column = {.name = room, .unnamed = cell_has_text(heading) && heading.length == 0};
    if (!has_header(self)) {
        column.length = (size_t)snprintf(room, MADE_NAME_BYTES, "x%zu", position + 1);
        return column;
    }
    if (heading.length > 0 || position == 0)
        return (column_offer){.name = heading.text, .length = heading.length, .unnamed = heading.length == 0};
    column.length = (size_t)snprintf(room, MADE_NAME_BYTES, "unnamed %zu", position + 1);
    return column;
}

static bool offer_columns(csv_table *self, const csv_row *row) {
    static const line_complaint long_name = {PROBLEM_TOO_LARGE, .text = "has a name of over 1 KiB" LINE_ENDS_LOST};
    static const char nothing[CELL_READABLE] = "";
    row_sink *sink = self->block.sink;
    size_t slots = 0, unheaded = self->width - row->cells;
    for (size_t position = 0; position < self->width; position++) {
        cell heading =
            position < unheaded ? (cell){.text = nothing, .form = CELL_BARE} : row->kept[position - unheaded];
        if (has_header(self) && heading.form == CELL_TOO_LONG) return refuse_row(self, long_name);
        char room[MADE_NAME_BYTES];
        column_offer column = column_at(self, position, heading, room);
        column_choice choice = {.slot = NO_SLOT};
        if (!sink->offer(sink, &column, &choice)) return false;
        if (choice.slot != NO_SLOT) self->positions[slots++] = position;
    }
    self->positions[slots] = self->width;
    return csv_block_shape(&self->block, slots);
}

/* Leaves the row as if only the wanted cells had been kept. */
static void drop_unwanted(const csv_table *self, csv_row *row) {
    row->kept_count = self->block.slots;
    row->text_length = 0;
    for (size_t slot = 0; slot < row->kept_count; slot++) {
        cell value = row->kept[self->positions[slot]];
        value.text = memmove(row->text + row->text_length, value.text, value.length);
        row->text_length += value.length;
        row->kept[slot] = value;
    }
}

static bool take_first_row(csv_table *self, csv_row *row) {
    /* A row may leave out the empty cells that end the first row, but only a few, since each takes time to fill in and
     * no bytes to send. */
    enum { MOST_LEFT_OUT = 16 };
    static const char *const ambiguities[FIRST_ROW_KINDS] = {
        [FIRST_ROW_UNSEEN] = "starts the table, but too far into the body to tell whether it is a header; add "
                             "header=false or header=true to the query string",
        [FIRST_ROW_EITHER] = "could be data, or the names 0, 1... that pandas gives to columns; add header=false or "
                             "header=true to the query string"};
    static const remedy_field either_way[] = {SET_FLAG("header", false), SET_FLAG("header", true), {0}};
    first_row_kind kind = self->dialect.first_row;
    if (ambiguities[kind])
        return refuse_row(self,
                          (line_complaint){PROBLEM_MISSING_FIELD, ambiguities[kind], "header", "/header", either_way});
    size_t unheaded = kind == FIRST_ROW_SHORT_HEADER ? 1 : 0;
    self->width = row->cells + unheaded;
    self->named_width = row->extent + unheaded;
    self->fewest_cells =
        self->width - self->named_width > MOST_LEFT_OUT ? self->width - MOST_LEFT_OUT : self->named_width;

    self->positions = arena_alloc(self->memory, (self->width + 1) * sizeof *self->positions);
    if (!self->positions || !offer_columns(self, row)) return false;
    self->splitter.wanted = self->positions;
    self->splitter.width = self->width;
    if (has_header(self) || self->named_width > 1) self->blank_lines = 0;
    if (has_header(self)) return true;
    drop_unwanted(self, row);
    return add_blank_lines(self, row->line) && csv_block_add(&self->block, row);
}

/* ---- Any row ---- */

/* In a file of one column, pandas writes a missing value as "". */
static bool is_empty(const csv_table *self, const csv_row *row) {
    return row->extent == 0 && !(self->named_width == 1 && row->starts_quoted);
}

/* A line that starts with # and has no separator. Where rows of data have none either, or words are parted as cells
 * are, the # must stand apart: #N/A is a cell. */
static bool is_comment(const csv_table *self, const csv_row *row) {
    bool is_one_line = self->splitter.line == row->line + 1;
    if (self->width == 0 || !is_one_line || !csv_starts_with_hash(row)) return false;
    bool stands_apart = row->opening[1] == '\0' || csv_is_blank(row->opening[1]);
    if (self->dialect.delimiter == DELIMITER_SPACE) return stands_apart || row->cells != self->width;
    return row->cells == 1 && (stands_apart || self->named_width > 1);
}

static bool is_passed_over(csv_table *self, const csv_row *row) {
    if (count_list_next(&self->skip, row->line) == row->line) return true;
    /* A "" above the first value is missing too, should the file turn out to be one column with no header. */
    self->blank_lines += self->width == 0 && row->extent == 0 && row->starts_quoted;
    if (row->line < self->dialect.first_line) return true;
    self->blank_lines += csv_counts_blank_lines(self) && is_empty(self, row);
    return is_empty(self, row) || is_comment(self, row);
}

static bool take(csv_table *self, split_status status) {
    if (status == SPLIT_MORE) return true;
    if (status != SPLIT_ROW) return refuse_split(self, status);
    csv_row *row = &self->splitter.row;
    if (is_passed_over(self, row)) return true;
    /* Among the right number of cells, a stray quote harms only its own, which may well be unused. */
    bool misquote_matters = row->cells != self->width && (self->width > 0 || has_header(self));
    if (row->misquoted && misquote_matters) return refuse_split(self, SPLIT_MISQUOTED);
    if (self->width == 0) return take_first_row(self, row);
    if (row->cells < self->fewest_cells || row->extent > self->width) return refuse_ragged(self, row->cells);
    return add_blank_lines(self, row->line) && csv_block_add(&self->block, row);
}

bool csv_table_read_row(csv_table *self, const char **at, const char *end) {
    return take(self, csv_split(&self->splitter, at, end));
}

bool csv_table_finish(csv_table *self) {
    return take(self, csv_split_last(&self->splitter)) && csv_block_flush(&self->block);
}
