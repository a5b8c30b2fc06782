/* The fields that shape a regression: factors, interactions, offsets, units and methods. Most expected values are
 * closed forms, since a model with a term for each cell fits that cell's own odds. */
#include "support/figures.h"

#include <math.h>
#include <string.h>

#define Z95 1.959963984540054

static const char CELLS[] = "dose,sex,k,n\n2,f,10,40\n10,f,20,40\n1,f,5,40\n2,m,12,30\n10,m,24,30\n1,m,6,30\n";

static const reply *post_csv(const char *path, const char *fields, const char *file) {
    return POST(formatted("%s?model=logistic&%s", path, fields), file, .headers = WORDS("Content-Type: text/csv"));
}

static const reply *fit_counts(const char *fields, const char *file) {
    return post_csv("/fit", formatted("outcome=k&trials_column=n&%s", fields), file);
}

static double log_odds(double successes, double trials) { return log(successes / (trials - successes)); }

TEST(numbers_as_a_factor_are_in_numeric_order_against_any_reference) {
    const reply *got = fit_counts("features=dose&factors=dose&where=sex:f", CELLS);
    expect_like(
        got, JSON({
            "method": "wald",
            "features": [
                {"name": "dose", "terms": ["dose=2", "dose=10"], "reference": "1", "test": {"method": "wald", "df": 2}}
            ],
            "test": {"method": "likelihood", "df": 2},
            "warnings": []
        }),
        0);
    expect_number(got, "/coefficients/2/estimate", log_odds(20, 40) - log_odds(5, 40), 1e-10);
    expect_number(got, "/test/p_value", exp(-number_at(got, "/null_deviance") / 2), 1e-9);
    expect_same(fit_counts("features=dose&factors=dose&where=sex:f&method=wald&reference=dose:1", CELLS), got);

    got = fit_counts("factors=dose&where=sex:f&reference=Dose:2.0", CELLS);
    expect_like(got, JSON({"features": [{"terms": ["dose=1", "dose=10"], "reference": "2"}]}), 0);
    expect_number(got, "/coefficients/1/estimate", log_odds(5, 40) - log_odds(10, 40), 1e-10);
}

TEST(an_interaction_follows_the_main_terms_and_takes_over_their_tests) {
    const reply *got = fit_counts("factors=dose&interactions=dose:sex", CELLS);
    expect_like(got, JSON({
                    "features": [
                        {"name": "dose", "test": null}, {"name": "sex", "test": null},
                        {"name": "dose:sex", "terms": ["dose=2:sex=m", "dose=10:sex=m"], "test": {"df": 2}}
                    ]
                }),
                0);
    expect_number(got, "/coefficients/5/estimate",
                  log_odds(24, 30) - log_odds(6, 30) - log_odds(20, 40) + log_odds(5, 40), 1e-10);
    expect_same(fit_counts("factors=dose&interactions=DOSE%20*%20sex,sex:dose", CELLS), got);

    double without = number_at(fit_counts("factors=dose", CELLS), "/deviance");
    expect_number(fit_counts("factors=dose&interactions=dose:sex&method=likelihood", CELLS),
                  "/features/2/test/statistic", without, 1e-8);
}

TEST(an_interaction_of_three_brings_in_those_of_two) {
    const char *file = "a,b:c,d,k,n\n";
    for (int i = 0; i < 8; i++) file = formatted("%s%d,%d,%d,%d,50\n", file, i % 2, i / 2 % 2, i / 4, 10 + i * i % 23);
    const reply *got = fit_counts("interactions=a:b:c:d", file);
    expect_like(got, JSON({
                    "features": [
                        {"name": "a"}, {"name": "b:c"}, {"name": "d"}, {"name": "a:b:c", "test": null}, {"name": "a:d"},
                        {"name": "b:c:d"}, {"name": "a:b:c:d", "test": {"df": 1}}
                    ]
                }),
                0);
    assert_near("deviance", number_at(got, "/deviance"), 0, 1e-9);
}

TEST(the_effect_of_an_arm_alone_is_the_difference_of_its_shares) {
    const reply *got = fit_counts("include=effects", "arm,k,n\nA,30,200\nB,50,250\n");
    double error = sqrt(0.15 * 0.85 / 200 + 0.2 * 0.8 / 250);
    expect_like(got, JSON({"effects": [{"name": "arm=B", "estimate": 0.05}]}), 1e-9);
    expect_number(got, "/effects/0/std_error", error, 1e-9);
    double up = 1 / (1 + exp(-log_odds(50, 250) - Z95 / sqrt(250 * 0.2 * 0.8))) - 0.2;
    double down = 0.15 - 1 / (1 + exp(-log_odds(30, 200) + Z95 / sqrt(200 * 0.15 * 0.85)));
    expect_number(got, "/effects/0/upper", 0.05 + hypot(up, down), 1e-9);
    expect_number(got, "/effects/0/ratio/upper", 0.2 / 0.15 * exp(Z95 * sqrt(0.8 / 50 + 0.85 / 30)), 1e-9);
    expect_json(got, "/effects/0/df", NULL);
    assert_true(number_at(fit_counts("include=effects", "arm,k,n\nA,1,10\nB,9,10\n"), "/effects/0/upper") < 1);
    expect_like(fit_counts("include=effects&interactions=dose:sex", CELLS),
                JSON({"features": [{"minimum": 1, "maximum": 10}, {}, {"columns": ["dose", "sex"]}]}), 0);
    expect_number(fit_counts("include=effects", "arm,k,n\n0,30,200\n1,50,250\n"), "/effects/0/std_error", error, 1e-9);
}

TEST(offsets_references_and_interactions_reach_predictions_and_the_likelihood) {
    static const char model[] = JSON("model"
                                     : "logistic", "outcome"
                                     : "k", "trials_column"
                                     : "n", "offset"
                                     : "o", "reference"
                                     : {"g": "b"}, "interactions"
                                     : ["g:x"], "data"
                                     : {
                                         "g": ["a", "a", "b", "b"],
                                         "x": [1, 3, 1, 3],
                                         "o": [0.5, 0, -1, 2],
                                         "k": [2, 5, 4, 9],
                                         "n": [10, 10, 10, 10]
                                     });
    const reply *got = POST(
        "/fit",
        formatted("{%s, \"predict\": {\"g\": [\"a\", \"b\", \"b\"], \"x\": [3, 1, 1], \"o\": [0, 0, null]}}", model));
    expect_number(got, "/predictions/0/p_hat", 0.5, 1e-10);
    expect_number(got, "/predictions/1/p_hat", 1 / (1 + exp(-log_odds(4, 10) - 1)), 1e-10);
    expect_json(got, "/predictions/2/p_hat", "null");
    expect_problem(POST("/fit", formatted("{%s, \"predict\": {\"g\": [\"a\"], \"x\": [3]}}", model)), 422,
                   "invalid_value", "/predict");

    const char *at = formatted("%.17g", number_at(got, "/coefficients/0/estimate"));
    for (int j = 1; j < 4; j++)
        at = formatted("%s,%.17g", at, number_at(got, formatted("/coefficients/%d/estimate", j)));
    const reply *point = POST("/loglik", formatted("{%s, \"coefficients\": [%s]}", model, at));
    expect_json(point, "/terms", JSON(["intercept", "g=a", "x", "g=a:x"]));
    expect_number(point, "/log_likelihood", number_at(got, "/log_likelihood"), 1e-12);
}

TEST(a_frequency_is_its_rows_written_out) {
    static const char *const extras[] = {"", "weight=w", "cluster=_row&exclude=w", "cluster=w", "penalty=firth"};
    static const char *const rows[] = {"1,2,0", "1,3,1", "2,1,0", "2,2,1", "4,1,0", "4,5,1", "9,9,1"};
    static const size_t times[] = {7, 2, 4, 5, 1, 6, 0};
    const char *grouped = "x,w,y,f\n", *all = "x,w,y\n";
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        grouped = formatted("%s%s,%zu\n", grouped, rows[i], times[i]);
        all = repeated(all, formatted("%s\n", rows[i]), times[i], "");
    }
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        const reply *got = post_csv("/fit", formatted("outcome=y&features=x&frequency=f&%s", extras[i]), grouped);
        const reply *want = post_csv("/fit", formatted("outcome=y&features=x&%s", extras[i]), all);
        static const char *const figures[] = {"/trials", "/coefficients/1/estimate", "/coefficients/1/upper",
                                              "/deviance", "/test/p_value"};
        for (size_t k = 0; k < COUNT_OF(figures); k++)
            expect_number(got, figures[k], number_at(want, figures[k]), 1e-7);
    }
}

TEST(rows_of_no_trials_change_nothing_but_give_a_shard_its_levels) {
    static const char padded[] = "g,x,k,n\na,1e300,0,0\nb,1,3,9\nb,2,5,9\nc,1,1,4\nc,3,6,7\n";
    const reply *got = fit_counts("penalty=firth", padded);
    const reply *want = fit_counts("penalty=firth", "g,x,k,n\nb,1,3,9\nb,2,5,9\nc,1,1,4\nc,3,6,7\n");
    expect_like(got, JSON({"rows": 5, "missing": 0, "method": "likelihood", "features": [{"reference": "b"}, {}]}), 0);
    expect_number(got, "/coefficients/2/upper", number_at(want, "/coefficients/2/upper"), 0);
    expect_json(post_csv("/loglik", "outcome=k&trials_column=n&coefficients=0,0,0,0", padded), "/terms",
                JSON(["intercept", "g=b", "g=c", "x"]));
}

/* For the intercept alone, the sandwich is the variance of the units' residuals over the information squared. */
TEST(overdispersed_counts_are_warned_of_until_they_are_clusters) {
    static const char file[] = "k,n\n10,100\n50,100\n30,100\n";
    expect_warning(fit_counts("", file), "overdispersed");
    const reply *got = fit_counts("cluster=_row", file);
    double error = sqrt(1.5 * 800) / (300 * 0.3 * 0.7), t_on_two_df = 4.302652729749464;
    expect_like(got, JSON({"clusters": {"count": 3, "df": 2}, "coefficients": [{"df": 2}], "test": null}), 1e-9);
    expect_no_warning(got, "overdispersed");
    expect_number(got, "/coefficients/0/std_error", error, 1e-10);
    expect_number(got, "/coefficients/0/upper", log_odds(3, 10) + t_on_two_df * error, 1e-9);
}

/* Each site has two rows, and the first few sites are in the other arm. */
static const char *sites(int in_other_arm, const char *usual_arm, const char *other_arm) {
    const char *file = "site,arm,k,n\n";
    for (int row = 0; row < 16; row++)
        file = formatted("%s%d,%s,%d,10\n", file, row % 8, row % 8 < in_other_arm ? other_arm : usual_arm, 2 + row % 8);
    return file;
}

/* Three sites have 4, 6 and 8 successes in 20, so their residuals are -2, 0 and 2. */
TEST(a_level_needs_two_units_for_its_errors) {
    const reply *got = fit_counts("cluster=site", sites(1, "old", "new"));
    expect_problem(got, 422, "invalid_value", "/cluster");
    expect_detail(got, "arm \"new\" lies in only 1 cluster.");
    expect_json(got, "/remedies", JSON([{"exclude": ["arm"]}]));
    expect_detail(fit_counts("cluster=site", sites(1, "0", "2.5")), "arm \"2.5\" lies in only 1 cluster.");
    expect_number(fit_counts("cluster=site", sites(2, "old", "new")), "/coefficients/0/df", 1, 1e-9);
    expect_number(fit_counts("cluster=site", sites(3, "old", "new")), "/coefficients/0/std_error",
                  sqrt(1.5 * 8) / (60 * 0.3 * 0.7), 1e-10);
}

TEST(so_does_a_cell) {
    const char *file = repeated("a,b,w,k,n\nu,1,1,2,9\n", "u,0,1,3,9\nv,0,2,4,9\nv,1,1,5,9\n", 3, "");
    const reply *got = fit_counts("weight=w&interactions=a:b", file);
    expect_problem(got, 422, "invalid_value", "/weight");
    expect_detail(got, "a \"u\" and b \"1\" lies in only 1 row.");
    expect_status(fit_counts("weight=w", file), 200);
}

/* Each site has two rows. The first few are in the new arm, and every site has both doses. */
static const char *many_sites(int count, int in_new_arm) {
    const char *file = "site,arm,dose,k,n\n";
    for (int row = 0; row < 2 * count; row++)
        file = formatted("%s%d,%s,%d,%d,100\n", file, row / 2, row / 2 < in_new_arm ? "new" : "old", row % 2,
                         30 + row % 7);
    return file;
}

TEST(few_degrees_of_freedom_are_warned_of) {
    expect_warning(fit_counts("cluster=site", many_sites(30, 3)), "few_clusters");
    expect_json(fit_counts("cluster=site&include=effects", many_sites(30, 6)), "/warnings", "[]");
    const reply *got =
        post_csv("/fit", "outcome=y&weight=w&include=effects",
                 repeated("x,w,y\n1,1e100,0\n1,1e100,1\n2,1e100,1\n3,1e100,0\n", "1,1,0\n5,1,1\n", 5, ""));
    expect_warning(got, "few_clusters");
    assert_true(number_at(got, "/coefficients/1/df") >= 1 && number_at(got, "/effects/0/df") < 4);
}

TEST(extreme_weights_give_no_interval_or_are_named) {
    const char *file =
        repeated("x,z,w,y\n1,2,1e100,0\n3,1,1e100,1\n4,4,1e-210,1\n", "1,1,1,0\n5,2,1,1\n3,7,1,0\n6,1,1,0\n", 5, "");
    const reply *got = post_csv("/fit", "outcome=y&weight=w&include=effects", file);
    expect_like(got, JSON({"coefficients": [{"df": 0, "p_value": 1, "upper": "Infinity"}, {}, {}]}), 0);
    assert_true(number_at(got, "/coefficients/0/std_error") > 0);
    got = post_csv("/fit", "outcome=y&weight=w",
                   "x,z,w,y\n7,1,1e100,0\n4,0,1e15,0\n4,0,1e100,0\n4,0,1e15,0\n2,0,1,1\n7,1,1,1\n");
    expect_problem(got, 422, "no_convergence", "/weight");
}

TEST(a_prediction_has_its_own_degrees_of_freedom) {
    const reply *got = POST(
        "/fit?model=logistic&outcome=k&trials_column=n&cluster=_row", JSON({
            "data":
                {"g": [0, 0, 0, 1, 1, 1, 1, 1, 1], "k": [2, 5, 7, 1, 3, 4, 4, 8, 9], "n": [9, 9, 9, 9, 9, 9, 9, 9, 9]},
            "predict": {"g": [0, 1, null]}
        }));
    expect_like(got, JSON({"predictions": [{"df": 2}, {"df": 5}, {"df": null}]}), 1e-9);
}

TEST(few_events_are_warned_of_only_under_wald) {
    static const char file[] = "arm,k,n\n0,1,500\n1,7,500\n";
    expect_warning(fit_counts("", file), "few_events");
    expect_json(fit_counts("method=likelihood", file), "/warnings", "[]");
    expect_json(fit_counts("penalty=firth", file), "/warnings", "[]");
    const reply *got = fit_counts("penalty=firth&method=wald", file);
    expect_number(got, "/coefficients/1/upper",
                  log(7.5 / 493.5) - log(1.5 / 499.5) + Z95 * number_at(got, "/coefficients/1/std_error"), 1e-8);
}

TEST(a_cell_of_few_events_is_warned_of_though_its_levels_have_many) {
    static const char file[] = "g,b,k,n\nu,0,50,100\nu,1,40,100\nv,0,45,100\n";
    expect_warning(fit_counts("interactions=g:b", formatted("%sv,1,4,100\n", file)), "few_events");
    expect_json(fit_counts("interactions=g:b", formatted("%sv,1,5,100\n", file)), "/warnings", "[]");
}

TEST(complete_separation_names_first_the_feature_that_does_it_alone) {
    const reply *got = post_csv("/fit", "outcome=y", "a,b,c,y\n3,1,5,0\n1,2,2,0\n4,3,8,0\n1,4,7,1\n5,5,1,1\n2,6,4,1\n");
    expect_problem(got, 422, "separation", NULL);
    expect_json(got, "/terms", JSON(["b", "intercept", "a", "c"]));
    expect_detail(got, "\"b\" alone predicts every outcome");
    expect_json(got, "/remedies", JSON([{"penalty": "firth"}, {"exclude": ["b"]}]));
}

TEST(bad_input_is_refused_by_the_name_of_its_feature) {
    static const struct {
        const char *fields, *file, *pointer, *says;
    } cases[] = {
        {"reference=sex:x", CELLS, "/reference/sex", "\"sex\" has no level \"x\""},
        {"reference=age:1", CELLS, "/reference/age", "\"age\", which is no feature"},
        {"reference=dose:1", CELLS, "/reference/dose", "name it in factors"},
        {"reference=sex:f,sex:m", CELLS, "/reference/sex", "two levels"},
        {"interactions=dose:age", CELLS, "/interactions/0", "\"age\", which is no feature"},
        {"features=dose&interactions=dose:sex", CELLS, "/interactions/0", "name it in features too"},
        {"interactions=dose:sex,dose", CELLS, "/interactions/1", "must join"},
        {"interactions=dose:dose", CELLS, "/interactions/0", "twice"},
        {"interactions=g:b", "g,b,k,n\nu,0,1,5\nu,1,2,5\nv,0,3,5\nv,0,1,5\n", "/interactions",
         "\"g:b\" cannot be estimated: no row in use has g \"v\" and b \"1\""},
        {"interactions=a:b", "a,b,k,n\n1,2,1,5\n3,1,2,5\n2,2,3,5\n1e200,1e200,1,5\n", "/interactions",
         "\"a:b\" overflows"},
        {"cluster=sex&factors=dose", CELLS, "/cluster", "2 of those for 3 terms"},
        {"cluster=_row&penalty=firth", CELLS, "/penalty", "beside cluster"},
        {"weight=dose&method=likelihood", CELLS, "/method", "beside weight"},
        {"include=samples", CELLS, "/include", "only \"effects\""},
        {"", "intercept,k,n\n1,1,5\n2,3,5\n", "/features", "column \"intercept\""},
        {"", "g,g=b,k,n\na,1,1,5\nb,2,3,5\nb,4,3,5\n", "/features", "a term named \"g=b\""},
        {"", "day,k,n\n2027-01-01,1,50\n2027-01-02,3,50\n2027-01-03,9,50\n", "/features", "\"day\" looks like dates"},
        {"", "day,k,n\n01-Jan-27,1,50\n02-Jan-27,3,50\n03-Jan-27,9,50\n", "/features", "\"day\" looks like dates"},
        {"", "day,k,n\nFri March 5,1,50\nSat March 6,3,50\nSun March 7,9,50\n", "/features", "looks like dates"},
        {"features=dose,sex&exclude=sex", CELLS, "/features/1", "\"sex\" is in both features and exclude"},
        {"penalty=firth", "id,k,n\nu1,1,1\nu2,0,1\nu3,1,1\nu4,0,1\n", "/features", "\"id\" looks like identifiers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = fit_counts(cases[i].fields, cases[i].file);
        expect_problem(got, 422, "invalid_value", cases[i].pointer);
        expect_detail(got, cases[i].says);
    }
    expect_status(fit_counts("intercept=false", "intercept,k,n\n1,1,5\n1,3,5\n"), 200);
    expect_status(fit_counts("factors=day", "day,k,n\n2027-01-01,1,50\n2027-01-02,3,50\n2027-01-03,9,50\n"), 200);
    expect_status(fit_counts("", "arm,k,n\nA,1,50\nB,3,50\nC,9,50\n"), 200);
    expect_status(fit_counts("", "arm,k,n\nmarket 1,1,50\nmarket 2,3,50\nmarket 3,9,50\n"), 200);
}

TEST(an_interaction_of_too_many_terms_is_named) {
    const char *file = "a,b,k,n\n";
    for (int i = 0; i < 60; i++) file = formatted("%sa%d,b%d,5,20\n", file, i % 30, i / 2);
    const reply *got = fit_counts("interactions=a:b", file);
    expect_problem(got, 422, "invalid_value", "/interactions");
    expect_detail(got, "\"a:b\" makes 841");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_as_a_factor_are_in_numeric_order_against_any_reference),
        cmocka_unit_test(an_interaction_follows_the_main_terms_and_takes_over_their_tests),
        cmocka_unit_test(an_interaction_of_three_brings_in_those_of_two),
        cmocka_unit_test(the_effect_of_an_arm_alone_is_the_difference_of_its_shares),
        cmocka_unit_test(offsets_references_and_interactions_reach_predictions_and_the_likelihood),
        cmocka_unit_test(a_frequency_is_its_rows_written_out),
        cmocka_unit_test(rows_of_no_trials_change_nothing_but_give_a_shard_its_levels),
        cmocka_unit_test(overdispersed_counts_are_warned_of_until_they_are_clusters),
        cmocka_unit_test(a_level_needs_two_units_for_its_errors),
        cmocka_unit_test(so_does_a_cell),
        cmocka_unit_test(few_degrees_of_freedom_are_warned_of),
        cmocka_unit_test(extreme_weights_give_no_interval_or_are_named),
        cmocka_unit_test(a_prediction_has_its_own_degrees_of_freedom),
        cmocka_unit_test(few_events_are_warned_of_only_under_wald),
        cmocka_unit_test(a_cell_of_few_events_is_warned_of_though_its_levels_have_many),
        cmocka_unit_test(complete_separation_names_first_the_feature_that_does_it_alone),
        cmocka_unit_test(bad_input_is_refused_by_the_name_of_its_feature),
        cmocka_unit_test(an_interaction_of_too_many_terms_is_named),
    };
    return RUN_API_TESTS(tests);
}
