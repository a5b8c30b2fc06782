/* /fit with a prior that is learnt, and with brief replies. Figures are from tests/reference/hierarchical.py. */
#include "api/frame/work.h"
#include "support/client.h"
#include "support/direct_call.h"

#include <stdlib.h>
#include <string.h>

#define THREE                                                                                                          \
    JSON({                                                                                                             \
        "groups": {                                                                                                    \
            "a": {"successes": 3, "trials": 10},                                                                       \
            "b": {"successes": 19, "trials": 100},                                                                     \
            "c": {"successes": 240, "trials": 1000}                                                                    \
        }                                                                                                              \
    })
#define STORES "store,returned,sold\nc,240,1000\na,3,10\nb,19,100\n"
#define BY_STORE "/fit?outcome=returned&trials_column=sold&group_by=store&totals=false"
#define CSV .headers = WORDS("Content-Type: text/csv")

static void expect_equal_at(const reply *got, const char *pointer, const reply *other, const char *other_pointer) {
    assert_non_null(json_at(got, pointer));
    assert_true(cJSON_Compare(json_at(got, pointer), json_at(other, other_pointer), true));
}

static void expect_members(const cJSON *object, const char *names) {
    const char *listed = "";
    for (const cJSON *member = object->child; member; member = member->next)
        listed = formatted("%s%s%s", listed, *listed ? " " : "", member->string);
    assert_string_equal(listed, names);
}

TEST(a_learnt_prior_gives_posteriors_and_the_population) {
    const reply *got = POST("/fit?prior=hierarchical", THREE);
    expect_like(got, JSON({
                    "groups": [
                        {"posterior": {"mean": 0.25092}}, {"posterior": {"mean": 0.20931}},
                        {"posterior": {"alpha": 245.538, "mean": 0.23881}}
                    ]
                }),
                1e-4);
    expect_number(got, "/population/mean/lower", 0.1421, 0.01);
    expect_number(got, "/population/new_group/upper", 0.5639, 0.01);
    expect_json(POST("/fit?prior=1,1", THREE), "/population", NULL);

    const reply *table = POST(BY_STORE "&prior=hierarchical", STORES, CSV);
    expect_equal_at(table, "/population", got, "/population");
    expect_equal_at(table, "/groups/0/posterior", got, "/groups/2/posterior");
}

TEST(the_word_may_be_in_the_body_and_boxed) {
    const reply *want = POST("/fit?prior=hierarchical", JSON({"groups": {"a": [1, 0, 0], "b": [1, 1]}}));
    expect_same(POST("/fit", JSON({"prior": "hierarchical", "groups": {"a": [1, 0, 0], "b": [1, 1]}})), want);
    expect_same(POST("/fit", JSON({"groups": {"a": [1, 0, 0], "b": [1, 1]}, "prior": ["hierarchical"]})), want);
}

TEST(comparisons_follow_from_the_learnt_posteriors) {
    const reply *got = POST("/fit?prior=hierarchical", JSON({"groups": {"a": [1, 0, 0, 0], "b": [1, 1, 0]}}));
    expect_number(got, "/comparisons/0/posterior/probability_greater",
                  number_at(got, "/groups/1/posterior/probability_best"), 1e-9);
    const reply *rest = POST("/fit?prior=hierarchical&compare=rest", THREE);
    expect_equal_at(rest, "/comparisons", POST("/fit?compare=rest", THREE), "/comparisons");
    expect_number(rest, "/groups/0/posterior/mean", 0.25092, 1e-4);
}

TEST(an_empty_group_takes_its_posterior_from_the_others) {
    const reply *got =
        POST("/fit?prior=hierarchical&brief",
             JSON({"groups": {"new": [], "a": {"successes": 1, "trials": 9}, "b": {"successes": 8, "trials": 9}}}));
    expect_number(got, "/groups/0/posterior/mean", 0.5, 1e-4);
    expect_members(json_at(got, "/groups/0"), "name trials successes missing p_hat interval posterior");
    expect_warning(got, "empty_group");
}

TEST(a_learnt_prior_needs_independent_groups) {
    expect_problem(GET("/fit?successes=3&trials=10&prior=hierarchical"), 422, "invalid_value", "/prior");
    expect_problem(GET("/fit?pairs=1,2,3,4&prior=hierarchical"), 422, "invalid_value", "/prior");
    expect_problem(POST(BY_STORE "&prior=hierarchical&cluster=_row", STORES, CSV), 422, "invalid_value", "/prior");
    const reply *misspelt = POST("/fit?prior=hierachical", THREE);
    expect_problem(misspelt, 422, "invalid_value", "/prior");
    expect_detail(misspelt, "\"hierarchical\"");
}

static bool is_answered_on_the_spot(const char *query) {
    char *text = call_directly((direct_call){.content_type = "application/json",
                                             .query = query,
                                             .query_length = strlen(query),
                                             .body = THREE,
                                             .body_length = strlen(THREE),
                                             .most_seconds = CHEAP_SECONDS});
    bool is_answered = strstr(text, "posterior") != NULL;
    free(text);
    return is_answered;
}

TEST(a_learnt_prior_is_left_to_a_worker) {
    assert_true(is_answered_on_the_spot("prior=1,1"));
    assert_false(is_answered_on_the_spot("prior=hierarchical"));
}

TEST(a_brief_sample_has_only_what_was_asked_for) {
    expect_members(GET("/fit?successes=8&trials=10&brief")->json,
                   "model level alternative trials successes missing p_hat interval warnings");
    const reply *brief = POST("/fit?p0=0.2&prior=1,1&brief", THREE), *whole = POST("/fit?p0=0.2&prior=1,1", THREE);
    expect_members(json_at(brief, "/groups/1"), "name trials successes missing p_hat interval test posterior");
    for (const cJSON *member = json_at(brief, "/groups/1")->child; member; member = member->next)
        assert_true(cJSON_Compare(member, json_at(whole, formatted("/groups/1/%s", member->string)), true));
}

TEST(a_brief_sample_keeps_its_weights) {
    const char *rows = "y,w\n1,5\n0,1\n0,1\n1,1\n";
    const reply *brief = POST("/fit?outcome=y&weight=w&brief", rows, CSV);
    expect_number(brief, "/p_hat", 0.75, 1e-15);
    expect_equal_at(brief, "/clusters", POST("/fit?outcome=y&weight=w", rows, CSV), "/clusters");
}

TEST(what_is_left_out_raises_no_warning) {
    const char *sorted = repeated(repeated("[", "0,", 100, ""), "1,", 100, "1]");
    expect_warning(POST("/fit", sorted), "not_independent");
    expect_json(POST("/fit?brief", sorted), "/warnings", "[]");
    expect_json(GET("/fit?successes=0&trials=10&brief"), "/warnings", "[]");
    expect_json(GET("/fit?successes=1&trials=10&brief"), "/warnings", "[]");
    expect_warning(POST("/fit?brief", "[1, null, 0]"), "missing_values");
    expect_warning(GET("/fit?successes=1&trials=10&brief&method=wald"), "wald_unreliable");
    expect_warning(GET("/fit?successes=0&trials=10&brief&method=wald"), "boundary");
}

/* Sizes that differ by a power of 2 share a place in the memory of intervals. */
TEST(each_group_has_the_interval_of_its_own_counts) {
    static const int trials[] = {10, 14, 10, 14};
    const reply *got = POST(BY_STORE "&brief", "store,returned,sold\na,3,10\nb,3,14\nc,3,10\nd,3,14\n", CSV);
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        expect_equal_at(got, formatted("/groups/%zu/interval", i),
                        GET(formatted("/fit?successes=3&trials=%d", trials[i])), "/interval");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_learnt_prior_gives_posteriors_and_the_population),
        cmocka_unit_test(the_word_may_be_in_the_body_and_boxed),
        cmocka_unit_test(comparisons_follow_from_the_learnt_posteriors),
        cmocka_unit_test(an_empty_group_takes_its_posterior_from_the_others),
        cmocka_unit_test(a_learnt_prior_needs_independent_groups),
        cmocka_unit_test(a_learnt_prior_is_left_to_a_worker),
        cmocka_unit_test(a_brief_sample_has_only_what_was_asked_for),
        cmocka_unit_test(a_brief_sample_keeps_its_weights),
        cmocka_unit_test(what_is_left_out_raises_no_warning),
        cmocka_unit_test(each_group_has_the_interval_of_its_own_counts),
    };
    return RUN_API_TESTS(tests);
}
