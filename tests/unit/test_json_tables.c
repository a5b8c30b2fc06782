/* The rows and the refusals of the readers of JSON tables. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "formats/records/json_lines.h"
#include "formats/records/keys.h"
#include "formats/records/table_reader.h"
#include "support/check.h"
#include "support/json_tables.h"

#define WANTED(...)                                                                                                    \
    .wanted = (const char *const[]) { __VA_ARGS__, NULL }

static void assert_rows(table_reading how, const char *text, const char *columns, const char *rows) {
    for (how.longest_piece = 0; how.longest_piece < 4; how.longest_piece++) {
        recorded_rows got;
        read_json_table(&got, how, text, strlen(text));
        if (got.fault.code) fail_msg("%s: %s", text, got.fault.detail);
        assert_string_equal(got.columns.text, columns);
        assert_string_equal(got.rows.text, rows);
        recorded_rows_end(&got);
    }
}

/* `place` is the pointer, or the line. */
static void assert_refused(table_reading how, const char *text, problem_code code, const char *place,
                           const char *says) {
    recorded_rows got;
    read_json_table(&got, how, text, strlen(text));
    const problem *fault = &got.fault;
    if (fault->code != code || !strstr(fault->detail, says))
        fail_msg("%.200s: %s", text, fault->code ? fault->detail : "taken");
    if (how.way == AS_LINES) {
        assert_string_equal(fault->position_unit, "line");
        assert_int_equal(fault->position, strtoull(place, NULL, 10));
    } else if (place) {
        assert_string_equal(fault->pointer, place);
    }
    recorded_rows_end(&got);
}

/* `before`, then each number below `count` between `first` and `second`, then `after`. The caller frees it. */
static char *repeated(const char *before, const char *first, const char *second, size_t count, const char *after) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs(before, out);
    for (size_t i = 0; i < count; i++) fprintf(out, "%s%zu%s", first, i, second);
    fputs(after, out);
    fclose(out);
    return text;
}

static const table_reading lines = {.way = AS_LINES}, held = {.way = AS_HELD}, lone = {.way = AS_LONE_COLUMN};

TEST(lines_are_read_as_they_are_saved) {
    assert_rows(lines,
                "\xef\xbb\xbf{\"a\":1,\"b\":\"x\"}\r\n\r\n \n{\"b\":true,\"a\":-2.5}\n{}\n{\"c\":null,\"b\":[7]}",
                "a|b|c|", "1:#1|\"x\"\n4:#-2.5|<true>\n5:\n6:<absent>|#7\n");
    assert_rows(lines, "\n\n", "", "");
    assert_rows((table_reading){.way = AS_LINES, .skip = {(const uint64_t[]){4, 1, 1}, 3}},
                "a title\n{\"a\":1}\n{\"a\":0}\n{\"a\":", "a|", "2:#1\n3:#0\n");
}

TEST(a_bad_line_is_refused_by_number) {
    assert_refused(lines, "{\"y\":1}\n{\"y\":1,\"t\":\"ab", PROBLEM_MALFORMED_BODY, "2", "cut short");
    assert_refused(lines, "{\"y\":1}\n\n{\"y\":\n{\"y\":1}\n}\n", PROBLEM_MALFORMED_BODY, "3", "cut short");
    assert_refused(lines, "{\"y\":1},\n{\"y\":1}", PROBLEM_MALFORMED_BODY, "1", "no comma");
    assert_refused(lines, "{\"y\":1}\n1\n", PROBLEM_MALFORMED_BODY, "2", "one record");
    assert_refused(lines, "[{\"y\":1}]\n", PROBLEM_INVALID_VALUE, "1", "application/json");
    assert_refused(lines, "{\"y\":1}\n{\"y\":1,\"\\u0079\":0}", PROBLEM_INVALID_VALUE, "2", "\"y\" twice");
}

TEST(unused_values_are_checked_and_may_be_long) {
    table_reading only_y = {.way = AS_LINES, WANTED("y")};
    assert_rows(only_y, "{\"t\":\"a\\u0000\",\"u\":{\"k\":1,\"k\":[{}]},\"y\":\"\\u00e9\\n\"}", "t|u|y|",
                "1:\"é\n\"\n");
    assert_rows(lines, "{\"t\":\"\\ud83d\\ud83d\\ude00\\ude00\\ud83d\\t\\ud83dx\\ud83d\"}", "t|",
                "1:\"\xff😀\xff\xff\t\xffx\xff\"\n");
    assert_refused(only_y, "{\"\\ud83d\":1}", PROBLEM_MALFORMED_BODY, "1", "surrogate");
    static const char *const bad[] = {"\\q\"", "\xc3\"",      "\xed\xa0\x80\"", "\\ud800\\q\"",
                                      "\t\"",  "\",\"u\":01", "\",\"u\":[1,]"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        char after[40];
        snprintf(after, sizeof after, "%s,\"y\":1}", bad[i]);
        char *text = repeated("{\"t\":\"", "é", " ", 1000, after);
        assert_refused(only_y, text, PROBLEM_MALFORMED_BODY, "1", "line 1");
        free(text);
    }
    char *text = repeated("{\"t\":\"", "é", " ", 1000, "\",\"y\":1}");
    assert_rows(lines, text, "t|y|", "1:<too long>|#1\n");
    free(text);
}

TEST(nested_keys_are_offered_by_their_paths) {
    static const char text[] =
        "[{\"s\":{\"m\":{\"v\":\"C\"},\"n\":2},\"y\":1},{\"s\":null},{\"s\":{\"m\":{\"v\":[0]}}}]";
    for (way_in way = AS_RECORDS; way <= AS_HELD; way++) {
        assert_rows((table_reading){.way = way, .enter = true, WANTED("s.m.v", "y")}, text, "s|s.m|s.m.v|s.n|y|",
                    "0:\"C\"|#1\n1:\n2:#0\n");
        assert_rows((table_reading){.way = way}, text, "s|y|", "0:<object>|#1\n1:\n2:<object>\n");
    }
}

TEST(a_nested_key_twice_counts_only_where_it_is_wanted) {
    static const char text[] = "[{\"y\":1},{\"s\":{\"k\":1,\"k\":2},\"y\":0}]";
    for (way_in way = AS_RECORDS; way <= AS_HELD; way++) {
        assert_rows((table_reading){.way = way, WANTED("y")}, text, "y|s|", "0:#1\n1:#0\n");
        assert_refused((table_reading){.way = way, .enter = true}, text, PROBLEM_INVALID_VALUE, "/data/1",
                       "data[1] has the key \"s.k\" twice");
    }
}

TEST(every_shape_is_held) {
    static const char rows[] = "0:#1.5|\"a\"\n1:#-0|<false>\n";
    assert_rows(held, "[{\"x1\":1.5,\"x2\":\"a\"},{\"x2\":false,\"x1\":-0.0}]", "x1|x2|", rows);
    assert_rows(held, "{\"x1\":[1.5,[-0.0]],\"x2\":[[\"a\"],false]}", "x1|x2|", rows);
    assert_rows(held, "[[1.5,\"a\"],[-0.0,[false]]]", "x1|x2|", rows);
    assert_rows(held, "{\"x\":{\"7\":1e300,\"3\":NaN},\"y\":{\"7\":[],\"3\":{\"a\":1}}}", "x|y|",
                "7:#1.0000000000000001e+300|<array>\n3:<absent>|<object>\n");
    assert_rows(held, "{\"x\":2,\"y\":\"\\u0000\"}", "x|y|", "0:#2|\"\\0\"\n");
    assert_rows(held, "[]", "", "");
    assert_rows(held, "{}", "", "");
    assert_rows(lone, "[[0.25,[1,2],-Infinity]]", "x1|", "0:#0.25\n1:<array>\n2:#-inf\n");
    assert_rows(lone, "[{\"4\":0.25}]", "x1|", "4:#0.25\n");
    assert_rows(lone, "[0.25]", "x1|", "0:#0.25\n");
}

TEST(a_bad_structure_is_refused_with_its_place) {
    static const char *const cases[][3] = {
        {"[1]", "/data/0", "data[0] is 1, which is not a row"},
        {"[{},[]]", "/data/1", "is an array, unlike the rows before it"},
        {"[[1,2],[1]]", "/data/1", "has fewer values than the 2"},
        {"[[1,2],[1,2,3]]", "/data/1", "has more values than the 2"},
        {"[{\"a\":1,\"a\":1}]", "/data/0", "has the key \"a\" twice"},
        {"{\"a\":[1],\"b\":[1],\"a\":[1]}", "/data/a", "appears twice"},
        {"{\"a\":[1],\"b\":[1,2]}", "/data/b", "has length 2, but column \"a\" has length 1"},
        {"{\"a\":{\"x\":1}}", "/data/a", "has the key \"x\", which is not a row number"},
        {"{\"a\":{\"2\":1,\"0\":1,\"2\":1}}", "/data/a", "has row 2 twice"},
        {"{\"a\":{\"0\":1},\"b\":{\"1\":1}}", "/data/b", "has row 1 where column \"a\" has row 0"},
        {"{\"columns\":[\"a\"],\"index\":[0,1]}", "/data/index", "use its default orient"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(held, cases[i][0], PROBLEM_INVALID_VALUE, cases[i][1], cases[i][2]);
    assert_refused(lone, "[{\"p\":1}]", PROBLEM_INVALID_VALUE, "/data", "send an array");
}

TEST(keys_have_a_limit) {
    char *text = repeated("", "{\"k", "\":1}\n", MAX_KEYS + 1, "");
    assert_refused((table_reading){.way = AS_LINES, WANTED("y")}, text, PROBLEM_TOO_LARGE, "100001", "100000");
    free(text);
    text = repeated("[{\"m\":{", "\"k", "\":1,", MAX_KEYS, "\"k\":1},\"y\":1}]");
    assert_refused((table_reading){.way = AS_HELD, .enter = true, WANTED("y")}, text, PROBLEM_TOO_LARGE, "/data",
                   "nested");
    recorded_rows got;
    read_json_table(&got, (table_reading){.way = AS_HELD, WANTED("y")}, text, strlen(text));
    assert_string_equal(got.rows.text, "0:#1\n");
    recorded_rows_end(&got);
    free(text);
}

static bool want_y(row_sink *sink, const column_offer *column, column_choice *choice) {
    (void)sink;
    *choice = (column_choice){.slot = column->name[0] == 'y' ? 0 : NO_SLOT};
    return true;
}

TEST(a_large_table_goes_to_the_early_sink) {
    enum { ROWS = MAX_COLUMN_TEXTS + 500 };
    char *text = repeated("[", "{\"y\":0.5,\"s\":{\"id\":\"u", "\"}},", ROWS - 1, "{\"late\":1}]");
    recorded_rows whole, streamed;
    table_reading how = {.way = AS_RECORDS, .enter = true, WANTED("s.id", "late")};
    read_json_table(&whole, how, text, strlen(text));
    assert_non_null(strstr(whole.rows.text, "\n100498:\"u100498\"\n100499:<absent>|#1\n"));

    how.way = AS_HELD_WITH_EARLY_SINK;
    held_table *table = read_json_table(&streamed, how, text, strlen(text));
    assert_true(held_table_was_streamed(table));
    assert_int_equal(held_table_size(table).rows, ROWS);
    assert_true(recorded_rows_same(&whole, &streamed));
    recorded_rows_end(&whole);
    recorded_rows_end(&streamed);
    free(text);
}

TEST(a_large_matrix_streams_too) {
    char *text = repeated("[", "[0.5,-2.5,", ".25],", 100000, "[0,\"a\",1]]");
    recorded_rows kept, streamed;
    read_json_table(&kept, (table_reading){.way = AS_HELD, WANTED("x3")}, text, strlen(text));
    assert_non_null(strstr(kept.rows.text, "\n99999:#99999.25\n100000:#1\n"));
    table_reading how = {.way = AS_HELD_WITH_EARLY_SINK, WANTED("x3"), .longest_piece = 9000};
    assert_true(held_table_was_streamed(read_json_table(&streamed, how, text, strlen(text))));
    assert_true(recorded_rows_same(&kept, &streamed));
    recorded_rows_end(&kept);
    recorded_rows_end(&streamed);
    free(text);
}

TEST(a_held_column_of_too_many_long_texts_is_refused_only_in_use) {
    char *text = repeated("[", "[\"................................................................", "\",1],",
                          MAX_COLUMN_TEXTS + 1, "[\"\",0]]");
    assert_refused(held, text, PROBLEM_INVALID_VALUE, "/data", "column \"x1\" has over 100000 different texts");
    recorded_rows got;
    read_json_table(&got, (table_reading){.way = AS_HELD, WANTED("x2")}, text, strlen(text));
    assert_int_equal(got.row_count, MAX_COLUMN_TEXTS + 2);
    recorded_rows_end(&got);
    free(text);
}

typedef struct {
    row_sink sink;
    problem *fault;
} refusing_sink;

static bool refuse_block(row_sink *sink, const row_block *block) {
    return refuse(((refusing_sink *)sink)->fault, PROBLEM_INVALID_VALUE, NULL, "%zu rows", block->rows);
}

TEST(a_fault_in_an_earlier_row_comes_first) {
    static const char text[] = "{\"y\":1}\n{\"y\":2}\n{\"y\":}\n";
    recorded_rows got;
    recorded_rows_start(&got);
    refusing_sink sink = {.sink = {.offer = want_y, .take = refuse_block}, .fault = &got.fault};
    row_reader *reader = json_lines_reader_new(&sink.sink, &(table_dialect){0}, got.fault.memory, &got.fault);
    assert_false(reader->feed(reader, text, strlen(text)));
    assert_string_equal(got.fault.detail, "2 rows");
    assert_null(got.fault.position_unit);
    recorded_rows_end(&got);
}

typedef struct {
    row_sink sink;
    size_t slots, rows_left;
    memory_budget budget;
    problem fault;
} counting_sink;

static bool want_any(row_sink *sink, const column_offer *column, column_choice *choice) {
    (void)column;
    *choice = (column_choice){.slot = ((counting_sink *)sink)->slots++};
    return true;
}

static bool count_down(row_sink *sink, const row_block *block) {
    ((counting_sink *)sink)->rows_left -= block->rows;
    return true;
}

static bool has_few_rows_left(void *sink) { return ((counting_sink *)sink)->rows_left < 1000; }

/* Frees the text. */
static held_table *hold(counting_sink *self, char *text) {
    *self = (counting_sink){.sink = {.offer = want_any, .take = count_down}, .budget.limit = SIZE_MAX};
    self->fault.memory = arena_create(&self->budget);
    held_table *table;
    value_reader *reader = held_table_reader(&table, "/data", false, NULL, self->fault.memory, &self->fault);
    json_parser json;
    json_start(&json, self->fault.memory, &self->fault);
    json_feed(&json, text, strlen(text));
    while (json_next(&json)) assert_true(reader->take(reader, &json));
    free(text);
    return table;
}

TEST(a_held_table_is_compact_and_shrinks_as_it_is_replayed) {
    enum { ROWS = 200000, BYTES_A_ROW = 8 + 3 * 1, SLACK = 300000 };
    counting_sink sink;
    held_table *table = hold(&sink, repeated("[", "[", ".5,1,\"label\",null],", ROWS - 1, "[0,0,0,0]]"));
    assert_in_range(sink.budget.used, ROWS * BYTES_A_ROW, ROWS * BYTES_A_ROW + SLACK);
    sink.rows_left = ROWS;
    assert_false(held_table_replay(table, &sink.sink, (bern_stop){has_few_rows_left, &sink}));
    assert_int_equal(sink.fault.code, PROBLEM_NONE);
    assert_in_range(sink.budget.used, 0, SLACK);
    arena_destroy(sink.fault.memory);
}

/* Held densely, these columns would take 100 MB or more. */
TEST(sparse_records_take_memory_in_step_with_their_text) {
    enum { ROWS = 10000 };
    counting_sink sink;
    held_table *table = hold(&sink, repeated("[", "{\"k", "\":1},", ROWS - 1, "{}]"));
    assert_int_equal(held_table_size(table).rows, ROWS);
    assert_in_range(sink.budget.used, 0, 600 * ROWS);
    arena_destroy(sink.fault.memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_read_as_they_are_saved),
        cmocka_unit_test(a_bad_line_is_refused_by_number),
        cmocka_unit_test(unused_values_are_checked_and_may_be_long),
        cmocka_unit_test(nested_keys_are_offered_by_their_paths),
        cmocka_unit_test(a_nested_key_twice_counts_only_where_it_is_wanted),
        cmocka_unit_test(every_shape_is_held),
        cmocka_unit_test(a_bad_structure_is_refused_with_its_place),
        cmocka_unit_test(keys_have_a_limit),
        cmocka_unit_test(a_large_table_goes_to_the_early_sink),
        cmocka_unit_test(a_large_matrix_streams_too),
        cmocka_unit_test(a_held_column_of_too_many_long_texts_is_refused_only_in_use),
        cmocka_unit_test(a_fault_in_an_earlier_row_comes_first),
        cmocka_unit_test(a_held_table_is_compact_and_shrinks_as_it_is_replayed),
        cmocka_unit_test(sparse_records_take_memory_in_step_with_their_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
