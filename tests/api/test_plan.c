/* /plan, and experiments of its sizes through /fit. tests/unit/test_plan.c holds the powers against references. */
#include "support/client.h"

#include <math.h>
#include <string.h>

static const reply *plan(const char *query) { return GET(formatted("/plan?%s", query)); }

static double trials_of(const char *query) { return number_at(plan(query), "/trials"); }

TEST(each_kind_of_plan_echoes_its_settings) {
    expect_like(plan("half_width=0.03"), JSON({
                    "kind": "precision",
                    "solved": "trials",
                    "trials": 1097,
                    "p": 0.5,
                    "method": "exact",
                    "level": 0.95,
                    "alternative": "two-sided",
                    "design_effect": 1,
                    "comparisons": 1,
                    "warnings": []
                }),
                0);
    expect_like(plan("p0=0.01&successes=0&alternative=less"),
                JSON({"kind": "demonstration", "trials": 299, "p0": 0.01, "successes": 0, "power": 0.8}), 1e-8);
    expect_like(plan("p0=0.25&p=0.35&alternative=greater"),
                JSON({"kind": "target", "trials": 141, "power": 0.8034101360552981, "p0": 0.25}), 1e-12);
    expect_like(plan("p_baseline=0.2&p=0.3&trials=300"), JSON({
                    "kind": "groups",
                    "solved": "power",
                    "power": 0.7844453949813915,
                    "group_trials": 300,
                    "total_trials": 600,
                    "trials_ratio": 1,
                    "p_baseline": 0.2,
                    "margin": 0,
                    "test": "melded"
                }),
                1e-8);
    expect_like(plan("p_baseline=0.7&p=0.74&discordant=0.14&trials=500"),
                JSON({"kind": "pairs", "power": 0.6311261053441805, "discordant": 0.14}), 1e-8);
}

TEST(it_solves_for_whatever_is_left_out) {
    expect_like(plan("p_baseline=0.1&p=0.25"), JSON({"solved": "trials", "trials": 110}), 0);
    expect_like(plan("p_baseline=0.1&trials=200"), JSON({"solved": "p", "p": 0.2043476889893832, "power": 0.8}), 1e-6);
    expect_like(plan("p_baseline=0.9&trials=200&alternative=less&level=0.975"), JSON({"p": 0.7956523110106168}), 1e-6);
    expect_number(plan("p0=0.01&successes=0&alternative=less&p=0.001"), "/power", pow(0.999, 299), 1e-12);
    expect_number(plan("p=0&trials=50"), "/half_width", (1 - pow(0.025, 1.0 / 50)) / 2, 1e-12);
    expect_number(plan("p=0&trials=50&alternative=less"), "/half_width", 1 - pow(0.05, 1.0 / 50), 1e-12);
}

TEST(a_body_and_stated_defaults_change_nothing) {
    const reply *want = plan("p_baseline=0.1&p=0.25");
    expect_same(POST("/plan", JSON({"p_baseline": 0.1, "p": 0.25})), want);
    expect_same(plan("p_baseline=0.1&p=0.25&power=0.8&margin=0&trials_ratio=1&design_effect=1&comparisons=1"), want);
    expect_same(plan("half_width=0.1&p=0.5&margin=0&trials_ratio=1&method=exact"), plan("half_width=0.1"));
}

TEST(the_curve_runs_to_twice_the_answer) {
    const reply *got = plan("p_baseline=0.1&p=0.25");
    assert_int_equal(length_at(got, "/curve"), 50);
    expect_number(got, "/curve/24/trials", 110, 0);
    expect_number(got, "/curve/24/power", number_at(got, "/power"), 0);
    expect_number(got, "/curve/49/trials", 220, 0);
    got = plan("half_width=0.03");
    expect_number(got, "/curve/24/half_width", number_at(got, "/half_width"), 0);
    assert_int_equal(length_at(plan("p0=0.5&p=0.6&trials=9007199254740991"), "/curve"), 25);
}

TEST(factors_scale_the_trials_and_the_level) {
    const reply *plain = plan("p_baseline=0.1&p=0.25"), *clustered = plan("p_baseline=0.1&p=0.25&design_effect=1.1");
    expect_like(clustered, JSON({"trials": 121, "total_trials": 242}), 0);
    expect_number(clustered, "/power", number_at(plain, "/power"), 0);
    expect_number(plan("p_baseline=0.1&p=0.25&design_effect=2&trials=221"), "/power", number_at(plain, "/power"), 0);
    assert_true(trials_of("p_baseline=0.1&p=0.25&comparisons=5") == trials_of("p_baseline=0.1&p=0.25&level=0.99"));
    expect_like(plan("p_baseline=0.1&p=0.25&trials=101&trials_ratio=0.5"),
                JSON({"group_trials": 51, "total_trials": 152}), 0);
}

/* tests/unit/test_cluster_plans.c holds these powers to simulated fits. */
TEST(a_cluster_size_plans_whole_units) {
    const char *study = "p_baseline=0.1&p=0.145&design_effect=2";
    const reply *got = plan(formatted("%s&cluster_size=200", study));
    expect_like(got, JSON({"trials": 2200, "clusters": 11, "group_trials": 2200, "cluster_size": 200}), 0);
    assert_true(trials_of(study) < 2000);
    expect_json(plan(study), "/clusters", NULL);
    expect_number(plan(formatted("%s&cluster_size=200&trials=2399", study)), "/power", number_at(got, "/power"), 0);
    expect_like(plan("p0=0.01&successes=0&alternative=less&cluster_size=2.5"), JSON({"clusters": 299, "trials": 748}),
                0);
    expect_like(plan("half_width=0.03&cluster_size=1"), JSON({"trials": 1097, "clusters": 1097}), 0);
    expect_problem(plan(formatted("%s&cluster_size=0.5", study)), 422, "invalid_value", "/cluster_size");
    expect_detail(plan(formatted("%s&cluster_size=200&trials=399", study)), "two units");
    expect_detail(plan(formatted("%s&cluster_size=200&method=anytime", study)), "independent trials");
}

TEST(rates_at_the_ends_of_what_discordant_allows_are_planned) {
    expect_status(plan("p_baseline=0.7&p=0.74&discordant=0.04"), 200);
    expect_status(plan("p_baseline=0.7&p=0.74&discordant=0.56"), 200);
    expect_number(plan("p_baseline=0.05&discordant=0.14&trials=1000"), "/p", 0.09, 1e-12);
}

TEST(wald_is_warned_of_where_events_are_few) {
    expect_warning(plan("p0=0.01&successes=0&method=wald"), "wald_unreliable");
    expect_no_warning(plan("half_width=0.01&method=wald"), "wald_unreliable");
}

TEST(bad_input_is_refused_with_what_would_do) {
    static const struct {
        const char *query, *pointer, *detail;
    } cases[] = {
        {"p0=0.2&p=0.2", "/p", "above or below"},
        {"p_baseline=0.2&p=0.2", "/p", "give a margin"},
        {"p_baseline=0.2&p=0.3&margin=0.1", "/p", "p_baseline plus margin (0.3)"},
        {"p0=0.5&p=0.4&alternative=greater", "/alternative", "above p0 (0.5)"},
        {"p_baseline=0.5&p=0.5&margin=-0.1&alternative=less", "/alternative", "use greater"},
        {"p0=1&trials=30", "/alternative", "alternative=less"},
        {"p0=0.99&successes=0&alternative=greater", "/alternative", "p0=0.01"},
        {"p0=0.5&p=0.499999999", "/power", "over 1.48e-08 away"},
        {"p_baseline=0.5&p=0.500000001&method=anytime", "/power", "9007199254740991"},
        {"p0=0.5&trials=3", "/power", "at least 6"},
        {"p0=0.5&p=0.6&power=0.04", "/power", "between 0.05"},
        {"p0=0.5&p=0.6&power=0.8&trials=9", "/power", "leave out"},
        {"p0=0.5&p=0.1&power=0.8&successes=1", "/power", "only one"},
        {"p0=0.5&successes=1&trials=9", "/trials", "leave out successes"},
        {"p0=0.5&p_baseline=0.5&p=0.6", "/p0", "only one"},
        {"half_width=0.1&power=0.8", "/power", "expected half_width"},
        {"half_width=1e-9", "/half_width", "above 1.03"},
        {"p0=1e-17&successes=0", "/p0", "above 4.09"},
        {"p0=0&successes=0", "/p0", "strictly between"},
        {"p0=0.5&successes=9007199254740991", "/successes", "under"},
        {"p0=0.01&trials=3&method=wald", "/method", "use exact"},
        {"p_baseline=0.7&p=0.74&discordant=0.03", "/discordant", "from 0.04 to 0.56"},
        {"p_baseline=0.7&p=0.74&discordant=0.6", "/discordant", "from 0.04 to 0.56"},
        {"p_baseline=0.7&trials=99&discordant=0.9", "/discordant", "between 0 and 0.6"},
        {"p_baseline=0.7&p=0.74&discordant=0.1&trials_ratio=2", "/trials_ratio", "pairs"},
        {"p_baseline=0.1&p=0.2&trials_ratio=0", "/trials_ratio", "from 1e-06"},
        {"p_baseline=0.1&p=0.2&margin=-2", "/margin", "between -1 and 1"},
        {"p_baseline=0.1&p=0.2&design_effect=0.5", "/design_effect", "from 1"},
        {"p_baseline=0.1&p=0.2&comparisons=0", "/comparisons", "from 1"},
        {"p_baseline=0.1&p=0.2&comparisons=1e15", "/comparisons", "from 1"},
        {"p_baseline=0.1&p=0.2&trials=2&design_effect=3", "/trials", "from 3"},
        {"p_baseline=0.1&p=0.2,0.3", "/p", "takes one"},
        {"p_baseline=0.1&p=0.2&alternative=greater&level=0.4", "/level", "above 0.5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = plan(cases[i].query);
        expect_problem(got, 422, "invalid_value", cases[i].pointer);
        expect_detail(got, cases[i].detail);
    }
    expect_problem(GET("/plan"), 422, "missing_field", "/half_width");
    expect_problem(plan("p=0.3&power=0.9"), 422, "missing_field", "/p0");
    expect_problem(plan("p_baseline=0.1"), 422, "missing_field", "/p");
    expect_problem(plan("p=0.1&margin=-0.1"), 422, "missing_field", "/p_baseline");
}

TEST(the_route_has_metrics_and_answers_other_origins) {
    const reply *got = GET("/plan?half_width=0.1", .headers = WORDS("Origin: http://localhost"));
    expect_header(got, "Access-Control-Allow-Origin", "http://localhost");
    assert_non_null(strstr(GET("/metrics")->text, "bernoulli_requests_total{route=\"/plan\",status=\"200\"}"));
}

/* ---- Through /fit ---- */

static const reply *fit(const char *query, int x, int n, int x_baseline, int n_baseline) {
    return POST(
        formatted("/fit?%s", query),
        formatted(JSON({"groups": {"a": {"successes": % d, "trials": % d}, "b": {"successes": % d, "trials": % d}}}),
                  x_baseline, n_baseline, x, n));
}

static double binomial_chance(int x, int n, double p) {
    return exp(lgamma(n + 1) - lgamma(x + 1) - lgamma(n - x + 1)) * pow(p, x) * pow(1 - p, n - x);
}

TEST(the_power_is_the_chance_that_fit_rejects) {
    enum { BASELINE = 7, GROUP = 14 };
    static const char *const methods[] = {"exact", "wilson", "anytime"};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        const char *test = formatted("method=%s&margin=-0.2&alternative=greater", methods[i]);
        const char *fit_query = formatted("%s&baseline=a&allocation=a:1,b:2", test);
        double power = 0;
        for (int x0 = 0; x0 <= BASELINE; x0++)
            for (int x = 0; x <= GROUP; x++)
                if (number_at(fit(fit_query, x, GROUP, x0, BASELINE), "/comparisons/0/p_value") < 0.05)
                    power += binomial_chance(x0, BASELINE, 0.3) * binomial_chance(x, GROUP, 0.7);
        expect_number(plan(formatted("%s&p_baseline=0.3&p=0.7&trials=7&trials_ratio=2", test)), "/power", power, 1e-7);
    }
}

/* The values are those of tests/reference/anytime.py. */
TEST(anytime_has_a_p_value_and_follows_the_allocation) {
    expect_like(fit("method=anytime", 300, 1000, 200, 1000), JSON({
                    "comparisons": [{
                        "method": "anytime",
                        "difference": {"lower": 0.03404712187239},
                        "ratio": {"lower": 1.136750471571},
                        "log_p_value": -10.27849038208,
                        "p_value_exact": null
                    }]
                }),
                1e-7);
    const char *lower = "/comparisons/0/difference/lower";
    expect_number(fit("method=anytime&allocation=a:1,b:9", 1400, 900000, 100, 100000), lower, 0.0001388838963321, 1e-7);
    expect_number(fit("method=anytime", 1400, 900000, 100, 100000), lower, -0.0001716373065365, 1e-7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_plan_echoes_its_settings),
        cmocka_unit_test(it_solves_for_whatever_is_left_out),
        cmocka_unit_test(a_body_and_stated_defaults_change_nothing),
        cmocka_unit_test(the_curve_runs_to_twice_the_answer),
        cmocka_unit_test(factors_scale_the_trials_and_the_level),
        cmocka_unit_test(a_cluster_size_plans_whole_units),
        cmocka_unit_test(rates_at_the_ends_of_what_discordant_allows_are_planned),
        cmocka_unit_test(wald_is_warned_of_where_events_are_few),
        cmocka_unit_test(bad_input_is_refused_with_what_would_do),
        cmocka_unit_test(the_route_has_metrics_and_answers_other_origins),
        cmocka_unit_test(the_power_is_the_chance_that_fit_rejects),
        cmocka_unit_test(anytime_has_a_p_value_and_follows_the_allocation),
    };
    return RUN_API_TESTS(tests);
}
