/* /fit with groups and pairs. Expected values are from SciPy, statsmodels, or mpmath by the definitions. */
#include "support/client.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRIAL JSON({"groups": {"control": {"successes": 48, "trials": 80}, "treated": {"successes": 56, "trials": 70}}})
#define TABLE JSON({"data": {"arm": ["a", "b", "a", "b"], "y": [1, 0, 1, 1]}, "outcome": "y", "group_by": "arm"})
#define PAIRS JSON({"pairs": {"both": 53, "first_only": 16, "second_only": 8, "neither": 9}})

TEST(the_first_of_two_groups_is_the_baseline) {
    const reply *got = POST("/fit", TRIAL);
    expect_like(got, JSON({
                    "baseline": "control",
                    "paired": false,
                    "homogeneity": {"df": 1},
                    "comparisons": [{
                        "group": "treated",
                        "baseline": "control",
                        "method": "miettinen-nurminen",
                        "difference": {"estimate": 0.2, "lower": 0.0528297132458446, "upper": 0.33817294001586834},
                        "ratio": {"lower": 1.0790471195344267, "upper": 1.6721453590897677},
                        "p_value": 0.008258287929380785,
                        "p_value_holm": 0.008258287929380785,
                        "p_value_exact": 0.012521129749209152
                    }]
                }),
                1e-12);
    expect_number(got, "/comparisons/0/log_p_value", log(0.008258287929380785), 1e-12);
    expect_number(got, "/comparisons/0/log_p_value_holm", log(0.008258287929380785), 1e-12);
    expect_number(got, "/comparisons/0/log_p_value_exact", log(0.012521129749209152), 1e-12);
    expect_no_warning(got, "small_expected_counts");
    expect_number(POST("/fit?baseline=treated", TRIAL), "/comparisons/0/difference/upper", -0.0528297132458446, 1e-12);
}

TEST(a_group_is_fitted_as_it_would_be_alone) {
    const char *path = "/fit?method=wilson&level=0.9&p0=0.3";
    const cJSON *alone = POST(path, "[1, 0, null, 1, 1, 0]")->json, *member;
    const cJSON *group = json_at(POST(path, JSON({"groups": {"a": [0, 1], "b": [1, 0, null, 1, 1, 0]}})), "/groups/1");
    assert_non_null(cJSON_GetObjectItemCaseSensitive(group, "test"));
    cJSON_ArrayForEach (member, group) {
        if (strcmp(member->string, "name") == 0) continue;
        assert_true(cJSON_Compare(member, cJSON_GetObjectItemCaseSensitive(alone, member->string), true));
    }
}

TEST(one_side_needs_a_named_baseline) {
    expect_problem(POST("/fit?alternative=greater", TRIAL), 422, "missing_field", "/baseline");
    expect_like(POST("/fit?alternative=greater&baseline=control&level=0.975", TRIAL), JSON({
                    "comparisons": [{
                        "difference": {"lower": 0.0528297132458446, "upper": 1},
                        "ratio": {"upper": "Infinity"},
                        "p_value": 0.004129143964690387,
                        "p_value_exact": 0.006324711129898369
                    }]
                }),
                1e-12);
}

TEST(more_groups_are_compared_only_with_a_named_baseline) {
    const char *arms = JSON({
        "groups": {
            "b": {"successes": 130, "trials": 1000},
            "a": {"successes": 100, "trials": 1000},
            "c": {"successes": 150, "trials": 1100},
            "d": {"successes": 95, "trials": 900}
        }
    });
    expect_like(POST("/fit", arms), JSON({
                    "baseline": null,
                    "comparisons": [],
                    "homogeneity": {"statistic": 9.32716489267441, "df": 3, "p_value": 0.025242933635625076}
                }),
                1e-12);
    expect_like(POST("/fit?baseline=a", arms), JSON({
                    "comparisons": [
                        {"group": "b", "p_value": 0.03553445913704038, "p_value_holm": 0.07106891827408077},
                        {"group": "c", "p_value": 0.010190561756250015, "p_value_holm": 0.030571685268750044},
                        {"group": "d", "p_value": 0.69039457566971, "p_value_holm": 0.69039457566971}
                    ]
                }),
                1e-12);
    expect_like(POST("/fit?baseline=a", JSON({"groups": {"a": [1, 0]}})),
                JSON({"homogeneity": null, "comparisons": []}), 0);
}

TEST(groups_without_events_are_ordinary_and_each_warning_comes_once) {
    const reply *got = POST("/fit", JSON({"groups": {"対照": [0, 0, 0], "\"é\"\n": [0, 0]}}));
    expect_like(got, JSON({
                    "comparisons": [{
                        "group": "\"é\"\n",
                        "baseline": "対照",
                        "p_value": 1,
                        "p_value_exact": 1,
                        "ratio": {"estimate": null, "lower": 0, "upper": "Infinity"}
                    }],
                    "warnings": [{"code": "boundary"}, {"code": "small_expected_counts"}]
                }),
                0);
    assert_non_null(strstr(text_at(got, "/warnings/0/message"), "groups \"対照\", "));
}

TEST(a_sum_that_is_too_long_is_left_out_with_a_warning) {
    const reply *got = POST(
        "/fit", JSON({
            "groups": {"a": {"successes": 4e15, "trials": 9e15}, "b": {"successes": 4000000010000000, "trials": 9e15}}
        }));
    expect_like(got, JSON({"comparisons": [{"p_value_exact": null, "log_p_value_exact": null}]}), 0);
    expect_number(got, "/comparisons/0/difference/estimate", 1e7 / 9e15, 1e-15);
    expect_warning(got, "exact_test_skipped");
}

TEST(anytime_has_bounds_and_no_tests) {
    const reply *got =
        POST("/fit?method=anytime",
             JSON({"groups": {"a": {"successes": 200, "trials": 1000}, "b": {"successes": 300, "trials": 1000}}}));
    expect_like(got, JSON({
                    "homogeneity": null,
                    "comparisons": [{
                        "method": "anytime",
                        "difference": {"lower": -0.0027244928960927155, "upper": 0.2007582039087175},
                        "p_value": null,
                        "p_value_holm": null,
                        "p_value_exact": null
                    }]
                }),
                1e-12);
    expect_no_warning(got, "exact_test_skipped");
    expect_like(POST("/fit?method=anytime", PAIRS), JSON({"comparisons": [{"method": "anytime", "p_value": null}]}), 0);
}

TEST(paired_arrays_leave_out_pairs_with_a_gap) {
    const reply *got =
        POST("/fit", JSON({"groups": {"old": [1, 0, 0, 1, null, 0], "new": [1, 1, 1, 0, 1, 0]}, "paired": true}));
    expect_like(
        got, JSON({
            "paired": true,
            "groups": [{"successes": 2, "trials": 5, "missing": 1}, {"successes": 3, "trials": 5, "missing": 1}],
            "homogeneity": null,
            "comparisons": [{
                "method": "tango",
                "ratio": null,
                "pairs": {"both": 1, "first_only": 1, "second_only": 2, "neither": 1},
                "difference": {"estimate": 0.2, "lower": -0.4446224156157794, "upper": 0.697052574323159}
            }]
        }),
        1e-12);
    expect_warning(got, "missing_values");
}

TEST(long_paired_arrays_keep_their_places) {
    const char *body =
        formatted("{\"groups\": {\"a\": %s, \"b\": %s, \"c\": %s}}", repeated("[", "1,0,null,", 4000, "1]"),
                  repeated("[", "1,1,0,0,", 3000, "0]"), repeated("[", "1,", 12000, "null]"));
    expect_like(
        POST("/fit?paired=true&baseline=b", body), JSON({
            "groups": [{"trials": 8001}, {"trials": 12001}, {"trials": 12000}],
            "comparisons": [
                {"group": "a", "pairs": {"both": 2000, "first_only": 2000, "second_only": 2001, "neither": 2000}},
                {"group": "c", "pairs": {"both": 6000, "first_only": 0, "second_only": 6000, "neither": 0}}
            ]
        }),
        0);
}

TEST(pairs_come_as_counts_too) {
    expect_like(
        POST("/fit", PAIRS), JSON({
            "groups":
                [{"name": "first", "successes": 69, "trials": 86}, {"name": "second", "successes": 61, "trials": 86}],
            "comparisons": [{
                "difference": {"lower": -0.20691077062200108, "upper": 0.01965892271905073},
                "p_value": 0.10247043485974942,
                "p_value_exact": 0.15158963203430176
            }]
        }),
        1e-12);
    expect_same(GET("/fit?pairs=53,16,8,9"), POST("/fit", PAIRS));
    expect_number(POST("/fit?alternative=less", PAIRS), "/comparisons/0/p_value_exact", 0.15158963203430176 / 2, 1e-12);
    expect_number(POST("/fit?baseline=second", PAIRS), "/comparisons/0/difference/upper", 0.20691077062200108, 1e-12);
}

TEST(a_table_gives_the_same_as_its_groups) {
    expect_same(POST("/fit", TABLE), POST("/fit", JSON({"groups": {"a": [1, 1], "b": [0, 1]}})));
}

/* Groups "0", "1"..., the i-th with `least` + i % `spread` successes. */
static const char *many_groups(size_t count, uint64_t least, uint64_t spread, double trials) {
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    assert_non_null(stream);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%c\"%zu\": {\"successes\": %ju, \"trials\": %g}", i ? ',' : '{', i,
                (uintmax_t)(least + i % spread), trials);
    fclose(stream);
    const char *body = formatted("{\"groups\": %s}}", text);
    free(text);
    return body;
}

TEST(a_reply_of_many_pieces_is_whole) {
    const reply *got = POST("/fit?baseline=250", many_groups(500, 0, 50, 100));
    assert_int_equal(length_at(got, "/groups"), 500);
    assert_int_equal(length_at(got, "/comparisons"), 499);
    expect_json(got, "/comparisons/249/group", "\"249\"");
    expect_json(got, "/comparisons/250/group", "\"251\"");
    expect_number(got, "/comparisons/498/difference/estimate", 0.49, 1e-15);
    assert_non_null(strstr(text_at(got, "/warnings/0/message"), "\"150\", \"200\" and 5 more"));
}

TEST(long_sums_share_one_allowance) {
    const reply *got = POST("/fit?baseline=0", many_groups(400, 10000000000000, 400, 2e13));
    expect_json(got, "/comparisons/398/p_value_exact", "null");
    expect_warning(got, "exact_test_skipped");
    expect_no_warning(POST("/fit", many_groups(2, 10000000000000, 400, 2e13)), "exact_test_skipped");
}

TEST(bad_input_is_refused_by_name) {
    static const struct {
        const char *query, *body, *code, *pointer, *says;
    } cases[] = {
        {"baseline=placebo", TRIAL, "invalid_value", "/baseline", "\"control\", \"treated\""},
        {"method=fisher", TRIAL, "invalid_value", "/method", "wilson"},
        {"", JSON({"groups": {"a": [1], "a": [0]}}), "invalid_value", "/groups/a", "\"a\""},
        {"", JSON({"groups": {}}), "no_data", "/groups", "empty"},
        {"", JSON({"groups": {"a": [1], "b/c": []}}), "no_data", "/groups/b~1c", "\"b/c\""},
        {"", JSON({"groups": {"a": [1], "b": [null]}}), "no_data", "/groups/b", "missing"},
        {"paired=true", JSON({"groups": {"a": [1, 0], "b": [1]}}), "invalid_value", "/groups/b", "length 2"},
        {"paired=true", TRIAL, "invalid_value", "/groups/control", "send arrays"},
        {"paired=true", JSON({"groups": {"a": [1, null], "b": [null, 0]}}), "no_data", "/groups/b", "in both"},
        {"paired=true", JSON({"groups": {"a": {"1": 1, "2": 0}, "b": {"1": 1, "3": 0}}}), "invalid_value", "/groups/b",
         "row numbers"},
        {"paired=true", JSON({"groups": {"a": [1, 0], "b": {"2": 1, "1": 0}}}), "invalid_value", "/groups/b", "order"},
        {"paired=true", TABLE, "invalid_value", "/paired", "group_by"},
        {"", JSON({"groups": {"a": [48, 80]}}), "invalid_value", "/groups/a/0", "successes"},
        {"", JSON({"groups": {"a": [{"successes": 1, "trials": 2}]}}), "invalid_value", "/groups/a/0", "no array"},
        {"", JSON({"groups": {"a": {"successes": [1, 2], "trials": 2}}}), "invalid_value", "/groups/a/successes",
         "several"},
        {"", JSON({"pairs": [570, 86, 150, 794]}), "invalid_value", "/pairs", "first_only"},
        {"baseline=old", PAIRS, "invalid_value", "/baseline", "\"first\", \"second\""},
        {"", JSON({"pairs": {"both": 0, "first_only": 0, "second_only": 0, "neither": 0}}), "no_data", "/pairs",
         "all 0"},
        {"", JSON({"pairs": {"both": 9e15, "first_only": 0, "second_only": 0, "neither": 9e15}}), "invalid_value",
         "/pairs", "2^53 - 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = POST(formatted("/fit?%s", cases[i].query), cases[i].body);
        expect_problem(got, 422, cases[i].code, cases[i].pointer);
        expect_detail(got, cases[i].says);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_of_two_groups_is_the_baseline),
        cmocka_unit_test(a_group_is_fitted_as_it_would_be_alone),
        cmocka_unit_test(one_side_needs_a_named_baseline),
        cmocka_unit_test(more_groups_are_compared_only_with_a_named_baseline),
        cmocka_unit_test(groups_without_events_are_ordinary_and_each_warning_comes_once),
        cmocka_unit_test(a_sum_that_is_too_long_is_left_out_with_a_warning),
        cmocka_unit_test(anytime_has_bounds_and_no_tests),
        cmocka_unit_test(paired_arrays_leave_out_pairs_with_a_gap),
        cmocka_unit_test(long_paired_arrays_keep_their_places),
        cmocka_unit_test(pairs_come_as_counts_too),
        cmocka_unit_test(a_table_gives_the_same_as_its_groups),
        cmocka_unit_test(a_reply_of_many_pieces_is_whole),
        cmocka_unit_test(long_sums_share_one_allowance),
        cmocka_unit_test(bad_input_is_refused_by_name),
    };
    return RUN_API_TESTS(tests);
}
