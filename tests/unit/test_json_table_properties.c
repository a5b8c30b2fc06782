/* Every shape, kernel and way of cutting a table of JSON gives the rows that it was made from, or the same error. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/kernel/kernel.h"
#include "formats/records/block_builder.h"
#include "formats/records/record_batch.h"
#include "support/check.h"
#include "support/json_tables.h"

enum { MOST_ROWS = 600, COLUMNS = 5, VALUE_BYTES = 4096 };

typedef struct {
    char *text;
    size_t length;
    FILE *out;
} growing_text;

static void text_open(growing_text *text) { text->out = open_memstream(&text->text, &text->length); }

#define PICK(seed, choices) (choices)[test_below(seed, COUNT_OF(choices))]

/* A value as JSON spells it, and as recorded_rows writes its cell. */
typedef struct {
    char json[VALUE_BYTES], cell[VALUE_BYTES];
} spelled_value;

static void make_string(uint64_t *seed, spelled_value *value) {
    static const char *const parts[][2] = {
        {"a", "a"},
        {"treatment ", "treatment "},
        {"{[,:]}", "{[,:]}"},
        {"\\\\", "\\"},
        {"\\\"", "\""},
        {"\\t\\/", "\t/"},
        {"é", "é"},
        {"\\u00E9", "é"},
        {"語\xed\x9f\xbf", "語\xed\x9f\xbf"},
        {"😀", "😀"},
        {"\\ud83d\\uDE00", "😀"},
        {"\xe0\xa0\x80\xf4\x8f\xbf\xbf", "\xe0\xa0\x80\xf4\x8f\xbf\xbf"},
    };
    static const size_t longest[] = {2, 2, 4, 4, 4, 40, 40, 330};
    size_t kinds = test_below(seed, 2) ? 3 : COUNT_OF(parts);
    char *json = stpcpy(value->json, "\""), *shown = stpcpy(value->cell, "\"");
    for (size_t left = test_below(seed, PICK(seed, longest)); left > 0; left--) {
        size_t part = test_below(seed, kinds);
        json = stpcpy(json, parts[part][0]);
        shown = stpcpy(shown, parts[part][1]);
    }
    stpcpy(json, "\"");
    stpcpy(shown, "\"");
    if (shown - value->cell - 1 > MAX_TOKEN_BYTES) stpcpy(value->cell, "<too long>");
}

static void make_value(uint64_t *seed, spelled_value *value) {
    static const char *const fixed[][2] = {
        {"0", "#0"},
        {"1", "#1"},
        {"-12.5", "#-12.5"},
        {"25E-2", "#0.25"},
        {"true", "<true>"},
        {"false", "<false>"},
        {"null", "<absent>"},
        {"NaN", "<absent>"},
        {"-Infinity", "#-inf"},
        {"[ 3 ]", "#3"},
        {"[\"\\t\"]", "\"\t\""},
        {"[]", "<array>"},
        {"[[1]]", "<array>"},
        {"{}", "<object>"},
        {"[1.5e+3, {\"a\": [true, -0.25], \"b\": {}}, \"]\", [[], [0]]]", "<array>"},
        {"{\"p\":{\"q\":10,\"r\":[1,2]},\"s\":\"}\"}", "<object>"},
    };
    uint64_t kind = test_below(seed, 4);
    if (kind == 0) {
        make_string(seed, value);
    } else if (kind == 1) {
        static const double scales[] = {1e-30, 1e-19, 1e-19, 1e-16, 1e-12, 1e3};
        snprintf(value->json, VALUE_BYTES, "%.*g", 6 + (int)test_below(seed, 14),
                 (double)(int64_t)test_random(seed) * PICK(seed, scales));
        snprintf(value->cell, VALUE_BYTES, "#%.17g", strtod(value->json, NULL));
    } else {
        size_t which = test_below(seed, COUNT_OF(fixed));
        stpcpy(value->json, fixed[which][0]);
        stpcpy(value->cell, fixed[which][1]);
    }
}

typedef enum { LINES, RECORDS, MATRIX, ARRAYS, KEYED, FORM_COUNT } table_form;

typedef struct {
    uint64_t seed; /* of its values */
    size_t rows;
    table_form form;
} table_recipe;

static const spelled_value *value_at(table_recipe table, size_t row, size_t column) {
    static spelled_value value;
    uint64_t seed = table.seed + row * COLUMNS + column;
    seed = test_random(&seed);
    make_value(&seed, &value);
    return &value;
}

/* Only x1, x3 and x4 are wanted, so records may name the others anyhow. */
static const char *const wanted[] = {"x1", "x3", "x4", NULL};
static const char *const keys[COLUMNS] = {"x1", "a key of more than sixteen bytes", "x3", "x4", "caf\\u00e9 \\\""};

typedef struct {
    const char *comma, *colon, *line_end;
} spacing;

static void write_record(FILE *out, table_recipe table, size_t row, spacing spaces, uint64_t *seed) {
    size_t first = row > 0 && test_below(seed, 4) == 0 ? test_below(seed, COLUMNS) : 0;
    const char *comma = "";
    fputs("{", out);
    for (size_t i = 0; i < COLUMNS; i++) {
        size_t column = (first + i) % COLUMNS;
        const char *json = value_at(table, row, column)->json;
        if (row > 0 && strcmp(json, "null") == 0 && test_below(seed, 2)) continue;
        fprintf(out, "%s\"%s\"%s%s", comma, keys[column], spaces.colon, json);
        comma = spaces.comma;
    }
    fputs("}", out);
}

static void write_rows(FILE *out, table_recipe table, spacing spaces, uint64_t *seed) {
    for (size_t row = 0; row < table.rows; row++) {
        if (table.form != LINES) fputs(row == 0 ? "[" : spaces.comma, out);
        if (table.form != MATRIX) write_record(out, table, row, spaces, seed);
        for (size_t column = 0; table.form == MATRIX && column < COLUMNS; column++)
            fprintf(out, "%s%s%s", column == 0 ? "[" : spaces.comma, value_at(table, row, column)->json,
                    column + 1 == COLUMNS ? "]" : "");
        if (table.form == LINES) fputs(spaces.line_end, out);
    }
    if (table.form != LINES) fputs("]", out);
}

static void write_columns(FILE *out, table_recipe table, spacing spaces) {
    for (size_t column = 0; column < COLUMNS; column++) {
        fprintf(out, "%s\"%s\"%s%s", column == 0 ? "{" : spaces.comma, keys[column], spaces.colon,
                table.form == KEYED ? "{" : "[");
        for (size_t row = 0; row < table.rows; row++) {
            if (row > 0) fputs(spaces.comma, out);
            if (table.form == KEYED) fprintf(out, "\"%zu\"%s", row, spaces.colon);
            fputs(value_at(table, row, column)->json, out);
        }
        fputs(table.form == KEYED ? "}" : "]", out);
    }
    fputs("}", out);
}

static growing_text body_of(table_recipe table, uint64_t *seed) {
    static const spacing styles[] = {
        {",", ":", "\n"}, {", ", ": ", "\r\n"}, {" \t,  ", " :\t ", " \n"}, {",\r\n        ", ": ", ""}};
    spacing spaces = styles[test_below(seed, COUNT_OF(styles) - (table.form == LINES))];
    growing_text body;
    text_open(&body);
    if (table.form >= ARRAYS)
        write_columns(body.out, table, spaces);
    else
        write_rows(body.out, table, spaces, seed);
    fclose(body.out);
    return body;
}

static char *rows_of(table_recipe table) {
    static const size_t columns[] = {0, 2, 3};
    growing_text rows;
    text_open(&rows);
    for (size_t row = 0; row < table.rows; row++) {
        size_t width = COUNT_OF(columns);
        while (width > 0 && strcmp(value_at(table, row, columns[width - 1])->cell, "<absent>") == 0) width--;
        fprintf(rows.out, "%zu:", row + (table.form == LINES));
        for (size_t i = 0; i < width; i++)
            fprintf(rows.out, "%s%s", i > 0 ? "|" : "", value_at(table, row, columns[i])->cell);
        fputs("\n", rows.out);
    }
    fclose(rows.out);
    return rows.text;
}

static table_reading reading_of(table_form form, uint64_t *seed) {
    way_in way = form == RECORDS && test_below(seed, 2) ? AS_RECORDS : AS_HELD;
    return (table_reading){.way = form == LINES ? AS_LINES : way, .wanted = wanted, .enter = test_below(seed, 2)};
}

static table_reading cut_anyhow(table_reading how, uint64_t *seed) {
    static const size_t longest[] = {0, 0, 9, 700, 5000};
    how.longest_piece = PICK(seed, longest);
    how.seed = test_random(seed);
    return how;
}

TEST(a_table_gives_the_rows_that_it_was_made_from) {
    uint64_t seed = 1;
    for (size_t round = 0; round < 150; round++) {
        table_recipe table = {test_random(&seed), 1 + test_below(&seed, round < 130 ? 60 : MOST_ROWS),
                              round % FORM_COUNT};
        growing_text body = body_of(table, &seed);
        char *rows = rows_of(table);
        for (size_t rank = 0; kernel_at(rank); rank++) {
            kernel_force(kernel_at(rank));
            recorded_rows got;
            read_json_table(&got, cut_anyhow(reading_of(table.form, &seed), &seed), body.text, body.length);
            if (got.fault.code) fail_msg("round %zu, %s: %s", round, kernel_in_use()->name, got.fault.detail);
            assert_string_equal(got.rows.text, rows);
            recorded_rows_end(&got);
        }
        kernel_force(NULL);
        free(body.text);
        free(rows);
    }
}

/* In pieces of one byte, no fast path finds anything to do. Returns whether the text was refused. */
static bool assert_all_agree(table_reading how, const char *text, size_t length, uint64_t *seed) {
    recorded_rows want, got;
    how.longest_piece = 1;
    read_json_table(&want, how, text, length);
    for (size_t rank = 0; kernel_at(rank); rank++) {
        kernel_force(kernel_at(rank));
        read_json_table(&got, cut_anyhow(how, seed), text, length);
        if (!recorded_rows_same(&got, &want))
            fail_msg("%s on %.*s:\n%s, not\n%s", kernel_in_use()->name, (int)length, text, got.fault.detail,
                     want.fault.detail);
        recorded_rows_end(&got);
    }
    kernel_force(NULL);
    recorded_rows_end(&want);
    return want.fault.code != PROBLEM_NONE;
}

TEST(a_damaged_table_gives_the_same_rows_or_error) {
    static const char likely[] = "\"\"\\\\{}[],,::\n 0134.e-+udD8c\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xf0\xf4\xf5";
    enum { ROUNDS = 3000 };
    uint64_t seed = 2;
    size_t refused = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        table_recipe table = {test_random(&seed), 6, test_below(&seed, 2) ? round % 2 : round % FORM_COUNT};
        growing_text body = body_of(table, &seed);
        table_reading how = reading_of(table.form, &seed);
        size_t at = 2 + test_below(&seed, body.length - 2);
        if (round % 3 == 0)
            memmove(body.text + at, body.text + at + 1, --body.length - at);
        else
            body.text[at] = PICK(&seed, likely);
        refused += assert_all_agree(how, body.text, body.length, &seed);
        free(body.text);
    }
    assert_in_range(refused, ROUNDS / 2, ROUNDS - ROUNDS / 20);
}

static void assert_verdict(const char *value, bool is_valid, uint64_t *seed) {
    static char text[3 * VALUE_BYTES];
    int length = snprintf(text, sizeof text, "{\"t\":{},\"x1\":0}\n{\"t\":%s,\"x1\":1}\n%300s", value, "");
    table_reading how = {.way = AS_LINES, .wanted = wanted};
    if (assert_all_agree(how, text, (size_t)length, seed) == is_valid) fail_msg("the wrong verdict on %s", value);
}

TEST(the_edges_of_a_string_hold_at_every_place_in_a_block) {
    static const char *const valid[] = {"\\\\",
                                        "\\\\\\\"",
                                        "\\u0000",
                                        "\\ud800",
                                        "\\udc00",
                                        "\\ud800\\u0041",
                                        "\\ud800\\ud800\\udc00",
                                        "\\ud800 \\udc00",
                                        "\\uD7FF\\uE000",
                                        "\\udbff\\udfff",
                                        "\xc2\x80",
                                        "\xe0\xa0\x80",
                                        "\xed\x9f\xbf",
                                        "\xf0\x90\x80\x80",
                                        "\xf4\x8f\xbf\xbf",
                                        "\x7f"};
    static const char *const invalid[] = {"\\",
                                          "\\\\\\",
                                          "\\a",
                                          "\\u12",
                                          "\\u12g4",
                                          "\\U0041",
                                          "\\ud800\\udc0",

                                          "\x1f",
                                          "\x80",
                                          "\xc1\xbf",
                                          "\xc2",
                                          "\xc2\x80\x80",
                                          "\xe0\x9f\xbf",
                                          "\xe1\x80",
                                          "\xed\xa0\x80",
                                          "\xf0\x8f\xbf\xbf",
                                          "\xf1\x80\x80",
                                          "\xf4\x90\x80\x80",
                                          "\xf5\x80\x80\x80"};
    uint64_t seed = 3;
    for (int before = 50; before < 70; before++) {
        for (size_t i = 0; i < COUNT_OF(valid) + COUNT_OF(invalid); i++) {
            bool is_valid = i < COUNT_OF(valid);
            char value[VALUE_BYTES];
            snprintf(value, sizeof value, "\"%*s%s\"", before, "", is_valid ? valid[i] : invalid[i - COUNT_OF(valid)]);
            assert_verdict(value, is_valid, &seed);
        }
    }
}

TEST(the_edges_of_other_values_hold) {
    static const char *const invalid[] = {"01",      "-",          "1.",    ".5",      "1.e2",  "1e",
                                          "1e+",     "+1",         "1 2",   "tru",     "nulls", "[1}",
                                          "{\"a\"}", "{\"a\":1,}", "{1:1}", "[1,\n2]", "[,]"};
    uint64_t seed = 4;
    for (size_t i = 0; i < COUNT_OF(invalid); i++) assert_verdict(invalid[i], false, &seed);
    char value[VALUE_BYTES];
    for (size_t depth = MAX_NESTING - 1; depth <= MAX_NESTING; depth++) {
        memset(memset(value, 0, sizeof value), ']', 2 * depth);
        assert_verdict(memset(value, '[', depth), depth < MAX_NESTING, &seed);
    }
    for (int length = MAX_TOKEN_BYTES; length <= MAX_TOKEN_BYTES + 1; length++) {
        snprintf(value, sizeof value, "{\"%*s\":1}", length, "");
        assert_verdict(value, length == MAX_TOKEN_BYTES, &seed);
        snprintf(value, sizeof value, "1%0*d", length - 1, 0);
        assert_verdict(value, length == MAX_TOKEN_BYTES, &seed);
    }
}

/* Without this, a kernel that always gave up would pass the tests above. */
TEST(vector_kernels_take_ordinary_records) {
    static const char record[] =
        "{\"t\": \"caf\\u00e9 \\\"é\\\" \\ud83d\\ude00\", \"u\": [1.5e3, {\"a\": null}], \"y\": 1}\r\n";
    char text[512];
    int length = snprintf(text, sizeof text, "%s\n%s%200s", record, record, "");
    for (size_t rank = 0; kernel_at(rank + 1); rank++) {
        recorded_rows got;
        recorded_rows_start(&got);
        got.wanted = (const char *const[]){"y", NULL};
        cell_store *store = &block_builder_new(&got.sink, 0, got.fault.memory, &got.fault)->store;
        key_tree tree;
        keys_start(&tree, got.fault.memory);
        for (const char *name = "yut"; *name; name++) assert_true(keys_add(&tree, &tree.top, name, 1, 0, store));
        record_batch batch = {.keys = &tree.top, .in_lines = true, .position = 1, .end_position = UINT64_MAX};
        assert_int_equal(kernel_at(rank)->scan_records(text, (size_t)length, &batch), length - 200);
        assert_int_equal(batch.count, 4);
        assert_int_equal(batch.cells[3].position, 3);
        recorded_rows_end(&got);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_gives_the_rows_that_it_was_made_from),
        cmocka_unit_test(a_damaged_table_gives_the_same_rows_or_error),
        cmocka_unit_test(the_edges_of_a_string_hold_at_every_place_in_a_block),
        cmocka_unit_test(the_edges_of_other_values_hold),
        cmocka_unit_test(vector_kernels_take_ordinary_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
