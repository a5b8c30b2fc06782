/* /fit with groups and pairs. Expected values are from SciPy, statsmodels, or mpmath by the definitions. */
#include "support/client.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TRIAL JSON({"groups": {"control": {"successes": 48, "trials": 80}, "treated": {"successes": 56, "trials": 70}}})
#define TABLE JSON({"data": {"arm": ["a", "b", "a", "b"], "y": [1, 0, 1, 1]}, "outcome": "y", "group_by": "arm"})
#define PAIRS JSON({"pairs": {"both": 53, "first_only": 16, "second_only": 8, "neither": 9}})
#define ARMS                                                                                                           \
    JSON({                                                                                                             \
        "groups": {                                                                                                    \
            "b": {"successes": 130, "trials": 1000},                                                                   \
            "a": {"successes": 100, "trials": 1000},                                                                   \
            "c": {"successes": 150, "trials": 1100},                                                                   \
            "d": {"successes": 95, "trials": 900}                                                                      \
        }                                                                                                              \
    })
#define WITH_EMPTY JSON({"groups": {"a": [1, 0, 0], "b": [], "c": [1, 1, 0]}})

TEST(the_first_of_two_groups_is_the_baseline) {
    const reply *got = POST("/fit?method=wilson", TRIAL);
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
    expect_number(POST("/fit?method=wilson&baseline=treated", TRIAL), "/comparisons/0/difference/upper",
                  -0.0528297132458446, 1e-12);
}

TEST(a_group_is_fitted_as_it_would_be_alone) {
    const char *path = "/fit?method=wilson&level=0.9&p0=0.3";
    const cJSON *alone = POST(path, "[1, 0, null, 1, 1, 0]")->json, *member;
    const cJSON *group = json_at(POST(path, JSON({"groups": {"a": [0, 1], "b": [1, 0, null, 1, 1, 0]}})), "/groups/1");
    assert_non_null(cJSON_GetObjectItemCaseSensitive(group, "test"));
    cJSON_ArrayForEach (member, cJSON_GetObjectItemCaseSensitive(alone, "test"))
        assert_true(
            cJSON_Compare(member, cJSON_GetObjectItem(cJSON_GetObjectItem(group, "test"), member->string), true));
    cJSON_ArrayForEach (member, group) {
        if (strcmp(member->string, "name") == 0 || strcmp(member->string, "test") == 0) continue;
        assert_true(cJSON_Compare(member, cJSON_GetObjectItemCaseSensitive(alone, member->string), true));
    }
}

TEST(one_side_needs_a_named_baseline) {
    expect_problem(POST("/fit?alternative=greater", TRIAL), 422, "missing_field", "/baseline");
    expect_like(POST("/fit?method=wilson&alternative=greater&baseline=control&level=0.975", TRIAL), JSON({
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
    expect_like(POST("/fit", ARMS), JSON({
                    "baseline": null,
                    "comparisons": [],
                    "homogeneity": {"statistic": 9.32716489267441, "df": 3, "p_value": 0.025242933635625076}
                }),
                1e-12);
    expect_like(POST("/fit?method=wilson&baseline=a", ARMS), JSON({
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
                    "warnings": [{"code": "boundary"}]
                }),
                0);
    assert_non_null(strstr(text_at(got, "/warnings/0/message"), "groups \"対照\", "));
}

TEST(paired_arrays_leave_out_pairs_with_a_gap) {
    const reply *got =
        POST("/fit?method=wilson",
             JSON({"groups": {"old": [1, 0, 0, 1, null, 0], "new": [1, 1, 1, 0, 1, 0]}, "paired": true}));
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
        POST("/fit?method=wilson", PAIRS), JSON({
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
    expect_number(POST("/fit?method=wilson&baseline=second", PAIRS), "/comparisons/0/difference/upper",
                  0.20691077062200108, 1e-12);
}

TEST(a_table_gives_the_same_as_its_groups) {
    expect_like(POST("/fit", TABLE), POST("/fit", JSON({"groups": {"a": [1, 1], "b": [0, 1]}}))->text, 0);
}

TEST(a_group_of_several_columns_lists_its_labels) {
    const reply *got =
        POST("/fit?outcome=y&group_by=arm,os", JSON({"data": {"arm": ["a", "a"], "os": ["p", "q"], "y": [1, 0]}}));
    expect_like(got, JSON({"groups": [{"name": "a / p", "labels": ["a", "p"]}, {"labels": ["a", "q"]}]}), 0);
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

TEST(bad_input_is_refused_by_name) {
    static const struct {
        const char *query, *body, *code, *pointer, *says;
    } cases[] = {
        {"baseline=placebo", TRIAL, "invalid_value", "/baseline", "\"control\", \"treated\""},
        {"method=fisher", TRIAL, "invalid_value", "/method", "wilson"},
        {"", JSON({"groups": {"a": [1], "a": [0]}}), "invalid_value", "/groups/a", "\"a\""},
        {"", JSON({"groups": {}}), "no_data", "/groups", "empty"},
        {"baseline=b/c", JSON({"groups": {"a": [1], "b/c": []}}), "no_data", "/groups/b~1c", "\"b/c\""},
        {"baseline=b", JSON({"groups": {"a": [1], "b": [null]}}), "no_data", "/groups/b", "missing"},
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
        {"baseline=b", WITH_EMPTY, "no_data", "/groups/b", "no trials"},
        {"", JSON({"groups": {"a": [], "b": [], "c": []}}), "no_data", "/groups/a", "no trials"},
        {"margin=-5", TRIAL, "invalid_value", "/margin", "above -1 and below 1"},
        {"margin=0.1", ARMS, "missing_field", "/baseline", "margin"},
        {"margin=0.1", JSON({"groups": {"a": [1]}}), "invalid_value", "/margin", "p0"},
        {"compare=all&baseline=a", ARMS, "invalid_value", "/compare", "leave out"},
        {"compare=all&alternative=less", ARMS, "invalid_value", "/compare", "name a baseline"},
        {"prior=0,1", TRIAL, "invalid_value", "/prior/alpha", "from 1e-12 to 1e+15"},
        {"prior=1,-1", TRIAL, "invalid_value", "/prior/beta", "-1"},
        {"prior=1,1", PAIRS, "invalid_value", "/prior", "independent"},
        {"allocation=first:1,second:1", PAIRS, "invalid_value", "/allocation", "pairs"},
        {"allocation=control:1", TRIAL, "invalid_value", "/allocation", "leaves out the group \"treated\""},
        {"allocation=control:1,test:1", TRIAL, "invalid_value", "/allocation/test", "\"control\", \"treated\""},
        {"allocation=control:1,treated:0", TRIAL, "invalid_value", "/allocation/treated", "above 0"},
        {"allocation=control:1,treated:half", TRIAL, "invalid_value", "/allocation/treated", "\"half\""},
        {"allocation=control:1,control:1", TRIAL, "invalid_value", "/allocation/control", "twice"},
        {"allocation=control:1,treated:1e20", TRIAL, "invalid_value", "/allocation", "same units"},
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

TEST(the_default_comparison_is_melded) {
    expect_like(POST("/fit", TRIAL), JSON({
                    "comparisons": [{
                        "method": "melded",
                        "difference": {"lower": 0.04012453781, "upper": 0.3486108452},
                        "ratio": {"lower": 1.059134935, "upper": 1.698512755},
                        "odds_ratio": {"estimate": 2.666666667, "lower": 1.210649952, "upper": 6.11243015},
                        "p_value": 0.01264942226,
                        "p_value_exact": 0.01252112975
                    }]
                }),
                1e-8);
    expect_like(GET("/fit?pairs=50,0,4,46"), JSON({
                    "comparisons": [{
                        "method": "melded",
                        "difference": {"lower": -0.009121055808, "upper": 0.09925715671},
                        "ratio": null,
                        "odds_ratio": null,
                        "p_value": 0.125
                    }]
                }),
                1e-8);
}

TEST(of_two_groups_in_a_table_the_first_by_name_is_the_baseline) {
    const char *rows =
        JSON({"data": {"arm": ["b", "a", "a", "b"], "y": [1, 0, 1, 1]}, "outcome": "y", "group_by": "arm"});
    expect_like(POST("/fit", rows), JSON({
                    "baseline": "a",
                    "groups": [{"name": "b"}, {"name": "a"}],
                    "comparisons": [{"difference": {"estimate": 0.5}}]
                }),
                0);
    expect_json(POST("/fit", JSON({"groups": {"b": [1, 1], "a": [0, 1]}})), "/baseline", "\"b\"");
    const char *doses = JSON({"data": {"dose": [10, 5], "y": [1, 0]}, "outcome": "y", "group_by": "dose"});
    expect_json(POST("/fit", doses), "/baseline", "\"5\"");
}

TEST(an_empty_group_among_three_is_in_no_test) {
    const reply *got = POST("/fit?baseline=a&p0=0.5", WITH_EMPTY);
    expect_like(got, JSON({
                    "groups": [{}, {"trials": 0, "p_hat": null, "interval": null, "test": null}, {}],
                    "homogeneity": {"df": 1},
                    "comparisons": [{"group": "c"}]
                }),
                1e-9);
    expect_warning(got, "empty_group");
    expect_like(
        POST("/fit?compare=all&paired=true", JSON({"groups": {"a": [1, 0], "b": [null, null], "c": [1, null]}})), JSON({
            "groups": [{"trials": 1}, {"missing": 2}, {"trials": 1}],
            "comparisons": [{"group": "c", "baseline": "a"}]
        }),
        0);
}

TEST(a_margin_moves_the_test_and_not_the_intervals) {
    const reply *got = POST("/fit?margin=0.04012453781", TRIAL);
    expect_like(
        got, JSON({
            "margin": 0.04012453781,
            "comparisons":
                [{"difference": {"lower": 0.04012453781}, "p_value": 0.05, "p_value_holm": 0.05, "p_value_exact": null}]
        }),
        1e-8);
    expect_number(POST("/fit?method=wilson&margin=0.33817294001586834", TRIAL), "/comparisons/0/p_value", 0.05, 1e-10);
    expect_number(POST("/fit?method=wilson&margin=-0.20691077062200108&alternative=greater", PAIRS),
                  "/comparisons/0/p_value", 0.025, 1e-10);
    expect_same(POST("/fit?margin=0&compare=baseline", TRIAL), POST("/fit", TRIAL));
}

TEST(all_pairs_are_compared_and_adjusted_together) {
    expect_like(POST("/fit?compare=all", ARMS), JSON({
                    "baseline": null,
                    "comparisons": [
                        {"group": "a", "baseline": "b", "p_value_holm": 0.2095227419, "p_value_fdr": 0.08488310892},
                        {"group": "c", "baseline": "b", "p_value_holm": 1.0, "p_value_fdr": 0.7462627322},
                        {"group": "d", "baseline": "b", "p_value_holm": 0.3439961415, "p_value_fdr": 0.1719980707},
                        {"group": "c", "baseline": "a", "p_value_holm": 0.07238455205, "p_value_fdr": 0.07238455205},
                        {"group": "d", "baseline": "a", "p_value_holm": 1.0, "p_value_fdr": 0.7462627322},
                        {"group": "d", "baseline": "c", "p_value_holm": 0.2095227419, "p_value_fdr": 0.08488310892}
                    ]
                }),
                1e-9);
    assert_int_equal(length_at(POST("/fit?compare=all", many_groups(200, 0, 5, 10)), "/comparisons"), 19900);
    expect_problem(POST("/fit?compare=all", many_groups(201, 0, 5, 10)), 422, "invalid_value", "/compare");
}

TEST(all_pairs_of_paired_arrays_keep_what_any_two_share) {
    expect_like(POST("/fit?compare=all&paired=true",
                     JSON({"groups": {"a": [1, 0, null, 1], "b": [0, null, 1, null], "c": [1, 1, 0, null]}})),
                JSON({
                    "groups": [{"trials": 2, "missing": 2}, {"trials": 2}, {"trials": 3}],
                    "comparisons": [
                        {"group": "b", "pairs": {"both": 0, "first_only": 1, "second_only": 0}},
                        {"group": "c", "pairs": {"both": 1, "first_only": 0, "second_only": 1}},
                        {"group": "c", "baseline": "b", "pairs": {"both": 0, "first_only": 1, "second_only": 1}}
                    ]
                }),
                0);
}

TEST(sizes_are_tested_against_the_allocation) {
    const reply *even = POST("/fit?allocation=control:50,treated:50", TRIAL);
    expect_number(even, "/allocation/p_value", erfc(sqrt(1 / 3.0)), 1e-12); /* chi-squared is 2/3 */
    expect_no_warning(even, "sample_ratio");
    expect_warning(POST("/fit?allocation=control:0.3,treated:0.7", TRIAL), "sample_ratio");
    expect_json(POST("/fit", TRIAL), "/allocation", NULL);
    const reply *watched = POST("/fit?allocation=control:0.4,treated:0.6&method=anytime", TRIAL);
    expect_warning(POST("/fit?allocation=control:0.4,treated:0.6", TRIAL), "sample_ratio");
    expect_no_warning(watched, "sample_ratio");
}

TEST(a_prior_adds_posteriors) {
    expect_like(POST("/fit?prior=1,1", TRIAL), JSON({
                    "groups": [
                        {"posterior": {"alpha": 49, "beta": 33, "probability_best": 0.004070461023}},
                        {"posterior": {"probability_best": 0.995929539}}
                    ],
                    "comparisons": [{
                        "posterior": {
                            "probability_greater": 0.995929539,
                            "expected_loss": 9.530155681e-05,
                            "difference": {"lower": 0.05136850822, "upper": 0.3327861085}
                        }
                    }]
                }),
                1e-8);
    const reply *alone = GET("/fit?successes=1&trials=1&prior=1,1"); /* Beta(2, 1), whose quantiles are square roots */
    expect_number(alone, "/posterior/mean", 2 / 3.0, 1e-15);
    expect_number(alone, "/posterior/lower", sqrt(0.025), 1e-12);
    expect_number(alone, "/posterior/upper", sqrt(0.975), 1e-12);
    expect_json(alone, "/posterior/probability_best", NULL);
}

TEST(the_exact_test_is_given_at_any_counts) {
    const reply *got = POST("/fit?baseline=0", many_groups(400, 10000000000000, 400, 2e13));
    expect_number(got, "/comparisons/398/p_value_exact", erfc((399 / 2.0 - 0.5) / sqrt(2e13 / 4)), 1e-8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_of_two_groups_is_the_baseline),
        cmocka_unit_test(a_group_is_fitted_as_it_would_be_alone),
        cmocka_unit_test(one_side_needs_a_named_baseline),
        cmocka_unit_test(more_groups_are_compared_only_with_a_named_baseline),
        cmocka_unit_test(groups_without_events_are_ordinary_and_each_warning_comes_once),
        cmocka_unit_test(paired_arrays_leave_out_pairs_with_a_gap),
        cmocka_unit_test(long_paired_arrays_keep_their_places),
        cmocka_unit_test(pairs_come_as_counts_too),
        cmocka_unit_test(a_table_gives_the_same_as_its_groups),
        cmocka_unit_test(a_group_of_several_columns_lists_its_labels),
        cmocka_unit_test(a_reply_of_many_pieces_is_whole),
        cmocka_unit_test(bad_input_is_refused_by_name),
        cmocka_unit_test(the_default_comparison_is_melded),
        cmocka_unit_test(of_two_groups_in_a_table_the_first_by_name_is_the_baseline),
        cmocka_unit_test(an_empty_group_among_three_is_in_no_test),
        cmocka_unit_test(a_margin_moves_the_test_and_not_the_intervals),
        cmocka_unit_test(all_pairs_are_compared_and_adjusted_together),
        cmocka_unit_test(all_pairs_of_paired_arrays_keep_what_any_two_share),
        cmocka_unit_test(sizes_are_tested_against_the_allocation),
        cmocka_unit_test(a_prior_adds_posteriors),
        cmocka_unit_test(the_exact_test_is_given_at_any_counts),
    };
    return RUN_API_TESTS(tests);
}
