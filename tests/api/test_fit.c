/* /fit for one sample. Expected values are closed forms, or mpmath's at 50 digits. */
#include "support/client.h"

#include <math.h>

TEST(test_eight_of_ten_in_full) {
    const reply *got = POST("/fit", JSON({"samples": [1, 1, 0, 1, 1, 1, 1, 0, 1, 1]}));
    expect_header(got, "Content-Type", "application/json");
    expect_like(got, JSON({"model": "bernoulli", "level": 0.95, "alternative": "two-sided"}), 0);
    expect_like(got, JSON({"trials": 10, "successes": 8, "missing": 0, "p_hat": 0.8}), 0);
    expect_like(got, JSON({"std_error": 0.12649110640673517, "log_likelihood": -5.0040242353818788}), 1e-14);
    expect_like(got, JSON({"wald": {"lower": 0.55208198707817535, "upper": 1, "clipped": true}}), 1e-14);
    expect_number(got, "/wald/coverage", 0.8862564352, 1e-12);
    expect_like(got, JSON({"interval": {"lower": 0.44390453769235846, "upper": 0.97478927367316663}}), 1e-12);
    expect_json(got, "/interval/method", JSON("exact"));
    expect_like(got, JSON({"diagnostics": {"score": 0, "second_derivative": -62.5, "information": 62.5}}), 1e-14);
    expect_like(got, JSON({"diagnostics": {"variance": 0.16, "cross_entropy": 0.50040242353818788}}), 1e-14);
    expect_json(got, "/diagnostics/boundary", "false");
    expect_json(got, "/test", NULL);
    assert_int_equal(length_at(got, "/warnings"), 1);
    expect_warning(got, "wald_unreliable");
}

TEST(test_a_large_sample_has_no_warning) {
    const reply *got = GET("/fit?successes=300&trials=1000");
    expect_like(got, JSON({"wald": {"lower": 0.27159742349106746, "upper": 0.32840257650893254}}), 1e-14);
    expect_like(got, JSON({"wald": {"clipped": false, "coverage": 0.95037826021594186}, "warnings": []}), 1e-12);
    expect_like(got, JSON({"diagnostics": {"runs": null, "drift": null}}), 0);
}

/* With no successes the exact upper bound solves (1 - p)^n = alpha / 2. */
TEST(test_the_boundary_has_an_interval_but_no_wald) {
    const reply *none = GET("/fit?successes=0&trials=25"), *all = POST("/fit", repeated("[", "1,", 24, "1]"));
    expect_like(none, JSON({"p_hat": 0, "interval": {"lower": 0}, "diagnostics": {"score": -25}}), 0);
    expect_like(all, JSON({"p_hat": 1, "interval": {"upper": 1}, "diagnostics": {"score": 25}}), 0);
    expect_number(none, "/interval/upper", -expm1(log(0.025) / 25), 1e-12);
    expect_number(all, "/interval/lower", pow(0.025, 1.0 / 25), 1e-12);
    for (int i = 0; i < 2; i++) {
        const reply *got = i ? all : none;
        expect_like(got, JSON({"std_error": null, "wald": null, "log_likelihood": 0}), 0);
        expect_like(got, JSON({"diagnostics": {"boundary": true, "runs": null, "drift": null}}), 0);
        expect_warning(got, "boundary");
    }
}

TEST(test_the_largest_count) {
    const reply *got = GET("/fit?successes=0&trials=9007199254740991");
    expect_json(got, "/trials", "9007199254740991");
    expect_number(got, "/interval/upper", -log(0.025) / 9007199254740991.0, 1e-10);
}

static const struct {
    const char *name;
    double lower, upper;
} seven_of_24[] = {
    {"exact", 0.12615208852369132, 0.51094781385783314},         {"wilson", 0.1491464819696087, 0.49167693664496639},
    {"wilson-cc", 0.13438235709506304, 0.51247570768245069},     {"jeffreys", 0.14102458990699805, 0.48923643433229613},
    {"agresti-coull", 0.14707951685235348, 0.49374390176222161}, {"mid-p", 0.13743290329176637, 0.49362102939878856},
    {"likelihood", 0.13735712059457284, 0.48829795187893525},    {"wald", 0.10982026609321795, 0.47351306724011538},
    {"anytime", 0.081889899524248039, 0.59397124670018481},
};

TEST(test_each_method_and_the_test_that_it_inverts) {
    for (size_t i = 0; i < COUNT_OF(seven_of_24); i++) {
        const char *name = seven_of_24[i].name;
        const reply *got = GET(formatted("/fit?successes=7&trials=24&method=%s&p0=%.17g", name, seven_of_24[i].lower));
        assert_string_equal(text_at(got, "/interval/method"), name);
        expect_number(got, "/interval/lower", seven_of_24[i].lower, 1e-11);
        expect_number(got, "/interval/upper", seven_of_24[i].upper, 1e-11);
        expect_number(got, "/test/p_value", 0.05, 1e-10);
        expect_number(got, "/test/log_p_value", log(0.05), 1e-10);
        assert_int_equal(json_at(got, "/test/p_value_minlike") != NULL, i == 0);

        expect_json(GET(formatted("/fit?successes=0&trials=24&method=%s", name)), "/interval/lower", "0");
        expect_json(GET(formatted("/fit?successes=24&trials=24&method=%s", name)), "/interval/upper", "1");
    }
}

TEST(test_one_side) {
    const reply *less = GET("/fit?successes=7&trials=24&alternative=less");
    expect_like(less, JSON({"alternative": "less", "interval": {"lower": 0, "upper": 0.4787279058719695}}), 1e-12);
    expect_json(less, "/wald/lower", "0");
    expect_number(less, "/wald/upper", 7.0 / 24 + 1.6448536269514727 * 0.092780480665884635, 1e-14);
    const reply *greater = GET("/fit?successes=7&trials=24&alternative=greater");
    expect_like(greater, JSON({"interval": {"lower": 0.14568648028803643, "upper": 1}}), 1e-12);
    expect_like(GET("/fit?successes=7&trials=24&level=0.9"),
                JSON({"level": 0.9, "interval": {"lower": 0.14568648028803643, "upper": 0.4787279058719695}}), 1e-12);
}

TEST(test_both_two_sided_exact_p_values) {
    expect_like(GET("/fit?successes=7&trials=24&p0=0.15"),
                JSON({"test": {"p0": 0.15, "p_value": 0.11438300729527671, "p_value_minlike": 0.077424221120824127}}),
                1e-12);
}

TEST(test_the_log_of_a_p_value_outlasts_it) {
    const reply *got = GET("/fit?successes=2000&trials=2000&p0=0.5&alternative=greater");
    expect_json(got, "/test/p_value", "0");
    expect_number(got, "/test/log_p_value", -2000 * log(2), 1e-13);
    expect_like(GET("/fit?successes=1&trials=5&p0=0"), JSON({"test": {"p_value": 0, "log_p_value": "-Infinity"}}), 0);
    expect_json(GET("/fit?successes=0&trials=5&p0=0.3&alternative=greater"), "/test/p_value", "1");
}

/* Of the 20 orders of three 0s and three 1s, 2 have two runs; the count has mean 4 and variance 6/5. The positions of
 * the 1s sum to 15, against a mean of 21/2 and a variance of 17.5/4. */
TEST(test_order_checks_skip_missing_values) {
    const reply *got = POST("/fit", "[0, 0, null, 0, 1, 1, null, 1]");
    expect_like(got, JSON({"diagnostics": {"runs": {"count": 2, "expected": 4, "p_value": 0.2}}}), 1e-13);
    expect_number(got, "/diagnostics/runs/z", -2 / sqrt(1.2), 1e-14);
    double z = 4.5 / sqrt(17.5 / 4);
    expect_number(got, "/diagnostics/drift/z", z, 1e-14);
    expect_number(got, "/diagnostics/drift/p_value", erfc(z / sqrt(2)), 1e-13);
}

TEST(test_order_warnings) {
    const reply *alternating = POST("/fit", repeated("[", "0,1,", 100, "0]"));
    expect_warning(alternating, "not_independent");
    expect_no_warning(alternating, "drift");
    const reply *rising = POST("/fit", repeated(repeated("[", "0,0,0,0,1,", 40, ""), "1,1,1,1,0,", 40, "1]"));
    expect_warning(rising, "drift");
    assert_true(number_at(rising, "/diagnostics/drift/z") > 0);
    const reply *rare = POST("/fit", repeated(repeated("[", "0,", 500, "1,1"), ",0", 500, "]"));
    expect_no_warning(rare, "not_independent");
}

TEST(test_a_million_samples) {
    expect_like(POST("/fit", repeated("{\"samples\":[1,0,1,1", ",1,0,1,1", 249999, "]}")),
                JSON({"trials": 1000000, "p_hat": 0.75, "diagnostics": {"runs": {"count": 500001}}}), 0);
}

TEST(test_bad_settings_say_what_would_be_right) {
    static const struct {
        const char *query, *pointer, *says;
    } cases[] = {
        {"level=95", "/level", "0.95"},
        {"level=0", "/level", "between 0 and 1"},
        {"level=1", "/level", "between 0 and 1"},
        {"level=0.5&alternative=less", "/level", "above 0.5"},
        {"method=score", "/method", "wilson"},
        {"alternative=both", "/alternative", "two-sided"},
        {"p0=-0.1", "/p0", "0 to 1"},
        {"p0=nan", "/p0", "0 to 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = GET(formatted("/fit?successes=8&trials=10&%s", cases[i].query));
        expect_problem(got, 422, "invalid_value", cases[i].pointer);
        expect_detail(got, cases[i].says);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_eight_of_ten_in_full),
        cmocka_unit_test(test_a_large_sample_has_no_warning),
        cmocka_unit_test(test_the_boundary_has_an_interval_but_no_wald),
        cmocka_unit_test(test_the_largest_count),
        cmocka_unit_test(test_each_method_and_the_test_that_it_inverts),
        cmocka_unit_test(test_one_side),
        cmocka_unit_test(test_both_two_sided_exact_p_values),
        cmocka_unit_test(test_the_log_of_a_p_value_outlasts_it),
        cmocka_unit_test(test_order_checks_skip_missing_values),
        cmocka_unit_test(test_order_warnings),
        cmocka_unit_test(test_a_million_samples),
        cmocka_unit_test(test_bad_settings_say_what_would_be_right),
    };
    return RUN_API_TESTS(tests);
}
