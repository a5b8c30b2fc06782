/* Every kernel, and every way of cutting a body, gives the same outcomes or the same error. */
#include <stdlib.h>
#include <string.h>

#include "formats/json/sample_reader.h"
#include "support/check.h"
#include "support/direct_call.h"

#define FOR_EACH_KERNEL                                                                                                \
    for (size_t rank = 0; kernel_at(rank); rank++)                                                                     \
        for (const vector_kernel *kernel = kernel_at(rank); kernel; kernel = NULL)

enum { MOST_ELEMENTS = 9000 };

typedef struct {
    char text[MOST_ELEMENTS * 24];
    size_t length, count;
    outcome values[MOST_ELEMENTS];
} generated;

/* An array mostly in one client's style, with another spelling or separator about once in `rarity` elements. */
static const generated *generate(uint64_t *seed, size_t count, uint64_t rarity) {
    static const char *const spellings[][3] = {
        {"0", "1", "null"},   {"0.0", "1.0", "null"},   {"false", "true", "null"},  {"\"no\"", "\"Yes\"", "\"\""},
        {"-0", "1e0", "NaN"}, {"[0]", "[1]", "[null]"}, {"0.00", "1.000", "\"NA\""}};
    static const char *const separators[] = {",", ",", ", ", ",\r\n\t", " ,\n        "};
    static generated array;
    size_t spelling = test_below(seed, 2) ? 0 : test_below(seed, COUNT_OF(spellings));
    size_t separator = test_below(seed, COUNT_OF(separators));
    char *at = stpcpy(array.text, "[");
    for (size_t i = 0; i < count; i++) {
        bool odd = test_below(seed, rarity) == 0;
        array.values[i] = (outcome)test_below(seed, odd ? 3 : 2);
        if (i > 0) at = stpcpy(at, separators[odd ? test_below(seed, COUNT_OF(separators)) : separator]);
        at = stpcpy(at, spellings[odd ? test_below(seed, COUNT_OF(spellings)) : spelling][array.values[i]]);
    }
    array.length = (size_t)(stpcpy(at, "]") - array.text);
    array.count = count;
    return &array;
}

static void assert_sample_holds(const sample *got, const generated *want) {
    uint64_t trials = 0, successes = 0, runs = 0, position_sum = 0, last = 2;
    for (size_t i = 0; i < (want->count + 63) / 64 * 64; i++) {
        uint64_t value = i < want->count ? want->values[i] : OUTCOME_ZERO;
        if ((got->ones[i / 64] >> i % 64 & 1) + 2 * (got->gaps[i / 64] >> i % 64 & 1) != value)
            fail_msg("element %zu", i);
        if (i >= want->count || value == OUTCOME_MISSING) continue;
        successes += value, position_sum += value * trials++, runs += value != last, last = value;
    }
    assert_int_equal(got->tally.counts.trials, trials);
    assert_int_equal(got->tally.counts.successes, successes);
    assert_int_equal(got->tally.runs, runs);
    assert_int_equal(got->tally.position_sum, position_sum);
    assert_int_equal(got->missing, want->count - trials);
}

static void assert_read_right(const generated *array, const vector_kernel *kernel, size_t piece) {
    memory_budget budget = {.limit = SIZE_MAX};
    problem fault = {.memory = arena_create(&budget)};
    json_parser json;
    json_start(&json, fault.memory, &fault);
    json.kernel = kernel;
    sample got;
    sample_reader reader;
    uint64_t keepable = array->count;
    sample_reader_start(&reader, fault.memory, &got, &keepable, NULL, 0);
    for (size_t at = 0; at < array->length; at += piece) {
        json_feed(&json, array->text + at, array->length - at < piece ? array->length - at : piece);
        while (json_next(&json)) assert_true(reader.base.take(&reader.base, &json));
    }
    assert_true(json_finish(&json));
    assert_sample_holds(&got, array);
    arena_destroy(fault.memory);
}

TEST(valid_arrays_give_the_outcomes_they_were_made_from) {
    uint64_t seed = 1;
    for (size_t round = 0; round < 600; round++) {
        const generated *array =
            generate(&seed, round < 400 ? round : test_below(&seed, MOST_ELEMENTS), 1 << round % 14);
        FOR_EACH_KERNEL {
            assert_read_right(array, kernel, array->length);
            assert_read_right(array, kernel, 1 + test_below(&seed, round % 2 ? 20 : 700));
        }
    }
}

static void assert_all_agree(const char *text, size_t length, uint64_t seed) {
    const vector_kernel *scalar = NULL;
    for (size_t rank = 0; kernel_at(rank); rank++) scalar = kernel_at(rank);
    direct_call asked = {.body = text, .body_length = length, .kernel = scalar, .seed = seed};
    char *want = call_directly(asked);
    FOR_EACH_KERNEL {
        asked.kernel = kernel;
        asked.longest_piece = test_below(&seed, 2) * 150;
        char *got = call_directly(asked);
        if (strcmp(got, want) != 0) fail_msg("%s on %.*s:\n%s, not\n%s", kernel->name, (int)length, text, got, want);
        free(got);
    }
    free(want);
}

TEST(damaged_arrays_give_the_same_reply_or_error) {
    static const char likely[] = "01., \ntruefalsn[]\"2e-";
    static char text[sizeof(generated)];
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        const generated *array = generate(&seed, 20 + test_below(&seed, 150), 1000);
        size_t length = array->length, at = test_below(&seed, length);
        memcpy(text, array->text, length);
        if (round % 3 == 1) memmove(text + at + 1, text + at, length++ - at);
        if (round % 3 == 2)
            memmove(text + at, text + at + 1, --length - at);
        else
            text[at] = (char)(round % 2 ? test_random(&seed) : (uint64_t)likely[test_below(&seed, sizeof likely)]);
        assert_all_agree(text, length, test_random(&seed));
    }
}

/* Without this, a kernel that always gave up would pass the tests above. */
TEST(vector_kernels_take_the_ordinary_spellings) {
    static const char text[] = ",1, 0,1.0 ,0.0,\r\n\ttrue,false,null,1,0,1,0,1,0,1,0,1,0,1,0,1,0,1,0,1,0,1,0,1]";
    FOR_EACH_KERNEL {
        if (strcmp(kernel->name, "scalar") == 0) continue;
        outcome_batch batch;
        assert_int_equal(kernel->scan_outcomes(text, strlen(text), &batch), strlen(text) - strlen(",1]"));
        assert_int_equal(batch.count, 27);
        assert_int_equal(batch.ones[0], 0x2aaaa95);
        assert_int_equal(batch.gaps[0], 1 << 6);
    }
}

TEST(vector_kernels_take_the_spellings_that_they_are_shown) {
    const outcome_spellings spellings = {
        3, {{",\"no\",", 5, false, false}, {", [1],", 5, true, false}, {",\"\",", 3, false, true}}};
    char text[256] = ",\"no\", [1], [1],\"\",\"no\",\"yes\",\"no\"]";
    for (size_t rank = 0; kernel_at(rank + 1); rank++) {
        outcome_batch batch;
        assert_int_equal(kernel_at(rank)->scan_spellings(text, sizeof text, &spellings, &batch), 23);
        assert_int_equal(batch.count, 5);
        assert_int_equal(batch.ones[0], 2 + 4);
        assert_int_equal(batch.gaps[0], 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_arrays_give_the_outcomes_they_were_made_from),
        cmocka_unit_test(damaged_arrays_give_the_same_reply_or_error),
        cmocka_unit_test(vector_kernels_take_the_ordinary_spellings),
        cmocka_unit_test(vector_kernels_take_the_spellings_that_they_are_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
