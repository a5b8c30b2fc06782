/* The JSON writer, and the arena under it. */
#include <math.h>
#include <string.h>

#include "base/writer.h"
#include "support/check.h"

static void assert_writes(bool pretty, const char *want) {
    memory_budget budget = {.limit = SIZE_MAX};
    writer out = {.memory = arena_create(&budget), .pretty = pretty};
    write_object(&out, NULL);
    write_text(&out, "text", "a\"\\\n\x1f\xc3\xa9");
    write_array(&out, "values");
    write_number(&out, NULL, NAN);
    write_number(&out, NULL, -INFINITY);
    write_array(&out, NULL);
    write_array_end(&out);
    write_array_end(&out);
    write_bool(&out, "flag", true);
    write_object_end(&out);
    assert_string_equal(arena_text(out.memory, out.text, out.length), want);
    arena_destroy(out.memory);
}

TEST(text_is_escaped_and_laid_out) {
    assert_writes(false,
                  "{\"text\":\"a\\\"\\\\\\u000a\\u001f\xc3\xa9\",\"values\":[null,\"-Infinity\",[]],\"flag\":true}\n");
    assert_writes(
        true, "{\n  \"text\": \"a\\\"\\\\\\u000a\\u001f\xc3\xa9\",\n  \"values\": [\n    null,\n    \"-Infinity\",\n"
              "    []\n  ],\n  \"flag\": true\n}\n");
}

TEST(a_spent_budget_stops_the_writer_and_is_paid_back) {
    memory_budget budget = {.limit = 100000};
    writer out = {.memory = arena_create(&budget)};
    for (int i = 0; i < 100000; i++) write_count(&out, NULL, 1234);
    assert_true(arena_exhausted(out.memory));
    assert_true(budget.used <= budget.limit);
    arena_destroy(out.memory);
    assert_int_equal(budget.used, 0);
}

TEST(buffers_keep_their_bytes_as_they_move) {
    memory_budget budget = {.limit = SIZE_MAX};
    arena *memory = arena_create(&budget);
    unsigned char *buffers[8] = {0};
    uint64_t seed = 1;
    size_t empty = budget.used;
    for (int round = 0; round < 2000; round++) {
        size_t which = test_below(&seed, COUNT_OF(buffers));
        bool is_new = !buffers[which];
        buffers[which] = arena_resize(memory, buffers[which], 1 + test_below(&seed, 300000));
        if (is_new) buffers[which][0] = (unsigned char)which;
        assert_int_equal(buffers[which][0], which);
        if (round % 5 == 0) arena_release(memory, buffers[which]), buffers[which] = NULL;
    }
    for (size_t i = 0; i < COUNT_OF(buffers); i++) arena_release(memory, buffers[i]);
    assert_int_equal(budget.used, empty);
    assert_null(arena_zeroed(memory, SIZE_MAX / 2, 4));
    arena_destroy(memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_escaped_and_laid_out),
        cmocka_unit_test(a_spent_budget_stops_the_writer_and_is_paid_back),
        cmocka_unit_test(buffers_keep_their_bytes_as_they_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
