/* Logistic regression and log-loss over HTTP. The numerical method has its own unit tests. */
#include "support/tables.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char FIT[] = "/fit?model=logistic&outcome=y";

/* ---- Closed forms: a factor alone fits each level's own odds ---- */

/* Levels a, b and c have 1 of 4, 2 of 4 and 3 of 4. */
#define LEVELS                                                                                                         \
    JSON("data"                                                                                                        \
         : {                                                                                                           \
             "g": ["c", "c", "c", "c", "a", "a", "a", "a", "b", "b", "b", "b"],                                        \
             "y": [1, 1, 1, 0, 1, 0, 0, 0, 1, 1, 0, 0]                                                                 \
         })

TEST(a_factor_is_coded_against_its_first_level_in_sorted_order) {
    const reply *got = POST(FIT, "{" LEVELS "}");
    expect_like(got, JSON({
                    "model": "logistic",
                    "rows": 12,
                    "missing": 0,
                    "level": 0.95,
                    "penalty": "none",
                    "warnings": [{"code": "few_events"}],
                    "coefficients": [{"name": "intercept"}, {"name": "g=b"}, {"name": "g=c"}]
                }),
                0);
    expect_number(got, "/coefficients/0/estimate", -log(3), 1e-10);
    expect_number(got, "/coefficients/1/odds_ratio/estimate", 3, 1e-10);
    expect_number(got, "/coefficients/2/estimate", log(9), 1e-10);
    expect_number(got, "/coefficients/2/std_error", sqrt(2 * (1 + 1.0 / 3)), 1e-9);
    expect_number(got, "/covariance/0/1", -(1 + 1.0 / 3), 1e-9);
    expect_number(got, "/log_likelihood", 6 * log(0.75) + 2 * log(0.25) + 4 * log(0.5), 1e-12);
    expect_number(got, "/null_deviance", 24 * log(2), 1e-12);
}

TEST(predict_takes_any_shape_and_keeps_its_rows_in_place) {
    const reply *got = POST(FIT, "{" LEVELS ", \"predict\": [{\"g\": \"c\"}, {}, {\"g\": \"b\", \"other\": [1, 2]}]}");
    expect_like(got, JSON({"predictions": [{"p_hat": 0.75}, {"p_hat": null, "lower": null}, {"p_hat": 0.5}]}), 1e-10);
    expect_number(got, "/predictions/2/upper", 1 / (1 + exp(-1.959963984540054)), 1e-9); /* its logit has variance 1 */
    expect_same(POST(FIT, "{\"predict\": {\"G\": [\"c\", null, \"b\"]}, " LEVELS "}"), got);
    expect_json(POST(FIT, "{" LEVELS ", \"predict\": []}"), "/predictions", "[]");

    got = POST(FIT, repeated("{" LEVELS ", \"predict\": {\"g\": [", "null, \"c\", ", 1000, "\"a\"]}}"));
    assert_int_equal(length_at(got, "/predictions"), 2001);
    expect_number(got, "/predictions/2000/p_hat", 0.25, 1e-10);
}

TEST(a_level_found_only_in_rows_left_out_is_no_level) {
    static const char data[] = JSON("data" : {"g": ["a", "b", "b", "c", "c"], "y": [null, 1, 0, 1, 0]});
    const reply *got = POST(FIT, formatted("{%s}", data));
    expect_like(got, JSON({"rows": 4, "missing": 1, "coefficients": [{"name": "intercept"}, {"name": "g=c"}]}), 0);
    expect_warning(got, "missing_values");
    expect_problem(POST(FIT, formatted("{%s, \"predict\": {\"g\": [\"b\", \"a\"]}}", data)), 422, "invalid_value",
                   "/predict/g/1");
}

TEST(what_a_column_becomes) {
    static const struct {
        const char *low, *high, *also_high, *term;
        bool is_csv;
    } cases[] = {
        {"false", "true", "true", "x", false},     {"0", "\"1\"", "true", "x", false},
        {"\"1\"", "\"2\"", "\"2\"", "x=2", false}, {"\"no\"", "\"yes\"", "\"yes\"", "x=yes", false},
        {"FALSE", "TRUE", "True", "x", true},      {"No", "Yes", "YES", "x=YES", true},
        {"00", "01", "\"1\"", "x", true},          {"18-25", "26-40", "26-40", "x=26-40", true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *a = cases[i].low, *b = cases[i].high, *c = cases[i].also_high;
        const reply *got =
            cases[i].is_csv ? POST_CSV(FIT, formatted("x,y\n%s,0\n%s,1\n%s,0\n%s,1\n%s,1\n", a, a, b, b, c))
                            : POST(FIT, formatted("{\"data\": {\"x\": [%s, %s, %s, %s, %s], \"y\": [0, 1, 0, 1, 1]}}",
                                                  a, a, b, b, c));
        expect_number(got, "/coefficients/1/estimate", log(2), 1e-10);
        assert_string_equal(text_at(got, "/coefficients/1/name"), cases[i].term);
    }
}

TEST(separation_names_its_terms_and_firth_gives_an_estimate) {
    static const char body[] = JSON({"data": {"x": [0, 0, 0, 1, 1], "y": [0, 1, 0, 1, 1]}});
    const reply *got = POST(FIT, body);
    expect_problem(got, 422, "separation", NULL);
    expect_json(got, "/terms", JSON(["x"]));
    expect_detail(got, "\"penalty\": \"firth\"");
    /* In a two-by-two table, the penalty adds a half to each cell. */
    expect_number(POST(formatted("%s&penalty=firth", FIT), body), "/coefficients/1/estimate",
                  log(2.5 / 0.5) - log(1.5 / 2.5), 1e-7);
}

/* The terms that R's glm sends off to infinity on these data. */
TEST(a_column_that_repeats_the_outcome_is_blamed_alone) {
    static const char body[] = "{\"data\": {\"age\": [3, 1, 4, 1, 5, 9], \"leak\": [%s], \"y\": [0, 0, 0, 1, 1, 1]}}";
    expect_json(POST(FIT, formatted(body, "0, 0, 0, 1, 1, 1")), "/terms", JSON(["intercept", "leak"]));
    expect_json(POST(FIT, formatted(body, "2, 2, 2, -2, -2, -2")), "/terms", JSON(["leak"]));
}

TEST(a_fill_value_is_not_taken_for_collinearity) {
    const reply *got = POST_CSV(FIT, "a,b,y\n1,2,0\n2,1,1\n3,5,1\n4,3,0\n5,4,1\n2,4,0\n3,3,1\n1e200,1e200,1\n");
    expect_problem(got, 422, "no_convergence", "/data");
    expect_detail(got, "column \"a\" holds 1e200");
}

TEST(row_names_from_jsonlite_are_no_feature) {
    expect_same(POST(FIT, JSON({"data": {"x": [1, 2, 3], "y": [0, 1, 0], "_row": ["a", "b", "c"]}})),
                POST(FIT, JSON({"data": {"x": [1, 2, 3], "y": [0, 1, 0]}})));
}

TEST(loglik_names_the_field_that_it_cannot_use) {
    expect_problem(POST_CSV("/loglik?model=logistic&outcome=y&coefficients=0,1e308", "x,y\n1,0\n5,1\n7,0\n"), 422,
                   "invalid_value", "/coefficients");
    expect_detail(POST("/loglik", JSON({"samples": [1], "probabilities": [[0.1, 0.9]]})), "[:, 1]");
}

TEST(a_collinear_term_is_null_and_named) {
    const reply *got = POST(FIT, JSON({"data": {"m": [1, 2, 3, 4], "cm": [100, 200, 300, 400], "y": [0, 1, 0, 1]}}));
    expect_json(got, "/coefficients/2/estimate", "null");
    expect_warning(got, "collinear");
    assert_non_null(strstr(text_at(got, "/warnings/0/message"), "\"cm\""));
}

TEST(bad_input_is_refused_with_column_row_and_remedy) {
    static const struct {
        const char *x, *fields, *code, *pointer, *says;
    } cases[] = {
        {"1, 2, \"n.d.\", 4", "", "invalid_value", "/data/x/2", "row 2 of column \"x\" is \"n.d.\""},
        {"1.5, \"n.d.\", \"n.d.\", \"n.d.\"", "", "invalid_value", "/data/x/1", "numbers"},
        {"\"1.5\", \"2.5\", \"n.d.\", \"1.5\"", "", "invalid_value", "/data/x/2", "n.d."},
        {"1, 2, 3, 1e300", "", "no_convergence", "/data", "column \"x\" holds 1e300"},
        {"1, 2, \"no\", 4", "", "invalid_value", "/data/x/2", "numbers"},
        {"1, Infinity, 3, 4", "", "invalid_value", "/data/x/1", "finite"},
        {"1, 2, 3, -1e999", "", "invalid_value", "/data/x/3", "finite"},
        {"\"1.5\", \"2\", \"3\", \"4\"", "", "invalid_value", "/data", "without quotes"},
        {"\"1,200\", \"1,200\", \"3,400\", \"3,400\"", "", "invalid_value", "/data/x/0", "thousands"},
        {"null, null, null, null", "", "no_data", "/data", "\"x\""},
        {"1, null, null, 4", "", "invalid_value", "/outcome", "constant"},
        {"1, 2, 3, 4", "&features=x,X", "invalid_value", "/features/1", "twice"},
        {"1, 2, 3, 4", "&features=y", "invalid_value", "/features/0", "outcome"},
        {"1, 2, 3, 4", "&features=z", "invalid_value", "/features/0", "\"x\", \"y\""},
        {"\"a\", \"a\", \"a\", \"a\"", "&intercept=false", "invalid_value", "/intercept", "nothing to estimate"},
        {"1, 2, 3, 4", "&method=wilson", "invalid_value", "/method", "logistic regression; use \"wald\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = POST(formatted("%s%s", FIT, cases[i].fields),
                                formatted("{\"data\": {\"x\": [%s], \"y\": [0, 1, 1, 0]}}", cases[i].x));
        expect_problem(got, 422, cases[i].code, cases[i].pointer);
        expect_detail(got, cases[i].says);
    }
    expect_detail(POST_CSV(FIT, "x,y\n1,0\n\ninf,1\n"), "line 4 of column \"x\" is \"inf\"; a value must be finite");
    expect_detail(POST_CSV(FIT, "x;y\n1;0\n2.125;1\n3;0\n"), "decimal=point");
    expect_number(POST_CSV("/loglik?model=logistic&outcome=y&coefficients=0,0", "x;y\n950;0\n1.250;1\n"), "/score/1",
                  (1250 - 950) / 2.0, 0);
    expect_detail(POST_CSV(FIT, "who,x,z,y\nann,1,4,0\nbo,5,2,1\nbo,2,7,1\n"), "more terms (4) than rows in use (3)");
    expect_problem(POST(FIT, JSON({"data": {"x": [1, 2, 3], "y": [0, 1, 0]}, "predict": {"x": [2, "no"]}})), 422,
                   "invalid_value", "/predict/x/1");
    expect_detail(POST(FIT, "{" LEVELS ", \"predict\": {\"g\": \"d\"}}"), "\"a\", \"b\", \"c\"");
    expect_problem(POST(FIT, "{" LEVELS ", \"predict\": {\"h\": \"a\"}}"), 422, "invalid_value", "/predict");
    expect_problem(
        POST("/fit?model=logistic", JSON({"data": [[1], [2], [3]], "samples": [0, 1, 0], "predict": [[1, 2]]})), 422,
        "invalid_value", "/predict");
}

TEST(too_many_terms_are_refused) {
    const char *file = "id,y\n";
    for (int i = 0; i < 300; i++) file = formatted("%su%d,0\nu%d,1\n", file, i, i);
    const reply *got = POST_CSV(FIT, file);
    expect_problem(got, 422, "invalid_value", "/features");
    expect_detail(got, "column \"id\" looks like identifiers");

    const char *wide = repeated("{\"samples\": [1], \"data\": [[0", ",0", 499, "]], \"coefficients\": [0");
    wide = repeated(wide, ",0", 499, "]}");
    expect_problem(POST("/loglik?model=logistic", wide), 413, "too_large", "/features");
    expect_number(POST("/loglik?model=logistic&intercept=false", wide), "/log_likelihood", log(0.5), 1e-15);
}

/* ---- Properties, on seeded data ---- */

enum { ROWS = 150, COLUMNS = 4, SEEDS = 5 };
typedef struct {
    double cells[ROWS][COLUMNS]; /* x1, x2, the number of the level of x3, and the outcome x4; NaN is missing */
} data_set;

static data_set draw(uint64_t seed) {
    data_set data;
    for (int i = 0; i < ROWS; i++) {
        double *row = data.cells[i];
        row[0] = 4 * test_uniform(&seed) - 2;
        row[1] = (double)test_below(&seed, 7);
        row[2] = (double)test_below(&seed, 3);
        row[3] = test_uniform(&seed) < 1 / (1 + exp(1 - row[0] - 0.2 * row[1] - 0.5 * row[2]));
        if (test_below(&seed, 10) == 0) row[test_below(&seed, COLUMNS)] = NAN;
    }
    return data;
}

typedef enum { RECORDS, COLUMN_ARRAYS, KEYED_COLUMNS, MATRIX, CSV, SEMICOLONS, SHAPE_COUNT } shape;

static void put_cell(FILE *out, const data_set *data, int row, int column, shape form) {
    double value = data->cells[row][column];
    char text[32];
    snprintf(text, sizeof text, column == 2 ? "\"level %.0f\"" : "%.17g", value);
    if (form == SEMICOLONS && strchr(text, '.')) *strchr(text, '.') = ',';
    fputs(!isnan(value) ? text : form >= CSV ? "NA" : "null", out);
}

static void put_table(FILE *out, const data_set *data, shape form) {
    static const struct {
        const char *start, *open, *key, *comma, *close, *between, *end;
    } marks[SHAPE_COUNT] = {
        [RECORDS] = {"{\"data\": [", "{", "x", ",", "}", ",", "]}"},
        [COLUMN_ARRAYS] = {"{\"data\": {", "[", NULL, ", ", "]", ",", "}}"},
        [KEYED_COLUMNS] = {"{\"data\": {", "{", "", ",", "}", ",", "}}"},
        [MATRIX] = {"{\"data\": [", "[", NULL, ",", "]", ",\n", "]}"},
        [CSV] = {"x1,x2,x3,x4\n", "", NULL, ",", "\n", "", ""},
        [SEMICOLONS] = {"x1;x2;x3;x4\r\n", "", NULL, ";", "", "\r\n", ""},
    };
    bool by_column = form == COLUMN_ARRAYS || form == KEYED_COLUMNS;
    for (int outer = 0; outer < (by_column ? COLUMNS : ROWS); outer++) {
        fputs(outer > 0 ? marks[form].between : marks[form].start, out);
        if (by_column) fprintf(out, "\"x%d\": ", outer + 1);
        for (int inner = 0; inner < (by_column ? ROWS : COLUMNS); inner++) {
            fputs(inner > 0 ? marks[form].comma : marks[form].open, out);
            if (marks[form].key) fprintf(out, "\"%s%d\": ", marks[form].key, inner + 1);
            put_cell(out, data, by_column ? inner : outer, by_column ? outer : inner, form);
        }
        fputs(marks[form].close, out);
    }
    fputs(marks[form].end, out);
}

static const reply *send_table(const char *path, const data_set *data, shape form) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    assert_non_null(out);
    put_table(out, data, form);
    fclose(out);
    const reply *got = form >= CSV ? POST_CSV(path, text) : POST(path, text);
    free(text);
    expect_status(got, 200);
    return got;
}

static const char FIT_X4[] = "/fit?model=logistic&outcome=x4";

/* The coefficients agree, once that of `scaled_term` is multiplied by `scale`. */
static void expect_same_fit(const reply *got, const reply *want, size_t scaled_term, double scale) {
    assert_int_equal(length_at(got, "/coefficients"), length_at(want, "/coefficients"));
    for (size_t i = 0; i < 2 * length_at(want, "/coefficients"); i++) {
        const char *pointer = formatted("/coefficients/%zu/%s", i / 2, i % 2 ? "std_error" : "estimate");
        expect_number(got, pointer, number_at(want, pointer) / (i / 2 == scaled_term ? scale : 1), 1e-8);
    }
    expect_number(got, "/cross_entropy", number_at(want, "/cross_entropy"), 1e-12);
    expect_number(got, "/diagnostics/brier", number_at(want, "/diagnostics/brier"), 1e-9);
}

TEST(all_shapes_give_the_same_reply) {
    static const char *const paths[] = {FIT_X4, "/fit?outcome=x4", "/fit?outcome=x4&group_by=x3",
                                        "/fit?outcome=x4&group_by=x2"};
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        data_set data = draw(seed);
        for (size_t i = 0; i < COUNT_OF(paths); i++) {
            const reply *want = send_table(paths[i], &data, RECORDS);
            for (shape form = RECORDS + 1; form < SHAPE_COUNT; form++)
                expect_same_figures(send_table(paths[i], &data, form), want);
        }
    }
}

TEST(shuffling_rows_changes_nothing_and_rescaling_a_column_only_its_coefficient) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        data_set data = draw(seed), changed = data;
        const reply *want = send_table(FIT_X4, &data, MATRIX);
        for (int i = 0; i < ROWS; i++) memcpy(changed.cells[i], data.cells[i * 77 % ROWS], sizeof data.cells[i]);
        expect_same_fit(send_table(FIT_X4, &changed, MATRIX), want, 0, 1);
        double scale = seed % 2 ? 1e-12 : 1e9;
        for (int i = 0; i < ROWS; i++) changed.cells[i][0] *= scale;
        expect_same_fit(send_table(FIT_X4, &changed, CSV), want, 1, scale);
    }
}

/* Past its first block of rows, a column of decimals is read in runs, between the cells that are something else. */
TEST(odd_cells_among_many_decimals_are_read_as_they_are_alone) {
    static const char path[] = "/loglik?model=logistic&outcome=y&coefficients=0,0&na=-99.5,NA";
    const char *file = repeated("x,y\n", "0.25,1\n", 600, "2.5e-1,1\nNA,1\n-99.5,1\n\"1,000.5\",1\n 0.5 ,1\n");
    const reply *got = POST_CSV(path, repeated(file, "0.25,1\n", 600, ""));
    expect_like(got, JSON({"rows": 1203, "missing": 2}), 0);
    expect_number(got, "/score/1", (1201 * 0.25 + 1000.5 + 0.5) / 2, 1e-15);
}

TEST(counts_fit_as_their_expanded_rows_do) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        uint64_t stream = seed;
        const char *counts = "x,y,n\n", *rows = "x,y\n";
        for (int x = 0; x < 8; x++) {
            int trials = 2 + (int)test_below(&stream, 9),
                successes = 1 + (int)test_below(&stream, (uint64_t)trials - 1);
            counts = formatted("%s%d,%d,%d\n", counts, x, successes, trials);
            rows = repeated(rows, formatted("%d,1\n", x), (size_t)successes, "");
            rows = repeated(rows, formatted("%d,0\n", x), (size_t)(trials - successes), "");
        }
        expect_same_fit(POST_CSV(formatted("%s&trials_column=n", FIT), counts), POST_CSV(FIT, rows), 0, 1);
    }
}

TEST(the_intercept_alone_is_the_plain_fit) {
    static const char data[] = JSON("data" : {"x": [1, 2, 3, 4, 5], "y": [1, 0, 1, 1, null]}, "outcome" : "y");
    const reply *plain = POST("/fit", formatted("{%s}", data));
    const reply *got = POST("/fit?model=logistic", formatted("{%s, \"features\": []}", data));
    double p = number_at(plain, "/p_hat");
    expect_number(got, "/coefficients/0/estimate", log(p / (1 - p)), 1e-12);
    expect_number(got, "/coefficients/0/std_error", number_at(plain, "/std_error") / (p * (1 - p)), 1e-10);
    expect_number(got, "/log_likelihood", number_at(plain, "/log_likelihood"), 1e-12);
}

/* ---- /loglik ---- */

TEST(the_likelihood_at_given_coefficients_adds_up_over_shards) {
    static const char path[] = "/loglik?model=logistic&outcome=y&coefficients=0,0";
    expect_like(POST_CSV(path, "x,y\n1,1\n3,0\n"), JSON({
                    "rows": 2,
                    "terms": ["intercept", "x"],
                    "log_likelihood": -1.3862943611198906,
                    "brier": 0.25,
                    "score": [0, -1],
                    "hessian": [[-0.5, -1], [-1, -2.5]]
                }),
                1e-14);
    expect_like(POST_CSV(path, "x,y\n3,0\n"),
                JSON({"score": [-0.5, -1.5], "hessian": [[-0.25, -0.75], [-0.75, -2.25]]}), 1e-14);
    const reply *got = POST_CSV(path, "x,z,y\n1,1,1\n");
    expect_problem(got, 422, "invalid_value", "/coefficients");
    expect_detail(got, "\"intercept\", \"x\", \"z\"");
}

TEST(log_loss_scores_one_probability_a_sample) {
    const reply *got = POST("/loglik", JSON({"probabilities": [0.8, 0.5, null, 0.25], "samples": [1, null, 1, 0]}));
    expect_like(got, JSON({"trials": 2, "successes": 1, "missing": 2, "brier": 0.05125}), 1e-14);
    expect_number(got, "/log_likelihood", log(0.8 * 0.75), 1e-14);
    expect_number(got, "/cross_entropy", -log(0.8 * 0.75) / 2, 1e-14);
    expect_same(POST("/loglik", JSON({"samples": [1, 0, 1, 0], "probabilities": [[0.8], [NaN], ["NA"], [0.25]]})), got);
    expect_same(
        POST("/loglik", JSON({"samples": [1, 0, 1, 0], "probabilities": {"3": 0.8, "4": "", "5": null, "8": 0.25}})),
        got);
    expect_json(POST("/loglik", JSON({"samples": 0, "probabilities": 1})), "/log_likelihood", "\"-Infinity\"");

    static const struct {
        const char *probabilities, *code, *pointer;
    } wrong[] = {
        {"[0.5, 1.5]", "invalid_value", "/probabilities/1"},
        {"[true, 0.5]", "invalid_value", "/probabilities/0"},
        {"[[0.2, 0.8], [0.6, 0.4]]", "invalid_value", "/probabilities/0"},
        {"[0.5]", "invalid_value", "/probabilities"},
        {"[null, null]", "no_data", "/probabilities"},
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        expect_problem(
            POST("/loglik", formatted("{\"samples\": [1, 0], \"probabilities\": %s}", wrong[i].probabilities)), 422,
            wrong[i].code, wrong[i].pointer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_factor_is_coded_against_its_first_level_in_sorted_order),
        cmocka_unit_test(predict_takes_any_shape_and_keeps_its_rows_in_place),
        cmocka_unit_test(a_level_found_only_in_rows_left_out_is_no_level),
        cmocka_unit_test(what_a_column_becomes),
        cmocka_unit_test(separation_names_its_terms_and_firth_gives_an_estimate),
        cmocka_unit_test(a_column_that_repeats_the_outcome_is_blamed_alone),
        cmocka_unit_test(a_fill_value_is_not_taken_for_collinearity),
        cmocka_unit_test(row_names_from_jsonlite_are_no_feature),
        cmocka_unit_test(loglik_names_the_field_that_it_cannot_use),
        cmocka_unit_test(a_collinear_term_is_null_and_named),
        cmocka_unit_test(bad_input_is_refused_with_column_row_and_remedy),
        cmocka_unit_test(too_many_terms_are_refused),
        cmocka_unit_test(all_shapes_give_the_same_reply),
        cmocka_unit_test(shuffling_rows_changes_nothing_and_rescaling_a_column_only_its_coefficient),
        cmocka_unit_test(odd_cells_among_many_decimals_are_read_as_they_are_alone),
        cmocka_unit_test(counts_fit_as_their_expanded_rows_do),
        cmocka_unit_test(the_intercept_alone_is_the_plain_fit),
        cmocka_unit_test(the_likelihood_at_given_coefficients_adds_up_over_shards),
        cmocka_unit_test(log_loss_scores_one_probability_a_sample),
    };
    return RUN_API_TESTS(tests);
}
