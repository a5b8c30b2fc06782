#include "formats/guess/csv_reader.h"

#include <string.h>

#include "formats/csv/bulk.h"
#include "formats/guess/dialect.h"
#include "formats/guess/preview.h"

/* The dialect is found from a fixed amount of the body, so that it cannot depend on how that was cut. The larger amount
 * is used where the smaller holds too few rows. */
enum { FIRST_LOOK = 64 << 10, LONGER_LOOK = 512 << 10, ENOUGH_ROWS = 16 };

typedef struct {
    row_reader reader;
    table_dialect asked;
    csv_table table;
    csv_bulk bulk;
    first_rows *shown; /* NULL unless they are wanted */
    /* The start of the body, until the dialect is known. */
    char *held;
    size_t held_length, held_capacity;
    size_t look; /* 0 from then on */
} csv_body;

static bool read_rows(csv_body *self, const char *at, const char *end) {
    csv_table *table = &self->table;
    while (at < end) {
        bool may_use_kernel = table->width > 0 && !csv_counts_blank_lines(table) && csv_between_rows(&table->splitter);
        if (may_use_kernel && !csv_bulk_read(&self->bulk, table, &at, end)) return false;
        if (!csv_table_read_row(table, &at, end)) return false;
    }
    return csv_block_flush(&table->block);
}

static void describe(const csv_dialect *dialect, table_layout *layout) {
    layout->delimiter = dialect->delimiter;
    layout->has_header = dialect->first_row != FIRST_ROW_DATA;
    layout->advice = dialect->advice;
}

static void show_start(const csv_body *self, body_start start) {
    const csv_dialect *dialect = &self->table.dialect;
    byte_span rows = {start.text + dialect->preamble, start.length - dialect->preamble};
    csv_preview(rows, start.whole, dialect->delimiter, self->table.fault->memory, self->shown);
    self->shown->header_line =
        dialect->first_row == FIRST_ROW_DATA || self->shown->count == 0 ? 0 : dialect->first_line;
}

static bool look_at_start(csv_body *self, bool whole) {
    csv_table *table = &self->table;
    arena *memory = table->memory;
    body_start start = {self->held ? self->held : "", self->held_length, whole};
    if (!csv_find_dialect(start, &self->asked, table->memory, table->fault, &table->dialect)) return false;
    if (!whole && self->look < LONGER_LOOK && table->dialect.rows_seen < ENOUGH_ROWS) {
        self->look = LONGER_LOOK;
        return true;
    }
    self->look = 0;
    describe(&table->dialect, &table->block.sink->layout);
    if (self->shown) show_start(self, start);
    table->splitter = csv_splitter_new(table->dialect.delimiter, memory);
    bool taken = read_rows(self, start.text + table->dialect.preamble, start.text + start.length);
    arena_release(memory, self->held);
    return taken;
}

static bool hold(csv_body *self, const char *piece, size_t length) {
    char *held = arena_reserve(self->table.memory, self->held, &self->held_capacity, self->held_length + length, 1);
    if (!held) return false;
    memcpy(held + self->held_length, piece, length);
    self->held = held;
    self->held_length += length;
    return true;
}

static bool feed(row_reader *reader, const char *piece, size_t length) {
    csv_body *self = (csv_body *)reader;
    while (self->look > 0 && length > 0) {
        size_t room = self->look - self->held_length, taken = length < room ? length : room;
        if (!hold(self, piece, taken) || (taken == room && !look_at_start(self, false))) return false;
        piece += taken;
        length -= taken;
    }
    return length == 0 || read_rows(self, piece, piece + length);
}

static bool finish(row_reader *reader) {
    csv_body *self = (csv_body *)reader;
    if (self->look > 0 && !look_at_start(self, true)) return false;
    const csv_splitter *splitter = &self->table.splitter;
    if (splitter->line == 1 && !csv_between_rows(splitter) && !self->table.dialect.advice)
        self->table.block.sink->layout.advice =
            ". The body is a single line: send a file with curl's --data-binary, since -d drops line ends";
    return csv_table_finish(&self->table);
}

row_reader *csv_reader_new(row_sink *sink, const table_dialect *dialect, arena *memory, problem *fault) {
    csv_body *self = arena_alloc(memory, sizeof *self);
    if (!self) return NULL;
    *self = (csv_body){.reader = {feed, finish},
                       .asked = *dialect,
                       .table = {.memory = memory, .fault = fault, .block = {.sink = sink, .memory = memory}},
                       .bulk.scan = kernel_in_use()->scan_csv,
                       .look = FIRST_LOOK};
    if (!count_list_sort(&self->asked.skip, memory)) return NULL;
    self->table.all_skipped = self->table.skip = self->asked.skip;
    self->table.keeps_blank_lines = dialect->keeps_blank_lines;
    sink->layout =
        (table_layout){.shape = SHAPE_CSV, .is_text = true, .header_is_guessed = dialect->header == HEADER_UNSTATED};
    return &self->reader;
}

void csv_reader_show_start(row_reader *reader, first_rows *shown) { ((csv_body *)reader)->shown = shown; }

const char *csv_reader_likelier_delimiter(const row_reader *reader) {
    return ((const csv_body *)reader)->table.dialect.likelier_delimiter;
}
