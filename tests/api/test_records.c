/* Rows that lie inside a JSON document. */
#include "support/tables.h"

#include <stdlib.h>
#include <string.h>

#include "support/direct_call.h"

#define REPORT                                                                                                         \
    JSON({                                                                                                             \
        "version": 2,                                                                                                  \
        "model": "m",                                                                                                  \
        "level": [{"y": 0}],                                                                                           \
        "run": {                                                                                                       \
            "note": "\u0000",                                                                                          \
            "skipped": [[{"y": 0}], {"tests": 1}],                                                                     \
            "tests": [{"y": 1}, {"y": 0}, {"y": 1}],                                                                   \
            "after": {}                                                                                                \
        }                                                                                                              \
    })

TEST(a_path_leads_to_the_rows_and_the_rest_is_passed_over) {
    expect_counts(POST("/fit?records=run.tests", REPORT), 2, 3, 0);
    expect_counts(POST("/fit?records=.run.tests", REPORT), 2, 3, 0);
    expect_counts(POST("/fit?records=level", REPORT), 0, 1, 0);
    expect_counts(POST("/fit?records=.", JSON([{"y": 1}])), 1, 1, 0);
    expect_counts(POST("/fit?records=a.b", JSON({"a.b": [{"y": 1}]})), 1, 1, 0);
    expect_counts(POST("/fit?records=data&outcome=x2", JSON({"columns": ["a", "b"], "data": [[5, 1], [6, 0], [7, 0]]})),
                  1, 3, 0);
}

TEST(records_keyed_by_name_have_the_column_key) {
    const char *body = JSON({"pay": {"x": 1, "n": 10}, "a \"b\"": {"n": 30, "x": 2}});
    expect_like(POST("/fit?records=.&outcome=x&trials_column=n&group_by=_key", body),
                JSON({"groups": [{"name": "pay", "trials": 10}, {"name": "a \"b\"", "trials": 30}]}), 0);
    expect_counts(POST("/fit?records=.&outcome=x&trials_column=n&where=_key:pay", body), 1, 10, 0);
    for (size_t before = 0; before < 600; before += 85) {
        const char *start = repeated("{\"r\": {", "\"a\": {\"y\": 1},", before, "\"b/c\": {\"y\": 7}");
        const reply *got = POST("/fit?records=r&outcome=y", repeated(start, ",\"d\": {\"y\": 0}", 300, "}}"));
        expect_problem(got, 422, "invalid_value", "/r/b~1c");
        expect_detail(got, "the key \"b/c\"");
    }
    expect_json(POST("/fit?records=r&outcome=y", JSON({"r": {"a": {"y": 1, "y": 0}}})), "/pointer", "\"/r/a\"");
    expect_counts(POST("/fit?records=.", JSON({"a": {"y": 1}, "b": {"y": 0}})), 1, 2, 0);
    expect_problem(POST("/fit?records=r", JSON({"r": {"a": {"y": [1, 0]}}})), 422, "invalid_value", "/r/a");
    expect_detail(
        POST("/fit?records=.&outcome=x&trials_column=n", JSON({"a": {"x": 1, "n": 5}, "Total": {"x": 1, "n": 5}})),
        "total");
    expect_detail(POST("/fit?records=.&outcome=y", JSON({"a": {"y": 1}, "b": 1})), "member 2 is 1");
}

TEST(without_a_path_the_refusal_gives_those_that_hold_records) {
    static const char *const cases[][3] = {
        {"/fit?outcome=y", REPORT, JSON([{"records": "run.tests"}, {"records": "level"}])},
        {"/fit?records=tests", REPORT, JSON([{"records": "run.tests"}, {"records": "level"}])},
        {"/fit", JSON({"a": {"y": 1}, "b": {"y": 0}}), JSON([{"records": "."}])},
        {"/fit", JSON({"model": "m", "by_name": {"a": {"y": 1}, "b": {"y": 0}}}), JSON([{"records": "by_name"}])},
        {"/fit?outcome=y", JSON({"samples": [{"y": 1}, {"y": 0}]}), JSON([{"records": "samples"}])},
        {"/fit?outcome=y", JSON({"records": [{"y": 1}]}), JSON([{"records": "records"}])},
        {"/fit?outcome=y", JSON({"data": [{"y": 1}], "page": 1}), JSON([{"records": "data"}])},
        {"/columns", JSON({"tests": [{"y": 1}]}), JSON([{"records": "tests"}])},
        /* These are requests with a slip, whose other fields the remedy would drop. */
        {"/fit", JSON({"outcom": "y", "data": [{"y": 1}]}), NULL},
        {"/fit", JSON({"levle": 0.9, "groups": {"a": {"trials": 1}, "b": {"trials": 1}}}), NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = POST(cases[i][0], cases[i][1]);
        expect_status(got, 422);
        expect_json(got, "/remedies", cases[i][2]);
    }
}

TEST(records_under_a_key_called_data_are_found_however_the_body_is_cut) {
#define ITEMS "\"items\": [{\"y\": 1}, {\"y\": 0}]"
    static const char *const cases[][2] = {
        {"{\"data\": {" ITEMS "}}", "data.items"},
        {"{\"data\": {" ITEMS "}, \"status\": \"ok\"}", "data.items"},
        {"{\"data\": {\"total\": 2, \"ids\": [1, 2], " ITEMS "}}", "data.items"},
        {"{\"data\": {\"repository\": {" ITEMS "}}}", "data.repository.items"},
        {JSON({"data": {"q1": {"y": 1}, "q2": {"y": 0}}}), "data"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *body = cases[i][0], *remedies = formatted("\"remedies\":[{\"records\":\"%s\"}]", cases[i][1]);
        direct_call asked = {
            .query = "outcome=y", .query_length = strlen("outcome=y"), .body = body, .body_length = strlen(body)};
        for (asked.longest_piece = 1; asked.longest_piece < 200; asked.longest_piece *= 2) {
            char *got = call_directly(asked);
            if (!strstr(got, remedies)) fail_msg("%s: %s", body, got);
            free(got);
        }
        expect_counts(POST(formatted("/fit?outcome=y&records=%s", cases[i][1]), body), 1, 2, 0);
    }
    expect_json(POST("/fit?outcome=z", JSON({"data": {"x": {"0": 1}, "y": {"0": 1}}})), "/remedies/0/records", NULL);
}

TEST(a_path_that_leads_to_no_table_is_refused_with_the_cause) {
    expect_detail(POST("/fit?records=run.skipped.tests", REPORT), "\"run.skipped\" is an array");
    expect_detail(POST("/fit?records=level[0]", REPORT), "\"level\" is an array");
    expect_detail(POST("/fit?records=version", REPORT), "which is 2");
    expect_detail(POST("/fit?records=a", JSON({"a": [{"y": 1}], "a": []})), "two values");
    expect_problem(POST("/fit?records=a", "{\"a\": [{\"y\": 1}], \"b\": [1,]}"), 400, "malformed_body", NULL);
    expect_problem(POST("/fit?records=a.b&outcome=y", JSON({"a": {"b": [{"y": 1}, {"y": [1, 2]}]}})), 422,
                   "invalid_value", "/a/b/1/y");
    expect_problem(POST_CSV("/fit?records=a", "y\n1\n"), 422, "invalid_value", "/records");
}

TEST(the_reply_does_not_depend_on_how_the_body_is_cut) {
    const char *filler = repeated("[", "{\"tests\": [{\"y\": [0]}], \"z\": \"]\"}, ", 30, "0]");
    const char *body = formatted("{\"a\": %s, \"run\": {\"b\": %s, \"tests\": %s}, \"c\": %s}", filler, filler,
                                 repeated("[", "{\"y\": 1},", 50, "{\"y\": 0}]"), filler);
    const char *cases[][2] = {{"outcome=y&records=run.tests", "\"trials\":51,\"successes\":50"},
                              {"outcome=y", "{\"records\":\"run.tests\"}"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        direct_call asked = {
            .query = cases[i][0], .query_length = strlen(cases[i][0]), .body = body, .body_length = strlen(body)};
        char *whole = call_directly(asked);
        assert_non_null(strstr(whole, cases[i][1]));
        for (asked.seed = 0; asked.seed < 100; asked.seed++) {
            asked.longest_piece = 1 + 7 * asked.seed;
            char *cut = call_directly(asked);
            assert_string_equal(cut, whole);
            free(cut);
        }
        free(whole);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_leads_to_the_rows_and_the_rest_is_passed_over),
        cmocka_unit_test(records_keyed_by_name_have_the_column_key),
        cmocka_unit_test(without_a_path_the_refusal_gives_those_that_hold_records),
        cmocka_unit_test(records_under_a_key_called_data_are_found_however_the_body_is_cut),
        cmocka_unit_test(a_path_that_leads_to_no_table_is_refused_with_the_cause),
        cmocka_unit_test(the_reply_does_not_depend_on_how_the_body_is_cut),
    };
    return RUN_API_TESTS(tests);
}
