#include "formats/records/json_lines.h"

#include <string.h>

#include "formats/records/block_builder.h"
#include "formats/records/record_reader.h"

typedef struct {
    row_reader base;
    block_builder *blocks;
    record_reader records;
    uint64_t line;
    count_list skip; /* sorted: the lines that are still to come */
    uint64_t next_skipped;
    json_parser json; /* for this line alone */
} lines_reader;

static void start_line(lines_reader *self, uint64_t line) {
    self->line = self->records.position = line;
    self->next_skipped = count_list_next(&self->skip, line);
    json_start_line(&self->json, self->records.memory, self->records.fault, line);
}

static bool refuse_line(lines_reader *self) {
    problem *fault = self->records.fault;
    return refuse_row(&self->records, fault,
                      phrase(self->records.memory,
                             "is %s, not a record such as {\"x\": 1.5, \"y\": 1}; if the body is one JSON value, send "
                             "it with 'Content-Type: application/json'",
                             json_describe(&self->json)));
}

static bool read_part_of_line(lines_reader *self, const char *text, size_t length) {
    if (self->line == self->next_skipped) return true;
    json_parser *json = &self->json;
    json_feed(json, text, length);
    while (json_next(json)) {
        if (!record_reader_is_busy(&self->records) && json->token.kind != JSON_OBJECT) return refuse_line(self);
        if (!record_reader_take(&self->records, json)) return false;
    }
    return json->fault->code == PROBLEM_NONE;
}

static bool scan_lines(lines_reader *self, const char **at, const char *end) {
    size_t taken;
    do {
        if (!record_reader_scan(&self->records, &self->json, *at, (size_t)(end - *at), self->next_skipped, &taken))
            return false;
        *at += taken;
    } while (taken > 0);
    if (self->records.position != self->line) start_line(self, self->records.position);
    return true;
}

static bool read_lines(lines_reader *self, const char *at, const char *end) {
    while (at < end) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        if (!line_end) return read_part_of_line(self, at, (size_t)(end - at));
        if (!read_part_of_line(self, at, (size_t)(line_end - at)) || !json_finish(&self->json)) return false;
        start_line(self, self->line + 1);
        at = line_end + 1;
        if (!scan_lines(self, &at, end)) return false;
    }
    return true;
}

static bool feed(row_reader *base, const char *piece, size_t length) {
    lines_reader *self = (lines_reader *)base;
    bool read = read_lines(self, piece, piece + length);
    return block_builder_settle(self->blocks) && read;
}

static bool finish(row_reader *base) { return json_finish(&((lines_reader *)base)->json); }

row_reader *json_lines_reader_new(row_sink *sink, const table_dialect *dialect, arena *memory, problem *fault) {
    lines_reader *self = arena_alloc(memory, sizeof *self);
    if (!self) return NULL;
    sink->layout = (table_layout){.shape = SHAPE_JSON_LINES};
    self->base = (row_reader){.feed = feed, .finish = finish};
    self->blocks = block_builder_new(sink, 0, memory, fault);
    self->skip = dialect->skip;
    if (!self->blocks || !count_list_sort(&self->skip, memory)) return NULL;
    record_reader_start(&self->records, &self->blocks->store, "/data", memory, fault);
    self->records.in_lines = true;
    start_line(self, 1);
    return &self->base;
}
