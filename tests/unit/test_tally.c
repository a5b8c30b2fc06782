/* The tally, against a count made one outcome at a time. */
#include "bernoulli/tally.h"
#include "support/check.h"

TEST(a_worked_sample) {
    const uint64_t word = 0x37b; /* 1 1 0 1 1 1 1 0 1 1 */
    bern_tally tally = {0};
    bern_tally_add(&tally, &word, 10);
    assert_int_equal(tally.counts.successes, 8);
    assert_int_equal(tally.counts.trials, 10);
    assert_int_equal(tally.runs, 5);
    assert_int_equal(tally.position_sum, 45 - 2 - 7);
}

TEST(any_batching_matches_a_count_by_hand) {
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        bern_tally tally = {0};
        uint64_t trials = 0, successes = 0, runs = 0, position_sum = 0, last = 2;
        for (int batch = 0; batch < 6; batch++) {
            uint64_t words[] = {test_random(&seed), test_random(&seed), test_random(&seed)};
            size_t count = test_below(&seed, 193);
            bern_tally_add(&tally, words, count);
            for (size_t i = 0; i < count; i++, trials++) {
                uint64_t bit = words[i / 64] >> i % 64 & 1;
                successes += bit, position_sum += bit * trials, runs += bit != last, last = bit;
            }
        }
        assert_int_equal(tally.counts.trials, trials);
        assert_int_equal(tally.counts.successes, successes);
        assert_int_equal(tally.runs, runs);
        assert_int_equal(tally.position_sum, position_sum);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worked_sample),
        cmocka_unit_test(any_batching_matches_a_count_by_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
