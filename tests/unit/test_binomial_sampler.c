/* Random bits, and binomial draws against their exact distribution. */
#include "bernoulli/types.h"
#include "numeric/binomial_sampler.h"
#include "support/check.h"
#include "support/goodness.h"

/* From NumPy: Philox(key=[1, 2], counter=2**256 - 1).random_raw(70). */
TEST(the_stream_is_philox) {
    bern_random random;
    bern_random_start(&random, 1, 2);
    uint64_t words[70];
    for (size_t i = 0; i < COUNT_OF(words); i++) words[i] = bern_random_word(&random);
    assert_int_equal(words[0], 0x46fdf329c224985e);
    assert_int_equal(words[1], 0x49ebd8a28e9ec134);
    assert_int_equal(words[4], 0x4f2f4313b5536b09);
    assert_int_equal(words[63], 0x6f895994bbee4815);
    assert_int_equal(words[64], 0xe765ca89bbba36f0);
    assert_int_equal(words[69], 0x613defdbc2c4dc95);
}

TEST(a_uniform_never_reaches_an_end) {
    assert_true(bern_uniform_of(0) > 0);
    assert_true(bern_uniform_of(UINT64_MAX) < 1);
}

/* With a bound of 3 * 2^62, a multiple of 3 would come up half the time if no word were rejected. */
TEST(bounded_integers_have_no_bias) {
    bern_random random;
    bern_random_start(&random, 1, 0);
    double observed[3] = {0}, expected[] = {1000, 1000, 1000};
    for (int i = 0; i < 3000; i++) observed[bern_random_below(&random, UINT64_C(3) << 62) % 3]++;
    assert_fits("remainders", observed, expected, 3);
}

TEST(the_mode_is_exact) {
    assert_int_equal(bern_binomial_mode(10, 0.8), 8);
    assert_int_equal(bern_binomial_mode(10, 0.29), 3);
    assert_int_equal(bern_binomial_mode(10, 0), 0);
    assert_int_equal(bern_binomial_mode(10, 1), 10);
    assert_int_equal(bern_binomial_mode(0x1p53 - 1, 0.75), UINT64_C(3) << 51);
}

static void check_distribution(uint64_t n, double p, uint64_t seed) {
    bern_random random;
    bern_random_start(&random, seed, 0);
    bern_binomial_sampler sampler = bern_binomial_sampler_of(n, p);
    binomial_cells cells = binomial_cells_of(n, p);
    for (int i = 0; i < 30000; i++) binomial_cells_add(&cells, bern_binomial_draw(&sampler, &random));
    for (size_t drawn = 0; drawn < 30000;) {
        uint64_t batch[BERN_BINOMIAL_BATCH];
        size_t count = bern_binomial_draw_batch(&sampler, &random, batch);
        for (size_t i = 0; i < count; i++, drawn++) binomial_cells_add(&cells, batch[i]);
    }
    assert_binomial(&cells);
}

TEST(draws_fit_the_exact_distribution) {
    static const uint64_t sizes[] = {
        1, 2, 10, 20, 21, 100, 1000, 1000000, 1ULL << 32, 1ULL << 40, 1000000000000000, BERN_MAX_TRIALS};
    static const double rare_means[] = {0.6, 9.9, 10.1, 45, 3000};
    uint64_t seed = 0;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_distribution(sizes[i], 0.01, seed++);
        check_distribution(sizes[i], 0.5, seed++);
        check_distribution(sizes[i], 0.8, seed++);
        for (size_t j = 0; j < COUNT_OF(rare_means) && rare_means[j] < (double)sizes[i]; j++) {
            check_distribution(sizes[i], rare_means[j] / (double)sizes[i], seed++);
            check_distribution(sizes[i], 1 - rare_means[j] / (double)sizes[i], seed++);
        }
    }
}

/* Rounding near 2^53 would favour even counts, which wide cells cannot see. */
TEST(the_last_digits_of_a_huge_count_are_uniform) {
    bern_random random;
    bern_random_start(&random, 7, 0);
    bern_binomial_sampler sampler = bern_binomial_sampler_of(BERN_MAX_TRIALS, 0.5);
    double observed[8] = {0}, expected[8];
    for (int i = 0; i < 8; i++) expected[i] = 10000;
    for (int i = 0; i < 80000; i++) observed[bern_binomial_draw(&sampler, &random) % 8]++;
    assert_fits("count mod 8", observed, expected, 8);
}

TEST(certain_outcomes) {
    static const struct {
        uint64_t n;
        double p;
        uint64_t want;
    } cases[] = {
        {0, 0.5, 0}, {7, 0, 0}, {7, 1, 7}, {BERN_MAX_TRIALS, 5e-324, 0}, {BERN_MAX_TRIALS, 1, BERN_MAX_TRIALS}};
    bern_random random;
    bern_random_start(&random, 1, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_binomial_sampler sampler = bern_binomial_sampler_of(cases[i].n, cases[i].p);
        assert_int_equal(bern_binomial_draw(&sampler, &random), cases[i].want);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stream_is_philox),
        cmocka_unit_test(a_uniform_never_reaches_an_end),
        cmocka_unit_test(bounded_integers_have_no_bias),
        cmocka_unit_test(the_mode_is_exact),
        cmocka_unit_test(draws_fit_the_exact_distribution),
        cmocka_unit_test(the_last_digits_of_a_huge_count_are_uniform),
        cmocka_unit_test(certain_outcomes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
