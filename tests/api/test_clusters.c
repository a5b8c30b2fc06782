/* /fit with cluster, weight, reduce, pass_at and strata. Expected values are from tests/reference/clusters.py. */
#include "support/client.h"

#include <stdlib.h>
#include <string.h>

#define CSV(query, text) POST(formatted("/fit?%s", query), text, .headers = WORDS("Content-Type: text/csv"))

#define COUNTS "outcome=x&trials_column=n"
#define CELLS_HEAD "unit,arm,x,n,w\n"
#define CELLS_OF_A "u0,a,3,4,1\nu1,a,0,7,2.5\nu2,a,5,5,0.5\nu3,a,2,9,1\nu4,a,1,2,4\n"
#define CELLS CELLS_HEAD CELLS_OF_A "u2,b,6,6,0.5\nu3,b,4,8,1\nu4,b,2,3,4\nu5,b,1,10,3\n"
#define BY_UNIT COUNTS "&group_by=arm&cluster=unit"

#define SITES                                                                                                          \
    "site,arm,x,n\np,a,5,40\np,b,12,40\nq,a,41,80\nq,b,30,50\nr,a,2,9\nr,b,3,3\ns,a,9,60\ns,b,8,100\nt,b,4,6\n"
#define BY_SITE COUNTS "&group_by=arm&strata=site"

#define VISITS "user,arm,site,y\nu1,a,p,0\nu2,b,p,1\nu1,a,p,1\nu3,a,q,0\nu2,b,p,1\nu4,b,q,0\nu3,a,q,0\nu4,b,q,1\n"
#define BY_USER "outcome=y&group_by=arm&cluster=user"

static void expect_alike(const reply *got, const reply *want, const char *const *pointers) {
    expect_status(got, 200);
    for (; *pointers; pointers++) {
        assert_non_null(json_at(want, *pointers));
        if (!cJSON_Compare(json_at(got, *pointers), json_at(want, *pointers), true))
            fail_msg("%s differs between %s and %s", *pointers, got->text, want->text);
    }
}

TEST(one_sample_has_the_linearised_error) {
    const reply *got = CSV(COUNTS "&cluster=unit&p0=0.5&pass_at=2", CELLS_HEAD CELLS_OF_A);
    double error = 0.19245986695901926, effect = error * error / (11. * 16 / 27 / 27 / 27);
    expect_like(got, JSON({
                    "trials": 27,
                    "successes": 11,
                    "std_error": 0.19245986695901926,
                    "wald": {"coverage": null},
                    "clusters": {"count": 5},
                    "pass_at": [{"k": 2, "estimate": 0.6833333333333333, "std_error": 0.2048034287907418}],
                    "diagnostics": {"runs": null, "drift": null}
                }),
                1e-13);
    expect_number(got, "/clusters/design_effect", effect, 1e-13);
    expect_number(got, "/clusters/effective_trials", 27 / effect, 1e-13);
    expect_number(got, "/wald/upper", 11. / 27 + 1.959963984540054 * error, 1e-13);
    const char *at_bound = formatted(COUNTS "&cluster=unit&p0=%.17g", number_at(got, "/interval/upper"));
    expect_number(CSV(at_bound, CELLS_HEAD CELLS_OF_A), "/test/p_value", 0.05, 1e-9);
}

TEST(groups_may_share_some_units_and_have_weights) {
    expect_like(CSV(BY_UNIT, CELLS), JSON({
                    "paired": false,
                    "homogeneity": null,
                    "comparisons": [{
                        "shared_clusters": 3,
                        "difference": {"estimate": 0.07407407407407393, "std_error": 0.2147501597669191},
                        "p_value_exact": null
                    }]
                }),
                1e-13);
    const reply *got = CSV(BY_UNIT "&weight=w", CELLS);
    expect_number(got, "/groups/0/p_hat", 0.2804878048780488, 1e-13);
    expect_number(got, "/groups/0/std_error", 0.1595075185006598, 1e-13);
    expect_number(got, "/comparisons/0/difference/std_error", 0.21132040001416294, 1e-13);
    expect_number(CSV(BY_UNIT "&weight=w&pass_at=1", CELLS), "/groups/1/pass_at/0/estimate",
                  (0.5 + 0.5 + 8. / 3 + 0.3) / 8.5, 1e-13);
}

TEST(five_batches_give_about_the_t_interval) {
    const reply *got = CSV(COUNTS "&cluster=_row", "x,n\n280,1000\n310,1000\n335,1000\n290,1000\n305,1000\n");
    expect_like(got, JSON({"clusters": {"df": 4}, "interval": {"lower": 0.2777336260071, "upper": 0.3312557151565}}),
                1e-9);
    expect_json(got, "/warnings", "[]");
}

TEST(weights_far_apart_are_answered_with_wide_intervals) {
    const char *table = "g,y,w\nA,1,1e100\nA,1,1e100\nA,1,1\nA,1,1\nA,1,1\nA,1,1\nA,1,1\nA,1,1\n"
                        "A,0,1\nA,0,1\nA,0,1\nA,0,1\nB,0,1\n";
    const reply *got = CSV("outcome=y&group_by=g&weight=w", table);
    expect_like(got, JSON({"groups": [{"p_hat": 1, "clusters": {"df": 1}}, {"p_hat": 0}]}), 1e-12);
    assert_true(number_at(got, "/groups/0/clusters/effective_trials") <= 12);
    assert_true(number_at(got, "/comparisons/0/p_value") > 0.5);
}

static const char *message_of(const reply *got, const char *code) {
    expect_warning(got, code);
    size_t i = 0;
    while (strcmp(text_at(got, formatted("/warnings/%zu/code", i)), code) != 0) i++;
    return text_at(got, formatted("/warnings/%zu/message", i));
}

TEST(few_degrees_of_freedom_are_pointed_out) {
    expect_warning(CSV(COUNTS "&cluster=_row", "x,n\n28,100\n31,100\n35,100\n20,100\n"), "few_clusters");
    const char *one_large = repeated("x,n\n2800,10000\n", "3,10\n5,10\n", 20, "");
    expect_warning(CSV(COUNTS "&cluster=_row", one_large), "few_clusters");
    expect_no_warning(CSV("outcome=y&cluster=_row", "y\n1\n0\n1\n"), "few_clusters");
    assert_non_null(strstr(message_of(CSV(COUNTS "&group_by=arm&cluster=site", SITES), "few_clusters"), "`strata`"));
}

TEST(units_that_only_one_group_has_are_counted) {
    assert_non_null(strstr(message_of(CSV(BY_UNIT, CELLS), "partly_paired"),
                           "units in both groups 3, only in \"a\" 2, only in \"b\" 1"));
    expect_no_warning(CSV(BY_USER, VISITS), "partly_paired");
    expect_no_warning(CSV(BY_UNIT, CELLS "u0,b,1,2,1\nu1,b,1,2,1\nu5,a,1,2,1\n"), "partly_paired");
}

TEST(units_that_vary_too_little_are_pointed_out) {
    const char *views_and_clicks = "x,n,users\n0,1,240\n1,2,93\n";
    expect_warning(CSV(COUNTS "&cluster=_row&frequency=users", views_and_clicks), "underdispersed");
    expect_no_warning(CSV(COUNTS "&cluster=_row&frequency=users&reduce=any", views_and_clicks), "underdispersed");
    expect_warning(CSV(COUNTS "&cluster=_row", repeated("x,n\n", "50,100\n51,100\n", 5, "")), "underdispersed");
    expect_no_warning(CSV(COUNTS "&cluster=_row", "x,n\n5,10\n5,10\n5,10\n"), "underdispersed");
}

TEST(every_pair_of_groups_has_its_own_shared_units) {
    const char *three = CELLS "u0,c,1,4,1\nu5,c,2,4,1\nu6,c,4,4,1\nu4,c,0,4,1\nu7,d,,4,1\n";
    const reply *all = CSV(BY_UNIT "&compare=all&pass_at=2", three);
    expect_like(all, JSON({"comparisons": [{"shared_clusters": 3}, {"shared_clusters": 2}, {"shared_clusters": 2}]}),
                0);
}

static const char *const comparison_figures[] = {
    "/comparisons/0/method",
    "/comparisons/0/difference/lower",
    "/comparisons/0/difference/upper",
    "/comparisons/0/ratio",
    "/comparisons/0/p_value",
    "/comparisons/0/p_value_exact",
    "/groups/1/interval",
    "/homogeneity",
    "/paired",
    NULL,
};

TEST(a_long_table_is_paired_by_its_ids) {
    const char *table = "id,arm,y\n1,a,1\n3,b,1\n2,a,0\n3,a,0\n4,b,0\n4,a,1\n1,b,1\n2,b,1\n";
    const char *arrays = JSON({"groups": {"a": [1, 0, 0, 1], "b": [1, 1, 1, 0]}, "paired": true});
    const reply *got = CSV("outcome=y&group_by=arm&cluster=id", table), *want = POST("/fit", arrays);
    expect_alike(got, want, comparison_figures);
    expect_alike(got, want, WORDS("/comparisons/0/pairs"));
    expect_same(CSV("outcome=y&group_by=arm&cluster=id&paired=true", table), got);
}

TEST(reduce_makes_each_unit_a_plain_trial) {
    static const char *const queries[] = {"margin=0.1", "method=anytime", "prior=1,1&allocation=a:1,b:3"};
    const char *any = JSON({"groups": {"a": {"successes": 1, "trials": 2}, "b": {"successes": 2, "trials": 2}}});
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        expect_alike(CSV(formatted(BY_USER "&reduce=any&%s", queries[i]), VISITS),
                     POST(formatted("/fit?%s", queries[i]), any), comparison_figures);
    expect_like(CSV(BY_USER "&reduce=all", VISITS), JSON({"groups": [{"successes": 0}, {"successes": 1}]}), 0);
    expect_like(
        CSV(BY_USER "&reduce=any&strata=site", VISITS), JSON({
            "comparisons":
                [{"strata": [{"baseline": {"successes": 1, "trials": 1}}, {"baseline": {"successes": 0, "trials": 1}}]}]
        }),
        0);
    const reply *got =
        POST("/loglik?outcome=y&cluster=user&reduce=any&p=0.5", VISITS, .headers = WORDS("Content-Type: text/csv"));
    expect_like(got, JSON({"successes": 3, "trials": 4}), 0);
}

TEST(the_allocation_is_counted_in_units) {
    const char *table = "user,arm,x,n\n1,a,1,900\n2,a,9,800\n3,b,1,2\n4,b,0,3\n";
    expect_number(CSV(COUNTS "&group_by=arm&cluster=user&allocation=a:1,b:1", table), "/allocation/p_value", 1, 0);
    expect_number(CSV(COUNTS "&group_by=arm&weight=user&allocation=a:1,b:1", table), "/allocation/p_value", 1, 0);
}

/* Added one at a time, 2^53 + 1 + 1 is 2^53. */
TEST(weights_add_up_alike_in_any_order) {
    const char *query = "outcome=y&cluster=u&weight=w", *failure = "b,0,9007199254740992\n";
    const reply *got = CSV(query, formatted("u,y,w\na,1,9007199254740992\na,1,1\na,1,1\na,1,1\na,1,1\n%s", failure));
    expect_number(got, "/p_hat", (0x1p53 + 4) / (0x1p54 + 4), 0);
    expect_same(CSV(query, formatted("u,y,w\n%sa,1,1\na,1,1\na,1,1\na,1,1\na,1,9007199254740992\n", failure)), got);
}

TEST(a_frequency_repeats_a_row) {
    const char *const *figures = WORDS("/p_hat", "/std_error", "/interval", "/clusters");
    const char *folded = "u,y,w,f\na,1,2,2\nb,0,1,3\na,0,4,1\nc,1,1,0\n";
    const char *whole = "u,y,w\na,1,2\na,1,2\nb,0,1\nb,0,1\nb,0,1\na,0,4\n";
    static const char *const queries[] = {"cluster=u", "weight=w", "cluster=_row", "cluster=u&weight=w"};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        expect_alike(CSV(formatted("outcome=y&frequency=f&%s", queries[i]), folded),
                     CSV(formatted("outcome=y&%s", queries[i]), whole), figures);
}

TEST(a_unit_is_known_however_it_is_spelled) {
    expect_like(CSV("outcome=y&cluster=u", "u,y\n\"NA\",1\nNA,1\n a,0\n\"a\",1\n,0\n\"NA\",0\nb,\n"),
                JSON({"trials": 4, "missing": 3, "clusters": {"count": 2}}), 0);
    expect_like(POST("/fit?outcome=y&cluster=u", JSON({"data": {"u": [7, "7", 7.0, 8, null], "y": [1, 0, 1, 0, 1]}})),
                JSON({"trials": 4, "missing": 1, "clusters": {"count": 2}}), 0);
}

/* Unit i has i % 4 + 1 rows in each of two arms, far apart. `stride` has no factor in common with the units. */
static const char *log_of(size_t units, size_t stride) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs("user,arm,y\n", out);
    for (size_t round = 0; round < 8; round++) {
        for (size_t step = 0; step < units; step++) {
            size_t i = step * stride % units;
            if (round / 2 <= i % 4) fprintf(out, "user-%zu,%c,%d\n", i, "ab"[round % 2], (i * i + round) % 7 < 2);
        }
    }
    fclose(out);
    const char *kept = formatted("%s", text);
    free(text);
    return kept;
}

TEST(many_units_in_any_order_give_one_reply) {
    const reply *got = CSV(BY_USER "&pass_at=1", log_of(20000, 1));
    expect_like(got, JSON({
                    "groups": [{"trials": 50000, "clusters": {"count": 20000}}, {"clusters": {"count": 20000}}],
                    "comparisons": [{"shared_clusters": 20000}]
                }),
                0);
    expect_same(CSV(BY_USER "&pass_at=1", log_of(20000, 7919)), got);
}

/* Small units are pooled unless they have weights, which here are all 1. */
TEST(pooling_equal_units_changes_no_figure) {
    const char *table = repeated("x,n,f,w\n", "0,3,1,1\n2,3,2,1\n9,31,1,1\n30,32,3,1\n1,500,1,1\n", 300, "");
    static const char *const queries[] = {"pass_at=2", "pass_at=2&frequency=f"};
    static const char *const figures[] = {"/std_error", "/interval/lower", "/clusters/count", "/clusters/df",
                                          "/pass_at/0/upper"};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        const reply *got = CSV(formatted(COUNTS "&cluster=_row&%s", queries[i]), table);
        const reply *want = CSV(formatted(COUNTS "&cluster=_row&weight=w&%s", queries[i]), table);
        for (size_t j = 0; j < COUNT_OF(figures); j++)
            expect_number(got, figures[j], number_at(want, figures[j]), 1e-12);
    }
}

TEST(more_units_than_memory_are_too_large) {
    test_server small = START_SERVER(.flags = WORDS("--max-memory", "4M"));
    const reply *got =
        POST("/fit?" BY_USER, log_of(100000, 1), .headers = WORDS("Content-Type: text/csv"), .server = &small);
    expect_problem(got, 413, "too_large", NULL);
    server_stop(&small);
}

TEST(rows_of_counts_that_vary_too_much_are_pointed_out) {
    const char *table = "site,x,n\np,90,100\np,88,100\nq,10,100\nq,13,100\n";
    expect_warning(CSV(COUNTS, table), "overdispersed");
    expect_no_warning(CSV(COUNTS "&group_by=site", table), "overdispersed");
    expect_no_warning(CSV(COUNTS "&cluster=_row", table), "overdispersed");
    expect_warning(CSV(COUNTS "&group_by=arm", SITES), "overdispersed");
    expect_no_warning(CSV(BY_SITE, SITES), "overdispersed");
}

TEST(strata_are_pooled_and_compared_one_by_one) {
    const reply *got = CSV(BY_SITE, SITES);
    expect_like(got, JSON({
                    "groups": [{"trials": 189}, {"trials": 199}],
                    "homogeneity": null,
                    "comparisons": [{
                        "method": "mantel-haenszel",
                        "difference": {"estimate": 0.05874229870405778, "lower": -0.02604505979500118},
                        "odds_ratio": {"estimate": 1.401831129196338},
                        "p_value_cmh": 0.17338947553942285,
                        "heterogeneity": {"statistic": 10.482756023022542, "df": 3},
                        "strata": [{"name": "p"}, {}, {}, {}, {"name": "t", "difference": null, "p_value": null}]
                    }]
                }),
                1e-12);
    const reply *alone = CSV(COUNTS "&group_by=arm&where=site:q", SITES);
    expect_number(got, "/comparisons/0/strata/1/ratio/lower", number_at(alone, "/comparisons/0/ratio/lower"), 0);
    expect_number(got, "/comparisons/0/strata/1/p_value", number_at(alone, "/comparisons/0/p_value"), 0);
    expect_warning(CSV(BY_SITE, "site,arm,x,n\np,b,9,10\np,a,80,100\nq,b,30,100\nq,a,2,10\n"), "reversal");
}

TEST(rows_sorted_by_stratum_are_no_drift) {
    const char *table = formatted("site,arm,y\n%s%s", repeated("", "p,a,1\np,b,1\n", 50, "p,a,0\n"),
                                  repeated("", "q,a,0\nq,b,0\n", 50, "q,b,1\n"));
    expect_warning(CSV("outcome=y&group_by=arm", table), "drift");
    const reply *got = CSV("outcome=y&group_by=arm&strata=site", table);
    expect_no_warning(got, "drift");
    expect_no_warning(got, "not_independent");
}

TEST(a_long_list_of_strata_is_whole) {
    const char *table = "site,arm,x,n\n";
    for (int i = 0; i < 400; i++) table = formatted("%s%d,a,1,3\n%d,b,%d,3\n%d,c,2,3\n", table, i, i, i % 3, i);
    const reply *got = CSV(BY_SITE "&compare=all", table);
    assert_int_equal(length_at(got, "/comparisons/2/strata"), 400);
    expect_number(got, "/comparisons/2/strata/398/difference/estimate", 0, 0);
}

TEST(what_has_no_sound_answer_is_refused_by_name) {
    static const struct {
        const char *query, *table, *pointer, *says;
    } cases[] = {
        {BY_USER "&method=anytime", VISITS, "/method", "reduce=any"},
        {BY_USER "&prior=1,1", VISITS, "/prior", "reduce=any"},
        {BY_USER "&strata=site", VISITS, "/strata", "model=logistic"},
        {BY_USER "&paired=true", VISITS, "/paired", "no unit lies in two groups"},
        {BY_USER "&reduce=any&pass_at=1", VISITS, "/pass_at", "leave out one"},
        {BY_USER "&reduce=any&strata=site", VISITS "u1,a,q,0\n", NULL, "\"u1\", a unit that lies in another stratum"},
        {BY_USER "&reduce=any&strata=site", VISITS "u1,b,p,0\n", NULL, "\"u1\", a unit that lies in another group"},
        {BY_UNIT "&reduce=any&method=anytime", CELLS, "/method", "share 3"},
        {BY_UNIT "&reduce=any&prior=1,1", CELLS, "/prior", "more than one"},
        {BY_UNIT "&reduce=any&weight=w", CELLS "u5,b,0,1,9\n", NULL, "another weight"},
        {BY_UNIT "&pass_at=1,3", CELLS, "/pass_at", "unit \"u4\" in group \"a\" has 2 trials"},
        {BY_UNIT "&pass_at=0", CELLS, "/pass_at", "from 1"},
        {COUNTS "&cluster=_row&pass_at=3", CELLS, NULL, "line 6"},
        {COUNTS "&pass_at=1", CELLS, "/cluster", "pass_at needs cluster"},
        {COUNTS "&reduce=any", CELLS, "/cluster", "reduce needs cluster"},
        {COUNTS "&cluster=arm", CELLS_HEAD CELLS_OF_A, "/cluster", "only one unit"},
        {"outcome=y&cluster=u", "u,y\n,1\n,0\n", "/data", "in column \"u\""},
        {COUNTS "&weight=w&method=anytime", CELLS, "/method", "frequency"},
        {COUNTS "&weight=w", CELLS "u9,b,0,1,-1\n", NULL, "line 11"},
        {COUNTS "&weight=w", CELLS_HEAD "u,a,1,2,0\nv,a,1,2,0\n", "/weight", "every weight is 0"},
        {COUNTS "&group_by=arm&paired=true", CELLS, "/paired", "cluster"},
        {BY_SITE "&method=anytime", SITES, "/method", "where"},
        {BY_SITE "&prior=1,1", SITES, "/prior", "where"},
        {BY_SITE, SITES "p,c,1,2\n", "/baseline", "compare=all"},
        {BY_SITE, "site,arm,x,n\np,a,1,2\nq,b,1,2\n", "/strata", "no stratum has trials of both"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = CSV(cases[i].query, cases[i].table);
        expect_status(got, 422);
        if (cases[i].pointer) assert_string_equal(text_at(got, "/pointer"), cases[i].pointer);
        expect_detail(got, cases[i].says);
    }
    expect_detail(POST("/loglik?outcome=y&cluster=user", VISITS, .headers = WORDS("Content-Type: text/csv")),
                  "reduce=any");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_sample_has_the_linearised_error),
        cmocka_unit_test(groups_may_share_some_units_and_have_weights),
        cmocka_unit_test(five_batches_give_about_the_t_interval),
        cmocka_unit_test(weights_far_apart_are_answered_with_wide_intervals),
        cmocka_unit_test(few_degrees_of_freedom_are_pointed_out),
        cmocka_unit_test(units_that_only_one_group_has_are_counted),
        cmocka_unit_test(units_that_vary_too_little_are_pointed_out),
        cmocka_unit_test(every_pair_of_groups_has_its_own_shared_units),
        cmocka_unit_test(a_long_table_is_paired_by_its_ids),
        cmocka_unit_test(reduce_makes_each_unit_a_plain_trial),
        cmocka_unit_test(the_allocation_is_counted_in_units),
        cmocka_unit_test(weights_add_up_alike_in_any_order),
        cmocka_unit_test(a_frequency_repeats_a_row),
        cmocka_unit_test(a_unit_is_known_however_it_is_spelled),
        cmocka_unit_test(many_units_in_any_order_give_one_reply),
        cmocka_unit_test(pooling_equal_units_changes_no_figure),
        cmocka_unit_test(more_units_than_memory_are_too_large),
        cmocka_unit_test(rows_of_counts_that_vary_too_much_are_pointed_out),
        cmocka_unit_test(strata_are_pooled_and_compared_one_by_one),
        cmocka_unit_test(rows_sorted_by_stratum_are_no_drift),
        cmocka_unit_test(a_long_list_of_strata_is_whole),
        cmocka_unit_test(what_has_no_sound_answer_is_refused_by_name),
    };
    return RUN_API_TESTS(tests);
}
