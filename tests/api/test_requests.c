/* The rules that hold for every request: the ways to write one, and how a wrong one is refused. */
#include "support/client.h"

#include <string.h>

static void expect_all_same(const char *path, const char *const *bodies) {
    const reply *plain = POST(path, *bodies);
    while (*++bodies) expect_same(POST(path, *bodies), plain);
}

TEST(test_every_spelling_of_a_sample_gives_one_reply) {
    const char *const spellings[] = {
        JSON({"samples": [1, 0, 0, 1]}),
        JSON([1, 0, 0, 1]),
        JSON([1.0, 0.0, -0.0, 1.000]),
        JSON([1e0, 0e5, -0, 10E-1]),
        JSON([true, false, false, true]),
        JSON(["1", "0", "0", "1"]),
        JSON(["1.0", "0.0", " 0,0 ", "1e0"]),
        JSON(["TRUE", "False", "false", "true"]),
        JSON(["Yes", "NO", "no", "yEs"]),
        JSON([1, false, "no", 0.1e+1]),
        JSON([[1], [0], [false], ["yes"]]),
        JSON({"samples": {"0": 1, "1": 0, "2": 0, "3": 1}}),
        JSON({"0": 1, "1": 0, "2": 0, "3": 1}),
        JSON({"samples": {"2": 1, "9": 0, "10": 0, "31": 1}}),
        "{\"s\\u0061mples\": [\"\\u0031\", 0, 0, 1]}",
        "\xef\xbb\xbf{\r\n\t\"samples\" : [\r\n\t\t1 ,\r\n\t\t0,0,\r\n\t\t1\r\n\t]\r\n}\r\n",
        NULL,
    };
    expect_like(POST("/fit", *spellings), JSON({"successes": 2, "trials": 4, "missing": 0}), 0);
    expect_all_same("/fit", spellings);
    expect_all_same("/loglik?p=0.3", spellings);
}

TEST(test_every_spelling_of_the_fields_gives_one_reply) {
    const char *const spellings[] = {
        JSON({"successes": 8, "trials": 10}),
        JSON({"trials": 10, "successes": 8}),
        JSON({"successes": 8.0, "trials": 1e1}),
        JSON({"successes": [8], "trials": [10], "level": [0.95], "method": ["exact"], "pretty": [false]}),
        JSON({"successes": 8, "trials": 10, "level": null, "p0": null, "samples": null, "groups": null}),
        JSON({"model": "bernoulli", "alternative": "two-sided", "successes": 8, "trials": 10}),
        NULL,
    };
    expect_all_same("/fit", spellings);
    const reply *plain = POST("/fit", *spellings);
    expect_same(GET("/fit?successes=8&trials=10"), plain);
    expect_same(GET("/fit?tri%61ls=1e%2B1&&successes=8.0&level=&"), plain);
    expect_same(POST("/fit?trials=10", JSON({"successes": 8})), plain);
    expect_same(POST("/fit?successes=8&trials=10", ""), plain);
}

TEST(test_a_lone_value_is_a_list_of_one) {
    expect_all_same("/loglik", WORDS(JSON({"samples": [1], "p": [0.5]}), JSON({"samples": 1, "p": 0.5})));
    expect_all_same("/simulate?p=0.5&trials=3&replicates=2&seed=1",
                    WORDS(JSON({"include": ["estimates"]}), JSON({"include": "estimates"})));
}

TEST(test_the_content_type_does_not_matter) {
    const reply *plain = POST("/fit", "[1, 0, 1]");
    const char *const *header = WORDS("Content-Type: application/json; charset=utf-8", "Content-Type: text/plain",
                                      "Content-Type: application/octet-stream", "Content-Type:");
    for (; *header; header++) expect_same(POST("/fit", "[1, 0, 1]", .headers = WORDS(*header)), plain);
    expect_same(POST("/fit", "[1, 0, 1]", .headers = WORDS("Transfer-Encoding: chunked")), plain);
}

TEST(test_missing_values_are_never_zeros) {
    const reply *got = POST("/fit", JSON([1, null, NaN, "NA", "", [null], 0, 1, 1]));
    expect_like(got, JSON({"trials": 4, "successes": 3, "missing": 5, "p_hat": 0.75}), 0);
    expect_warning(got, "missing_values");
}

TEST(test_keys_out_of_order_leave_the_order_unknown) {
    expect_like(POST("/fit", JSON({"samples": {"0": 1, "10": 0, "2": 1}})),
                JSON({"trials": 3, "successes": 2, "diagnostics": {"runs": null, "drift": null}}), 0);
}

TEST(test_pretty_changes_only_the_spacing) {
    const reply *plain = GET("/fit?successes=8&trials=10"), *pretty = GET("/fit?successes=8&trials=10&pretty=true");
    assert_null(strstr(plain->text, "\n "));
    assert_non_null(strstr(pretty->text, "\n  \"trials\": 10"));
    expect_json(pretty, "", plain->text);
    expect_same(GET("/fit?successes=8&trials=10&pretty"), pretty);
    expect_same(POST("/fit?successes=8&trials=10", JSON({"pretty": true})), pretty);
}

TEST(test_numbers_are_the_shortest_that_read_back) {
    const char *const *number = WORDS("0.1", "0.30000000000000004", "0.9999999999999999", "5e-324");
    for (; *number; number++) {
        const reply *got = GET(formatted("/loglik?successes=1&trials=2&p=%s", *number));
        assert_non_null(strstr(got->text, formatted("\"p\":%s,", *number)));
    }
}

TEST(test_refusals_name_the_place_and_the_remedy) {
    static const struct {
        const char *path, *body, *code, *pointer, *says;
    } cases[] = {
        {"/fit", JSON([1, 0, 2]), "invalid_value", "/samples/2", "0 or 1"},
        {"/fit", JSON([null, 0.5]), "invalid_value", "/samples/1", "0.5"},
        {"/fit", JSON([-1]), "invalid_value", "/samples/0", "-1"},
        {"/fit", JSON([1e-999]), "invalid_value", "/samples/0", "0 or 1"},
        {"/fit", JSON([1.00000000000000000001]), "invalid_value", "/samples/0", "0 or 1"},
        {"/fit", JSON([1, "maybe"]), "invalid_value", "/samples/1", "maybe"},
        {"/fit", JSON([[1], [0, 1]]), "invalid_value", "/samples/1", "flat array"},
        {"/fit", JSON([8, 10]), "invalid_value", "/samples/0", "successes"},
        {"/fit", JSON([1, []]), "invalid_value", "/samples/1", "0 or 1"},
        {"/fit", JSON({"0": 1, "1": 0}), "invalid_value", "/samples", "successes"},
        {"/fit", JSON({"0": 1, "2": 0, "level": 0.9}), "invalid_value", "/samples", "level"},
        {"/fit", JSON({"level": 0.9, "0": 1}), "unknown_field", "/0", "nearest"},
        {"/fit", JSON({"samples": [1], "p0": {}}), "invalid_value", "/p0", "NULL"},
        {"/simulate?p=0.5&trials=9e15&replicates=1e12", "", "too_much_work", NULL, "replicates"},
        {"/fit", JSON({"samples": "101"}), "invalid_value", "/samples", "array"},
        {"/fit", JSON({"samples": {"0": 1, "1": 0}}), "invalid_value", "/samples", "successes"},
        {"/fit", JSON({"samples": {"0": 12, "1": 30}}), "invalid_value", NULL, "successes"},
        {"/fit", JSON({"samples": {"0": 1, "2": 0, "2": 1}}), "invalid_value", "/samples/2", "twice"},
        {"/fit", JSON({"samples": []}), "no_data", "/samples", "empty"},
        {"/fit", JSON([null, "NA"]), "no_data", "/samples", "missing"},
        {"/fit", JSON({"successes": 0, "trials": 0}), "no_data", "/trials", "at least one"},
        {"/fit", JSON({"successes": 11, "trials": 10}), "invalid_value", "/successes", "10"},
        {"/fit", JSON({"successes": 2.5, "trials": 10}), "invalid_value", "/successes", "whole"},
        {"/fit", JSON({"successes": -1, "trials": 10}), "invalid_value", "/successes", "whole"},
        {"/fit", JSON({"successes": true, "trials": 10}), "invalid_value", "/successes", "whole"},
        {"/fit", JSON({"successes": "8", "trials": 10}), "invalid_value", "/successes", "string"},
        {"/fit", JSON({"successes": [1, 2], "trials": 10}), "invalid_value", "/successes", "list"},
        {"/fit", JSON({"successes": 3}), "missing_field", "/trials", "trials"},
        {"/fit", JSON({}), "missing_field", NULL, "samples"},
        {"/simulate", JSON({"p": 0.5}), "missing_field", "/trials", "trials"},
        {"/fit", JSON({"sample": [1]}), "unknown_field", "/sample", "\"samples\""},
        {"/fit", JSON({"Level": 0.9}), "unknown_field", "/Level", "\"level\""},
        {"/fit?levl=0.9", "[1]", "unknown_field", "/levl", "\"level\""},
        {"/fit", JSON({"a/b~\"<": 1}), "unknown_field", "/a~1b~0\"<", "a/b~\"<"},
        {"/fit", JSON({"уровень": 1}), "unknown_field", "/уровень", "уровень"},
        {"/fit?seed=1", "[1]", "unknown_field", "/seed", "/fit"},
        {"/fit", JSON({"samples": [1], "samples": [0]}), "invalid_value", "/samples", "twice"},
        {"/fit?level=0.9&level=0.9", "[1]", "invalid_value", "/level", "twice"},
        {"/fit?level=0.9", JSON({"samples": [1], "level": 0.8}), "invalid_value", "/level", "twice"},
        {"/fit?successes=1&trials=2", "[1]", "invalid_value", "/successes", "samples"},
        {"/fit?outcome=y", "[1]", "invalid_value", "/outcome", "table"},
        {"/fit?samples=1,0", "", "invalid_value", "/samples", "body"},
        {"/fit?method=%FF", "[1]", "invalid_value", "/method", "UTF-8"},
        {"/fit?pretty=2", "[1]", "invalid_value", "/pretty", "true or false"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = POST(cases[i].path, cases[i].body);
        expect_problem(got, 422, cases[i].code, cases[i].pointer);
        expect_detail(got, cases[i].says);
        assert_string_equal(text_at(got, "/type"), formatted("/docs#%s", cases[i].code));
    }
}

TEST(test_malformed_json_gives_the_offset) {
    static const struct {
        const char *before, *from_the_fault;
    } cases[] = {
        {"{\"samples\":[1,0", ""},
        {"[1 ", "0]"},
        {"[1,", "]"},
        {"[1,0", "}"},
        {"[1] ", "x"},
        {"[1]", "[0]"},
        {"[", ",1]"},
        {"[", "+1]"},
        {"{", "'samples':[1]}"},
        {"{\"level\" ", "1}"},
        {"[", "01]"},
        {"[", "1.]"},
        {"[1,", "True]"},
        {"", "successes=8"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = POST("/fit", formatted("%s%s", cases[i].before, cases[i].from_the_fault));
        expect_problem(got, 400, "malformed_body", NULL);
        expect_number(got, "/offset", (double)strlen(cases[i].before), 0);
    }
}

TEST(test_text_must_be_utf8_without_controls) {
    const char *const *name = WORDS("\xff", "caf\xe9", "a\tb", "\\ud800", "\\uZZZZ", "level\\u0000x");
    for (; *name; name++) expect_problem(POST("/fit", formatted("{\"%s\": 1}", *name)), 400, "malformed_body", NULL);
}

TEST(test_a_fault_deep_in_a_long_array_has_its_index) {
    const char *body = repeated(repeated("[", "1,0,", 150000, "10"), ",1", 1000, "]");
    expect_problem(POST("/fit", body), 422, "invalid_value", "/samples/300000");
}

/* Far more than the sockets' buffers hold follows the fault. */
TEST(test_a_refusal_reaches_a_client_that_is_still_sending) {
    const char *bad_sample = repeated("[2", ",1", 8 << 20, "]"), *bad_syntax = repeated("[,", ",1", 8 << 20, "]");
    const char *const *manners[] = {WORDS("Expect:"), WORDS("Expect: 100-continue"),
                                    WORDS("Expect:", "Transfer-Encoding: chunked")};
    for (size_t i = 0; i < COUNT_OF(manners); i++) {
        expect_problem(POST("/fit", bad_sample, .headers = manners[i]), 422, "invalid_value", "/samples/0");
        expect_problem(POST("/fit", bad_syntax, .headers = manners[i]), 400, "malformed_body", NULL);
        expect_problem(POST("/fit?levl=1", bad_sample, .headers = manners[i]), 422, "unknown_field", "/levl");
        expect_problem(POST("/fits", bad_sample, .headers = manners[i]), 404, "not_found", NULL);
    }
    expect_status(POST("/fit", "[1, 0]"), 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_spelling_of_a_sample_gives_one_reply),
        cmocka_unit_test(test_every_spelling_of_the_fields_gives_one_reply),
        cmocka_unit_test(test_a_lone_value_is_a_list_of_one),
        cmocka_unit_test(test_the_content_type_does_not_matter),
        cmocka_unit_test(test_missing_values_are_never_zeros),
        cmocka_unit_test(test_keys_out_of_order_leave_the_order_unknown),
        cmocka_unit_test(test_pretty_changes_only_the_spacing),
        cmocka_unit_test(test_numbers_are_the_shortest_that_read_back),
        cmocka_unit_test(test_refusals_name_the_place_and_the_remedy),
        cmocka_unit_test(test_malformed_json_gives_the_offset),
        cmocka_unit_test(test_text_must_be_utf8_without_controls),
        cmocka_unit_test(test_a_fault_deep_in_a_long_array_has_its_index),
        cmocka_unit_test(test_a_refusal_reaches_a_client_that_is_still_sending),
    };
    return RUN_API_TESTS(tests);
}
