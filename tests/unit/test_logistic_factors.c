/* Factors, interactions, frequencies and effects against the same model written another way, on seeded designs. */
#include <math.h>

#include "support/check.h"
#include "support/regression.h"

enum { WIDE, NUMBER, NARROW, BINARY, MIDDLE, COLUMN_COUNT };

/* Factors that stay codes and one that does not, among numbers. Each `variant` has other interactions. */
static owned_design *mixed_design(uint64_t *seed, size_t rows, unsigned most_trials, size_t variant) {
    owned_design *d = random_design(seed, rows, COLUMN_COUNT, most_trials);
    for (size_t i = 0; i < rows; i++) {
        d->x[NUMBER][i] = 40 + 10 * d->x[NUMBER][i];
        d->x[BINARY][i] = d->x[BINARY][i] > 0;
    }
    make_factor(d, seed, WIDE, 7);
    make_factor(d, seed, NARROW, 3);
    make_factor(d, seed, MIDDLE, 5);
    if (variant % 4 == 1) INTERACT(d, NUMBER, WIDE);
    if (variant % 4 == 2) INTERACT(d, NARROW, MIDDLE);
    if (variant % 4 == 3) {
        INTERACT(d, NUMBER, NARROW);
        INTERACT(d, NUMBER, BINARY);
        INTERACT(d, NARROW, BINARY);
        INTERACT(d, NUMBER, NARROW, BINARY);
    }
    return d;
}

static double term_value(const bern_design *design, size_t feature, size_t term, size_t row) {
    bern_interaction parts = bern_feature_columns(design, feature);
    double value = 1;
    for (size_t k = 0; k < parts.count; k++) {
        bern_factor factor = design->factors[parts.columns[k]];
        if (factor.levels == 0) {
            value *= design->columns[parts.columns[k]][row];
            continue;
        }
        size_t level = term % (factor.levels - 1);
        term /= factor.levels - 1;
        value *= factor.codes[row] == level + (level >= factor.reference);
    }
    return value;
}

/* A column of numbers for each term. */
static bern_design indicators_of(const bern_design *design) {
    owned_design *d = blank_design(design->rows, bern_design_terms(design) - design->intercept);
    size_t column = 0;
    for (size_t f = 0; f < bern_design_features(design); f++)
        for (size_t term = 0; term < bern_feature_terms(design, f); term++, column++)
            for (size_t i = 0; i < design->rows; i++) d->x[column][i] = term_value(design, f, term, i);
    bern_design dense = *design;
    dense.column_count = column;
    dense.columns = d->design.columns;
    dense.factors = NULL;
    dense.interaction_count = 0;
    return dense;
}

static bern_prediction *predict_own_rows(const bern_logistic_result *fit, const bern_design *design) {
    bern_prediction *made = regression_memory(design->rows * sizeof *made);
    bern_new_rows rows = {design->rows, design->columns, design->factors, design->offsets};
    assert_int_equal(bern_logistic_predict_rows(fit, &rows, (bern_stop){0}, made), BERN_OK);
    return made;
}

static void assert_same_predictions(const bern_prediction *got, const bern_prediction *want, size_t rows) {
    for (size_t i = 0; i < rows; i++) {
        assert_close("p", got[i].p_hat, want[i].p_hat, 1e-8);
        assert_close("upper", got[i].interval.upper, want[i].interval.upper, 1e-8);
    }
}

static void assert_same_coefficients(const bern_logistic_result *got, const bern_logistic_result *want) {
    assert_int_equal(got->rank, want->rank);
    for (size_t j = 0; j < want->terms; j++) {
        const bern_coefficient *a = &got->coefficients[j], *b = &want->coefficients[j];
        assert_int_equal(a->collinear, b->collinear);
        if (b->collinear) continue;
        assert_near("estimate", a->estimate, b->estimate, 1e-8 * b->std_error);
        assert_close("std_error", a->std_error, b->std_error, 1e-8);
        assert_near("lower", a->interval.lower, b->interval.lower, 1e-6 * b->std_error);
        assert_near("log p", a->p_value.log, b->p_value.log, 1e-6);
    }
    assert_close("log-likelihood", got->log_likelihood, want->log_likelihood, 1e-11);
    assert_close("the model's test", got->test.statistic, want->test.statistic, 1e-7);
    assert_close("auc", got->auc, want->auc, 1e-6);
}

static const bern_logistic_options methods[] = {
    {.inference = BERN_INFERENCE_WALD}, {.inference = BERN_INFERENCE_LIKELIHOOD}, {.penalty = BERN_PENALTY_FIRTH}};

TEST(a_factor_equals_its_indicators) {
    for (uint64_t round = 0; round < 12; round++) {
        uint64_t seed = round;
        owned_design *d = mixed_design(&seed, 600, 1 + round % 2 * 3, round);
        d->factors[WIDE].reference = round % 7;
        d->design.intercept = round % 5 != 4;
        d->design.rows_are_clusters = round == 3 || round == 6;
        bern_design dense = indicators_of(&d->design);
        bern_logistic_result got = must_fit_with(&d->design, methods[round % 3]),
                             want = must_fit_with(&dense, methods[round % 3]);
        assert_same_coefficients(&got, &want);
        assert_same_predictions(predict_own_rows(&got, &d->design), predict_own_rows(&want, &dense), dense.rows);
    }
}

TEST(a_factor_has_the_score_and_hessian_of_its_indicators) {
    for (uint64_t seed = 0, variant = 0; variant < 4; variant++) {
        bern_design designs[2] = {mixed_design(&seed, 300, 3, variant)->design};
        designs[1] = indicators_of(&designs[0]);
        size_t terms = bern_design_terms(designs);
        double at[BERN_MAX_TERMS];
        for (size_t j = 0; j < terms; j++) at[j] = 0.02 * random_normal(&seed);
        bern_logistic_point points[2];
        for (size_t i = 0; i < 2; i++) {
            void *workspace = regression_memory(bern_logistic_evaluate_workspace(&designs[i]));
            assert_int_equal(bern_logistic_evaluate(&designs[i], at, (bern_stop){0}, workspace, &points[i]), BERN_OK);
        }
        for (size_t j = 0; j < terms; j++) assert_near("score", points[0].score[j], points[1].score[j], 1e-9);
        for (size_t j = 0; j < terms * terms; j++)
            assert_close("hessian", points[0].hessian[j], points[1].hessian[j], 1e-12);
    }
}

TEST(nested_factors_and_timestamps_fit_as_their_indicators) {
    uint64_t seed = 1;
    owned_design *d = mixed_design(&seed, 900, 1, 0);
    const uint32_t *regions = d->factors[WIDE].codes;
    uint32_t *towns = make_factor(d, &seed, MIDDLE, 14);
    for (size_t i = 0; i < d->design.rows; i++) towns[i] = 2 * regions[i] + towns[i] % 2;
    for (int round = 0; round < 2; round++) {
        bern_design dense = indicators_of(&d->design);
        bern_logistic_result got = must_fit(&d->design, BERN_PENALTY_NONE), want = must_fit(&dense, BERN_PENALTY_NONE);
        assert_same_coefficients(&got, &want);
        assert_int_equal(got.rank, got.terms - 6);
        assert_int_equal(got.features[WIDE].test.df, 0); /* the towns can stand in for the regions */
        assert_int_equal(got.features[MIDDLE].test.df, 7);
        for (size_t i = 0; i < d->design.rows; i++) d->x[NUMBER][i] += 1e6; /* so that the basis must be rotated */
        INTERACT(d, NUMBER, WIDE);
    }
}

TEST(a_factor_is_separated_where_its_indicators_are) {
    size_t separated = 0;
    for (uint64_t round = 0; round < 300; round++) {
        uint64_t seed = round;
        owned_design *d = mixed_design(&seed, 30 + test_below(&seed, 70), 1, round % 2);
        bern_design dense = indicators_of(&d->design);
        uint64_t want = infinite_terms(&dense);
        assert_int_equal(infinite_terms(&d->design), want);
        separated += want != 0;
        release_regressions(NULL);
    }
    assert_in_range(separated, 50, 250);
}

TEST(the_columns_that_separate_alone_are_told_apart) {
    uint64_t seed = 2;
    owned_design *d = mixed_design(&seed, 200, 1, 0);
    uint32_t *codes = make_factor(d, &seed, MIDDLE, 5);
    for (size_t i = 0; i < d->design.rows; i++) {
        d->successes[i] = d->x[NUMBER][i] > 40;
        if (codes[i] == 2 && d->successes[i] == 1) codes[i] = 3;
    }
    bern_logistic_result fit;
    assert_int_equal(try_fit(&d->design, (bern_logistic_options){.level = 0.95}, &fit), BERN_ESEPARATION);
    static const bern_separates want[COLUMN_COUNT] = {[NUMBER] = BERN_SEPARATES_ALL, [MIDDLE] = BERN_SEPARATES_SOME};
    for (size_t j = 0; j < COLUMN_COUNT; j++) assert_int_equal(fit.features[j].separates, want[j]);

    for (size_t i = 0; i < d->design.rows; i++)
        if (d->successes[i] == 1)
            codes[i] = 2;
        else if (codes[i] == 2)
            codes[i] = 1;
    assert_int_equal(infinite_terms(&d->design), 1 | 1 << (fit.features[MIDDLE].terms.first + 1));
}

TEST(a_change_of_reference_changes_no_deviance_prediction_or_test) {
    for (uint64_t round = 0; round < 12; round++) {
        uint64_t seed = round;
        owned_design *d = mixed_design(&seed, 600, 1, round);
        bern_logistic_result want = must_fit_with(&d->design, methods[round % 3]);
        const bern_prediction *predicted = predict_own_rows(&want, &d->design);
        for (size_t j = 0; j < COLUMN_COUNT; j++)
            if (d->factors[j].levels > 0)
                d->factors[j].reference = 1 + (uint32_t)test_below(&seed, d->factors[j].levels - 1);
        bern_logistic_result got = must_fit_with(&d->design, methods[round % 3]);
        assert_close("deviance", got.deviance, want.deviance, 1e-11);
        assert_close("the model's test", got.test.statistic, want.test.statistic, 1e-8);
        assert_same_predictions(predict_own_rows(&got, &d->design), predicted, d->design.rows);
        for (size_t f = 0; f < bern_design_features(&d->design); f++) {
            bern_joint_test a = got.features[f].test, b = want.features[f].test;
            assert_int_equal(a.df, b.df);
            if (b.df > 0) assert_near("a feature's test", a.statistic, b.statistic, 1e-7);
        }
    }
}

/* Each row as often as its frequency says. */
static double *written_out(const double *values, const double *frequencies, size_t rows) {
    double *all = regression_memory(3 * rows * sizeof *all), *next = all;
    for (size_t i = 0; i < rows; i++)
        for (int copy = 0; copy < frequencies[i]; copy++) *next++ = values[i];
    return all;
}

TEST(frequencies_equal_the_rows_written_out) {
    enum { ROWS = 150 };
    for (uint64_t round = 0; round < 8; round++) {
        uint64_t seed = round;
        bern_design design = random_design(&seed, ROWS, 2, 1 + round / 4 * 5)->design, all = design;
        double frequencies[ROWS], weights[ROWS];
        all.rows = 0;
        for (size_t i = 0; i < ROWS; i++) {
            frequencies[i] = (double)test_below(&seed, 4);
            weights[i] = 0.1 + test_uniform(&seed);
            all.rows += (size_t)frequencies[i];
        }
        const double *columns[] = {written_out(design.columns[0], frequencies, ROWS),
                                   written_out(design.columns[1], frequencies, ROWS)};
        design.frequencies = frequencies;
        all.columns = columns;
        all.successes = written_out(design.successes, frequencies, ROWS);
        if (design.trials) all.trials = written_out(design.trials, frequencies, ROWS);
        if (round % 4 == 3) {
            design.weights = weights;
            all.weights = written_out(weights, frequencies, ROWS);
        }
        bern_logistic_options options = methods[round % 4 % 3];
        options.effects = true;
        bern_logistic_result got = must_fit_with(&design, options), want = must_fit_with(&all, options);
        assert_same_coefficients(&got, &want);
        assert_close("deviance", got.deviance, want.deviance, 1e-11);
        assert_close("effect", got.effects[1].estimate, want.effects[1].estimate, 1e-9);

        assert_close("dispersion", got.dispersion.value, want.dispersion.value, 1e-8);
    }
}

/* ---- Effects ---- */

/* The mean of p over all trials, with one column set to `level`, or else moved by `shift`. */
static double mean_p(const owned_design *d, const double *coefficients, size_t column, double level, double shift) {
    double sum = 0, trials = 0;
    for (size_t i = 0; i < d->design.rows; i++) {
        double cells[COLUMN_COUNT] = {0};
        uint32_t codes[COLUMN_COUNT];
        const double *columns[COLUMN_COUNT];
        bern_factor factors[COLUMN_COUNT];
        for (size_t j = 0; j < COLUMN_COUNT; j++) {
            cells[j] = d->x[j] ? d->x[j][i] : d->factors[j].codes[i];
            if (j == column) cells[j] = isnan(level) ? cells[j] + shift : level;
            codes[j] = (uint32_t)cells[j];
            columns[j] = &cells[j];
            factors[j] = (bern_factor){&codes[j], d->factors[j].levels, d->factors[j].reference};
        }
        bern_design row = d->design;
        row.columns = columns;
        row.factors = factors;
        double logit = coefficients[0];
        for (size_t f = 0, j = 1; f < bern_design_features(&row); f++)
            for (size_t term = 0, count = bern_feature_terms(&row, f); term < count; term++)
                logit += coefficients[j++] * term_value(&row, f, term, 0);
        sum += d->trials[i] / (1 + exp(-logit));
        trials += d->trials[i];
    }
    return sum / trials;
}

static double effect_at(const owned_design *d, const double *coefficients, size_t column) {
    const double step = 1e-3;
    if (column == NUMBER)
        return (mean_p(d, coefficients, column, NAN, step) - mean_p(d, coefficients, column, NAN, -step)) / (2 * step);
    return mean_p(d, coefficients, column, 1, 0) - mean_p(d, coefficients, column, 0, 0);
}

TEST(effects_and_their_errors_match_finite_differences) {
    for (uint64_t variant = 0; variant < 4; variant++) {
        uint64_t seed = variant;
        owned_design *d = mixed_design(&seed, 270, 6, variant);
        d->design.rows_are_clusters = variant == 1;
        bern_logistic_result fit = must_fit_with(&d->design, (bern_logistic_options){.effects = true});
        for (size_t column = 0; column < MIDDLE; column++) {
            double at[BERN_MAX_TERMS] = {0}, gradient[BERN_MAX_TERMS], variance = 0;
            for (size_t j = 0; j < fit.terms; j++) at[j] = fit.coefficients[j].estimate;
            double effect = effect_at(d, at, column);
            for (size_t j = 0; j < fit.terms; j++) {
                double step = 1e-6 * fit.coefficients[j].std_error;
                at[j] += step;
                gradient[j] = (effect_at(d, at, column) - effect) / step;
                at[j] = fit.coefficients[j].estimate;
            }
            for (size_t j = 0; j < fit.terms; j++)
                for (size_t k = 0; k < fit.terms; k++)
                    variance += gradient[j] * fit.covariance[j * fit.terms + k] * gradient[k];
            bern_marginal_effect got = fit.effects[fit.features[column].terms.first];
            assert_near("effect", got.estimate, effect, 1e-7 * got.std_error);
            assert_close("its error", got.std_error, sqrt(variance), 1e-3);
        }
    }
}

TEST(shapes_outside_the_domain_are_refused) {
    for (int flaw = 0; flaw < 5; flaw++) {
        uint64_t seed = 3;
        owned_design *d = mixed_design(&seed, 100, 1, 0);
        if (flaw == 0) d->factors[WIDE].levels = 6;
        if (flaw == 1) d->factors[WIDE].reference = 7;
        if (flaw == 2) d->factors[WIDE].levels = UINT32_MAX;
        if (flaw == 3) INTERACT(d, NUMBER, NUMBER);
        if (flaw == 4) INTERACT(d, NUMBER, COLUMN_COUNT);
        bern_logistic_result fit;
        assert_int_equal(try_fit(&d->design, (bern_logistic_options){.level = 0.95}, &fit), BERN_EDOMAIN);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_factor_equals_its_indicators),
        cmocka_unit_test(a_factor_has_the_score_and_hessian_of_its_indicators),
        cmocka_unit_test(nested_factors_and_timestamps_fit_as_their_indicators),
        cmocka_unit_test(a_factor_is_separated_where_its_indicators_are),
        cmocka_unit_test(the_columns_that_separate_alone_are_told_apart),
        cmocka_unit_test(a_change_of_reference_changes_no_deviance_prediction_or_test),
        cmocka_unit_test(frequencies_equal_the_rows_written_out),
        cmocka_unit_test(effects_and_their_errors_match_finite_differences),
        cmocka_unit_test(shapes_outside_the_domain_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
