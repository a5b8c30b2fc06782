/* Profiles, joint tests, the sandwich and the checks of a fit: against R (tests/reference/inference.R), and in
 * simulation. */
#include <math.h>

#include "support/check.h"
#include "support/regression.h"

enum { ROWS = 120, X = 0, G = 1, B = 2, X_BY_B = 3 };

/* y ~ x + g + b + x:b, with an offset. */
static owned_design *survey(void) {
    uint64_t unused = 0;
    owned_design *d = blank_design(ROWS, 3);
    uint32_t *codes = make_factor(d, &unused, G, 5);
    double *offsets = regression_memory(ROWS * sizeof *offsets);
    for (uint32_t i = 0; i < ROWS; i++) {
        d->x[X][i] = i * 37 % 23 / 4.0;
        codes[i] = (i * 7 + i / 11) % 5;
        d->x[B][i] = i / 3 % 2;
        offsets[i] = (i % 7 - 3.0) / 4;
        d->successes[i] = (i * i * 31 + i * 17) % 101 < 15 + 9 * d->x[X][i] + 4 * (codes[i] + 1);
    }
    d->design.offsets = offsets;
    INTERACT(d, X, B);
    return d;
}

TEST(a_factor_an_interaction_and_an_offset_match_glm) {
    static const double want[][2] = {{-0.87391130458910, 0.6643345685579}, {0.28042809344854, 0.1744841584251},
                                     {0.81698924148263, 0.6813237210115},  {0.43638145812570, 0.6257260300240},
                                     {0.72529900820839, 0.6629706161304},  {0.63772404269112, 0.6193824917695},
                                     {-0.20423363905770, 0.7786974584935}, {-0.08831305820824, 0.2394463754759}};
    bern_logistic_result fit = must_fit(&survey()->design, BERN_PENALTY_NONE);
    assert_int_equal(fit.terms, COUNT_OF(want));
    for (size_t j = 0; j < fit.terms; j++) {
        assert_close("estimate", fit.coefficients[j].estimate, want[j][0], 1e-10);
        assert_close("std_error", fit.coefficients[j].std_error, want[j][1], 1e-9);
    }
    assert_close("null deviance", fit.null_deviance, 165.098118429429, 1e-12);
    assert_close("the model", fit.test.statistic, 165.098118429429 - 158.843944521149, 1e-10);
    assert_close("the factor", fit.features[G].test.statistic, 1.789182131593, 1e-9);
    assert_true(fit.test.df == 7 && fit.features[G].test.df == 4 && fit.features[X_BY_B].test.df == 1);
    assert_true(fit.features[X].test.df == 0 && fit.features[B].test.df == 0);
}

TEST(profiles_and_ratio_tests_match_refits_by_glm) {
    static const struct {
        size_t term;
        double lower, upper;
    } want[] = {{0, -2.2319800858410, 0.3961104816658},
                {3, -0.7886981324119, 1.6807327826592},
                {7, -0.5638747658491, 0.3799117790066}};
    bern_logistic_result fit =
        must_fit_with(&survey()->design, (bern_logistic_options){.inference = BERN_INFERENCE_LIKELIHOOD});
    for (size_t i = 0; i < COUNT_OF(want); i++) {
        assert_close("lower", fit.coefficients[want[i].term].interval.lower, want[i].lower, 1e-8);
        assert_close("upper", fit.coefficients[want[i].term].interval.upper, want[i].upper, 1e-8);
    }
    assert_close("the factor", fit.features[G].test.statistic, 1.8213131244813, 1e-9);
    assert_close("the interaction", fit.features[X_BY_B].test.statistic, 0.1363765954777, 1e-9);
    assert_close("its term", fit.coefficients[7].p_value.value, erfc(sqrt(0.1363765954777 / 2)), 1e-9);
}

TEST(weights_and_clusters_match_the_sandwich_in_any_unit_of_weight) {
    static const struct {
        double units, std_error, upper, p, statistic, joint_p;
    } want[] = {{120, 0.2025391273287, 0.6487122819975, 0.2238219234859, 3.0938479047678, 0.5573542539337},
                {17, 0.1973668571644, 0.6660636273899, 0.2275559850146, 4.7966457275002, 0.4545936560203}};
    static const double units[] = {1, 1e-12, 1e100};
    double weights[ROWS];
    uint32_t clusters[ROWS];
    for (size_t round = 0; round < 2 * COUNT_OF(units); round++) {
        size_t clustered = round % 2;
        bern_design design = survey()->design;
        for (uint32_t i = 0; i < ROWS; i++) {
            weights[i] = (1 + i * 5 % 9) * units[round / 2];
            clusters[i] = i * 13 % 17 * 5000; /* codes that no row has are no units, and make the totals take turns */
        }
        design.weights = weights;
        design.clusters = clustered ? clusters : NULL;
        design.cluster_count = 90000;
        bern_logistic_result fit = must_fit(&design, BERN_PENALTY_NONE);
        assert_close("units", fit.units, want[clustered].units, 0);
        assert_close("estimate", fit.coefficients[1].estimate, 0.2476645809964, 1e-10);
        assert_close("std_error", fit.coefficients[1].std_error, want[clustered].std_error, 1e-9);
        assert_close("upper", fit.coefficients[1].interval.upper, want[clustered].upper, 1e-9);
        assert_close("p", fit.coefficients[1].p_value.value, want[clustered].p, 1e-9);
        assert_close("statistic", fit.features[G].test.statistic, want[clustered].statistic, 1e-8);
        assert_close("its p", fit.features[G].test.p_value.value, want[clustered].joint_p, 1e-8);
        assert_close("deviance", fit.deviance, 783.6362359876554 * units[round / 2], 1e-12);
        assert_true(isnan(fit.aic) && fit.test.inference == BERN_INFERENCE_WALD);
    }
}

TEST(a_sandwich_needs_more_units_than_terms_and_the_plain_likelihood) {
    bern_design design = survey()->design;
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

/* The share of intervals that hold 0 for an arm that is given to whole clusters and does nothing. The clusters have 5
 * to 25 rows, and their own log odds with a deviation of 1. */
static double coverage(uint32_t cluster_count, double log_odds, bool clustered) {
    enum { ROUNDS = 1000, MOST_ROWS = 25 };
    uint64_t seed = cluster_count;
    double covered = 0, fitted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        owned_design *d = blank_design((size_t)cluster_count * MOST_ROWS, 1);
        uint32_t *clusters = regression_memory(d->design.rows * sizeof *clusters);
        size_t rows = 0;
        for (uint32_t cluster = 0; cluster < cluster_count; cluster++) {
            double p = 1 / (1 + exp(-log_odds - random_normal(&seed)));
            for (size_t end = rows + 5 + test_below(&seed, MOST_ROWS - 4); rows < end; rows++) {
                clusters[rows] = cluster;
                d->x[0][rows] = cluster % 2;
                d->successes[rows] = test_uniform(&seed) < p;
            }
        }
        d->design.rows = rows;
        d->design.clusters = clustered ? clusters : NULL;
        d->design.cluster_count = cluster_count;
        bern_logistic_result fit;
        if (try_fit(&d->design, (bern_logistic_options){.level = 0.95}, &fit) == BERN_OK) {
            fitted++;
            covered += fit.coefficients[1].interval.lower < 0 && fit.coefficients[1].interval.upper > 0;
        }
        release_regressions(NULL);
    }
    assert_true(fitted > 0.98 * ROUNDS);
    return covered / fitted;
}

TEST(clustered_intervals_cover_where_plain_ones_do_not) {
    assert_near("60 clusters", coverage(60, 0, true), 0.95, 0.02);
    assert_near("rare events", coverage(60, -3.5, true), 0.95, 0.02);
    assert_near("12 clusters", coverage(12, 0, true), 0.93, 0.025);
    assert_true(coverage(60, 0, false) < 0.8);
}

/* The share of tables of counts whose test of dispersion is under `limit`. */
static double share_overdispersed(size_t rows, int trials, double log_odds, double deviation, double limit) {
    enum { ROUNDS = 400 };
    uint64_t seed = rows;
    double count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        owned_design *d = blank_design(rows, 1);
        d->design.trials = d->trials;
        for (size_t i = 0; i < rows; i++) {
            d->x[0][i] = test_uniform(&seed);
            d->trials[i] = trials;
            double p = 1 / (1 + exp(-log_odds - d->x[0][i] - deviation * random_normal(&seed)));
            for (int trial = 0; trial < trials; trial++) d->successes[i] += test_uniform(&seed) < p;
        }
        count += must_fit(&d->design, BERN_PENALTY_NONE).dispersion.value < limit;
        release_regressions(NULL);
    }
    return count / ROUNDS;
}

TEST(dispersion_is_found_where_it_is_and_not_among_rare_events) {
    assert_near("large counts", share_overdispersed(20, 100, 0, 0, 0.05), 0.05, 0.03);
    assert_near("rare events", share_overdispersed(500, 5, -5.5, 0, 0.001), 0, 0.005);
    assert_true(share_overdispersed(20, 100, 0, 0.6, 0.001) > 0.95);
    assert_true(share_overdispersed(400, 3, 0, 1.5, 0.001) > 0.95);
}

TEST(events_are_few_for_the_terms_or_in_one_level) {
    static const struct {
        double events[2];
        bool few;
    } cases[] = {{{1, 7}, true}, {{4, 60}, true}, {{496, 300}, true}, {{5, 5}, false}, {{30, 60}, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_design design = DESIGN(2, 1, COLUMNS(VALUES(0, 1)), cases[i].events, VALUES(500, 500));
        assert_int_equal(must_fit(&design, BERN_PENALTY_NONE).few_events, cases[i].few);
    }
}

TEST(the_forecast_is_near_the_work_that_is_counted) {
    static const struct {
        size_t rows, columns;
        uint32_t levels;
        bern_logistic_options options;
    } cases[] = {
        {50, 2, 0, {0}},
        {20000, 20, 0, {0}},
        {3000, 90, 0, {0}},
        {20000, 3, 150, {0}},
        {5000, 3, 30, {.effects = true}},
        {2000, 4, 8, {.inference = BERN_INFERENCE_LIKELIHOOD}},
        {25, 2, 0, {.penalty = BERN_PENALTY_FIRTH}},
        {300, 5, 0, {.penalty = BERN_PENALTY_FIRTH}},
        {3000, 4, 10, {.penalty = BERN_PENALTY_FIRTH}},
        {3000, 10, 0, {.penalty = BERN_PENALTY_FIRTH, .inference = BERN_INFERENCE_WALD}},
    };
    for (uint64_t i = 0; i < COUNT_OF(cases); i++) {
        uint64_t seed = i;
        owned_design *d = random_design(&seed, cases[i].rows, cases[i].columns, 1);
        if (cases[i].levels > 0) make_factor(d, &seed, cases[i].columns - 1, cases[i].levels);
        double ratio =
            bern_logistic_work(&d->design, &cases[i].options) / must_fit_with(&d->design, cases[i].options).work;
        if (!(ratio > 0.4 && ratio < 2.5)) fail_msg("case %zu: the forecast is %g times the work", (size_t)i, ratio);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_factor_an_interaction_and_an_offset_match_glm),
        cmocka_unit_test(profiles_and_ratio_tests_match_refits_by_glm),
        cmocka_unit_test(weights_and_clusters_match_the_sandwich_in_any_unit_of_weight),
        cmocka_unit_test(a_sandwich_needs_more_units_than_terms_and_the_plain_likelihood),
        cmocka_unit_test(clustered_intervals_cover_where_plain_ones_do_not),
        cmocka_unit_test(dispersion_is_found_where_it_is_and_not_among_rare_events),
        cmocka_unit_test(events_are_few_for_the_terms_or_in_one_level),
        cmocka_unit_test(the_forecast_is_near_the_work_that_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
