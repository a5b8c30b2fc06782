/* The CSV reader on files whose right reading is known. Each is read by every kernel, whole and in pieces. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/guess/csv_reader.h"
#include "formats/kernel/kernel.h"
#include "support/check.h"
#include "support/recorded_rows.h"

#define SKIP(...) .skip = {(const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__}))}
#define NAMED(name) .outcome = (name)
#define SPLIT_BY(name) .has_delimiter = true, .delimiter = DELIMITER_##name

static bool read_into(recorded_rows *got, const char *body, size_t length, const table_dialect *asked, size_t piece) {
    return feed_in_pieces(csv_reader_new(&got->sink, asked, got->fault.memory, &got->fault), body, length, piece, 0);
}

/* The caller ends `got`. */
static void read_every_way(recorded_rows *got, const char *body, const table_dialect *asked) {
    size_t length = strlen(body);
    recorded_rows_start(got);
    bool taken = read_into(got, body, length, asked, length);
    assert_int_equal(taken, got->fault.code == PROBLEM_NONE);
    for (size_t rank = 0; kernel_at(rank); rank++) {
        kernel_force(kernel_at(rank));
        recorded_rows again;
        recorded_rows_start(&again);
        read_into(&again, body, length, asked, length > 1000 ? 4099 : 1 + rank);
        if (!recorded_rows_same(got, &again)) fail_msg("%s differs on %.200s", kernel_at(rank)->name, body);
        recorded_rows_end(&again);
    }
    kernel_force(NULL);
}

typedef struct {
    const char *body, *columns, *rows;
    table_dialect asked;
} reading;

static void expect_readings(const reading *cases, size_t count) {
    for (const reading *want = cases; want < cases + count; want++) {
        recorded_rows got;
        read_every_way(&got, want->body, &want->asked);
        if (got.fault.code != PROBLEM_NONE) fail_msg("%.200s\nis refused: %s", want->body, got.fault.detail);
        if (strcmp(got.columns.text, want->columns) != 0 || strcmp(got.rows.text, want->rows) != 0)
            fail_msg("%.200s\ngives %s\n%.400s", want->body, got.columns.text, got.rows.text);
        recorded_rows_end(&got);
    }
}

/* The caller frees it. */
static char *repeated(const char *head, const char *middle, size_t times, const char *tail) {
    char *text = malloc(strlen(head) + times * strlen(middle) + strlen(tail) + 1);
    assert_non_null(text);
    char *at = stpcpy(text, head);
    for (size_t i = 0; i < times; i++) at = stpcpy(at, middle);
    stpcpy(at, tail);
    return text;
}

TEST(the_grammar) {
    const reading cases[] = {
        {"a,b\np,1\nq,0", "a|b|", "2:p|1\n3:q|0\n", {0}},
        {"a,b\r\np,1\rq,\n", "a|b|", "2:p|1\n3:q|\n", {0}},
        {"\xef\xbb\xbf\"a\",\"b\"\r\n\"p\",\"\"\r\n\"\",\" \"\r\n", "a|b|", "2:\"p\"|\"\"\n", {0}},
        {" a , b \n p , \t\"1\" \n\n  \n,\nq,0\n", "a|b|", "2:p |\"1\"\n6:q|0\n", {0}},
        {"a,b\n\"p, \"\"q\"\"\r\nr\n\",1\n6\" pipe,0\n", "a|b|", "2:\"p, \"q\"\r\nr\n\"|1\n5:6\" pipe|0\n", {0}},
        {"a,b,,\np,1\nq,0,,,,\n", "a|b|unnamed 3|unnamed 4|", "2:p|1\n3:q|0||\n", {0}},
        {"y\n1\n\"\"\n\nNA\n#N/A\n# note\n", "y|", "2:1\n3:\"\"\n5:NA\n6:#N/A\n", {0}},
        {"a,b\n# note\n#\"x\n#1,0\n", "a|b|", "4:#1|0\n", {0}},
        {"a,b\nM\xfcnster,1\n", "a|b|", "2:M\xfcnster|1\n", {0}},
        {"a\tb\n\"Hi\" she said\t1\n", "a|b|", "2:<misquoted>|1\n", {0}},
        {"", "", "", {0}},
    };
    expect_readings(cases, COUNT_OF(cases));
}

TEST(delimiters) {
    const reading cases[] = {
        {"a;b\n1,5;1\n2,5;0\n", "a|b|", "2:1,5|1\n3:2,5|0\n", {0}},
        {"a\tb\n\t1\np, q\t\"x\ty\"\n", "a|b|", "2:|1\n3:p, q|\"x\ty\"\n", {0}},
        {"a\tb\n\"p\nq\"\t1\n", "a|b|", "2:\"p\nq\"|1\n", {0}},
        {"sep=|\na|b,c\n1|0,2\n", "a|b,c|", "3:1|0,2\n", {0}},
        {"\"sep=;\"\r\na,b\r\n1,0\r\n", "a|b|", "3:1|0\n", {SPLIT_BY(COMMA)}},
        {"a|b\np,q|1\n", "a|b|", "2:p,q|1\n", {SPLIT_BY(BAR)}},
        {"  a   b \n# a note\n 1.5\t \"p q\"  \n\n2 r", "a|b|", "3:1.5|\"p q\"\n5:2|r\n", {SPLIT_BY(SPACE)}},
        {"y\nwon\nlost; late\nwon\n", "y|", "2:won\n3:lost; late\n4:won\n", {0}},
        {"# one, two\n# three, four\ny\n1\n", "y|", "4:1\n", {0}},
        {"# a\n# b\n# c\na;b\n", "a|b|", "", {0}},
    };
    expect_readings(cases, COUNT_OF(cases));
}

TEST(titles_and_headers) {
    const reading cases[] = {
        {"Trial\nExported:,2 May\n\narm,won\np,1\n", "arm|won|", "5:p|1\n", {NAMED("WON")}},
        {"Who,What\narm,\u00c9TAT\np,1\n", "arm|\u00c9TAT|", "3:p|1\n", {NAMED("\u00e9tat")}},
        {"\"Big\" trial\na,b\np,1\nq,0\n", "a|b|", "3:p|1\n4:q|0\n", {0}},
        {"# by \"us\", \"here\" today\na,b,c\np,1,2\n", "a|b|c|", "3:p|1|2\n", {0}},
        {"# made: today, at noon\n# by: a script\nx,y,z\n1,2,3\n", "x|y|z|", "4:1|2|3\n", {0}},
        {"Report,\n,\nx,y\n1,2\n", "x|y|", "4:1|2\n", {0}},
        {"Report, May\n\ny\n1\n0\n1\n", "y|", "4:1\n5:0\n6:1\n", {0}},
        {"0.0,1\n1,1\n", "x1|x2|", "1:0.0|1\n2:1|1\n", {0}},
        {"x,,x\n1,2,3\n", "x|unnamed 2|x|", "2:1|2|3\n", {0}},
        {"Results\n\nwon\n1\n", "won|", "4:1\n", {0}},
        {"fate\n\nstayed\nleft\n", "fate|", "3:stayed\n4:left\n", {0}},
        {"# x,y\n5,1\n", "# x|y|", "2:5|1\n", {0}},
        {"#,y\n5,1\n", "#|y|", "2:5|1\n", {0}},
        {"# note\n5,1\n", "x1|x2|", "2:5|1\n", {0}},
        {"# note\n5,1\n", "x1|x2|", "2:5|1\n", {.header = HEADER_ABSENT}},
        {"p,\nq,r\n", "x1|x2|", "1:p|\n2:q|r\n", {.header = HEADER_ABSENT}},
        {"38.5,?,yes\n1,2,no\n", "x1|x2|x3|", "1:38.5|?|yes\n2:1|2|no\n", {0}},
        {"-,1\n2,0\n", "x1|x2|", "1:-|1\n2:2|0\n", {.na = {(const char *const[]){"-"}, 1, false}}},
        {"0,1\n5,1\n", "0|1|", "2:5|1\n", {.header = HEADER_PRESENT}},
        {"yes,no\n1,0\n", "yes|no|", "2:1|0\n", {NAMED("yes")}},
        {"na\n1\n", "na|", "2:1\n", {NAMED("na")}},
        {",0\n0,1\n1,\n", "|0|", "2:0|1\n3:1|\n", {0}},
    };
    expect_readings(cases, COUNT_OF(cases));
}

TEST(a_request_for_numbered_columns_means_no_header) {
    const reading cases[] = {
        {"red,1\nblue,0\n", "x1|x2|", "1:red|1\n2:blue|0\n", {NAMED("x2")}},
        {"red,left\nblue,stayed\n", "x1|x2|", "1:red|left\n2:blue|stayed\n", {NAMED("x2")}},
        {"0,1\n5,1\n", "x1|x2|", "1:0|1\n2:5|1\n", {NAMED("x2")}},
        {"red,1\n", "x1|x2|", "1:red|1\n", {NAMED("X1")}},
        {"red,left\n?,stayed\n", "x1|x2|", "1:red|left\n2:?|stayed\n", {NAMED("x2")}},
        {"g,x2\nred,left\n", "g|x2|", "2:red|left\n", {NAMED("x2")}},
        {"arm,won\nred,1\n", "arm|won|", "2:red|1\n", {NAMED("x2")}},
    };
    expect_readings(cases, COUNT_OF(cases));
}

TEST(a_header_may_be_one_cell_short) {
    const reading cases[] = {
        {"a\ty\n1\tp\t0\n# note\n2\tq\t1\n", "|a|y|", "2:1|p|0\n4:2|q|1\n", {0}},
        {"\"y\"\n\"Fiat\" 1\n\"Ford\" 0\n", "|y|", "2:\"Fiat\"|1\n3:\"Ford\"|0\n", {NAMED("y"), SPLIT_BY(SPACE)}},
        {"n,y\n1,200,0\n4,180,1\n", "|n|y|", "2:1|200|0\n3:4|180|1\n", {0}},
        {"n,y\nFiat,200,0\nFord,180,1\n", "|n|y|", "2:Fiat|200|0\n3:Ford|180|1\n", {0}},
        {"a\ty\n#note\n1\tp\t0\n", "|a|y|", "3:1|p|0\n", {0}},
        {"y\nFiat\t1\nFord\t0\n", "|y|", "2:Fiat|1\n3:Ford|0\n", {NAMED("y")}},
        {"a,y\np,0,\nq,1,\n", "a|y|", "2:p|0\n3:q|1\n", {0}},
    };
    expect_readings(cases, COUNT_OF(cases));
}

TEST(skip_passes_over_the_rows_that_start_on_its_lines) {
    const reading cases[] = {
        {"a,b\nWhich?,Did you?\n\"x\" y\np,1\nTotal\n", "a|b|", "4:p|1\n", {SKIP(5, 2, 3, 3, 99)}},
        {"t;u\nv;w\nx;y\na,b\np,1\n", "a|b|", "5:p|1\n", {SKIP(1, 2, 3)}},
        {"a,b\n\"p\nq\",1\n\"r\ns\",0\nt,1\n", "a|b|", "2:\"p\nq\"|1\n6:t|1\n", {SKIP(3, 4)}},
    };
    expect_readings(cases, COUNT_OF(cases));
}

static void expect_refusal(const char *body, problem_code code, uint64_t line, const char *says, size_t rows_before) {
    recorded_rows got;
    read_every_way(&got, body, &(table_dialect){0});
    if (got.fault.code != code || got.fault.position != line || !strstr(got.fault.detail, says))
        fail_msg("%.200s\ngives: %s", body, got.fault.code ? got.fault.detail : got.rows.text);
    assert_int_equal(got.row_count, rows_before);
    recorded_rows_end(&got);
}

TEST(faults_are_refused_with_their_line_after_the_rows_above) {
    static const struct {
        const char *body;
        uint64_t line;
        const char *says;
        size_t rows_before;
    } cases[] = {
        {"a,b\np,1\nq\n", 3, "has 1 cell, but the header has 2", 1},
        {"a,b\np,1\nq,r,0\n", 3, "has 3 cells, but the header has 2", 1},
        {"5,1\n\n6,0,1\n", 3, "but the first row has 2", 1},
        {"y,x\n1,2,5\n0,3,5\n1,2,7\n", 2, "has 3 cells", 0},
        {"x,y\r\n7,5,0\r\n2,5,1\r\n", 2, "has 3 cells", 0},
        {"arm,visits,orders\nA,1,200,35\nB,1,180,41\n", 2, "has 4 cells", 0},
        {"y\n1,0\n0,0\n", 2, "has 2 cells", 0},
        {"a,b\n\"p\r\nq\",1\r\n\"r,0\n", 4, "never closed", 1},
        {"a,b\n\"p,1\nq,0\n\"r\",1\n", 2, "after its closing quote", 0},
        {"a,b\nu,p,1\nv,\"q\\\" r, s\",0\n", 3, "escaped by a backslash", 1},
        {"a,b,c\n\"p,\"q\",1\n", 2, "after its closing quote", 0},
        {"\"a\" \"b\"\n\"1\" 5 0\n", 1, "delimiter", 0},
        {"a\tb\n\"Hi\t1\nok\t0\n5\"\t1\n", 2, "swallow", 0},
        {"\xff\xfey", 1, "charset", 0},
        {"PK\x03\x04", 1, "workbook", 0},
        {"PAR1\x15\x04", 1, "Parquet", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(cases[i].body, PROBLEM_MALFORMED_BODY, cases[i].line, cases[i].says, cases[i].rows_before);
    expect_refusal("0\n1\n", PROBLEM_MISSING_FIELD, 1, "header=true", 0);
    expect_refusal("\n0,1\n5,1\n", PROBLEM_MISSING_FIELD, 2, "header=true", 0);
}

TEST(utf_16_without_a_mark_names_charset) {
    static const char text[] = "\0y\0\n\0001\0\n\0";
    for (size_t little_endian = 0; little_endian < 2; little_endian++) {
        recorded_rows got;
        recorded_rows_start(&got);
        assert_false(read_into(&got, text + little_endian, 8, &(table_dialect){0}, 8));
        assert_non_null(strstr(got.fault.detail, "charset"));
        recorded_rows_end(&got);
    }
}

TEST(advice_names_the_likely_cause) {
    static const struct {
        const char *body, *advice;
    } cases[] = {
        {"dose  y\n 1.5  1\n 3  0\n", "delimiter=space"},
        {"a|y\np q|1\nr s|0\n", "delimiter=bar"},
        {"arm,wona,1b,0", "--data-binary"},
        {"{\"y\":1}\n{\"y\":0}\n", "application/x-ndjson"},
        {"[{\"y\":1}]", "application/json"},
        {"a b,y\np q,1\n", NULL},
        {"y\nwon\nlost\nnot yet\n", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        recorded_rows got;
        read_every_way(&got, cases[i].body, &(table_dialect){0});
        const char *advice = got.sink.layout.advice;
        if (cases[i].advice)
            assert_true(advice && strstr(advice, cases[i].advice));
        else
            assert_null(advice);
        recorded_rows_end(&got);
    }
}

TEST(limits) {
    struct {
        char *body;
        problem_code code;
        uint64_t line;
        const char *says;
    } cases[] = {
        {repeated("", "0,", 100000, "1"), PROBLEM_TOO_LARGE, 1, "over 100000 cells"},
        {repeated("y,", "a", 1025, "\n"), PROBLEM_TOO_LARGE, 1, "name of over 1 KiB"},
        {repeated("x,y", ",", 998, "\n1,1\n"), PROBLEM_MALFORMED_BODY, 2, "2 cells, but the header has 1000"},
        {repeated("", " ", 600000, "\ny\n1\n"), PROBLEM_MISSING_FIELD, 2, "header=true"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_refusal(cases[i].body, cases[i].code, cases[i].line, cases[i].says, 0);
        free(cases[i].body);
    }
}

TEST(comments_may_outnumber_the_rows_that_are_summarized) {
    char *body = repeated("", "# a setting, and its value\n", 3000, "a;y\np;1\n");
    expect_readings(&(reading){body, "a|y|", "3002:p|1\n", {0}}, 1);
    free(body);
}

TEST(a_long_cell_takes_no_memory) {
    char *piece = repeated("", "some \"\"text\"\", and more\n", 4000, "");
    recorded_rows got;
    recorded_rows_start(&got);
    got.budget.limit = 2 << 20;
    row_reader *reader = csv_reader_new(&got.sink, &(table_dialect){0}, got.fault.memory, &got.fault);
    assert_true(reader->feed(reader, "a,y\n\"", 5));
    for (int i = 0; i < 50; i++) assert_true(reader->feed(reader, piece, strlen(piece)));
    assert_true(feed_in_pieces(reader, "\",1\np,0\n", 8, 8, 0));
    assert_string_equal(got.rows.text, "2:<too long>|1\n200003:p|0\n");
    recorded_rows_end(&got);
    free(piece);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grammar),
        cmocka_unit_test(delimiters),
        cmocka_unit_test(titles_and_headers),
        cmocka_unit_test(a_request_for_numbered_columns_means_no_header),
        cmocka_unit_test(a_header_may_be_one_cell_short),
        cmocka_unit_test(skip_passes_over_the_rows_that_start_on_its_lines),
        cmocka_unit_test(faults_are_refused_with_their_line_after_the_rows_above),
        cmocka_unit_test(utf_16_without_a_mark_names_charset),
        cmocka_unit_test(advice_names_the_likely_cause),
        cmocka_unit_test(limits),
        cmocka_unit_test(comments_may_outnumber_the_rows_that_are_summarized),
        cmocka_unit_test(a_long_cell_takes_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
