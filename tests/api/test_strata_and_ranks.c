/* /fit with strata, `allocation` within them, empty groups, `compare=rest` and `rank`. Expected values are from
 * tests/reference/strata.py. */
#include "support/client.h"

#include <stdlib.h>
#include <string.h>

#define CSV(query, text)                                                                                               \
    POST(formatted("/fit?outcome=x&trials_column=n&group_by=arm&%s", query), text,                                     \
         .headers = WORDS("Content-Type: text/csv"))

#define HEAD "site,arm,x,n\n"
#define SITES HEAD "p,a,5,40\np,b,12,40\nq,a,41,80\nq,b,30,50\nr,a,2,9\nr,b,3,3\ns,a,9,60\ns,b,8,100\nt,b,4,6\n"
#define FOUR HEAD "p,d,500,1000\np,b,700,1000\np,a,800,1000\np,c,690,1000\n"
#define ONE_EMPTY HEAD "p,a,0,0\np,b,3,40\n"

static void expect_same_at(const reply *got, const reply *want, const char *pointer) {
    assert_non_null(json_at(want, pointer));
    if (!cJSON_Compare(json_at(got, pointer), json_at(want, pointer), true))
        fail_msg("%s differs between %s and %s", pointer, got->text, want->text);
}

TEST(the_pooled_bounds_invert_the_test_at_any_margin) {
    const reply *got = CSV("strata=site", SITES);
    expect_like(got, JSON({
                    "comparisons": [{
                        "difference": {"lower": -0.02604505979500118, "upper": 0.14321358132109127},
                        "p_value": 0.17276971253088413,
                        "p_value_cmh": 0.17338947553942285,
                        "trials": 382
                    }]
                }),
                1e-10);
    expect_no_warning(got, "unmatched_strata");
    got = CSV("strata=site&baseline=a&alternative=less&margin=0.14321358132109127", SITES);
    expect_number(got, "/comparisons/0/p_value", 0.025, 1e-10);
    expect_number(got, "/comparisons/0/difference/lower", -1, 0);
}

TEST(strata_too_small_for_heterogeneity_give_it_no_p_value) {
    expect_like(CSV("strata=site", HEAD "p,a,0,2\np,b,2,2\nq,a,2,2\nq,b,0,2\n"),
                JSON({"comparisons": [{"heterogeneity": {"statistic": 8, "p_value": null}}]}), 1e-12);
}

TEST(strata_that_leave_out_many_trials_are_pointed_out) {
    const reply *got = CSV("strata=site", HEAD "p,a,10,100\np,b,15,100\nq,a,30,300\n");
    expect_number(got, "/comparisons/0/trials", 200, 0);
    expect_warning(got, "unmatched_strata");
    assert_non_null(strstr(got->text, "300 of the 500 trials"));
    expect_no_warning(CSV("strata=site", HEAD "p,a,10,95\np,b,15,95\nq,a,1,10\n"), "unmatched_strata");
    expect_warning(CSV("strata=site", HEAD "p,a,10,95\np,b,15,95\nq,a,1,11\n"), "unmatched_strata");
}

TEST(comparisons_times_strata_are_limited) {
    const char *table = HEAD;
    for (int i = 0; i < 200; i++) table = formatted("%s%d,%d,1,3\n", table, i % 51, i);
    const reply *got = CSV("strata=site&compare=all", table);
    expect_problem(got, 413, "too_large", "/strata");
    expect_detail(got, "19900 comparisons times 51 strata");
}

TEST(allocation_is_tested_within_each_stratum) {
    const char *table = HEAD "mon,a,100,1545\nmon,b,40,470\ntue,a,160,2000\ntue,b,260,3075\n";
    expect_number(CSV("allocation=a:1,b:1", table), "/allocation/p_value", 1, 0);
    const reply *got = CSV("allocation=a:1,b:1&strata=site", table);
    expect_number(got, "/allocation/p_value", 1.3835510815207625e-132, 1e-10);
    expect_warning(got, "sample_ratio");
    assert_non_null(strstr(got->text, "stratum \\\"mon\\\""));
    expect_same_at(CSV("allocation=a:1,b:1&strata=site&where=site:tue", table),
                   CSV("allocation=a:1,b:1&where=site:tue", table), "/allocation");
}

TEST(an_empty_group_counts_as_no_traffic) {
    expect_warning(CSV("allocation=a:1,b:1", ONE_EMPTY), "sample_ratio");
    expect_warning(CSV("allocation=a:1,b:1&strata=site", ONE_EMPTY), "sample_ratio");
    expect_warning(CSV("allocation=a:1,b:1,c:1&method=anytime", ONE_EMPTY "p,c,5,40\n"), "sample_ratio");
}

/* 20 trials of 20 in one of two even groups have the chance 2 / 2^20. */
TEST(a_planned_group_with_no_rows_counts_as_no_traffic) {
    const reply *got = CSV("allocation=a:1,b:1", HEAD "p,b,3,20\n");
    expect_number(got, "/allocation/p_value", 0x1p-19, 1e-12);
    assert_non_null(strstr(got->text, "no rows of \\\"a\\\""));
    for (const char *const *more = WORDS("strata=site", "method=anytime", "compare=rest"); *more; more++) {
        const char *query = formatted("allocation=a:2,b:1,c:1&%s&%s", *more, **more == 'c' ? "" : "baseline=b");
        expect_same_at(CSV(query, HEAD "p,b,3,40\nq,b,1,9\np,c,5,40\n"), CSV(query, ONE_EMPTY "q,b,1,9\np,c,5,40\n"),
                       "/allocation");
    }
    expect_problem(CSV("allocation=a:1,bb:1", SITES), 422, "invalid_value", "/allocation/bb");
    expect_problem(CSV("allocation=a:1,b:1,c:1,c:1", SITES), 422, "invalid_value", "/allocation/c");
    expect_problem(POST("/fit?allocation=a:1,b:1", JSON({"groups": {"a": [1]}})), 422, "invalid_value",
                   "/allocation/b");
}

TEST(planned_groups_times_strata_are_limited) {
    const char *table = HEAD, *query = "strata=site&allocation=a:1,b:1";
    for (int i = 0; i < 1000; i++) {
        table = formatted("%s%d,a,1,3\n%d,b,1,3\n", table, i, i);
        query = formatted("%s,%d:1", query, i);
    }
    expect_problem(CSV(query, table), 413, "too_large", "/allocation");
}

TEST(an_empty_group_refuses_nothing) {
    const char *const *queries = WORDS("", "baseline=b", "compare=all", "compare=rest", "strata=site", "margin=0.1",
                                       "p0=0.5", "method=anytime", "prior=1,1&baseline=a", "cluster=site",
                                       "cluster=site&paired=true", "cluster=site&reduce=any&strata=site");
    for (; *queries; queries++) {
        const reply *got = CSV(*queries, ONE_EMPTY "q,b,4,40\n");
        expect_like(got, JSON({"groups": [{"trials": 0, "p_hat": null}, {}], "comparisons": []}), 0);
        expect_warning(got, "empty_group");
    }
    expect_like(POST("/fit?paired=true&compare=all", JSON({"groups": {"a": [], "b": [1, 0, 1], "c": [1, null, 0]}})),
                JSON({"groups": [{}, {"trials": 2}, {"trials": 2}], "comparisons": [{"pairs": {"both": 1}}]}), 0);
    expect_like(POST("/fit?paired=true", JSON({"groups": {"a": [], "b": [1, 0]}})), JSON({"comparisons": []}), 0);
    expect_problem(CSV("baseline=a", ONE_EMPTY), 422, "no_data", NULL);
    expect_problem(CSV("", HEAD "p,a,0,0\np,b,0,0\n"), 422, "no_data", NULL);
}

/* A uniform variable exceeds one of mean m with the chance 1 - m. */
TEST(a_new_arm_has_the_prior_and_a_chance_of_being_best) {
    expect_like(CSV("prior=1,1", HEAD "p,a,0,0\np,b,1,8\n"), JSON({
                    "groups": [
                        {"posterior": {"alpha": 1, "beta": 1, "lower": 0.025, "probability_best": 0.8}},
                        {"posterior": {"probability_best": 0.2}}
                    ]
                }),
                1e-8);
    expect_number(CSV("prior=1,1&allocation=a:1,b:1&p0=0.5", HEAD "p,a,0,0\np,b,0,0\n"),
                  "/groups/1/posterior/probability_best", 0.5, 1e-8);
}

TEST(tests_against_p0_are_adjusted_over_the_groups_with_trials) {
    expect_like(CSV("p0=0.2&alternative=greater", HEAD "p,a,18,50\np,none,0,0\np,b,9,50\np,c,15,50\n"), JSON({
                    "groups": [
                        {"test": {"p_value_holm": 0.018782323754587868, "p_value_fdr": 0.018782323754587868}},
                        {"test": null}, {"test": {"p_value_holm": 0.6926683722441661}},
                        {"test": {"p_value_holm": 0.121444159263899, "p_value_fdr": 0.09108311944792426}}
                    ]
                }),
                1e-11);
    expect_json(GET("/fit?successes=18&trials=50&p0=0.2"), "/test/p_value_holm", NULL);
}

TEST(homogeneity_allows_for_rare_events) {
    expect_number(CSV("", HEAD "p,a,9,8000\np,b,2,120\np,c,0,40\np,d,1,300\n"), "/homogeneity/p_value",
                  0.01646419340707026, 1e-9);
}

/* Wald covers 92% at 12 of 60, and 89% at 8 of 10. */
TEST(wald_is_warned_of_where_it_is_used_or_fails_badly) {
    expect_no_warning(GET("/fit?successes=12&trials=60"), "wald_unreliable");
    expect_warning(GET("/fit?successes=12&trials=60&method=wald"), "wald_unreliable");
    expect_warning(GET("/fit?successes=8&trials=10"), "wald_unreliable");
    expect_no_warning(CSV("", HEAD "p,a,8,10\np,b,12,60\n"), "wald_unreliable");
    expect_warning(CSV("method=wald", HEAD "p,a,500,1000\np,b,12,60\n"), "wald_unreliable");
}

TEST(the_order_of_rows_changes_no_pair_and_no_digit) {
    const char *query = "compare=all&allocation=9:0.1,10:0.7,1a:0.3,x:0.11&method=anytime";
    const reply *got = CSV(query, HEAD "p,x,1,9\np,10,5,77\np,9,2,13\np,1a,9,31\n");
    const reply *other = CSV(query, HEAD "p,9,2,13\np,1a,9,31\np,10,5,77\np,x,1,9\n");
    expect_same_at(got, other, "/comparisons");
    expect_same_at(got, other, "/allocation");
    expect_same_at(CSV("", HEAD "p,a,1,2\nq,a,0,2\nr,a,1,100000000000000\np,b,1,2\nq,b,1,100000\n"),
                   CSV("", HEAD "r,a,1,100000000000000\np,a,1,2\nq,a,0,2\np,b,1,2\nq,b,1,100000\n"), "/warnings");
    expect_like(
        CSV("compare=all", HEAD "p,x,1,9\np,10,5,77\np,9,2,13\n"), JSON({
            "comparisons":
                [{"group": "10", "baseline": "9"}, {"group": "x", "baseline": "9"}, {"group": "x", "baseline": "10"}]
        }),
        0);
}

TEST(each_group_is_compared_with_the_sum_of_the_others) {
    const char *table = HEAD "p,a,30,150\np,none,0,0\np,b,61,200\np,c,400000,4000000\n";
    const reply *got = CSV("compare=rest", table), *two = CSV("", HEAD "p,a,400061,4000200\np,b,30,150\n");
    expect_like(got, JSON({
                    "baseline": null,
                    "comparisons": [
                        {"group": "a", "baseline": null, "difference": {"lower": 0.03918274916479555}}, {"group": "b"},
                        {"group": "c"}
                    ]
                }),
                1e-8);
    expect_same_at(got, two, "/comparisons/0/p_value");
    expect_same_at(got, two, "/comparisons/0/odds_ratio");
    expect_number(got, "/comparisons/2/p_value_holm", 3 * number_at(got, "/comparisons/2/p_value"), 1e-12);
    expect_number(CSV("compare=rest&alternative=greater", table), "/comparisons/0/p_value",
                  number_at(got, "/comparisons/0/p_value") / 2, 1e-12);
    expect_like(CSV("compare=rest&cluster=site&reduce=any", HEAD "p,a,1,3\nq,a,0,3\nr,b,2,3\ns,b,1,3\n"),
                JSON({"comparisons": [{"difference": {"estimate": -0.5}}, {"difference": {"estimate": 0.5}}]}), 0);
}

TEST(the_rest_must_be_independent_trials) {
    const char *const *queries =
        WORDS("baseline=a", "strata=site", "cluster=site", "cluster=site&reduce=any", "weight=site");
    for (; *queries; queries++)
        expect_problem(CSV(formatted("compare=rest&%s", *queries), HEAD "1,a,1,3\n2,a,0,3\n1,b,2,3\n2,b,1,3\n"), 422,
                       "invalid_value", "/compare");
    expect_problem(GET("/fit?compare=rest&pairs=1,2,3,4"), 422, "invalid_value", "/compare");
    expect_problem(
        POST("/fit?compare=rest",
             JSON({"groups": {"a": {"successes": 1, "trials": 9e15}, "b": {"successes": 1, "trials": 9e15}}})),
        422, "invalid_value", "/compare");
}

TEST(ranks_tie_the_groups_that_do_not_differ) {
    const char *ranks = JSON({
        "groups": [
            {"rank": {"lower": 4, "upper": 4}}, {"rank": {"lower": 2, "upper": 3}}, {"rank": {"lower": 1, "upper": 1}},
            {"rank": {"lower": 2, "upper": 3}}
        ]
    });
    expect_like(CSV("compare=all", FOUR), ranks, 0);
    expect_like(CSV("compare=all&strata=site", FOUR), ranks, 0);
    expect_json(CSV("compare=all", FOUR "p,e,0,0\n"), "/groups/4/rank", JSON({"lower": 1, "upper": 5}));
    expect_json(CSV("compare=all&margin=0.1", FOUR), "/groups/0/rank", "null");
    expect_json(CSV("baseline=a", FOUR), "/groups/0/rank", NULL);
}

TEST(ranks_follow_the_comparisons_and_not_the_totals) {
    const char *simpson = HEAD "p,a,90,100\np,b,700,1000\nq,a,300,1000\nq,b,10,100\n";
    expect_number(CSV("compare=all", simpson), "/groups/0/rank/lower", 2, 0);
    expect_number(CSV("compare=all&strata=site", simpson), "/groups/0/rank/upper", 1, 0);

    const char *questions = HEAD; /* b solves all that a does, and 8 more */
    for (int i = 0; i < 100; i++) questions = formatted("%s%d,a,%d,1\n%d,b,%d,1\n", questions, i, i < 50, i, i < 58);
    expect_number(CSV("compare=all", questions), "/groups/1/rank/upper", 2, 0);
    expect_number(CSV("compare=all&cluster=site", questions), "/groups/1/rank/upper", 1, 0);
}

TEST(a_missing_baseline_has_the_groups_as_remedies) {
    expect_json(CSV("alternative=less", SITES), "/remedies", JSON([{"baseline": "a"}, {"baseline": "b"}]));
    expect_json(CSV("strata=site", FOUR), "/remedies/0", JSON({"compare": "all"}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pooled_bounds_invert_the_test_at_any_margin),
        cmocka_unit_test(strata_too_small_for_heterogeneity_give_it_no_p_value),
        cmocka_unit_test(strata_that_leave_out_many_trials_are_pointed_out),
        cmocka_unit_test(comparisons_times_strata_are_limited),
        cmocka_unit_test(allocation_is_tested_within_each_stratum),
        cmocka_unit_test(an_empty_group_counts_as_no_traffic),
        cmocka_unit_test(a_planned_group_with_no_rows_counts_as_no_traffic),
        cmocka_unit_test(planned_groups_times_strata_are_limited),
        cmocka_unit_test(an_empty_group_refuses_nothing),
        cmocka_unit_test(a_new_arm_has_the_prior_and_a_chance_of_being_best),
        cmocka_unit_test(tests_against_p0_are_adjusted_over_the_groups_with_trials),
        cmocka_unit_test(homogeneity_allows_for_rare_events),
        cmocka_unit_test(wald_is_warned_of_where_it_is_used_or_fails_badly),
        cmocka_unit_test(the_order_of_rows_changes_no_pair_and_no_digit),
        cmocka_unit_test(each_group_is_compared_with_the_sum_of_the_others),
        cmocka_unit_test(the_rest_must_be_independent_trials),
        cmocka_unit_test(ranks_tie_the_groups_that_do_not_differ),
        cmocka_unit_test(ranks_follow_the_comparisons_and_not_the_totals),
        cmocka_unit_test(a_missing_baseline_has_the_groups_as_remedies),
    };
    return RUN_API_TESTS(tests);
}
