/* Regression with clusters or weights: against NumPy (tests/reference/cr2.py), and in simulation. */
#include <math.h>

#include "logistic/fit.h"
#include "support/check.h"
#include "support/regression.h"

enum { ROWS = EXAMPLE_ROWS, G = 1, X_BY_B = 3, B_TERM = 6 };

static const bern_logistic_options with_effects = {.effects = true};

static bern_prediction predict_row(const bern_logistic_result *fit, const bern_design *design, size_t rows, size_t at) {
    bern_prediction *made = regression_memory(rows * sizeof *made);
    bern_new_rows data = {rows, design->columns, design->factors, design->offsets};
    assert_int_equal(bern_logistic_predict_rows(fit, &data, (bern_stop){0}, made), BERN_OK);
    return made[at];
}

static void assert_test(const bern_joint_test *got, const double want[3]) {
    assert_close("statistic", got->statistic, want[0], 1e-8);
    assert_close("its df", got->denominator_df, want[1], 1e-7);
    assert_close("its p", got->p_value.value, want[2], 1e-7);
}

TEST(errors_df_and_tests_match_numpy_in_any_unit_of_weight) {
    static const struct {
        bool weighted;
        double units, slope[3], factor[3], interaction[3], prediction[2], effect[7];
    } cases[] = {
        {true,
         120,
         {0.247664580996, 0.21289210691, 19.4294602555},
         {2.78071402545, 34.5081633677, 0.637844792732},
         {0.0919742535976, 36.1568954485, 0.763420346011},
         {0.841346379754, 13.8756780132},
         {-0.34183949826, 0.192403111839, 0.548989505554, 26.0095265145, 0.852488709425, 0.497885035057,
          1.45964820897}},
        {false,
         19,
         {0.280428093449, 0.224986045803, 10.8373240499},
         {2.47526759395, 9.39927694523, 0.757582210099},
         {0.14056460657, 12.4969067486, 0.714005844012},
         {0.808152595901, 14.7885620548},
         {-0.295286306117, 0.108348661439, 0.326630883174, 11.5241625665, 0.833611929727, 0.558232880876,
          1.2448368292}},
        {true,
         17,
         {0.247664580996, 0.206427178512, 9.91206167306},
         {4.37450007454, 10.7387762371, 0.520624055527},
         {0.114769989229, 12.9754089951, 0.740197225048},
         {0.846855929737, 9.72475014801},
         {-0.340334616428, 0.191750063078, 0.529366053659, 11.6938516922, 0.852488709425, 0.502071206009,
          1.44747794934}},
    };
    static const double scales[] = {1, 1e-12, 1e100};
    for (size_t round = 0; round < COUNT_OF(cases) * COUNT_OF(scales); round++) {
        size_t kind = round % COUNT_OF(cases);
        bern_design design = example_design()->design;
        double weights[ROWS];
        uint32_t clusters[ROWS];
        for (uint32_t i = 0; i < ROWS; i++) {
            weights[i] = (1 + i * 5 % 9) * scales[round / COUNT_OF(cases)];
            clusters[i] = kind == 1 ? i % 11 + 11 * (design.successes[i] > 0 && i % 4 > 2) : i * 13 % 17;
            clusters[i] *= 50; /* codes that no row has are no units */
        }
        design.weights = cases[kind].weighted ? weights : NULL;
        design.clusters = kind > 0 ? clusters : NULL;
        design.cluster_count = 1100;
        bern_logistic_result fit = must_fit_with(&design, with_effects);
        assert_close("units", fit.units, cases[kind].units, 0);
        assert_close("estimate", fit.coefficients[1].estimate, cases[kind].slope[0], 1e-10);
        assert_close("std_error", fit.coefficients[1].std_error, cases[kind].slope[1], 1e-9);
        assert_close("df", fit.coefficients[1].df, cases[kind].slope[2], 1e-7);
        assert_test(&fit.features[G].test, cases[kind].factor);
        assert_test(&fit.features[X_BY_B].test, cases[kind].interaction);
        bern_prediction prediction = predict_row(&fit, &design, ROWS, 4);
        assert_close("prediction", prediction.interval.upper, cases[kind].prediction[0], 1e-8);
        assert_close("its df", prediction.df, cases[kind].prediction[1], 1e-7);
        assert_effect(&fit.effects[B_TERM], cases[kind].effect);
        assert_true(isnan(fit.aic) == cases[kind].weighted && fit.test.inference == BERN_INFERENCE_WALD);
    }
}

TEST(a_sandwich_needs_more_units_than_terms_and_the_plain_likelihood) {
    bern_design design = example_design()->design;
    uint32_t clusters[ROWS];
    for (uint32_t i = 0; i < ROWS; i++) clusters[i] = i % 8;
    design.clusters = clusters;
    design.cluster_count = 9;
    bern_logistic_result fit;
    assert_int_equal(try_fit(&design, (bern_logistic_options){.level = 0.95}, &fit), BERN_EDOMAIN);
    assert_true(fit.units == 8 && fit.rank == 8);
    clusters[0] = 8;
    must_fit(&design, BERN_PENALTY_NONE);
    assert_int_equal(try_fit(&design, (bern_logistic_options){.level = 0.95, .penalty = BERN_PENALTY_FIRTH}, &fit),
                     BERN_EDOMAIN);
    assert_int_equal(
        try_fit(&design, (bern_logistic_options){.level = 0.95, .inference = BERN_INFERENCE_LIKELIHOOD}, &fit),
        BERN_EDOMAIN);
}

TEST(an_estimate_that_rests_on_one_unit_has_no_interval) {
    bern_design design = DESIGN(4, 0, NULL, VALUES(3, 5, 2, 7), VALUES(10, 10, 10, 10));
    static const double heavy[] = {1e6, 1e12, 1e100};
    for (size_t i = 0; i < COUNT_OF(heavy); i++) {
        design.weights = VALUES(heavy[i], 1, 1, 1);
        bern_coefficient got = must_fit(&design, BERN_PENALTY_NONE).coefficients[0];
        assert_true(got.df == 0 && got.p_value.value == 1 && got.interval.upper == INFINITY);
    }
    /* Two heavy rows are two units, whatever the light ones hold. */
    design.weights = VALUES(1e100, 1e100, 1, 1);
    bern_coefficient got = must_fit(&design, BERN_PENALTY_NONE).coefficients[0];
    assert_close("df", got.df, 1, 1e-6);
    assert_close("std_error", got.std_error, 0.1 / (0.4 * 0.6), 1e-8);
}

/* ---- Simulation ---- */

typedef struct {
    const char *name;
    uint32_t units, rows; /* rows a unit */
    double trials;        /* a row, on average */
    double size_spread, weight_spread, noise, log_odds;
    uint32_t levels, treated; /* of a factor that is given to whole units; with two, the units in the second */
    double effect;
    size_t numbers; /* columns that vary within units */
} study;

static owned_design *simulate(const study *plan, uint64_t *seed) {
    size_t rows = (size_t)plan->units * plan->rows;
    owned_design *d = blank_design(rows, 1 + plan->numbers);
    uint32_t *codes = make_factor(d, seed, 0, plan->levels), *clusters = regression_memory(rows * sizeof *clusters);
    double *weights = regression_memory(rows * sizeof *weights);
    for (uint32_t unit = 0; unit < plan->units; unit++) {
        uint32_t level = plan->treated ? unit < plan->treated : unit % plan->levels;
        double logit = plan->log_odds + plan->noise * random_normal(seed) + (level == 1 ? plan->effect : 0);
        double size = exp(plan->size_spread * (random_normal(seed) - plan->size_spread / 2)), p = 1 / (1 + exp(-logit));
        for (size_t row = unit; row < rows; row += plan->units) {
            codes[row] = level;
            clusters[row] = unit;
            weights[row] = exp(plan->weight_spread * random_normal(seed));
            for (size_t j = 1; j <= plan->numbers; j++) d->x[j][row] = random_normal(seed);
            d->trials[row] = ceil(plan->trials * size);
            for (int trial = 0; trial < d->trials[row]; trial++) d->successes[row] += test_uniform(seed) < p;
        }
    }
    d->design.trials = d->trials;
    d->design.clusters = plan->rows > 1 || plan->weight_spread == 0 ? clusters : NULL;
    d->design.cluster_count = plan->units;
    d->design.weights = plan->weight_spread > 0 ? weights : NULL;
    return d;
}

/* The share of fits that find the factor: by the interval of its one term, or else by its test. */
static double share_found(study plan, int rounds) {
    uint64_t seed = plan.units;
    double found = 0, fitted = 0;
    for (int round = 0; round < rounds; round++) {
        bern_logistic_result fit;
        if (try_fit(&simulate(&plan, &seed)->design, (bern_logistic_options){.level = 0.95}, &fit) == BERN_OK) {
            bern_bounds interval = fit.coefficients[1].interval;
            fitted++;
            found += plan.levels > 2 ? fit.features[0].test.p_value.value < 0.05 : interval.lower * interval.upper > 0;
        }
        release_regressions(NULL);
    }
    assert_true(fitted > 0.98 * rounds);
    return found / fitted;
}

TEST(false_alarms_keep_their_level) {
    static const study studies[] = {
        {"3 of 30 units treated", 30, 1, 50, .noise = 0.5, .levels = 2, .treated = 3},
        {"2 of 30", 30, 1, 50, .noise = 0.5, .levels = 2, .treated = 2},
        {"50 units of skewed sizes", 50, 1, 40, .size_spread = 1.5, .noise = 0.5, .levels = 2},
        {"12 units", 12, 1, 15, .noise = 1, .levels = 2},
        {"skewed weights", 200, 1, 1, .weight_spread = 1.5, .levels = 2},
        {"10 levels in 60 units", 60, 1, 40, .size_spread = 0.5, .noise = 0.5, .levels = 10},
    };
    for (const study *each = studies; each < studies + COUNT_OF(studies); each++)
        assert_near(each->name, share_found(*each, 1000), 0.03, 0.03);
    const study rare = {"rare events", 60, 1, 15, .noise = 1, .log_odds = -3.5, .levels = 2};
    assert_near(rare.name, share_found(rare, 1000), 0.05, 0.02);
}

/* Student's t on the units' shares has a power of 76%, with the stores. */
TEST(real_effects_are_found) {
    const study stores = {"", 20, 1, 1000, .noise = 0.22, .log_odds = -2.2, .levels = 2, .effect = 0.305};
    assert_true(share_found(stores, 400) > 0.68);
    assert_true(share_found((study){"", 60, 1, 40, .noise = 0.5, .levels = 10, .effect = 1.5}, 200) > 0.7);
}

/* ---- Large designs ---- */

static void assert_half_width(const char *name, bern_bounds got, bern_bounds want) {
    assert_near(name, got.lower, want.lower, 0.005 * (want.upper - want.lower));
    assert_near(name, got.upper, want.upper, 0.005 * (want.upper - want.lower));
}

/* Columns of zeros change no figure, but make a design count as large, with the coarsest approximations. */
TEST(approximations_move_no_bound_by_a_hundredth_of_its_half_width) {
    enum { PADDED_COLUMNS = 130 };
    static const study studies[] = {
        {"few units", 12, 300, 1, .noise = 0.5, .levels = 2, .numbers = 3},
        {"3 of 100 treated", 100, 4, 10, .noise = 0.5, .levels = 2, .treated = 3, .numbers = 2},
        {"skewed sizes", 400, 3, 5, .size_spread = 1.5, .noise = 0.7, .levels = 4, .numbers = 2},
        {"many units", 3000, 2, 1, .noise = 1, .levels = 5, .numbers = 1},
        {"weighted rows", 2000, 1, 1, .weight_spread = 1.5, .levels = 3, .numbers = 2},
        {"weighted units", 150, 6, 3, .weight_spread = 1, .noise = 0.5, .levels = 6, .numbers = 2},
        {"many levels", 150, 2, 20, .size_spread = 0.3, .noise = 0.5, .levels = 20},
        {"a level is mostly one unit", 100, 8, 30, .size_spread = 1.5, .weight_spread = 1, .noise = 0.7, .levels = 33,
         .numbers = 3},
    };
    for (const study *each = studies; each < studies + COUNT_OF(studies); each++) {
        uint64_t seed = 1;
        owned_design *d = simulate(each, &seed);
        bern_design padded = d->design;
        double *zeros = regression_memory(padded.rows * sizeof *zeros);
        while (padded.column_count < PADDED_COLUMNS) d->x[padded.column_count++] = zeros;
        bern_logistic_result want = must_fit_with(&d->design, with_effects), got = must_fit_with(&padded, with_effects);
        for (size_t j = 1; j < want.terms; j++) {
            assert_half_width(each->name, got.coefficients[j].interval, want.coefficients[j].interval);
            assert_half_width(each->name, got.effects[j].interval, want.effects[j].interval);
        }
        assert_true(each->units < 100 || got.coefficients[1].df != want.coefficients[1].df);
        assert_close(each->name, got.test.denominator_df + (double)got.test.df,
                     want.test.denominator_df + (double)want.test.df, 0.1);
        assert_half_width(each->name, predict_row(&got, &padded, 300, 7).interval,
                          predict_row(&want, &d->design, 8, 7).interval);
        release_regressions(NULL);
    }
}

/* The rows end in part of a tile, and the units run across blocks. */
TEST(every_kernel_gives_the_same_df) {
    uint64_t seed = 1;
    const study plan = {"", 211, 7, 3, .weight_spread = 1, .noise = 0.5, .levels = 41, .numbers = 2};
    const bern_design *design = &simulate(&plan, &seed)->design;
    bern_logistic_result got, want = must_fit(design, BERN_PENALTY_NONE);
    void *workspace = regression_memory(bern_logistic_workspace(design));
    for (const bern_kernel *const *kernel = bern_kernels; *kernel; kernel++) {
        if (!(*kernel)->usable()) continue;
        assert_int_equal(bern_fit_with(*kernel, design, &(bern_logistic_options){.level = 0.95}, workspace, &got),
                         BERN_OK);
        for (size_t j = 0; j < want.terms; j++)
            assert_close((*kernel)->name, got.coefficients[j].df, want.coefficients[j].df, 1e-6);
        assert_close((*kernel)->name, got.test.denominator_df, want.test.denominator_df, 1e-6);
    }
}

TEST(the_forecast_is_near_the_work_that_is_counted) {
    static const study studies[] = {
        {"small", 30, 10, 1, .noise = 0.5, .levels = 2, .numbers = 3},
        {"many units", 12000, 2, 1, .noise = 0.5, .levels = 2, .numbers = 3},
        {"many levels", 400, 10, 5, .noise = 0.5, .levels = 80},
        {"weighted rows", 1000, 1, 1, .weight_spread = 1, .levels = 2, .numbers = 40},
    };
    for (const study *each = studies; each < studies + COUNT_OF(studies); each++) {
        uint64_t seed = 1;
        const bern_design *design = &simulate(each, &seed)->design;
        double ratio =
            bern_logistic_work(design, &(bern_logistic_options){0}) / must_fit(design, BERN_PENALTY_NONE).work;
        if (!(ratio > 0.25 && ratio < 4)) fail_msg("%s: the forecast is %g times the work", each->name, ratio);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_df_and_tests_match_numpy_in_any_unit_of_weight),
        cmocka_unit_test(a_sandwich_needs_more_units_than_terms_and_the_plain_likelihood),
        cmocka_unit_test(an_estimate_that_rests_on_one_unit_has_no_interval),
        cmocka_unit_test(false_alarms_keep_their_level),
        cmocka_unit_test(real_effects_are_found),
        cmocka_unit_test(approximations_move_no_bound_by_a_hundredth_of_its_half_width),
        cmocka_unit_test(every_kernel_gives_the_same_df),
        cmocka_unit_test(the_forecast_is_near_the_work_that_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
