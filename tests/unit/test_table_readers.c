/* The table readers: what each shape gives, and that it never depends on how the body was cut. */
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>

#include "wire/table/csv.h"
#include "wire/table/csv_split.h"
#include "wire/table/json_table.h"
#include "wire/table/table.h"

/* A text that grows; the caller frees `text` after closing `file`. */
typedef struct {
    FILE *file;
    char *text;
    size_t length;
} page;

static void page_open(page *self) { assert_non_null(self->file = open_memstream(&self->text, &self->length)); }

static char *page_close(page *self) {
    fclose(self->file);
    return self->text;
}

/* As `x: 1.5 _ "a" | y: 3=1`, where _ is missing, 3= is a row of a sparse column, and !2 is a flaw in row 2. */
static void show_table(FILE *out, const table *data) {
    for (size_t c = 0; c < data->names.count; c++) {
        const table_column *column = &data->columns[c];
        fprintf(out, "%s%s%s:", c > 0 ? " | " : "", column->name, column->ignored ? "?" : column->repeated ? "*" : "");
        if (column->flaw) fprintf(out, " !%zu", column->flaw_row);
        for (size_t i = 0; !column->flaw && i < column->count; i++) {
            size_t row = row_number_at(&column->sparse, i);
            fprintf(out, row == i ? " " : " %zu=", row);
            fputs(cell_is_missing(column->cells[i]) ? "_" : table_describe(data, column->cells[i]), out);
        }
    }
}

typedef struct {
    const char *text;
    size_t length, first_piece, later_pieces;
    size_t memory_limit; /* 0 for none */
} cutting;

/* Each piece is a heap block of its exact size, so that a sanitizer sees a read past its end. */
static bool feed_pieces(cutting body, bool (*feed)(void *, const char *, size_t), void *target) {
    bool good = true;
    for (size_t at = 0, size = body.first_piece; good && at < body.length; at += size, size = body.later_pieces) {
        if (size > body.length - at) size = body.length - at;
        char *piece = malloc(size);
        assert_non_null(piece);
        good = feed(target, memcpy(piece, body.text + at, size), size);
        free(piece);
    }
    return good;
}

typedef struct {
    json_parser json;
    value_reader *reader;
} json_target;

static bool feed_json(void *context, const char *piece, size_t length) {
    json_target *target = context;
    json_feed(&target->json, piece, length);
    while (json_next(&target->json))
        if (!target->reader->take(target->reader, &target->json)) return false;
    return target->json.fault->code == PROBLEM_NONE;
}

static bool feed_csv(void *reader, const char *piece, size_t length) { return csv_feed(reader, piece, length); }
static bool feed_splitter(void *splitter, const char *piece, size_t length) {
    return csv_split(splitter, piece, length);
}

typedef bool reading(problem *fault, cutting body, FILE *out);

static bool read_json(problem *fault, cutting body, FILE *out) {
    table *data;
    json_target target = {.reader = table_reader(fault, "/data", &data)};
    json_start(&target.json, fault);
    bool good = target.reader && feed_pieces(body, feed_json, &target) && json_finish(&target.json);
    if (good) show_table(out, data);
    return good;
}

static bool read_csv(problem *fault, cutting body, FILE *out) {
    csv_reader *reader = csv_begin(fault, (csv_options){.group_by = "label"});
    const table *data = reader && feed_pieces(body, feed_csv, reader) ? csv_end(reader) : NULL;
    if (data) show_table(out, data);
    return data != NULL;
}

/* The table, or the problem's code and where it points. */
static char *result_of(reading *read, cutting body) {
    memory_budget budget = {.limit = body.memory_limit ? body.memory_limit : SIZE_MAX};
    problem fault = {.memory = arena_create(&budget)};
    page result;
    page_open(&result);
    bool good = read(&fault, body, result.file);
    if (arena_exhausted(fault.memory))
        fputs("out of memory", result.file);
    else if (!good)
        fprintf(result.file, "%s at %s:%d", problem_types[fault.code].code, fault.pointer ? fault.pointer : "",
                (int)fault.position);
    arena_destroy(fault.memory);
    return page_close(&result);
}

static void expect_result(reading *read, cutting body, const char *want) {
    char *got = result_of(read, body);
    if (strcmp(got, want) != 0)
        fail_msg("%.300s\ncut at %zu, then every %zu\n got: %.300s\nwant: %.300s", body.text, body.first_piece,
                 body.later_pieces, got, want);
    free(got);
}

typedef struct {
    const char *body, *want;
} example;

static void expect_at_every_cut(reading *read, const example *examples, size_t count) {
    for (const example *each = examples; each < examples + count; each++) {
        size_t length = strlen(each->body);
        expect_result(read, (cutting){each->body, length, 1, 1, 0}, each->want);
        for (size_t cut = 1; cut <= length; cut++)
            expect_result(read, (cutting){each->body, length, cut, length, 0}, each->want);
    }
}

TEST(json_shapes_at_every_cut) {
    static const example examples[] = {
        {"[{\"x\": 1.5, \"y\": 1}, {\"y\": 0, \"x\": -2e3}]", "x: 1.5 -2000 | y: 1 0"},
        {"{\"x\": [1.5, 2, null, NaN, 3], \"y\": [true, \"NA\", \"\", \"caf\\u00e9\", \"007\"]}",
         "x: 1.5 2 _ _ 3 | y: \"true\" _ _ \"caf\u00e9\" \"007\""},
        {"{\"x\": {\"3\": 1, \"7\": 2}, \"y\": {\"3\": 0, \"7\": 1}}", "x: 1 2 | y: 0 1"},
        {"[[1, 2.5, 3], [4, null, 6], [\"a\", 8, Infinity]]", "x1: 1 4 \"a\" | x2: 2.5 _ 8 | x3: 3 6 Infinity"},
        {"{\"x\": 1.5, \"g\": \"a\"}", "x: 1.5 | g: \"a\""},
        {"{\"y\": [[1], [0], [null]], \"z\": [1, [2], 3]}", "y: 1 0 _ | z: 1 2 3"},
        {"[{\"y\": [1], \"tags\": [1, 2]}, {\"y\": [0], \"who\": {\"a\": [[1]]}}]", "y: 1 0 | tags: !0 | who: !1"},
        {"{\"a\": [1, []], \"b\": [[[1]], 2]}", "a: !1 | b: !0"},
        {"[{\"a\": 1}, {}, {\"a\": 2}, {}, {}, {}, {}, {}, {\"a\": 3, \"b\": 4}, {\"a\": 5}]",
         "a: 1 _ 2 8=3 9=5 | b: 8=4"},
        {"[{\"\": 0, \"y\": 1}]", "?: 0 | y: 1"},
        {"[]", ""},
        {"[1, 0]", "invalid_value at /data/0:0"},
        {"[{\"y\": 1}, [1]]", "invalid_value at /data/1:0"},
        {"[{\"y\": 1}, {\"y\": 1, \"y\": 0}]", "invalid_value at /data/1:0"},
        {"[{}, {}, {}, {}, {}, {}, {\"y\": 1, \"y\": 0}]", "invalid_value at /data/6:0"},
        {"[[1, 2, 3], [1, 2]]", "invalid_value at /data/1:0"},
        {"[[1, 2], [1, 2], [1, 2, 3, 4]]", "invalid_value at /data/2:0"},
        {"{\"x\": [1, 2], \"y\": [1, 2, 3]}", "invalid_value at /data/y:0"},
        {"{\"x\": [1], \"x\": [1]}", "invalid_value at /data/x:0"},
        {"{\"x\": {\"0\": 1, \"1\": 2}, \"y\": {\"1\": 0, \"0\": 1}}", "invalid_value at /data/y:0"},
        {"{\"x\": {\"1\": 1, \"1\": 2}}", "invalid_value at /data/x:0"},
        {"{\"0\": {\"x\": 1}}", "invalid_value at /data/0:0"},
        {"{\"x\": [1, 2,, 3]}", "malformed_body at :12"},
    };
    expect_at_every_cut(read_json, examples, COUNT_OF(examples));
}

TEST(csv_files_at_every_cut) {
    static const example examples[] = {
        {"x,y\n1.5,1\n-2e3,0", "x: 1.5 -2000 | y: 1 0"},
        {"\xef\xbb\xbf"
         "x;y\r\n1,5;1\r\n\r\n2,250;0\r\n;\r\n",
         "x: 1.5 2.25 | y: 1 0"},
        {"x\ty\r +1 \t\" a, \"\"b\"\" \"\r.5\t5\" nail\r", "x: 1 0.5 | y: \"a, \"b\"\" \"5\" nail\""},
        {"sep=;\nx,z;y\n1;2\n", "x,z: 1 | y: 2"},
        {"# made: today, at noon\n# by: a script\nx,y,z\n1,2,3\n", "x: 1 | y: 2 | z: 3"},
        {"Report,\n,\nx,y\n1,2\n", "x: 1 | y: 2"},
        {"Report, May\n\ny\n1\n0\n1\n", "y: 1 0 1"},
        {"y\n\n1\n\"\"\nNA\n0\n", "y: 1 _ _ 0"},
        {"1.5,,TRUE\n2,3,no\n", "x1: 1.5 2 | x2: _ 3 | x3: \"TRUE\" \"no\""},
        {"\"\",\"y\"\n\"1\",1\n\"2\",0\n", "?: | y: 1 0"},
        {",0\n0,1\n1,1\n", "?: | 0: 1 1"},
        {"x,,y,\n1,,2,\n3,,4\n", "x: 1 3 | unnamed 2?: _ _ | y: 2 4 | unnamed 4?: _ _"},
        {"x,x,y\n1,2,3\n", "x*: 1 | y: 3"},
        {"label,code\n1.10,007\n1.1,7\n", "label: \"1.10\" \"1.1\" | code: \"007\" 7"},
        {"x,y\nnan,NULL\ninf,1e999\n", "x: _ \"inf\" | y: _ \"1e999\""},
        {"x;y\n1.234;1\n987;0\n", "x: !0 | y: 1 0"},
        {"x;y\n1.234;0.5\n", "x: 1.234 | y: 0.5"},
        {"x;y\n0,5;1\n1.234;0\n", "x: !1 | y: 1 0"},
        {"x,y\n12,1\n\"1,234\",0\n", "x: !1 | y: 1 0"},
        {"x,y\n\"1,234\",1\n\"0,5\",0\n", "x: 1.234 0.5 | y: 1 0"},
        {"x\ty\n1,234\t1\n", "x: !0 | y: 1"},
        {"0,1\n1,1\n", "missing_field at /header:1"},
        {"0.0,1\n1,1\n", "x1: 0 1 | x2: 1 1"},
        {"x,y\n\"a\nb\",1\n\n2\n", "malformed_body at :5"},
        {"x,y\r\n1,5,0\r\n2,5,1\r\n", "malformed_body at :2"},
        {"x,y\n\"a,1\nb,0\n", "malformed_body at :2"},
        {"x,y\n1,1\n\"a,1\n\"b\",0\n", "malformed_body at :3"},
        {"x,y\ncaf\xe9,1\n", "malformed_body at :2"},
        {"arm,n\na,1\nb,2\nTotal,3\n\n", "invalid_value at /data:4"},
        {"knee,y\ntotal,1\npartial,0\ntotal,1\n", "knee: \"total\" \"partial\" \"total\" | y: 1 0 1"},
    };
    expect_at_every_cut(read_csv, examples, COUNT_OF(examples));
}

/* Past the part from which the layout is found, a file is read as it comes. */
TEST(a_long_csv_file_in_any_pieces) {
    static const char *const cells[] = {"1", "-0.25", "", " a ", "\"b,c\"", "\"d\"", "\"e\r\nf\"", "\u00fc", "NA"};
    static const char *const line_ends[] = {"\n", "\r\n", "\r", "\n\n"};
    uint64_t seed = 1;
    page file;
    page_open(&file);
    fputs("x,y,z\n", file.file);
    for (int i = 0; i < 3 * 8000; i++) {
        fputs(cells[test_below(&seed, COUNT_OF(cells))], file.file);
        fputs(i % 3 < 2 ? "," : line_ends[test_below(&seed, COUNT_OF(line_ends))], file.file);
    }
    char *text = page_close(&file), *want = result_of(read_csv, (cutting){text, file.length, 1, 1, 0});
    assert_true(file.length > 80000 && strncmp(want, "x: ", 3) == 0);
    static const size_t sizes[] = {2, 63, 64, 65, 66, 1000, 65535, 65536, 65537, 1 << 20};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        expect_result(read_csv, (cutting){text, file.length, sizes[i], sizes[i], 0}, want);
    free(text);
    free(want);
}

typedef struct {
    csv_splitter splitter;
    FILE *out;
    char row[2048];
    size_t length;
} recorder;

static bool record_cell(csv_splitter *splitter, size_t position, const char *text, size_t length) {
    recorder *self = (recorder *)splitter;
    if (position == 0) self->length = 0;
    self->length += (size_t)sprintf(self->row + self->length, text ? "<%.*s>" : "_", (int)length, text);
    return true;
}

static bool record_row(csv_splitter *splitter, size_t cells) {
    recorder *self = (recorder *)splitter;
    fprintf(self->out, "%d %s\n", (int)splitter->row_line, cells > 0 ? self->row : "");
    return true;
}

static bool read_cells(problem *fault, cutting body, FILE *out) {
    recorder target = {.out = out};
    csv_split_start(&target.splitter, fault, body.length % 2 ? ',' : '\t');
    target.splitter.take_cell = record_cell;
    target.splitter.end_row = record_row;
    return feed_pieces(body, feed_splitter, &target.splitter) && csv_split_finish(&target.splitter);
}

/* Pieces of one byte never reach the fast path. */
TEST(the_fast_path_splits_as_libcsv_does) {
    static const char *const parts[] = {"a",        "12",           ",",   ",",  "\t",  "\t",     "\n",
                                        "\n",       "\r\n",         "\r",  " ",  "!",   "\u20ac", ",\"q\",",
                                        "\t\"\"\t", "\n\" r \" \n", "x\"", "\"", "\xff"};
    uint64_t seed = 2;
    for (int trial = 0; trial < 3000; trial++) {
        char text[420], *end = text;
        size_t choices = COUNT_OF(parts) - (size_t)trial % 4;
        while (end - text < 400) end = stpcpy(end, parts[test_below(&seed, choices)]);
        size_t length = (size_t)(end - text);
        char *want = result_of(read_cells, (cutting){text, length, 1, 1, 0});
        expect_result(read_cells, (cutting){text, length, length, length, 0}, want);
        expect_result(read_cells, (cutting){text, length, 1 + test_below(&seed, length), length, 0}, want);
        free(want);
    }
}

/* Stored densely, these columns would take 400 MB. */
TEST(sparse_records_take_memory_in_step_with_their_text) {
    page body;
    page_open(&body);
    for (int i = 0; i < 10000; i++) fprintf(body.file, "%c{\"key%d\": 1}", i > 0 ? ',' : '[', i);
    fputs("]", body.file);
    char *text = page_close(&body), *got = result_of(read_json, (cutting){text, body.length, 4096, 4096, 5 << 20});
    assert_non_null(strstr(got, " | key9999: 9999=1"));
    free(text);
    free(got);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_shapes_at_every_cut),
        cmocka_unit_test(csv_files_at_every_cut),
        cmocka_unit_test(a_long_csv_file_in_any_pieces),
        cmocka_unit_test(the_fast_path_splits_as_libcsv_does),
        cmocka_unit_test(sparse_records_take_memory_in_step_with_their_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
