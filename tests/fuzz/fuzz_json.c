/* A JSON body gives the same reply, and a table the same rows, through every kernel, whole or in pieces. The first byte
 * of an input picks what is asked of it. */
#include "fuzz/fuzz.h"
#include "support/json_tables.h"

enum { FIRST_TABLE_CHOICE = 0x80, ROOM_FOR_KERNELS = 200 };

static void require_same_reply(direct_call asked) {
    char *want = checked_reply(asked);
    for (size_t rank = 0; kernel_at(rank); rank++) {
        asked.kernel = kernel_at(rank);
        asked.longest_piece = kernel_at(rank + 1) ? 400 : 5; /* a vector kernel needs room to do anything */
        require_reply(asked, want);
    }
    free(want);
}

static void require_same_rows(table_reading how, const char *text, size_t length) {
    recorded_rows want;
    how.longest_piece = 1;
    read_json_table(&want, how, text, length);
    how.longest_piece = 0;
    for (size_t rank = 0; kernel_at(rank + 1); rank++) {
        recorded_rows got;
        kernel_force(kernel_at(rank));
        read_json_table(&got, how, text, length);
        kernel_force(NULL);
        if (!recorded_rows_same(&got, &want)) abort();
        recorded_rows_end(&got);
    }
    recorded_rows_end(&want);
}

/* The text comes after the start of a table and before white space, so that the kernels take in all of it. */
static void try_as_rest_of_table(uint8_t choice, const char *text, size_t length) {
#define RECORD "{\"y\":1,\"g\":\"a\",\"t\":0,\"s\":{\"v\":1}}"
    static const struct {
        way_in way;
        const char *start, *content_type;
    } tables[] = {
        {AS_LINES, RECORD "\n", "application/x-ndjson"},
        {AS_RECORDS, "[" RECORD, NULL},
        {AS_HELD, "[" RECORD, NULL},
        {AS_HELD, "[[0.5,1],[0.5,1],[0.5,1],[0.5,1],[0.5,1]", NULL},
        {AS_HELD, "{\"g\":{\"0\":1", NULL},
        {AS_LONE_COLUMN, "[[1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0", NULL},
    };
    static const char *const wanted[] = {"y", "g", "s.v", "x1", NULL};
    size_t kind = choice % (sizeof tables / sizeof *tables),
           size = strlen(tables[kind].start) + length + ROOM_FOR_KERNELS;
    char *body = malloc(size);
    if (!body) abort();
    memset(mempcpy(stpcpy(body, tables[kind].start), text, length), ' ', ROOM_FOR_KERNELS);
    require_same_rows((table_reading){.way = tables[kind].way, .wanted = wanted, .enter = choice & 0x40}, body, size);
    if (tables[kind].way <= AS_RECORDS) {
        direct_call asked = call_picked_by(0);
        asked.query = choice & 0x40 ? "outcome=s.v" : "outcome=y&group_by=g";
        asked.query_length = strlen(asked.query);
        asked.content_type = tables[kind].content_type;
        asked.body = body;
        asked.body_length = size;
        require_same_reply(asked);
    }
    free(body);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    direct_call asked = call_picked_by(data[0]);
    asked.body = (const char *)data + 1;
    asked.body_length = size - 1;
    require_same_reply(asked);
    if (data[0] >= FIRST_TABLE_CHOICE) try_as_rest_of_table(data[0], asked.body, asked.body_length);
    return 0;
}
