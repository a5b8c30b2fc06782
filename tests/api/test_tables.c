/* Tables as the input of the plain fit and of groups. */
#include "support/tables.h"

#include <string.h>

static const char BY_ARM[] = "/fit?outcome=won&group_by=arm";

TEST(every_json_shape_gives_the_same_groups) {
    static const char *const shapes[] = {
        JSON([
            {"arm": "new", "won": 1}, {"won": 0, "arm": "old"}, {"arm": "new", "won": 0}, {"arm": "old", "won": 0},
            {"arm": "new", "won": 1, "extra": {"any": ["thing"]}}
        ]),
        JSON({"arm": ["new", "old", "new", "old", "new"], "won": [true, false, "No", "0", 1.0]}),
        JSON({"ARM": [["new"], ["old"], ["new"], ["old"], ["new"]], "Won": [1, 0, 0, 0, 1]}),
        JSON({
            "arm": {"0": "new", "2": "old", "3": "new", "5": "old", "9": "new"},
            "won": {"0": 1, "2": 0, "3": 0, "5": 0, "9": 1}
        }),
    };
    const reply *want = POST(BY_ARM, formatted("{\"data\": %s}", shapes[0]));
    expect_like(want, JSON({"groups": [{"name": "new", "successes": 2, "trials": 3}, {"name": "old", "trials": 2}]}),
                0);
    for (size_t i = 1; i < COUNT_OF(shapes); i++)
        expect_same_figures(
            POST("/fit", formatted("{\"data\": %s, \"outcome\": \"won\", \"group_by\": \"arm\"}", shapes[i])), want);
    expect_same_figures(
        POST(
            "/fit",
            JSON(
                {"samples": [1, 0, 0, 0, 1], "group_by": "x1", "data": [["new"], ["old"], ["new"], ["old"], ["new"]]})),
        want);
}

TEST(csv_as_people_save_it_gives_the_same_groups) {
    static const char *const files[] = {
        "arm,won\nnew,1\nold,0\nnew,0\n",
        "\xef\xbb\xbf\"arm\",\"won\"\r\n\"new\",\"1\"\r\n\"old\",\"0\"\r\n\"new\",\"0\"\r\n\"\",\"\"\r\n",
        "arm;cost;won\rnew;1,5;1\rold;2,5;0\rnew;1.234;0",
        "sep=;\narm;won\nnew;1,0\nold;0,0\nnew;0,0\n",
        "arm\twon\nnew\tYes\nold\tNO\nnew\tfalse\n",
        " Arm , WON \n new , TRUE\n\n  \nold, 0 \nnew ,0.0\n,\n",
        "Spring trial\nExported:,2 May\n\narm,won\nnew,1\nold,0\nnew,0\n",
        "Who,What,\narm,won,\nnew,1,\nold,0,\nnew,0,\n",
        ",arm,won\n0,new,1\n1,old,0\n2,new,0\n",
        "note,arm,won,note\n\"a, \"\"b\"\"\nc\",new,1,\n#DIV/0!,old,0,\n6\" pipe,new,0,\n",
    };
    const reply *want = POST(BY_ARM, JSON({"data": {"arm": ["new", "old", "new"], "won": [1, 0, 0]}}));
    expect_status(want, 200);
    for (size_t i = 0; i < COUNT_OF(files); i++) expect_same_figures(POST_CSV(BY_ARM, files[i]), want);
    expect_same_figures(POST(BY_ARM, files[4], .headers = WORDS("Content-Type: text/tab-separated-values")), want);
}

TEST(one_column_is_a_sample) {
    const reply *want = POST("/fit", "[1, 0, null, 1, 1]");
    expect_same_figures(POST("/fit", JSON({"data": [{"y": 1}, {"y": 0}, {}, {"y": 1}, {"y": 1}]})), want);
    expect_same_figures(POST("/fit", JSON({"data": [[1], [0], ["NA"], [1], [1]]})), want);
    expect_same_figures(POST_CSV("/fit", "1\n0\nNA\n1\n\n1\n"), want);
    expect_same_figures(POST_CSV("/fit", "Results\n\nwon\n1\n0\n\"\"\n1\n1\n"), want);
    expect_same_figures(POST_CSV("/fit", ",0\n0,1\n1,0\n2,\n3,1\n4,1\n"), want);
    expect_like(POST_CSV("/loglik?p=0.5", "yes\nno\n"), JSON({"trials": 2, "successes": 1}), 0);
}

TEST(a_first_row_that_could_be_either_needs_header) {
    expect_problem(POST_CSV("/fit", "0\n1\n1\n"), 422, "missing_field", "/header");
    expect_like(POST_CSV("/fit?header=true", "0\n1\n1\n"), JSON({"trials": 2}), 0);
    expect_like(POST_CSV("/fit?header=false", "0\n1\n1\n"), JSON({"trials": 3}), 0);
    expect_problem(POST_CSV("/fit?outcome=1", "0,1\n5,1\n"), 422, "missing_field", "/header");
    expect_like(POST_CSV("/fit?outcome=1&header=true", "0,1\n5,1\n"), JSON({"trials": 1}), 0);
    expect_problem(POST_CSV("/fit?success=won", "lost\nwon\nlost\n"), 422, "missing_field", "/header");
    expect_like(POST_CSV("/fit?success=won&header=false", "lost\nwon\nlost\n"), JSON({"trials": 3, "successes": 1}), 0);
    expect_detail(POST_CSV("/fit?outcome=2024", "2023,2024\n1,0\n"), "header=true");
}

TEST(a_row_of_labels_is_never_taken_for_the_header) {
    expect_like(POST_CSV("/fit?success=left", "fate\n\nstayed\nleft\nleft\n"), JSON({"trials": 3}), 0);
    expect_problem(POST_CSV("/fit?outcome=left&success=left", "id,fate\n1,stayed\n2,left\n3,left\n"), 422,
                   "invalid_value", "/outcome");
    expect_like(POST_CSV("/fit?outcome=won", "Results\nwon\n1\n0\n"), JSON({"trials": 2}), 0);
    expect_detail(POST_CSV("/fit", "Results\nwon\n1\n0\n"), "give its name as outcome");
}

TEST(success_names_one_of_two_labels) {
    static const char data[] = JSON({"data": {"fate": ["left", "stayed", null, "stayed"]}});
    expect_like(POST("/fit?success=left", data), JSON({"successes": 1, "trials": 3, "missing": 1}), 0);
    expect_like(POST("/fit?success=Stayed", data), JSON({"successes": 2}), 0);
    expect_problem(POST("/fit", data), 422, "missing_field", "/success");
    expect_problem(POST("/fit?success=gone", data), 422, "invalid_value", "/success");
    expect_problem(POST("/fit?success=a", JSON({"data": {"y": ["a", "b", "a", "c"]}})), 422, "invalid_value",
                   "/data/y/3");
    expect_like(POST("/fit?success=a", JSON({"data": {"y": ["b", "b"]}})), JSON({"successes": 0, "trials": 2}), 0);
    expect_like(POST("/fit", JSON({"data": {"y": [1, 2, 2]}, "success": 2})), JSON({"successes": 2}), 0);
    expect_like(POST("/fit", JSON({"data": {"y": [true, false, false]}, "success": false})), JSON({"successes": 2}), 0);
    expect_like(POST_CSV("/fit?success=no", "y\nNo\nYES\nno\nyes\nNO\n"), JSON({"successes": 3, "trials": 5}), 0);
}

TEST(trials_column_makes_counts) {
    static const char file[] = "arm,won,of\na,3,10\nb,4,5\na,5,10\nb,2,\n";
    expect_like(POST_CSV("/fit?outcome=won&trials_column=of", file),
                JSON({"successes": 12, "trials": 25, "missing": 1, "diagnostics": {"runs": null, "drift": null}}), 0);
    expect_like(POST_CSV("/fit?outcome=won&trials_column=of&group_by=arm", file),
                JSON({"groups": [{"successes": 8, "trials": 20, "missing": 0}, {"trials": 5, "missing": 1}]}), 0);
    static const struct {
        const char *columns, *pointer;
    } wrong[] = {
        {JSON("y"
              : [1, 7], "n"
              : [5, 6]),
         "/data/y/1"},
        {JSON("y"
              : [0.5], "n"
              : [2]),
         "/data/y/0"},
        {JSON("y"
              : [0], "n"
              : [-1]),
         "/data/n/0"},
        {JSON("y"
              : [0], "n"
              : ["ten"]),
         "/data/n/0"},
        {JSON("y"
              : [0, 0], "n"
              : [9007199254740991, 1]),
         "/data/n/1"},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        expect_problem(POST("/fit?outcome=y&trials_column=n", formatted("{\"data\": {%s}}", wrong[i].columns)), 422,
                       "invalid_value", wrong[i].pointer);
}

TEST(labels_keep_their_spelling) {
    expect_like(POST_CSV(BY_ARM, "arm,won\n007,1\n7,0\n1.10,1\n1.1,0\n9007199254740993,1\n9007199254740992,0\n"), JSON({
                    "groups": [
                        {"name": "007"}, {"name": "7"}, {"name": "1.10"}, {"name": "1.1"}, {"name": "9007199254740993"},
                        {"name": "9007199254740992"}
                    ]
                }),
                0);
    expect_like(POST(BY_ARM, JSON({"data": {"arm": [2, 2.0, true, 0.5], "won": [1, 0, 1, 0]}})),
                JSON({"groups": [{"name": "2", "trials": 2}, {"name": "true"}, {"name": "0.5"}]}), 0);
    expect_problem(POST(BY_ARM, JSON({"data": {"arm": [1, 9007199254740993], "won": [1, 0]}})), 422, "invalid_value",
                   "/data/arm/1");
    expect_like(POST_CSV("/fit?outcome=%C3%A9tat", "x,\u00c9TAT\n5,1\n"), JSON({"successes": 1}), 0);
}

TEST(rows_with_no_group_are_counted_as_missing) {
    const reply *got = POST_CSV(BY_ARM, "arm,won\na,1\n,1\nb,0\nb,\n");
    expect_like(got, JSON({"missing": 2, "groups": [{"trials": 1, "missing": 0}, {"trials": 1, "missing": 1}]}), 0);
    expect_warning(got, "missing_values");
    got = POST_CSV(BY_ARM, "arm,won\nlost,\na,1\nlost,NA\n");
    expect_like(got, JSON({"groups": [{"name": "lost", "trials": 0, "missing": 2}, {"trials": 1}]}), 0);
}

TEST(rows_in_no_known_order_get_no_order_checks) {
    expect_json(POST("/fit", JSON({"data": {"y": {"2": 1, "0": 0, "1": 1}}})), "/diagnostics/runs", "null");
    expect_json(POST("/fit", JSON({"data": {"y": {"0": 1, "4": 0, "7": 1}}})), "/diagnostics/runs/count", "3");
}

TEST(bad_json_tables_are_refused_with_the_cause) {
    static const struct {
        const char *body, *code, *pointer, *says;
    } cases[] = {
        {JSON({"data": {"x": [1], "y": [1]}}), "missing_field", "/outcome", "\"x\", \"y\""},
        {JSON({"data": {"x": [1], "y": [1]}, "outcome": "z"}), "invalid_value", "/outcome", "\"x\", \"y\""},
        {JSON({"data": {"Ab": [1], "aB": [1]}, "outcome": "ab"}), "invalid_value", "/outcome", "letter cases"},
        {JSON({"data": [{"y": 1}, {"y": 2}]}), "invalid_value", "/data/1/y", "row 1 of column \"y\" is 2"},
        {JSON({"data": [[1], ["maybe"]]}), "invalid_value", "/data/1/0", "maybe"},
        {JSON({"data": {"y": {"4": 1, "9": [1, 0]}}}), "invalid_value", "/data/y/9", "array"},
        {JSON({"data": [1, 0]}), "invalid_value", "/data/0", "records"},
        {JSON({"data": "y,1"}), "invalid_value", "/data", "records"},
        {JSON({"data": {"columns": ["y"], "data": [[1], [0]]}}), "invalid_value", "/data/data", "orient"},
        {JSON({"data": []}), "no_data", "/data", "no rows"},
        {JSON({"data": [{}, {}]}), "no_data", "/data", "no values"},
        {JSON({"data": {"y": [null]}}), "no_data", "/data", "missing"},
        {JSON({"data": {"y": [1]}, "group_by": "y"}), "invalid_value", "/group_by", "outcome"},
        {JSON({"data": {"g": [null]}, "samples": [1], "group_by": "g"}), "no_data", "/group_by", "missing"},
        {JSON({"data": {"y": [1]}, "samples": [1], "outcome": "y"}), "invalid_value", "/outcome", "samples"},
        {JSON({"data": {"g": [1]}, "samples": [1, 0], "group_by": "g"}), "invalid_value", "/samples", "length 2"},
        {JSON({"data": {"g": {"5": 1}}, "samples": {"6": 1}}), "invalid_value", "/samples", "row numbers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = POST("/fit", cases[i].body);
        expect_problem(got, 422, cases[i].code, cases[i].pointer);
        expect_detail(got, cases[i].says);
    }
}

TEST(short_rows_are_not_padded_to_a_header_of_many_empty_cells) {
    expect_like(POST_CSV("/fit?outcome=y", "x,y,,,\n1,1\n2,0,\n"), JSON({"trials": 2}), 0);
    const reply *got = POST_CSV("/fit?outcome=y", repeated("x,y", ",", 998, "\n1,1\n2,0\n"));
    expect_problem(got, 400, "malformed_body", NULL);
    expect_detail(got, "line 2 has 2 cells, but the header has 1000");
    expect_like(POST_CSV("/fit?outcome=y", "\"x\"\t\"y\"\n\"1\"\t5\t1\n\"2\"\t6\t0\n"),
                JSON({"trials": 2, "successes": 1}), 0);
}

TEST(bad_csv_is_refused_with_the_line) {
    static const struct {
        const char *file;
        long status;
        const char *code, *line, *says;
    } cases[] = {
        {"Title\n\narm,won\na,1\n\nb,maybe\n", 422, "invalid_value", "6", "line 6 of column \"won\" is \"maybe\""},
        {"arm,won\n\na,1\n\nb,0\n\nb,2\n\na,1\na,1\n", 422, "invalid_value", "7", "line 7"},
        {"arm,won\na,1\nb\n", 400, "malformed_body", "3", "1 cell"},
        {"arm,won\na,1\nb,c,0\n", 400, "malformed_body", "3", "3 cells"},
        {"arm,won\n\"a,1\nb,0\n", 400, "malformed_body", "2", "quote"},
        {"arm,won\nM\xfcnster,1\n", 400, "malformed_body", "2", "UTF-8"},
        {"arm,won\na,1\nb,0\nTotal,1\n", 422, "invalid_value", "4", "totals"},
        {"arm,won,won\na,1,0\n", 422, "invalid_value", NULL, "two columns"},
        {"arm,wona,1b,0", 422, "no_data", NULL, "--data-binary"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = POST_CSV(BY_ARM, cases[i].file);
        expect_problem(got, cases[i].status, cases[i].code, NULL);
        expect_json(got, "/line", cases[i].line);
        expect_detail(got, cases[i].says);
    }
    expect_detail(POST_CSV("/fit", "y\0\n\0001\0\n\0", .length = 8), "UTF-16");
    expect_detail(POST("/fit", "arm,won\na,1\n"), "Content-Type: text/csv");
}

static const char *one_row_a_group(size_t groups) {
    const char *text = repeated("arm,won\n", "0000000,1\n", groups, "");
    char *row = (char *)text + strlen("arm,won\n");
    for (size_t i = 0; i < groups; i++, row += strlen("0000000,1\n"))
        for (size_t rest = i, digit = 6; rest > 0; rest /= 10) row[digit--] = (char)('0' + rest % 10);
    return text;
}

TEST(limits_apply_only_to_columns_in_use) {
    const char *file = one_row_a_group(100001);
    expect_problem(POST_CSV(BY_ARM, file), 413, "too_large", "/group_by");
    expect_like(POST_CSV("/fit?outcome=won", file), JSON({"trials": 100001}), 0);
    const char *body = repeated("{\"data\": [{\"won\": 1, \"arm\": \"", "a", 1025, "\"}]}");
    expect_problem(POST(BY_ARM, body), 413, "too_large", "/data/0/arm");
    expect_like(POST("/fit?outcome=won", body), JSON({"trials": 1}), 0);
}

TEST(a_row_may_have_100000_cells) {
    static const char path[] = "/fit?outcome=x100000";
    expect_like(POST_CSV(path, repeated("", "0,", 99999, "1")), JSON({"successes": 1}), 0);
    expect_problem(POST_CSV(path, repeated("", "0,", 100000, "1")), 413, "too_large", NULL);
    expect_like(POST(path, repeated("{\"data\": [[", "0,", 99999, "1]]}")), JSON({"successes": 1}), 0);
    expect_problem(POST(path, repeated("{\"data\": [[", "0,", 100000, "1]]}")), 413, "too_large", "/data");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_json_shape_gives_the_same_groups),
        cmocka_unit_test(csv_as_people_save_it_gives_the_same_groups),
        cmocka_unit_test(one_column_is_a_sample),
        cmocka_unit_test(a_first_row_that_could_be_either_needs_header),
        cmocka_unit_test(a_row_of_labels_is_never_taken_for_the_header),
        cmocka_unit_test(success_names_one_of_two_labels),
        cmocka_unit_test(trials_column_makes_counts),
        cmocka_unit_test(labels_keep_their_spelling),
        cmocka_unit_test(rows_with_no_group_are_counted_as_missing),
        cmocka_unit_test(rows_in_no_known_order_get_no_order_checks),
        cmocka_unit_test(bad_json_tables_are_refused_with_the_cause),
        cmocka_unit_test(short_rows_are_not_padded_to_a_header_of_many_empty_cells),
        cmocka_unit_test(bad_csv_is_refused_with_the_line),
        cmocka_unit_test(limits_apply_only_to_columns_in_use),
        cmocka_unit_test(a_row_may_have_100000_cells),
    };
    return RUN_API_TESTS(tests);
}
