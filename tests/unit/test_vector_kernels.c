/* Every kernel of regression and scoring that this CPU can run, against plain loops in long double. */
#include <math.h>

#include "bernoulli/scoring.h"
#include "numeric/kernel.h"
#include "support/check.h"
#include "support/regression.h"

static void for_each_kernel(void (*check)(const bern_kernel *)) {
    for (const bern_kernel *const *kernel = bern_kernels; *kernel; kernel++)
        if ((*kernel)->usable()) check(*kernel);
}

static double *random_values(uint64_t *seed, size_t count) {
    double *values = regression_memory(count * sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = 2 * test_uniform(seed) - 1;
    return values;
}

static void check_columns(const bern_kernel *kernel) {
    uint64_t seed = 1;
    for (size_t count = 1; count <= 70; count++) {
        double *x = random_values(&seed, count), *out = random_values(&seed, count), reach = 0;
        kernel->standardize(x, count, 4, 0.75, out);
        for (size_t i = 0; i < count; i++) {
            assert_close("standardised", out[i], 4 * x[i] - 0.75, 0);
            reach = fmax(reach, fabs(x[i] - 0.25));
        }
        assert_close("reach", 2 * kernel->half_reach(x, count, 0.25), reach, 0);
        x[test_below(&seed, count)] = count % 2 ? NAN : -INFINITY;
        assert_true(isnan(kernel->half_reach(x, count, 0.25)));
    }
}

TEST(columns_of_every_short_length) { for_each_kernel(check_columns); }

static void check_products(const bern_kernel *kernel) {
    enum { STRIDE = 16, LENGTH = 2 * BERN_ROW_MULTIPLE };
    uint64_t seed = 2;
    for (size_t width = 1; width <= STRIDE; width++) {
        double *z = random_values(&seed, (size_t)STRIDE * LENGTH), lower[STRIDE][STRIDE] = {0},
               gram[STRIDE][STRIDE] = {0};
        bern_block block = {regression_memory(sizeof(double) * STRIDE * BERN_BLOCK_STRIDE), width, LENGTH};
        for (size_t j = 0; j < width; j++) {
            for (size_t i = 0; i < LENGTH; i++) block.elements[j * BERN_BLOCK_STRIDE + i] = z[j * LENGTH + i];
            for (size_t k = 0; k <= j; k++) lower[j][k] = test_uniform(&seed);
        }
        kernel->add_gram(block, (double *)gram, STRIDE, NULL, 0);
        kernel->transform(block, (double *)lower, STRIDE);
        for (size_t j = 0; j < width; j++) {
            for (size_t k = 0; k <= j; k++) {
                long double sum = 0;
                for (size_t i = 0; i < LENGTH; i++) sum += (long double)z[j * LENGTH + i] * z[k * LENGTH + i];
                assert_near("gram", gram[j][k], (double)sum, 1e-13);
            }
            for (size_t i = 0; i < LENGTH; i++) {
                long double sum = 0;
                for (size_t k = 0; k <= j; k++) sum += (long double)lower[j][k] * z[k * LENGTH + i];
                assert_near("transformed", block.elements[j * BERN_BLOCK_STRIDE + i], (double)sum, 1e-14);
            }
        }
    }
}

TEST(matrix_products_of_every_small_width) { for_each_kernel(check_products); }

static void check_link(const bern_kernel *kernel) {
    static const double logits[] = {0, 1e-9, -0.7, 3, -20, 40, -300, 699};
    for (size_t i = 0; i < 3 * COUNT_OF(logits); i++) {
        long double logit = logits[i / 3], p = 1 / (1 + expl(-logit)), q = 1 / (1 + expl(logit));
        long double successes = (long double)(i % 3) * 2, failures = 4 - successes;
        long double loss = successes * log1pl(expl(-logit)) + failures * log1pl(expl(logit));
        bern_link_rows rows = {0};
        bern_link_sums sums = {0};
        rows.logit[i] = (double)logit, rows.successes[i] = (double)successes, rows.trials[i] = 4, rows.change[i] = -2;
        kernel->link(&rows, BERN_ROW_MULTIPLE, true, &sums);
        assert_close("p", rows.p[i], (double)p, 2e-15);
        assert_close("root weight", rows.root_weight[i], (double)sqrtl(4 * p * q), 2e-15);
        assert_close("loss", sums.loss, (double)loss, 2e-15);
        assert_close("moved", sums.moved, 2, 0);
        if (i % 3 != 1) assert_close("residual", rows.residual[i], (double)(successes * q - failures * p), 2e-15);
        /* Two of four: 4 log cosh(logit / 2), in a form that keeps its digits near 0. */
        long double half_deviance = i % 3 == 1 ? 4 * log1pl(2 * powl(sinhl(logit / 4), 2)) : loss;
        assert_near("half deviance", sums.half_deviance, (double)half_deviance,
                    (double)(4e-15 * half_deviance) + 1e-24);
    }
}

TEST(the_link_keeps_its_digits_in_both_tails) { for_each_kernel(check_link); }

static void check_score(const bern_kernel *kernel) {
    static const double probabilities[] = {1e-300, 1e-20, 1e-9, 0.3, 0.5, 1 - 1e-12};
    for (size_t i = 0; i < 64; i++) {
        double column[64] = {0}, p = column[i] = probabilities[i / 2 % COUNT_OF(probabilities)];
        uint64_t outcomes = i % 2 ? UINT64_MAX : 0, missing = ~(UINT64_C(1) << i);
        bern_score_sums sums = {0};
        kernel->score(&outcomes, &missing, column, 1, &sums);
        assert_close("log-likelihood", sums.log_likelihood, i % 2 ? log(p) : log1p(-p), 2e-15);
        assert_close("squared error", sums.squared_error, pow((double)(i % 2) - p, 2), 1e-15);
        assert_true(sums.trials == 1 && sums.successes == (double)(i % 2) && sums.out_of_range == 0);
    }
}

TEST(each_lane_scores_its_own_outcome) { for_each_kernel(check_score); }

TEST(scores_of_any_length_leave_out_what_is_missing) {
    uint64_t seed = 3, outcomes[200], missing[200];
    for (size_t w = 0; w < COUNT_OF(outcomes); w++)
        outcomes[w] = test_random(&seed), missing[w] = test_random(&seed) << 4;
    for (size_t count = 1; count < 64 * COUNT_OF(outcomes); count += 1 + count / 8) {
        double *p = random_values(&seed, count), trials = 0, log_likelihood = 0, squares = 0;
        for (size_t i = 0; i < count; i++) {
            p[i] = i % 7 == 6 ? NAN : fabs(p[i]);
            if (isnan(p[i]) || (count % 2 && missing[i / 64] >> i % 64 & 1)) continue;
            double chance = outcomes[i / 64] >> i % 64 & 1 ? p[i] : 1 - p[i];
            trials++, log_likelihood += log(chance), squares += (1 - chance) * (1 - chance);
        }
        bern_scores got;
        assert_int_equal(bern_score_probabilities(outcomes, count % 2 ? missing : NULL, p, count, &got), BERN_OK);
        assert_close("trials", got.trials, trials, 0);
        assert_close("cross-entropy", got.cross_entropy, -log_likelihood / trials, 1e-13);
        assert_close("brier", got.brier, squares / trials, 1e-13);
    }
}

TEST(certainty_is_never_clipped) {
    const uint64_t outcomes = 1;
    bern_scores got;
    assert_int_equal(bern_score_probabilities(&outcomes, NULL, VALUES(1, 0), 2, &got), BERN_OK);
    assert_true(got.log_likelihood == 0 && !signbit(got.cross_entropy));
    assert_int_equal(bern_score_probabilities(&outcomes, NULL, VALUES(1, 1), 2, &got), BERN_OK);
    assert_true(got.log_likelihood == -INFINITY && got.brier == 0.5);
    assert_int_equal(bern_score_probabilities(&outcomes, NULL, VALUES(1.5, 0), 2, &got), BERN_EDOMAIN);
    assert_int_equal(bern_score_probabilities(&outcomes, NULL, VALUES(1, -1e-300), 2, &got), BERN_EDOMAIN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_of_every_short_length),
        cmocka_unit_test(matrix_products_of_every_small_width),
        cmocka_unit_test(the_link_keeps_its_digits_in_both_tails),
        cmocka_unit_test(each_lane_scores_its_own_outcome),
        cmocka_unit_test(scores_of_any_length_leave_out_what_is_missing),
        cmocka_unit_test(certainty_is_never_clipped),
    };
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
