#include "support/json_tables.h"

#include "formats/records/json_lines.h"
#include "formats/records/table_reader.h"

/* Does for a table what the reader of a body does. */
typedef struct {
    row_reader base;
    value_reader *table;
    unsigned tokens_before; /* that are not the table reader's */
    bool ended;
    unsigned outer_depth;
    json_parser json;
} token_pump;

static bool pump(row_reader *base, const char *piece, size_t length) {
    token_pump *self = (token_pump *)base;
    json_parser *json = &self->json;
    json_feed(json, piece, length);
    while (json_next(json)) {
        if (self->tokens_before > 0) {
            self->tokens_before--;
        } else if (!self->ended) {
            if (!self->table->take(self->table, json)) return false;
            self->ended = json->depth <= self->outer_depth;
        }
    }
    return json->fault->code == PROBLEM_NONE;
}

static bool finish(row_reader *base) { return json_finish(&((token_pump *)base)->json); }

held_table *read_json_table(recorded_rows *got, table_reading how, const char *text, size_t length) {
    recorded_rows_start(got);
    got->wanted = how.wanted;
    got->enter = how.enter;
    problem *fault = &got->fault;
    size_t piece = how.longest_piece ? how.longest_piece : length;
    if (how.way == AS_LINES) {
        row_reader *lines = json_lines_reader_new(&got->sink, &(table_dialect){.skip = how.skip}, fault->memory, fault);
        feed_in_pieces(lines, text, length, piece, how.seed);
        return NULL;
    }
    token_pump reader = {.base = {pump, finish}};
    json_start(&reader.json, fault->memory, fault);
    held_table *table = NULL;
    if (how.way == AS_RECORDS) {
        reader.tokens_before = 1;
        reader.table = streamed_rows_reader(&got->sink, "/data", false, fault->memory, fault);
    } else {
        /* A lone value is no JSON body, so a lone column comes in an array of one. */
        reader.tokens_before = reader.outer_depth = how.way == AS_LONE_COLUMN;
        row_sink *early = how.way == AS_HELD_WITH_EARLY_SINK ? &got->sink : NULL;
        reader.table = held_table_reader(&table, "/data", how.way == AS_LONE_COLUMN, early, fault->memory, fault);
    }
    if (feed_in_pieces(&reader.base, text, length, piece, how.seed) && table && !held_table_was_streamed(table))
        held_table_replay(table, &got->sink, (bern_stop){0});
    return table;
}
