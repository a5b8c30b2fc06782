/* /simulate: its summary, its seeds, and the replicates that it lists. */
#include "support/client.h"

#include <math.h>
#include <string.h>

static void expect_near(const reply *got, const char *pointer, double want, double absolute) {
    assert_near(pointer, number_at(got, pointer), want, absolute);
}

/* The replies are the same text up to the end of the summary. */
static void expect_same_summary(const reply *got, const reply *plain) {
    expect_status(got, 200);
    const char *end = strstr(plain->text, "\"warnings\"");
    assert_non_null(end);
    assert_true(strncmp(got->text, plain->text, (size_t)(end - plain->text)) == 0);
}

TEST(the_textbook_experiment_with_twenty_replicates) {
    const reply *got =
        POST("/simulate", JSON({"p": 0.8, "trials": 10, "replicates": 20, "seed": 1, "include": ["estimates"]}));
    assert_int_equal(length_at(got, "/estimates"), 20);
    double sum = 0, squares = 0, at_p = 0;
    for (int i = 0; i < 20; i++) {
        double estimate = number_at(got, formatted("/estimates/%d", i));
        assert_true(estimate == round(estimate * 10) / 10);
        sum += estimate;
        squares += estimate * estimate;
        at_p += estimate == 0.8;
    }
    expect_number(got, "/mean", sum / 20, 1e-14);
    expect_number(got, "/variance", (squares - sum * sum / 20) / 19, 1e-12);
    expect_near(got, "/bias", sum / 20 - 0.8, 1e-14);
    expect_number(got, "/share_at_p", at_p / 20, 0);
    expect_json(got, "/samples", NULL);
}

TEST(the_textbook_experiment_with_ten_thousand) {
    const reply *got = POST("/simulate", JSON({"p": 0.8, "trials": 10, "seed": 1}));
    expect_like(
        got, JSON({
            "p": 0.8,
            "trials": 10,
            "replicates": 10000,
            "seed": 1,
            "generator": "philox4x64-10",
            "level": 0.95,
            "theory": {"mean": 0.8, "variance": 0.016, "share_at_p": 0.301989888},
            "coverage": {"wald": {"exact": 0.8862564352}, "interval": {"method": "exact", "exact": 0.9936306176}},
            "warnings": []
        }),
        1e-13);
    expect_near(got, "/mean", 0.8, 3 * sqrt(0.016 / 10000));
    expect_near(got, "/variance", 0.016, 3 * 0.016 * sqrt(2.025 / 10000));
    const char *bin = formatted("/histogram/%zu", length_at(got, "/histogram") - 3);
    expect_number(got, formatted("%s/from", bin), 0.8, 0);
    expect_number(got, formatted("%s/to", bin), 0.8, 0);
    expect_number(got, formatted("%s/count", bin), 10000 * number_at(got, "/share_at_p"), 1e-15);
    expect_number(got, formatted("%s/expected", bin), 3019.89888, 1e-13);
    expect_json(got, "/estimates", NULL);
    expect_same(GET("/simulate?p=0.8&trials=10&seed=1"), got);
}

/* At level 0.9 Wilson's interval holds 0.5 where |x - 5| <= 1.645 sqrt(2.5): 3 to 7 successes. */
TEST(coverage_follows_method_and_level) {
    const reply *got = GET("/simulate?p=0.5&trials=10&replicates=1e12&seed=2&method=wilson&level=0.9");
    expect_like(got, JSON({"level": 0.9, "coverage": {"interval": {"method": "wilson", "exact": 0.890625}}}), 1e-13);
    expect_near(got, "/coverage/interval/simulated", 0.890625, 2e-6);
}

TEST(a_drawn_seed_is_echoed_and_repeats_the_reply) {
    const reply *got = GET("/simulate?p=0.3&trials=1e15&replicates=100&include=estimates");
    double seed = number_at(got, "/seed");
    assert_true(seed < 0x1p53);
    expect_same(GET(formatted("/simulate?p=0.3&trials=1e15&replicates=100&include=estimates&seed=%.0f", seed)), got);
    assert_true(number_at(GET("/simulate?p=0.3&trials=10"), "/seed") != seed);
}

static void check_rows(const reply *got, int trials, int replicates) {
    assert_int_equal(length_at(got, "/samples"), replicates);
    assert_int_equal(length_at(got, "/estimates"), replicates);
    const cJSON *estimate = json_at(got, "/estimates")->child, *row, *outcome;
    double total = 0;
    cJSON_ArrayForEach (row, json_at(got, "/samples")) {
        double length = 0, ones = 0, zeros = 0;
        cJSON_ArrayForEach (outcome, row) {
            length++;
            ones += outcome->valuedouble == 1;
            zeros += outcome->valuedouble == 0;
        }
        assert_true(length == trials && ones + zeros == trials && ones / trials == estimate->valuedouble);
        total += ones;
        estimate = estimate->next;
    }
    expect_number(got, "/mean", total / trials / replicates, 1e-15);
}

/* One piece and many; rows that end inside a word, a run and a piece; both ways of drawing. */
TEST(each_row_has_its_estimate_and_the_summary_stays) {
    static const int shapes[][2] = {{1, 1}, {1, 40000}, {10, 20}, {67, 1500}, {4096, 9}, {40001, 3}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const char *path = formatted("/simulate?p=0.3&seed=5&trials=%d&replicates=%d", shapes[i][0], shapes[i][1]);
        const reply *both = GET(formatted("%s&include=samples,estimates", path));
        expect_same_summary(both, GET(path));
        check_rows(both, shapes[i][0], shapes[i][1]);
        const reply *alone = GET(formatted("%s&include=samples&pretty=true", path));
        assert_true(cJSON_Compare(json_at(alone, "/samples"), json_at(both, "/samples"), true));
    }
}

TEST(long_rows_differ_and_have_their_estimates) {
    enum { TRIALS = (1 << 20) + 1 };
    reply *got = http_try(
        (http_request){"GET", .path = "/simulate?p=0.9&trials=1048577&replicates=2&seed=1&include=estimates,samples"});
    expect_status(got, 200);
    check_rows(got, TRIALS, 2);
    assert_false(cJSON_Compare(json_at(got, "/samples/0"), json_at(got, "/samples/1"), true));
    reply_free(got);
}

TEST(edges) {
    expect_like(POST("/simulate", JSON({"p": [1], "trials": 2, "replicates": 2, "include": "samples"})),
                JSON({"mean": 1, "variance": 0, "bias": 0, "samples": [[1, 1], [1, 1]]}), 0);
    expect_like(GET("/simulate?p=0&trials=9007199254740991&replicates=1"),
                JSON({"mean": 0, "variance": null, "histogram": [{"from": 0, "to": 0, "count": 1, "expected": 1}]}), 0);
}

TEST(bad_settings_are_refused_by_name) {
    static const struct {
        const char *query;
        long status;
        const char *code, *pointer;
    } cases[] = {
        {"trials=10", 422, "missing_field", "/p"},
        {"p=0.5", 422, "missing_field", "/trials"},
        {"p=80&trials=10", 422, "invalid_value", NULL},
        {"p=0.2,0.5&trials=10", 422, "invalid_value", "/p"},
        {"p=0.5&trials=0", 422, "invalid_value", "/trials"},
        {"p=0.5&trials=10&replicates=0", 422, "invalid_value", "/replicates"},
        {"p=0.5&trials=10&replicates=1000000000001", 422, "invalid_value", "/replicates"},
        {"p=0.5&trials=10&seed=9007199254740992", 422, "invalid_value", "/seed"},
        {"p=0.5&trials=10&include=histogram", 422, "invalid_value", NULL},
        {"p=0.5&trials=10&include=samples,effects", 422, "invalid_value", "/include"},
        {"p=0.5&trials=10&replicates=10000001&include=estimates", 413, "too_large", "/include"},
        {"p=0.5&trials=100000001&replicates=1&include=samples", 413, "too_large", "/include"},
        {"p=0.5&trials=9e15&replicates=1e12&include=samples", 413, "too_large", "/include"},
        {"p=0.5&trials=9e15&replicates=1e12", 422, "too_much_work", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_problem(GET(formatted("/simulate?%s", cases[i].query)), cases[i].status, cases[i].code,
                       cases[i].pointer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_textbook_experiment_with_twenty_replicates),
        cmocka_unit_test(the_textbook_experiment_with_ten_thousand),
        cmocka_unit_test(coverage_follows_method_and_level),
        cmocka_unit_test(a_drawn_seed_is_echoed_and_repeats_the_reply),
        cmocka_unit_test(each_row_has_its_estimate_and_the_summary_stays),
        cmocka_unit_test(long_rows_differ_and_have_their_estimates),
        cmocka_unit_test(edges),
        cmocka_unit_test(bad_settings_are_refused_by_name),
    };
    return RUN_API_TESTS(tests);
}
