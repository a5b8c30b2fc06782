#include "wire/table/csv.h"

#include <strings.h>

#include "wire/limits.h"
#include "wire/table/csv_layout.h"
#include "wire/table/csv_number.h"
#include "wire/table/csv_split.h"
#include "wire/text.h"

/* The layout is found from a fixed amount of the file, so that it cannot depend on how the body was cut. */
enum { FIRST_LOOK = 64 << 10, LONGEST_LOOK = 16 << 20, LINES_TO_LOOK_AT = 16 };

/* One position in the rows of the file. */
typedef struct {
    const char *first_cell; /* as it stood in the first row */
    table_column *column;   /* NULL where the cells are dropped */
    bool has_column;        /* false for the second of two with one name */
    bool keeps_text;        /* even of a number */
    bool has_text;
    mark_evidence marks;
} csv_field;

/* A short text of one field, and the cell that it became. */
typedef struct {
    uint64_t text[2];
    const csv_field *field;
    double entry;
} known_text;

enum { KNOWN_TEXT_BITS = 8 };

struct csv_reader {
    csv_splitter splitter; /* not started while `data` is NULL */
    problem *fault;
    csv_options options;
    csv_layout layout;
    char *held; /* the start of the file, until the layout is known */
    size_t held_length, held_capacity, look;

    table *data;
    csv_field *fields;
    size_t width, field_capacity;
    size_t least_width;            /* the first row, less any empty cells at its end */
    size_t row_capacity;           /* of every column that is kept */
    size_t extent;                 /* of the current row, up to its last filled cell */
    uint64_t last_line, line_step; /* of the last row, and of the last line_run */
    size_t first_total;            /* one more than the first row that starts with a word such as Total */
    known_text known[1 << KNOWN_TEXT_BITS];
};

/* ---- Rows of data ---- */

static bool says_total(const char *text, size_t length) {
    static const char *const words[] = {"total", "totals", "total:", "grand total", "overall", "sum"};
    if (length < 3 || (text[0] | 0x20) < 'g') return false;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strlen(words[i]) == length && strncasecmp(text, words[i], length) == 0) return true;
    return false;
}

/* 007 may be a label, so it keeps its spelling, unless there are too many such for that. */
static inline bool is_padded_code(const table_column *column, const char *text, size_t length) {
    enum { MOST_CODES = 1000 };
    return length > 1 && has_leading_zero(text) && column->new_texts < MOST_CODES && !memchr(text, '.', length) &&
           !memchr(text, ',', length);
}

static bool read_cell(csv_reader *self, csv_field *field, const char *text, size_t length, double *entry) {
    size_t row = self->data->rows;
    if (length > 0 && !field->keeps_text && !is_padded_code(field->column, text, length) &&
        csv_number(text, length, row, &field->marks, entry))
        return true;
    *entry = NAN;
    if (csv_is_missing(text, length)) return true;
    field->has_text = true;
    return table_text_cell(self->data, field->column, row, text, length, entry);
}

/* Any cell. It is written past the column's count, so that nothing is kept of a row that turns out to be empty. */
static __attribute__((noinline)) bool take_any_cell(csv_reader *self, size_t position, const char *text,
                                                    size_t length) {
    size_t row = self->data->rows;
    if (self->extent == 0 && !self->first_total && says_total(text, length)) self->first_total = row + 1;
    if (length > 0 || (text && self->least_width == 1 && position == 0)) self->extent = position + 1; /* pandas's "" */
    if (position >= self->width || !self->fields[position].column) return true;
    csv_field *field = &self->fields[position];
    return read_cell(self, field, text, length, &field->column->cells[row]);
}

/* Labels repeat, so most are found among the last few hundred, with no branch on their length. */
static __attribute__((noinline)) bool take_short_text(csv_reader *self, size_t position, const char *text,
                                                      size_t length, double *entry) {
    static const unsigned char masks[32] = {255, 255, 255, 255, 255, 255, 255, 255,
                                            255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t key[2], mask[2];
    memcpy(key, text, sizeof key);
    memcpy(mask, masks + sizeof mask - length, sizeof mask);
    key[0] &= mask[0], key[1] &= mask[1];
    const csv_field *field = &self->fields[position];
    known_text *known = &self->known[fibonacci_hash(key[0] + 31 * key[1] + position, KNOWN_TEXT_BITS)];
    if (known->text[0] == key[0] && known->text[1] == key[1] && known->field == field) {
        *entry = known->entry;
        self->extent = position + 1;
        return true;
    }
    if (!take_any_cell(self, position, text, length)) return false;
    *known = (known_text){{key[0], key[1]}, field, *entry};
    return true;
}

static __attribute__((noinline)) bool take_number(csv_reader *self, size_t position, const char *text, size_t length,
                                                  double *entry) {
    if (has_leading_zero(text + (*text == '-')) ||
        !csv_ordinary_number(text, length, &self->fields[position].marks, entry))
        return take_any_cell(self, position, text, length);
    self->extent = position + 1;
    return true;
}

static bool take_cell(csv_splitter *splitter, size_t position, const char *text, size_t length) {
    csv_reader *self = (csv_reader *)splitter;
    if (length == 0 || position >= self->width || !self->fields[position].column)
        return take_any_cell(self, position, text, length);
    const csv_field *field = &self->fields[position];
    double *entry = &field->column->cells[self->data->rows];
    if (!field->has_text && length == 1 && is_digit(*text)) { /* as most outcomes are */
        *entry = *text - '0';
        self->extent = position + 1;
        return true;
    }
    if (!field->has_text) return take_number(self, position, text, length, entry);
    return length <= sizeof self->known->text ? take_short_text(self, position, text, length, entry)
                                              : take_any_cell(self, position, text, length);
}

static bool grow_columns(csv_reader *self) {
    self->row_capacity += self->row_capacity / 2 + 2;
    for (size_t i = 0; i < self->width; i++)
        if (self->fields[i].column && !column_reserve(self->data, self->fields[i].column, self->row_capacity))
            return false;
    return true;
}

static bool note_line(csv_reader *self) {
    table *data = self->data;
    self->line_step = self->splitter.row_line - self->last_line;
    line_run *lines =
        arena_reserve(self->fault->memory, data->lines, &data->line_capacity, data->line_count + 1, sizeof *lines);
    if (!lines) return false;
    data->lines = lines;
    lines[data->line_count++] = (line_run){data->rows, self->splitter.row_line, self->line_step};
    return true;
}

/* A row may leave out the empty cells that end the first, but only a few: each costs time and memory, and no input. */
static size_t fewest_cells(const csv_reader *self) {
    enum { MOST_LEFT_OUT = 16 };
    return self->width - self->least_width > MOST_LEFT_OUT ? self->width - MOST_LEFT_OUT : self->least_width;
}

static bool refuse_ragged(csv_reader *self, size_t cells) {
    bool too_many = cells > self->width;
    const char *remedy = too_many
                             ? "put quotes around a cell that holds the separator, and give every column a name"
                             : "leave a missing value empty between its separators, and remove notes below the table";
    if (cells == self->width + 1 && self->data->rows == 0 && self->layout.header == HEADER_PRESENT)
        remedy = phrase(self->fault->memory, "%s. If R's write.table wrote this, add row.names=FALSE", remedy);
    return csv_refuse_row(&self->splitter, PROBLEM_MALFORMED_BODY, NULL,
                          phrase(self->fault->memory, "has %zu cell%s, but the %s has %zu; %s", cells,
                                 cells == 1 ? "" : "s", self->layout.header == HEADER_PRESENT ? "header" : "first row",
                                 too_many || cells >= self->least_width ? self->width : self->least_width, remedy));
}

static bool end_row(csv_splitter *splitter, size_t cells) {
    csv_reader *self = (csv_reader *)splitter;
    if (cells == 0 || self->extent == 0) return true;
    if (cells < fewest_cells(self) || self->extent > self->width) return refuse_ragged(self, cells);
    for (; cells < self->width; cells++) take_any_cell(self, cells, NULL, 0);
    self->extent = 0;
    if (splitter->row_line - self->last_line != self->line_step && !note_line(self)) return false;
    self->last_line = splitter->row_line;
    return ++self->data->rows < self->row_capacity || grow_columns(self);
}

/* ---- The first row ---- */

static bool refuse_first_row(csv_reader *self, const char *excess) {
    return csv_refuse_row(&self->splitter, PROBLEM_TOO_LARGE, NULL,
                          phrase(self->fault->memory,
                                 "has %s, the limit; were the line ends lost? Give each row a line, and use "
                                 "curl's --data-binary, since -d drops line ends",
                                 excess));
}

static bool hold_first_cell(csv_splitter *splitter, size_t position, const char *text, size_t length) {
    csv_reader *self = (csv_reader *)splitter;
    arena *memory = self->fault->memory;
    if (position == MAX_ROW_CELLS)
        return refuse_first_row(self, phrase(self->fault->memory, "over %d cells", MAX_ROW_CELLS));
    csv_field *fields = arena_reserve(memory, self->fields, &self->field_capacity, position + 1, sizeof *fields);
    if (!fields) return false;
    self->fields = fields;
    if (length > 0) self->extent = position + 1;
    fields[position] = (csv_field){.first_cell = length > 0 ? arena_text(memory, text, length) : ""};
    return fields[position].first_cell != NULL;
}

static const char *header_name(csv_reader *self, size_t position) {
    const char *name = self->fields[position].first_cell;
    return *name || position == 0 ? name : phrase(self->fault->memory, "unnamed %zu", position + 1);
}

static bool add_columns(csv_reader *self) {
    for (size_t i = 0; i < self->width; i++) {
        const char *name = self->layout.header == HEADER_PRESENT ? header_name(self, i) : NULL;
        if (name && strlen(name) > MAX_TOKEN_BYTES) return refuse_first_row(self, "a name of over 1 KiB");
        size_t known = self->data->names.count;
        table_column *column =
            name ? table_add_column(self->data, name, strlen(name)) : table_add_numbered_column(self->data, i);
        if (!column) return false;
        column->repeated = self->data->names.count == known;
        self->fields[i].has_column = !column->repeated;
    }
    return true;
}

static table_column *keep_named(csv_reader *self, const char *name) {
    size_t index = name ? table_find(self->data, name) : NO_NAME;
    table_column *column = index < SEVERAL_NAMES ? &self->data->columns[index] : NULL;
    return column && column_reserve(self->data, column, 1) ? column : NULL;
}

/* Pairs each position with its column, if that is needed. Of two columns with one name, neither can be used. */
static bool choose_columns(csv_reader *self) {
    const csv_options *options = &self->options;
    const table_column *labels = keep_named(self, options->group_by);
    keep_named(self, options->outcome);
    keep_named(self, options->trials);
    for (size_t i = 0; i < options->feature_count; i++) keep_named(self, options->features[i]);
    table_column *column = self->data->columns;
    for (csv_field *field = self->fields; field < self->fields + self->width; field++) {
        if (!field->has_column) continue;
        if (column->cells || !(options->only_named || column->ignored)) field->column = column;
        field->keeps_text = field->has_text = column++ == labels;
    }
    return !arena_exhausted(self->fault->memory) && grow_columns(self);
}

static bool end_first_row(csv_splitter *splitter, size_t cells) {
    csv_reader *self = (csv_reader *)splitter;
    if (cells == 0 || self->extent == 0) return true;
    if (self->layout.titles > 0) {
        self->layout.titles--;
        self->extent = 0;
        return true;
    }
    if (self->layout.header == HEADER_UNSTATED)
        return csv_refuse_row(splitter, PROBLEM_MISSING_FIELD, "/header",
                              "could be data, or the names 0, 1... that pandas gives to columns; add header=false or "
                              "header=true to the query string");
    self->width = cells;
    self->least_width = self->extent;
    self->extent = 0;
    if (!add_columns(self) || !choose_columns(self)) return false;
    splitter->take_cell = take_cell;
    splitter->end_row = end_row;
    if (self->layout.header == HEADER_PRESENT) return true;
    for (size_t i = 0; i < cells; i++)
        if (!take_any_cell(self, i, self->fields[i].first_cell, strlen(self->fields[i].first_cell))) return false;
    return end_row(splitter, cells);
}

/* ---- The file as a whole ---- */

csv_reader *csv_begin(problem *fault, csv_options options) {
    csv_reader *self = arena_alloc(fault->memory, sizeof *self);
    if (self) *self = (csv_reader){.fault = fault, .options = options, .look = FIRST_LOOK};
    return self;
}

static bool read_held(csv_reader *self, bool whole) {
    arena *memory = self->fault->memory;
    const char *text = self->held ? self->held : "";
    if (!csv_find_layout(memory, text, self->held_length, whole, &self->options, &self->layout)) return false;
    self->data = table_create(self->fault, "/data", SHAPE_CSV);
    if (!self->data) return false;
    csv_split_start(&self->splitter, self->fault, self->layout.separator);
    self->splitter.take_cell = hold_first_cell;
    self->splitter.end_row = end_first_row;
    bool taken = csv_split(&self->splitter, text + self->layout.start, self->held_length - self->layout.start);
    arena_release(memory, self->held);
    return taken;
}

static bool holds_enough_lines(const csv_reader *self) {
    size_t ends = 0;
    for (size_t i = 0; i < self->held_length && ends < LINES_TO_LOOK_AT; i++)
        ends += self->held[i] == '\n' || self->held[i] == '\r';
    return ends == LINES_TO_LOOK_AT;
}

bool csv_feed(csv_reader *self, const char *piece, size_t length) {
    while (!self->data && length > 0) {
        size_t room = self->look - self->held_length, taken = length < room ? length : room;
        char *held = arena_reserve(self->fault->memory, self->held, &self->held_capacity, self->held_length + taken, 1);
        if (!held) return false;
        self->held = held;
        memcpy(held + self->held_length, piece, taken);
        self->held_length += taken, piece += taken, length -= taken;
        if (taken < room) return true;
        self->look *= 2;
        if ((self->look > LONGEST_LOOK || holds_enough_lines(self)) && !read_held(self, false)) return false;
    }
    return length == 0 || csv_split(&self->splitter, piece, length);
}

static bool is_empty(const table_column *column) {
    size_t row = 0;
    while (row < column->count && cell_is_missing(column->cells[row])) row++;
    return row == column->count;
}

static void finish_columns(csv_reader *self) {
    mark_evidence file = {0};
    for (size_t i = 0; i < self->width; i++)
        for (int mark = 0; mark < MARK_COUNT; mark++) file.certain[mark] |= self->fields[i].marks.certain[mark];
    for (size_t i = 0; i < self->width; i++) {
        const csv_field *field = &self->fields[i];
        if (!field->column) continue;
        field->column->count = self->data->rows;
        field->column->ignored |= !*field->first_cell && is_empty(field->column);
        csv_settle_marks(self->data, field->column, &field->marks, &file, self->layout.separator);
    }
    table_trim(self->data);
}

table *csv_end(csv_reader *self) {
    if ((!self->data && !read_held(self, true)) || !csv_split_finish(&self->splitter)) return NULL;
    table *data = self->data;
    if (data->rows > 1 && self->first_total == data->rows && self->least_width > 1) {
        self->splitter.row_line = self->last_line;
        csv_refuse_row(&self->splitter, PROBLEM_INVALID_VALUE, "/data",
                       "looks like a row of totals, which would count everything twice; remove it or, if it is data, "
                       "move it up");
        return NULL;
    }
    finish_columns(self);
    data->has_header = self->layout.header == HEADER_PRESENT;
    data->header_assumed = data->has_header && self->options.header == HEADER_UNSTATED;
    if (self->splitter.line == 1)
        data->advice = ". The body is a single line: send a file with curl's --data-binary, since -d drops line ends";
    return data;
}
