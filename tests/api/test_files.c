/* Several files as one table. */
#include "support/parts.h"

#include <stdlib.h>
#include <string.h>

#include "support/direct_call.h"
#include "support/raw.h"

#define BY_FILE "/fit?outcome=y&group_by=_file"

TEST(each_file_has_its_own_format_header_and_dialect) {
    const reply *got = POST_FILES(
        "/fit?outcome=y&group_by=arm",
        PART("a.csv", "arm,y\r\nA,1\r\nB,0\r\n") PART("b.CSV", "A title\n\nY;id;arm\nyes;1;A\nno;2;A\n")
            PART("c.tsv", "y\tarm\n1\tB") PART("d.jsonl", "{\"y\": true, \"arm\": \"B\"}\n")
                PART("e.json", "[{\"arm\": \"A\", \"y\": 1}]") PART("f.json", "{\"arm\": [\"B\"], \"y\": [0]}")
                    PART("part-0.json", "{\"arm\": \"A\", \"y\": 0}\n{\"arm\": \"A\", \"y\": 1}\n") PART("_SUCCESS", "")
                        TYPED_PART("g.json", "text/csv; charset=windows-1252", "arm,y,caf\xe9\nB,1,x\n"));
    expect_like(got, JSON({
                    "groups": [{"name": "A", "successes": 4, "trials": 6}, {"name": "B", "successes": 3, "trials": 5}],
                    "table": {"format": "files", "rows": 11, "decimal": "point"}
                }),
                0);
    assert_int_equal(length_at(got, "/table/files"), 9);
    expect_json(got, "/table/files/7", JSON({"name": "_SUCCESS", "format": "empty"}));
    expect_json(got, "/table/files/1",
                JSON({"name": "b.CSV", "format": "csv", "delimiter": "semicolon", "header": true}));
    expect_json(got, "/table/files/6/format", "\"jsonl\"");
}

TEST(the_order_of_files_changes_no_figure) {
#define OLD PART("old.csv", "task,y\n1,1\n2,0\n3,0\n4,1\n")
#define NEW                                                                                                            \
    PART("new.jsonl", "{\"task\":1,\"y\":1}\n{\"task\":2,\"y\":1}\n{\"task\":3,\"y\":0}\n{\"task\":4,\"y\":1}\n")
    const reply *one = POST_FILES(BY_FILE "&cluster=task", OLD NEW),
                *other = POST_FILES(BY_FILE "&cluster=task", NEW OLD);
    expect_json(one, "/comparisons/0/pairs", JSON({"both": 2, "first_only": 1, "second_only": 0, "neither": 1}));
    assert_true(cJSON_Compare(json_at(one, "/comparisons"), json_at(other, "/comparisons"), true));
}

TEST(a_name_is_read_as_clients_write_it) {
    const char *dispositions[][2] = {{"name=a; filename=plain.csv", "plain.csv"},
                                     {"filename=\"a; b \\\"c\\\".csv\"; name=\"a\"", "a; b \"c\".csv"},
                                     {"name=\"x;filename=no\"; FILENAME=\"caf\xc3\xa9.csv\"", "caf\xc3\xa9.csv"},
                                     {"name=\"a\"; filename=\"caf\xe9.csv\"", "caf\xef\xbf\xbd.csv"},
                                     {"name=\"field.csv\"", "field.csv"}};
    for (size_t i = 0; i < COUNT_OF(dispositions); i++) {
        const char *body = formatted(
            "a preamble\r\n--a b \r\ncontent-disposition: form-data; %s\r\n\r\ny\n1\n\r\n--a b--", dispositions[i][0]);
        const reply *got = POST(BY_FILE, body, .headers = WORDS("Content-Type: Multipart/Form-Data; boundary=\"a b\""));
        assert_string_equal(text_at(got, "/groups/0/name"), dispositions[i][1]);
    }
}

static const reply *post_gzip_part(const char *text, size_t repeats, const char *after, const test_server *server) {
    size_t packed_length, length;
    char *packed = gzip_of(text, repeats, &packed_length), *body;
    FILE *out = open_memstream(&body, &length);
    fputs(PART_HEAD("a.jsonl.gz") "Content-Type: application/gzip\r\n\r\n", out);
    fwrite(packed, 1, packed_length, out);
    fprintf(out, "%s\r\n" PART("b.csv", "y\n0\n") LAST_BOUNDARY, after);
    fclose(out);
    const reply *got = POST_PARTS("/fit?outcome=y", body, .length = length, .server = server);
    free(packed);
    free(body);
    return got;
}

TEST(a_gzip_file_is_inflated_within_the_limit_of_the_body) {
    expect_counts(post_gzip_part("{\"y\": 1}\n", 2000000, "", NULL), 2000000, 2000001, 0);
    const reply *got = post_gzip_part("{\"y\": 1}\n", 1, "\n", NULL);
    expect_problem(got, 400, "malformed_body", NULL);
    expect_detail(got, "after the end of its last member");
    expect_json(got, "/file", "\"a.jsonl.gz\"");

    test_server small = START_SERVER(.flags = WORDS("--max-body", "100000"));
    expect_problem(post_gzip_part("{\"y\": 1}\n", 20000, "", &small), 413, "too_large", NULL);
    server_stop(&small);
}

TEST(a_refusal_names_its_file) {
#define GOOD PART("good.csv", "y,x\n1,2\n")
    static const struct {
        const char *bad;
        long status;
        const char *detail;
    } cases[] = {
        {PART("bad.csv", "x,z\n1,2\n"), 422, "no such column"},
        {PART("bad.csv", "y,x\n1,2\n1,2,3\n"), 400, "line 3 has 3 cells"},
        {PART("bad.csv", "y,x\n1,2\nmaybe,2\n"), 422, "maybe"},
        {PART("bad.csv", "\x1f\x8b\x08"), 400, ".gz"},
        {TYPED_PART("bad.csv", "application/json", "[{\"y\": 1}"), 400, "ends before"},
        {TYPED_PART("bad.csv", "application/json", "{\"n\": 1, \"runs\": [{\"y\": 1}, {}]}"), 422, "records=runs"},
        {TYPED_PART("bad.csv", "application/json", "{\"runs\": [{\"y\": 1}]}"), 422, "records=runs"},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const char *bad = cases[i / 2].bad;
        const reply *got =
            POST_PARTS("/fit?outcome=y", formatted("%s%s" LAST_BOUNDARY, i % 2 ? GOOD : bad, i % 2 ? bad : GOOD));
        expect_status(got, cases[i / 2].status);
        expect_detail(got, cases[i / 2].detail);
        expect_json(got, "/file", "\"bad.csv\"");
        expect_json(got, "/remedies/0/skip", NULL); /* which would drop a line of the good file too */
    }
}

TEST(no_remedy_for_one_file_garbles_another) {
    const reply *got = POST_FILES("/fit?outcome=y&group_by=g",
                                  PART("a.csv", "g,y\ncaf\xe9,1\n") PART("b.csv", "g,y\ncaf\xc3\xa9,1\n"));
    expect_detail(got, "type=text/csv;charset=");
    expect_json(got, "/remedies", NULL);
}

TEST(two_files_of_one_name_are_one_group_only_under_one_part_s_name) {
#define RUN(part) "--cut\r\nContent-Disposition: form-data; name=" part "; filename=run.csv\r\n\r\ny\n1\n\r\n"
    expect_detail(POST_FILES(BY_FILE, RUN("a") RUN("b")), "cannot tell them apart");
    expect_json(POST_FILES(BY_FILE, RUN("a") RUN("a")), "/groups/0/trials", "2");
    expect_counts(POST_FILES("/fit", RUN("a") RUN("b")), 2, 2, 0);
}

TEST(a_body_that_is_no_set_of_files_is_refused_with_the_cause) {
    expect_detail(POST_FILES(BY_FILE, PART("a.txt", "y\n1\n")), "format is unknown");
    expect_detail(POST_FILES("/fit", "--cut\r\nContent-Disposition: form-data; name=\"outcome\"\r\n\r\ny\r\n"),
                  "query string");
    expect_problem(POST_FILES(BY_FILE, PART("a.csv", "")), 422, "no_data", "/data");
    expect_detail(POST_PARTS(BY_FILE, GOOD), "cut short");
    expect_detail(POST_PARTS(BY_FILE, "y\n1\n"), "no line held the boundary");
    expect_detail(POST_PARTS(BY_FILE, "--cut\nContent-Type: text/csv\n\ny\n1\n--cut--"), "CRLF");
    expect_detail(POST(BY_FILE, GOOD, .headers = WORDS("Content-Type: multipart/form-data")), "no boundary");
    expect_status(POST_PARTS(BY_FILE, repeated("--cut\r\n", "X: y\r\n", 1000, "\r\n")), 413);
    expect_status(POST_PARTS(BY_FILE, repeated("", GOOD, 10001, LAST_BOUNDARY)), 413);
}

TEST(memory_does_not_grow_with_the_files) {
    test_server small = START_SERVER(.flags = WORDS("--max-memory", "8000000"));
    const char *file = formatted(PART("a.csv", "%s"), repeated("y\n", "1\n0\n", 200, ""));
    expect_counts(POST_PARTS("/fit", repeated("", file, 1000, LAST_BOUNDARY), .server = &small), 200000, 400000, 0);
    server_stop(&small);
}

TEST(the_reply_does_not_depend_on_how_the_body_is_cut) {
    const char *body = PART("a.csv", "y,note\r\n1,\"\r\n--cu\r\n-\r\r\n--cat\"\r\n0,--cut\r")
        PART("b.json", "{\"r\": {\"k\": {\"y\": 1}}}") LAST_BOUNDARY "an epilogue\r\n--cut\r\n";
    const char *query = "outcome=y&records=r";
    direct_call asked = {.content_type = FILES_TYPE,
                         .query = query,
                         .query_length = strlen(query),
                         .body = body,
                         .body_length = strlen(body)};
    char *whole = call_directly(asked);
    assert_non_null(strstr(whole, "\"trials\":3,\"successes\":2"));
    for (asked.seed = 0; asked.seed < 300; asked.seed++) {
        asked.longest_piece = 1 + asked.seed % 30;
        char *cut = call_directly(asked);
        assert_string_equal(cut, whole);
        free(cut);
    }
    free(whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_has_its_own_format_header_and_dialect),
        cmocka_unit_test(the_order_of_files_changes_no_figure),
        cmocka_unit_test(a_name_is_read_as_clients_write_it),
        cmocka_unit_test(a_gzip_file_is_inflated_within_the_limit_of_the_body),
        cmocka_unit_test(a_refusal_names_its_file),
        cmocka_unit_test(no_remedy_for_one_file_garbles_another),
        cmocka_unit_test(two_files_of_one_name_are_one_group_only_under_one_part_s_name),
        cmocka_unit_test(a_body_that_is_no_set_of_files_is_refused_with_the_cause),
        cmocka_unit_test(memory_does_not_grow_with_the_files),
        cmocka_unit_test(the_reply_does_not_depend_on_how_the_body_is_cut),
    };
    return RUN_API_TESTS(tests);
}
