#include "formats/csv/bulk.h"

#include <string.h>

#include "base/limits.h"
#include "base/sizes.h"

/* A row starts up to two bytes past a window, and a cell's text up to one. */
enum { SLACK = CELL_READABLE + 2, LEAST_WINDOW = 256 };

/* A place between two rows of a window. */
typedef struct {
    size_t row, cell, offset;
    const uint16_t *quoted_break; /* the next one */
    uint64_t line;
} cursor;

typedef struct {
    csv_table *table;
    const csv_index *index;
    const char *text;
    char separator;
    cursor next;
    /* The rows that have been picked for the block, and whose cells are still to be filled in. */
    size_t picked;
    uint16_t starts[BLOCK_ROWS], first_cells[BLOCK_ROWS], cell_counts[BLOCK_ROWS];
} window;

/* ---- Rows ---- */

typedef enum { ROW_ORDINARY, ROW_EMPTY, ROW_IRREGULAR } row_kind;

/* Whether this first byte shows that its row is neither empty nor a comment. */
static inline bool starts_data(char byte, char separator) { return (unsigned char)byte > '#' && byte != separator; }

static row_kind kind_by_text(const window *self, const char *at, const char *end) {
    bool has_quote = false;
    for (; at < end && (csv_is_blank(*at) || *at == self->separator || *at == '"'); at++)
        if (*at == '"') has_quote = true;
    if (at == end) return has_quote ? ROW_IRREGULAR : ROW_EMPTY;
    return at[0] == '#' && (unsigned char)at[1] <= ' ' ? ROW_IRREGULAR : ROW_ORDINARY;
}

/* Whether a row of another width than the table's still fits. */
static bool fits(const window *self, size_t first_cell, size_t cells) {
    const csv_table *table = self->table;
    if (table->dialect.delimiter == DELIMITER_SPACE) return false;
    if (cells < table->width) return cells >= table->fewest_cells;
    const uint16_t *ends = self->index->cell_ends + first_cell;
    size_t bytes_beyond = (size_t)(ends[cells - 1] - ends[table->width - 1]);
    return bytes_beyond == cells - table->width; /* nothing but separators */
}

static inline size_t past_line_end(const char *text, size_t end) {
    return end + (memcmp(text + end, "\r\n", 2) == 0 ? 2 : 1);
}

/* The cursor after its row. */
static inline cursor past_row(const csv_index *index, const char *text, cursor at) {
    size_t last_cell = index->last_cells[at.row], end = index->cell_ends[last_cell];
    cursor next = {at.row + 1, last_cell + 1, past_line_end(text, end), at.quoted_break, at.line + 1};
    for (; *next.quoted_break < end; next.quoted_break++) next.line++;
    return next;
}

/* The short way for most rows, which have the table's width, take one line, and pass starts_data, in quotes or not.
 * Picks up to `most` of them. */
static __attribute__((noinline)) void pick_plain_rows(window *self, size_t most, uint64_t *lines) {
    const char *text = self->text, separator = self->separator;
    const uint16_t *last_cells = self->index->last_cells + self->next.row, *ends = self->index->cell_ends;
    const size_t width = self->table->width, quoted_break = *self->next.quoted_break;
    size_t next_cell = self->next.cell, offset = self->next.offset, rows = 0;
    for (; rows < most && last_cells[rows] == next_cell + width - 1; rows++) {
        size_t end = ends[next_cell + width - 1];
        if (end > quoted_break) break;
        if (!starts_data(text[offset], separator) && !(text[offset] == '"' && starts_data(text[offset + 1], separator)))
            break;
        self->starts[rows] = (uint16_t)offset;
        offset = past_line_end(text, end);
        next_cell += width;
    }
    const cursor first = self->next;
    for (size_t row = 0; row < rows; row++) {
        self->first_cells[row] = (uint16_t)(first.cell + row * width);
        self->cell_counts[row] = (uint16_t)width;
    }
    for (size_t row = 0; row < rows; row++) lines[row] = first.line + row;
    self->next = (cursor){first.row + rows, next_cell, offset, first.quoted_break, first.line + rows};
    self->picked = rows;
}

/* Picks the next row or passes over it, unless it is irregular: one that only csv_table_read_row can read. */
static inline row_kind pick_any_row(window *self, uint64_t *lines) {
    const csv_index *index = self->index;
    const cursor at = self->next, next = past_row(index, self->text, at);
    const char *end = self->text + index->cell_ends[next.cell - 1];
    row_kind kind = kind_by_text(self, self->text + at.offset, end);
    if (kind == ROW_ORDINARY) {
        size_t cells = next.cell - at.cell;
        if (self->separator == ' ' && csv_is_blank(end[-1])) cells--; /* no cell follows those blanks */
        bool may_swallow_rows = index->has_quoted_tab && next.line > at.line + 1;
        if (may_swallow_rows || (cells != self->table->width && !fits(self, at.cell, cells))) return ROW_IRREGULAR;
        self->starts[self->picked] = (uint16_t)at.offset;
        self->first_cells[self->picked] = (uint16_t)at.cell;
        self->cell_counts[self->picked] = (uint16_t)cells;
        lines[self->picked++] = at.line;
    }
    if (kind != ROW_IRREGULAR) self->next = next;
    return kind;
}

/* Picks rows until the window is used up, the block is full, or the next row is irregular; and returns true in the last
 * case. The short way is tried once, so that a file of other rows does not pay for it with each. */
static bool pick_rows(window *self) {
    csv_block *block = &self->table->block;
    const size_t rows = self->index->rows, room = block->most_rows - block->rows;
    const uint64_t skipped = count_list_next(&self->table->skip, self->next.line);
    uint64_t *lines = block->lines + block->rows;
    self->picked = 0;
    if (self->separator != ' ')
        pick_plain_rows(self, lesser(lesser(rows - self->next.row, room), skipped - self->next.line), lines);
    while (self->next.row < rows && self->picked < room)
        if (self->next.line >= skipped || pick_any_row(self, lines) == ROW_IRREGULAR) return true;
    return false;
}

/* ---- Cells ---- */

static inline cell cell_of(const char *text, const char *end, cell_form form) {
    if (end - text > MAX_TOKEN_BYTES) return (cell){.form = CELL_TOO_LONG};
    return (cell){.text = text, .length = (uint32_t)(end - text), .form = form};
}

/* Copies the text between a cell's quotes to the block, with doubled quotes made single. */
static cell undoubled(csv_block *block, const char *text, const char *end) {
    char *start = block->text + block->text_length, *out = start;
    for (; text < end; text += *text == '"' ? 2 : 1) *out++ = *text;
    block->text_length += (size_t)(out - start);
    return cell_of(start, out, CELL_QUOTED);
}

static __attribute__((noinline)) cell any_cell(const window *self, const char *text, const char *end) {
    while (text < end && csv_is_blank(*text)) text++;
    if (*text != '"') return cell_of(text, end, CELL_BARE);
    do end--;
    while (*end != '"');
    text++;
    if (self->index->has_doubled_quote && memchr(text, '"', (size_t)(end - text)))
        return undoubled(&self->table->block, text, end);
    return cell_of(text, end, CELL_QUOTED);
}

/* The same, with short ways for a cell that has no padding, and no quotes but those around it. */
static inline void fill_cell(const window *self, const char *text, uint32_t length, cell *out) {
    _Static_assert(' ' < '"' && '\t' < '"', "one comparison finds both blanks and quotes");
    bool is_short = length <= MAX_TOKEN_BYTES;
    if (__builtin_expect(is_short && (unsigned char)*text > '"', 1))
        *out = (cell){.text = text, .length = length, .form = CELL_BARE};
    else if (is_short && *text == '"' && text[length - 1] == '"' && !self->index->has_doubled_quote)
        *out = (cell){.text = text + 1, .length = length - 2, .form = CELL_QUOTED};
    else
        *out = any_cell(self, text, text + length);
}

static __attribute__((noinline)) void fill_column(const window *self, size_t position, cell *column) {
    const char *text = self->text;
    const uint16_t *ends = self->index->cell_ends + position;
    const size_t rows = self->picked;
    if (position == 0) {
        for (size_t row = 0; row < rows; row++)
            fill_cell(self, text + self->starts[row], ends[self->first_cells[row]] - self->starts[row], &column[row]);
        return;
    }
    const bool may_be_absent = position >= self->table->fewest_cells;
    for (size_t row = 0; row < rows; row++) {
        const uint16_t *end = ends + self->first_cells[row];
        if (may_be_absent && position >= self->cell_counts[row])
            column[row] = (cell){.form = CELL_ABSENT};
        else
            fill_cell(self, text + end[-1] + 1, end[0] - end[-1] - 1, &column[row]);
    }
}

/* ---- Windows ---- */

static bool read_irregular_row(window *self) {
    const char *row = self->text + self->next.offset;
    self->table->splitter.line = self->next.line;
    self->next = past_row(self->index, self->text, self->next);
    /* The byte after the row shows the splitter that a CR there is not half of CRLF. */
    return csv_table_read_row(self->table, &row, self->text + self->next.offset + 1);
}

static bool read_window(window *self) {
    csv_table *table = self->table;
    csv_block *block = &table->block;
    while (self->next.row < self->index->rows) {
        if (!csv_block_make_room(block, self->index->has_doubled_quote ? CSV_WINDOW : 0)) return false;
        bool before_irregular_row = pick_rows(self);
        for (size_t slot = 0; slot < block->slots && self->picked > 0; slot++)
            fill_column(self, table->positions[slot], block->columns[slot] + block->rows);
        block->rows += self->picked;
        if (before_irregular_row && !read_irregular_row(self)) return false;
    }
    table->splitter.line = self->next.line;
    return true;
}

bool csv_bulk_read(csv_bulk *self, csv_table *table, const char **at, const char *end) {
    while (self->scan && end - *at >= LEAST_WINDOW + SLACK) {
        if (!self->index) self->index = arena_alloc(table->memory, sizeof *self->index);
        if (!self->index) return false;
        size_t length = (size_t)(end - *at) - SLACK;
        window current;
        current.table = table;
        current.index = self->index;
        current.text = *at;
        current.separator = csv_separator(table->dialect.delimiter);
        current.next = (cursor){.quoted_break = self->index->quoted_breaks, .line = table->splitter.line};
        self->scan(*at, lesser(length, CSV_WINDOW), current.separator, self->index);
        if (!read_window(&current)) return false;
        *at += current.next.offset;
        if (self->index->rows == 0 || length <= CSV_WINDOW) break;
    }
    return true;
}
