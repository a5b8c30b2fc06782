/* /loglik at points and on grids. Expected values are closed forms, or mpmath's at 50 digits. */
#include "support/client.h"

#include <math.h>

TEST(test_eight_of_ten_at_one_half) {
    const reply *got = POST("/loglik", JSON({"successes": 8, "trials": 10, "p": 0.5}));
    expect_like(got, JSON({"model": "bernoulli", "trials": 10, "successes": 8, "missing": 0, "p_hat": 0.8}), 0);
    expect_like(got, JSON({"max_log_likelihood": -5.0040242353818788, "warnings": []}), 1e-14);
    expect_like(got, JSON({"points": [{"p": 0.5, "score": 12, "second_derivative": -40}]}), 1e-14);
    expect_number(got, "/points/0/log_likelihood", -10 * log(2), 1e-14);
    expect_number(got, "/points/0/likelihood", 1.0 / 1024, 1e-14);
    expect_number(got, "/points/0/relative_likelihood", 1 / (1024 * pow(0.8, 8) * 0.04), 1e-14);
    expect_number(got, "/points/0/cross_entropy", log(2), 1e-14);
    expect_number(got, "/points/0/log_binomial", log(45.0 / 1024), 1e-14);
}

TEST(test_points_keep_their_order_and_samples_equal_counts) {
    const reply *got = POST("/loglik", JSON({"p": [0.9, 0.1, 0.9], "samples": [1, 0, 1]}));
    expect_like(got, JSON({"points": [{"likelihood": 0.081}, {"likelihood": 0.009}, {"likelihood": 0.081}]}), 1e-14);
    expect_same(GET("/loglik?successes=2&trials=3&p=0.9,0.1,0.9"), got);
    const reply *gappy = POST("/loglik?p=0.9", "[1, null, 0, 1]");
    expect_like(gappy, JSON({"trials": 3, "missing": 1, "points": [{"likelihood": 0.081}]}), 1e-14);
    expect_warning(gappy, "missing_values");
}

TEST(test_impossible_data_give_infinities) {
    const reply *got = GET("/loglik?successes=8&trials=10&p=0,1");
    expect_like(got, JSON({"points": [{"score": "Infinity"}, {"score": "-Infinity"}]}), 0);
    const char *end =
        JSON({"log_likelihood": "-Infinity", "likelihood": 0, "relative_likelihood": 0, "cross_entropy": "Infinity"});
    expect_like(got, formatted("{\"points\": [%s, %s]}", end, end), 0);
    expect_same(GET("/loglik?successes=8&trials=10&p=-0.0,1"), got);
}

TEST(test_zero_log_zero_is_zero) {
    expect_like(GET("/loglik?successes=5&trials=5&p=1"),
                JSON({"points": [{"log_likelihood": 0, "likelihood": 1, "score": 5, "log_binomial": 0}]}), 0);
    expect_like(GET("/loglik?successes=0&trials=5&p=0"),
                JSON({"points": [{"log_likelihood": 0, "score": -5, "second_derivative": -5}]}), 0);
}

TEST(test_digits_survive_extreme_sizes) {
    expect_number(GET("/loglik?successes=0&trials=1e6&p=1e-20"), "/points/0/log_likelihood", -1e-14, 1e-14);
    const reply *got = GET("/loglik?successes=3e14&trials=1e15&p=0.30000002");
    expect_number(got, "/points/0/log_likelihood", -610864302054894.42, 1e-14);
    expect_number(got, "/points/0/relative_likelihood", 0.38582131695592615, 1e-11);
    expect_number(got, "/points/0/log_binomial", -18.360383782661245, 1e-11);
    expect_number(got, "/points/0/score", -95238091.50698076, 1e-11);
}

TEST(test_a_grid_holds_both_ends) {
    const reply *got = GET("/loglik?successes=8&trials=10&grid=0,1,5");
    expect_like(got, JSON({"points": [{"p": 0}, {"p": 0.25}, {"p": 0.5}, {"p": 0.75}, {"p": 1}]}), 0);
    expect_same(POST("/loglik?successes=8&trials=10", JSON({"grid": {"points": 5, "from": 0, "to": 1}})), got);
    expect_same(POST("/loglik?successes=8&trials=10", JSON({"grid": {"from": [0], "to": [1], "points": [5]}})), got);
    expect_like(GET("/loglik?successes=8&trials=10&grid=0.1,0.7,2"), JSON({"points": [{"p": 0.1}, {"p": 0.7}]}), 0);
}

TEST(test_the_default_grid_finds_the_peak) {
    const char *const *counts = WORDS("8&trials=10", "3e8&trials=1e9", "1&trials=1e15", "0&trials=1e6", "7&trials=7");
    for (; *counts; counts++) {
        const reply *got = GET(formatted("/loglik?successes=%s", *counts));
        assert_int_equal(length_at(got, "/points"), 201);
        double highest = 0, previous = -1, p_hat = number_at(got, "/p_hat");
        for (int i = 0; i <= 200; i++) {
            double p = number_at(got, formatted("/points/%d/p", i));
            double height = number_at(got, formatted("/points/%d/relative_likelihood", i));
            assert_true(p > previous);
            if (i % 200 == 0 && p != p_hat) assert_true(height < 0.01);
            highest = fmax(highest, height);
            previous = p;
        }
        assert_true(highest > 0.99 && highest <= 1);
    }
}

TEST(test_bad_points_are_named) {
    static const struct {
        const char *body, *code, *pointer;
    } cases[] = {
        {JSON({"p": [0.5, 1.5]}), "invalid_value", "/p/1"},
        {JSON({"p": [0.5, null]}), "invalid_value", "/p/1"},
        {JSON({"p": -1}), "invalid_value", "/p"},
        {JSON({"p": []}), "invalid_value", "/p"},
        {JSON({"p": 0.5, "grid": {"from": 0, "to": 1, "points": 3}}), "invalid_value", "/grid"},
        {JSON({"grid": {"from": 0, "to": 1, "points": 1}}), "invalid_value", "/grid/points"},
        {JSON({"grid": {"from": 0, "to": 2, "points": 3}}), "invalid_value", "/grid/to"},
        {JSON({"grid": {"from": 1, "to": 0, "points": 3}}), "invalid_value", "/grid/from"},
        {JSON({"grid": {"from": 0, "to": 1}}), "missing_field", "/grid/points"},
        {JSON({"grid": {"from": 0, "to": 1, "step": 0.1}}), "unknown_field", "/grid/step"},
        {JSON({"grid": 101}), "invalid_value", "/grid"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_problem(POST("/loglik?successes=8&trials=10", cases[i].body), 422, cases[i].code, cases[i].pointer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_eight_of_ten_at_one_half),
        cmocka_unit_test(test_points_keep_their_order_and_samples_equal_counts),
        cmocka_unit_test(test_impossible_data_give_infinities),
        cmocka_unit_test(test_zero_log_zero_is_zero),
        cmocka_unit_test(test_digits_survive_extreme_sizes),
        cmocka_unit_test(test_a_grid_holds_both_ends),
        cmocka_unit_test(test_the_default_grid_finds_the_peak),
        cmocka_unit_test(test_bad_points_are_named),
    };
    return RUN_API_TESTS(tests);
}
