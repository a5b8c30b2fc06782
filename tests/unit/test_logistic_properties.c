/* What must hold for any design, checked on seeded random ones. */
#include <math.h>

#include "logistic/fit.h"
#include "support/check.h"
#include "support/regression.h"

/* Rows that end inside a vector, a block and the next block; terms on each side of a tile and of a stretched step. */
static const struct { size_t rows, columns; } shapes[] = {{61, 1}, {256, 3}, {257, 4}, {700, 8}, {1500, 21}};

static void assert_same_terms(const bern_logistic_result *got, const bern_logistic_result *want) {
    for (size_t j = 0; j < want->terms; j++) {
        const bern_coefficient *a = &got->coefficients[j], *b = &want->coefficients[j];
        assert_near("estimate", a->estimate, b->estimate, 1e-9 * b->std_error);
        assert_close("std_error", a->std_error, b->std_error, 1e-9);
        assert_near("upper", a->interval.upper, b->interval.upper, 1e-7 * b->std_error);
        assert_near("log p", a->p_value.log, b->p_value.log, 1e-6);
    }
}

static void assert_same_fit(const bern_logistic_result *got, const bern_logistic_result *want) {
    assert_same_terms(got, want);
    assert_close("cross-entropy", got->cross_entropy, want->cross_entropy, 1e-10);
    assert_close("brier", got->brier, want->brier, 1e-10);
    assert_close("auc", got->auc, want->auc, 1e-12);
    assert_close("condition number", got->condition_number, want->condition_number, 1e-8);
    assert_near("explained deviance", got->null_deviance - got->deviance, want->null_deviance - want->deviance, 1e-8);
}

static void copy_row(owned_design *to, size_t at, const owned_design *from, size_t row) {
    for (size_t j = 0; j < from->design.column_count; j++) to->x[j][at] = from->x[j][row];
    to->successes[at] = from->successes[row];
}

TEST(counts_fit_as_their_rows_expanded_and_shuffled) {
    uint64_t seed = 1;
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        owned_design *counts = random_design(&seed, shapes[s].rows, shapes[s].columns, 3);
        owned_design *single = blank_design(3 * shapes[s].rows, shapes[s].columns);
        size_t rows = 0;
        for (size_t i = 0; i < shapes[s].rows; i++)
            for (int trial = 0; trial < counts->trials[i]; trial++, rows++) {
                size_t at = test_below(&seed, rows + 1);
                copy_row(single, rows, single, at);
                copy_row(single, at, counts, i);
                single->successes[at] = trial < counts->successes[i];
            }
        single->design.rows = rows;
        single->design.intercept = counts->design.intercept = s != 2;
        for (bern_penalty penalty = BERN_PENALTY_NONE; penalty <= BERN_PENALTY_FIRTH; penalty++) {
            bern_logistic_result got = must_fit(&counts->design, penalty), want = must_fit(&single->design, penalty);
            assert_same_fit(&got, &want);
        }
    }
}

TEST(every_kernel_gives_the_same_fit) {
    uint64_t seed = 2;
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        const bern_design *design = &random_design(&seed, shapes[s].rows, shapes[s].columns, 1 + s % 2 * 5)->design;
        bern_logistic_options options = {.penalty = s < 3 ? BERN_PENALTY_FIRTH : BERN_PENALTY_NONE, .level = 0.95};
        bern_logistic_result got, want = must_fit(design, options.penalty);
        void *workspace = regression_memory(bern_logistic_workspace(design));
        for (const bern_kernel *const *kernel = bern_kernels; *kernel; kernel++) {
            if (!(*kernel)->usable()) continue;
            assert_int_equal(bern_fit_with(*kernel, design, &options, workspace, &got), BERN_OK);
            assert_same_fit(&got, &want);
        }
    }
}

TEST(units_and_offset_change_only_their_own_coefficient) {
    static const double changes[][2] = {{1e-12, 0}, {1e200, 0}, {-1e-200, 0}, {1e303, 0}, {60000, 1.7e12}, {1, 1e15}};
    for (size_t i = 0; i < 2 * COUNT_OF(changes); i++) {
        uint64_t seed = 3 + i;
        double unit = changes[i / 2][0], offset = changes[i / 2][1];
        bern_penalty penalty = i % 2 ? BERN_PENALTY_FIRTH : BERN_PENALTY_NONE;
        owned_design *d = random_design(&seed, 120, 3, 1);
        for (size_t row = 0; row < 120; row++) d->x[1][row] = round(20 * d->x[1][row]);
        bern_logistic_result want = must_fit(&d->design, penalty);
        for (size_t row = 0; row < 120; row++) d->x[1][row] = d->x[1][row] * unit + offset;
        bern_logistic_result got = must_fit(&d->design, penalty);
        const bern_coefficient *a = got.coefficients, *b = want.coefficients;
        assert_close("intercept", a[0].estimate, b[0].estimate - b[2].estimate / unit * offset, 1e-9);
        assert_close("own estimate", a[2].estimate, b[2].estimate / unit, 1e-9);
        assert_close("own error", a[2].std_error, b[2].std_error / fabs(unit), 1e-9);
        assert_close("own p", a[2].p_value.value, b[2].p_value.value, 1e-7);
        assert_close("another estimate", a[3].estimate, b[3].estimate, 1e-9);
        assert_close("another bound", a[1].interval.lower, b[1].interval.lower, 1e-7);
        assert_close("deviance", got.deviance, want.deviance, 1e-10);
        assert_close("condition number", got.condition_number, want.condition_number, 1e-8);
    }
}

TEST(the_intercept_alone_is_the_plain_fit) {
    uint64_t seed = 4;
    for (size_t rows = 20; rows < 2000; rows *= 3) {
        owned_design *d = random_design(&seed, rows, 0, 1);
        double n = (double)rows, k = 0;
        for (size_t i = 0; i < rows; i++) k += d->successes[i];
        bern_logistic_result fit = must_fit(&d->design, BERN_PENALTY_NONE);
        assert_near("log odds", fit.coefficients[0].estimate, log(k / (n - k)), 1e-14);
        assert_close("std_error", fit.coefficients[0].std_error, sqrt(1 / k + 1 / (n - k)), 1e-13);
        assert_close("log-likelihood", fit.log_likelihood, k * log(k / n) + (n - k) * log(1 - k / n), 1e-13);
        assert_close("auc", fit.auc, 0.5, 0);
    }
}

TEST(a_far_row_that_follows_the_trend_changes_nothing) {
    static const double distances[][2] = {{1e4, 0}, {1e12, 0}, {1e36, 0}, {1e200, 0}, {1e9, 1e9}, {1e12, 1e12}};
    uint64_t seed = 5;
    owned_design *d = random_design(&seed, 201, 2, 1);
    bern_design near = d->design;
    near.rows = 200;
    bern_logistic_result want = must_fit(&near, BERN_PENALTY_NONE);
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        d->x[0][200] = distances[i][0];
        d->x[1][200] = distances[i][1];
        d->successes[200] = 1;
        bern_logistic_result got = must_fit(&d->design, BERN_PENALTY_NONE);
        assert_same_terms(&got, &want);
    }
}

static bern_logistic_point evaluate(const bern_design *design, const double *coefficients) {
    bern_logistic_point point;
    void *workspace = regression_memory(bern_logistic_evaluate_workspace(design));
    assert_int_equal(bern_logistic_evaluate(design, coefficients, (bern_stop){0}, workspace, &point), BERN_OK);
    return point;
}

static void assert_at_maximum(const bern_design *design) {
    bern_logistic_result fit = must_fit(design, BERN_PENALTY_NONE);
    double estimates[BERN_MAX_TERMS];
    for (size_t j = 0; j < fit.terms; j++) estimates[j] = fit.coefficients[j].estimate;
    bern_logistic_point point = evaluate(design, estimates);
    assert_close("log-likelihood", point.scores.log_likelihood, fit.log_likelihood, 1e-12);
    for (size_t cell = 0; cell < fit.terms * fit.terms; cell++) {
        size_t j = cell / fit.terms, k = cell % fit.terms;
        double product = 0;
        for (size_t i = 0; i < fit.terms; i++)
            product -= fit.covariance[j * fit.terms + i] * point.hessian[i * fit.terms + k];
        assert_near("identity", product, j == k, 1e-9);
        assert_near("score", point.score[j], 0, 1e-11);
    }
}

TEST(the_fit_has_no_score_and_inverts_the_hessian) {
    uint64_t seed = 6;
    for (size_t s = 0; s < COUNT_OF(shapes); s++)
        assert_at_maximum(&random_design(&seed, shapes[s].rows, shapes[s].columns, 4)->design);
}

/* With few rows a term, or a far row, the first chord steps go too far and are taken back. */
TEST(many_terms_reach_the_maximum_by_chord_steps) {
    static const size_t rows[] = {400, 1000, 5000};
    uint64_t seed = 11;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        owned_design *d = random_design(&seed, rows[i], 80, 1);
        assert_at_maximum(&d->design);
        d->x[0][0] = d->successes[0] > 0 ? -50 : 50;
        assert_at_maximum(&d->design);
    }
}

/* Past some thousands of rows the first step is stretched from a sample of them, which sorted rows must not mislead. */
TEST(many_rows_fit_alike_in_any_order) {
    enum { ROWS = 30000 };
    uint64_t seed = 10;
    owned_design *d = random_design(&seed, ROWS, 3, 1), *sorted = blank_design(ROWS, 3);
    for (size_t i = 0, front = 0, back = ROWS; i < ROWS; i++)
        copy_row(sorted, d->successes[i] > 0 ? front++ : --back, d, i);
    bern_logistic_result got = must_fit(&sorted->design, BERN_PENALTY_NONE),
                         want = must_fit(&d->design, BERN_PENALTY_NONE);
    assert_same_fit(&got, &want);
}

TEST(shards_add_up) {
    uint64_t seed = 7;
    owned_design *d = random_design(&seed, 900, 2, 5);
    bern_design head = d->design,
                tail = DESIGN(600, 2, COLUMNS(d->x[0] + 300, d->x[1] + 300), d->successes + 300, d->trials + 300);
    head.rows = 300;
    const double *at = VALUES(0.5, -1, 3);
    bern_logistic_point all = evaluate(&d->design, at), a = evaluate(&head, at), b = evaluate(&tail, at);
    assert_close("log-likelihood", a.scores.log_likelihood + b.scores.log_likelihood, all.scores.log_likelihood, 1e-13);
    for (size_t j = 0; j < 3; j++) assert_close("score", a.score[j] + b.score[j], all.score[j], 1e-12);
    for (size_t j = 0; j < 9; j++) assert_close("hessian", a.hessian[j] + b.hessian[j], all.hessian[j], 1e-12);
}

/* With one rising column, the logits rank the rows as that column does. Its values come spread out, tied, and in tight
 * clusters that the sort must enter. */
TEST(auc_counts_every_pair) {
    uint64_t seed = 8;
    for (size_t round_number = 0; round_number < 6; round_number++) {
        enum { ROWS = 1200 };
        owned_design *d = random_design(&seed, ROWS, 1, round_number % 2 ? 4 : 1);
        double *x = d->x[0], won = 0, pairs = 0;
        for (size_t i = 0; round_number >= 2 && i < ROWS; i++)
            x[i] = round(4 * x[i]) + (round_number >= 4 ? 1e-9 * (double)test_below(&seed, 50) : 0);
        for (size_t i = 0; i < ROWS; i++)
            for (size_t k = 0; k < ROWS; k++) {
                double weight = d->successes[i] * (d->trials[k] - d->successes[k]);
                pairs += weight;
                won += weight * ((x[i] > x[k]) + (x[i] >= x[k])) / 2;
            }
        assert_close("auc", must_fit(&d->design, BERN_PENALTY_NONE).auc, won / pairs, 1e-14);
    }
}

static bool stop_when_spent(void *asks_left) { return --*(int *)asks_left < 0; }

TEST(a_fit_stops_wherever_it_is_asked_to) {
    uint64_t seed = 9;
    owned_design *d = random_design(&seed, 4000, 30, 1);
    for (size_t i = 0; i < 4000; i++) d->x[29][i] = i < 40 ? d->successes[i] : 0; /* so that every stage runs */
    for (int asks = 0; asks < 14; asks++) {
        int left = asks;
        bern_logistic_result fit;
        bern_logistic_options options = {
            .penalty = BERN_PENALTY_FIRTH, .level = 0.95, .stop = {stop_when_spent, &left}};
        assert_int_equal(try_fit(&d->design, options, &fit), BERN_ESTOPPED);
        assert_int_equal(left, -1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_fit_as_their_rows_expanded_and_shuffled),
        cmocka_unit_test(every_kernel_gives_the_same_fit),
        cmocka_unit_test(units_and_offset_change_only_their_own_coefficient),
        cmocka_unit_test(the_intercept_alone_is_the_plain_fit),
        cmocka_unit_test(a_far_row_that_follows_the_trend_changes_nothing),
        cmocka_unit_test(the_fit_has_no_score_and_inverts_the_hessian),
        cmocka_unit_test(many_terms_reach_the_maximum_by_chord_steps),
        cmocka_unit_test(many_rows_fit_alike_in_any_order),
        cmocka_unit_test(shards_add_up),
        cmocka_unit_test(auc_counts_every_pair),
        cmocka_unit_test(a_fit_stops_wherever_it_is_asked_to),
    };
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
