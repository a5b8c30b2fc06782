#include "formats/csv/split.h"

#include <string.h>

#include "base/limits.h"

csv_splitter csv_splitter_new(csv_delimiter delimiter, arena *memory) {
    return (csv_splitter){.line = 1, .memory = memory, .delimiter = delimiter};
}

void csv_splitter_release(csv_splitter *self) {
    arena_release(self->memory, self->row.kept);
    arena_release(self->memory, self->row.text);
}

/* ---- Bytes ---- */

static inline bool parts_cells(const csv_splitter *self, char byte) {
    return self->delimiter == DELIMITER_SPACE ? csv_is_blank(byte) : byte == csv_separator(self->delimiter);
}

static inline const char *skip_padding(const csv_splitter *self, const char *at, const char *end) {
    while (at < end && csv_is_blank(*at) && !(*at == '\t' && self->delimiter == DELIMITER_TAB)) at++;
    return at;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "find_stop takes the lowest byte of a word for its first");

/* The first line end or either of two bytes, or else `end`. A cell may be longer than a kernel's window or a piece of
 * the body, so this too looks at many bytes a step. */
static inline const char *find_stop(const char *at, const char *end, char one, char other) {
    typedef char lanes __attribute__((vector_size(16)));
    typedef uint64_t halves __attribute__((vector_size(16)));
    for (lanes text; (size_t)(end - at) >= sizeof text; at += sizeof text) {
        memcpy(&text, at, sizeof text);
        halves stops = (halves)((text == one) | (text == other) | (text == '\n') | (text == '\r'));
        if (stops[0]) return at + __builtin_ctzll(stops[0]) / 8;
        if (stops[1]) return at + 8 + __builtin_ctzll(stops[1]) / 8;
    }
    while (at < end && *at != one && *at != other && !csv_ends_line(*at)) at++;
    return at;
}

/* ---- Cells and rows ---- */

static inline void begin_row(csv_splitter *self) {
    self->row = (csv_row){.line = self->line, .kept = self->row.kept, .text = self->row.text};
    self->state = BEFORE_CELL;
}

static bool make_room_for_cell(csv_splitter *self) {
    csv_row *row = &self->row;
    size_t cells = row->kept_count + 1, bytes = row->text_length + MAX_TOKEN_BYTES + CELL_READABLE;
    if (cells <= self->kept_capacity && bytes <= self->text_capacity) return true;
    cell *kept = arena_reserve(self->memory, row->kept, &self->kept_capacity, cells, sizeof *kept);
    if (!kept) return false;
    row->kept = kept;
    char *text = arena_reserve(self->memory, row->text, &self->text_capacity, bytes, 1);
    if (!text) return false;
    row->text = text;
    return true;
}

static inline split_status begin_cell(csv_splitter *self, bool quoted) {
    csv_row *row = &self->row;
    if (!self->wanted && row->cells == MAX_ROW_CELLS) return SPLIT_TOO_WIDE;
    if (!self->wanted && row->text_length > MAX_FIRST_ROW_BYTES) return SPLIT_TOO_LONG;
    bool wanted = !self->wanted || (row->cells < self->width && row->cells == self->wanted[row->kept_count]);
    if (wanted && !make_room_for_cell(self)) return SPLIT_NO_MEMORY;
    if (row->cells == 0) row->starts_quoted = quoted;
    self->open_cell = (__typeof__(self->open_cell)){.wanted = wanted, .quoted = quoted};
    self->state = quoted ? IN_QUOTES : IN_BARE_CELL;
    return SPLIT_MORE;
}

static inline void add_text(csv_splitter *self, const char *text, const char *end) {
    csv_row *row = &self->row;
    size_t before = self->open_cell.length, length = (size_t)(end - text);
    self->open_cell.length += length;
    if (row->cells == 0)
        for (size_t i = 0; i < length && before + i < sizeof row->opening; i++) row->opening[before + i] = text[i];
    if (self->open_cell.wanted && self->open_cell.length <= MAX_TOKEN_BYTES)
        memcpy(row->text + row->text_length + before, text, length);
    while (text < end && csv_is_blank(*text)) text++;
    if (text < end) row->extent = row->cells + 1;
}

static inline void end_cell(csv_splitter *self) {
    csv_row *row = &self->row;
    row->cells++;
    self->state = BEFORE_CELL;
    if (!self->open_cell.wanted) return;
    cell kept = {.length = (uint32_t)self->open_cell.length, .form = self->open_cell.quoted ? CELL_QUOTED : CELL_BARE};
    if (self->open_cell.length > MAX_TOKEN_BYTES) kept = (cell){.form = CELL_TOO_LONG};
    if (self->open_cell.misquoted) kept = (cell){.form = CELL_MISQUOTED};
    row->kept[row->kept_count++] = kept;
    row->text_length += kept.length;
}

/* `at` is at the line end. Only now has the text of the row stopped moving, so that its cells can point into it. */
static inline split_status end_row(csv_splitter *self, const char **at, const char *end) {
    csv_row *row = &self->row;
    const char *text = row->text;
    for (size_t i = 0; i < row->kept_count; i++) {
        row->kept[i].text = text;
        text += row->kept[i].length;
    }
    bool is_return = *(*at)++ == '\r';
    self->after_return = is_return && *at == end;
    if (is_return && *at < end && **at == '\n') ++*at;
    self->line++;
    self->state = BEFORE_ROW;
    return SPLIT_ROW;
}

/* `at` is at a separator or a line end. */
static inline split_status leave_cell(csv_splitter *self, const char **at, const char *end) {
    end_cell(self);
    if (csv_ends_line(**at)) return end_row(self, at, end);
    ++*at;
    return SPLIT_MORE;
}

/* ---- Short cuts, eight bytes a step, through what is not kept of a long row ---- */

enum { WORD = sizeof(uint64_t) };
static const uint64_t EACH_BYTE = 0x0101010101010101;

/* A word with 1 in each byte at which the text has that byte. Times EACH_BYTE, such a word holds its running sums. */
static inline uint64_t marks_of(const char *text, char byte) {
    char __attribute__((vector_size(WORD))) lanes;
    memcpy(&lanes, text, WORD);
    return (uint64_t)(lanes == byte) & EACH_BYTE;
}

static inline size_t count_marks(uint64_t marks) { return marks * EACH_BYTE >> 56; }

/* From the start of a cell, passes short bare cells up to the next that is wanted. */
static inline const char *pass_bare_cells(csv_splitter *self, const char *cell_start, const char *end) {
    csv_row *row = &self->row;
    if (!self->wanted || row->extent == 0 || self->delimiter == DELIMITER_SPACE) return cell_start;
    const size_t next_wanted = self->wanted[row->kept_count];
    for (const char *at = cell_start; end - at >= WORD && row->cells + WORD <= next_wanted; at += WORD) {
        uint64_t separators = marks_of(at, csv_separator(self->delimiter));
        if (!separators || (marks_of(at, '"') | marks_of(at, '\n') | marks_of(at, '\r'))) break;
        row->cells += count_marks(separators);
        cell_start = at + WORD - __builtin_clzll(separators) / 8;
    }
    return cell_start;
}

/* Inside quotes, passes text that is dense with doubled quotes or line ends. The quotes have closed where a byte that
 * is no quote has an odd number of them before it. */
static inline const char *pass_quoted_text(csv_splitter *self, const char *at, const char *end) {
    if (self->open_cell.length <= MAX_TOKEN_BYTES || self->row.extent <= self->row.cells) return at;
    while (end - at >= WORD) {
        uint64_t quotes = marks_of(at, '"'), returns = marks_of(at, '\r'), feeds = marks_of(at, '\n');
        uint64_t odd = quotes * EACH_BYTE & EACH_BYTE;
        bool has_tab = self->delimiter == DELIMITER_TAB && marks_of(at, '\t');
        if (!(quotes | returns | feeds) || (odd & ~quotes) || has_tab || marks_of(at, '\\')) break;
        if (returns | feeds) self->open_cell.has_line_end = true;
        self->line += count_marks(returns | (feeds & ~(returns << 8 | self->after_return)));
        self->after_return = returns >> 56;
        at += WORD - (odd >> 56); /* a last quote waits for its double */
    }
    return at;
}

/* ---- A step from each state, with at least one byte to read ---- */

static inline split_status before_row(csv_splitter *self, const char **at) {
    if (self->after_return && **at == '\n')
        ++*at;
    else
        begin_row(self);
    self->after_return = false;
    return SPLIT_MORE;
}

static inline split_status in_bare_cell(csv_splitter *self, const char **at, const char *end) {
    char separator = csv_separator(self->delimiter);
    const char *stop = find_stop(*at, end, separator, (char)(self->delimiter == DELIMITER_SPACE ? '\t' : separator));
    add_text(self, *at, stop);
    *at = stop;
    return stop == end ? SPLIT_MORE : leave_cell(self, at, end);
}

static inline split_status before_cell(csv_splitter *self, const char **at, const char *end) {
    *at = skip_padding(self, pass_bare_cells(self, *at, end), end);
    if (*at == end) return SPLIT_MORE;
    if (self->delimiter == DELIMITER_SPACE && csv_ends_line(**at)) return end_row(self, at, end);
    bool quoted = **at == '"';
    *at += quoted;
    split_status status = begin_cell(self, quoted);
    return status != SPLIT_MORE || quoted ? status : in_bare_cell(self, at, end);
}

static inline split_status in_quotes(csv_splitter *self, const char **at, const char *end) {
    if (self->open_cell.after_backslash && **at == '"') self->row.has_escaped_quote = true;
    const char *start = pass_quoted_text(self, *at, end);
    if (self->open_cell.has_tab && self->open_cell.has_line_end) return SPLIT_SWALLOWED;
    const char *stop = find_stop(start, end, '"', self->delimiter == DELIMITER_TAB ? '\t' : '"');
    bool follows_return = self->after_return && stop == start;
    if (start < end) self->after_return = stop < end && *stop == '\r';
    *at = stop == end ? end : stop + 1;
    bool follows_backslash = stop > start && stop[-1] == '\\';
    self->open_cell.after_backslash = follows_backslash && stop == end;
    if (stop < end && *stop == '"') {
        self->row.has_escaped_quote |= follows_backslash;
        add_text(self, start, stop);
        self->state = AFTER_QUOTE;
        return SPLIT_MORE;
    }
    add_text(self, start, *at);
    if (stop == end) return SPLIT_MORE;
    if (*stop == '\t')
        self->open_cell.has_tab = true;
    else
        self->open_cell.has_line_end = true;
    if (*stop == '\r' || (*stop == '\n' && !follows_return)) self->line++;
    return self->open_cell.has_tab && self->open_cell.has_line_end ? SPLIT_SWALLOWED : SPLIT_MORE;
}

static inline split_status after_quoted_cell(csv_splitter *self, const char **at, const char *end) {
    self->state = AFTER_QUOTED_CELL;
    if (self->delimiter != DELIMITER_SPACE) *at = skip_padding(self, *at, end);
    if (*at == end) return SPLIT_MORE;
    if (parts_cells(self, **at) || csv_ends_line(**at)) return leave_cell(self, at, end);
    if (self->open_cell.has_line_end) return SPLIT_MISQUOTED;
    self->row.misquoted = true;
    self->open_cell.misquoted = true;
    self->state = IN_BARE_CELL;
    return SPLIT_MORE;
}

static inline split_status after_quote(csv_splitter *self, const char **at, const char *end) {
    if (**at != '"') return after_quoted_cell(self, at, end);
    add_text(self, *at, *at + 1);
    ++*at;
    self->state = IN_QUOTES;
    return SPLIT_MORE;
}

static inline split_status step(csv_splitter *self, const char **at, const char *end) {
    switch (self->state) {
    case BEFORE_ROW:
        return before_row(self, at);
    case BEFORE_CELL:
        return before_cell(self, at, end);
    case IN_BARE_CELL:
        return in_bare_cell(self, at, end);
    case IN_QUOTES:
        return in_quotes(self, at, end);
    case AFTER_QUOTE:
        return after_quote(self, at, end);
    default:
        return after_quoted_cell(self, at, end);
    }
}

__attribute__((flatten)) split_status csv_split(csv_splitter *self, const char **at, const char *end) {
    const char *next = *at;
    split_status status = SPLIT_MORE;
    while (status == SPLIT_MORE && next < end) status = step(self, &next, end);
    *at = next;
    return status;
}

split_status csv_split_last(csv_splitter *self) {
    if (self->state == BEFORE_ROW) return SPLIT_MORE;
    if (self->state == IN_QUOTES) return SPLIT_UNCLOSED;
    const char *line_end = "\n";
    return csv_split(self, &line_end, line_end + 1);
}
