/* What an arena gives back, and what it remembers of a failure. */
#include "base/arena.h"
#include "support/check.h"

static int releases;

static void note_release(void *turn) { *(int *)turn = ++releases; }

TEST(things_are_released_with_the_arena_latest_first) {
    memory_budget budget = {.limit = 1 << 20};
    arena *memory = arena_create(&budget);
    int first = 0, second = 0;
    assert_true(arena_on_destroy(memory, note_release, &first) && arena_on_destroy(memory, note_release, &second));
    assert_int_equal(releases, 0);
    arena_destroy(memory);
    assert_int_equal(second, 1);
    assert_int_equal(first, 2);
    assert_int_equal(budget.used, 0);
}

TEST(a_budget_that_others_hold_is_not_outgrown) {
    memory_budget budget = {.limit = 1 << 20};
    arena *holder = arena_create(&budget), *memory = arena_create(&budget);
    assert_non_null(arena_alloc(holder, 600 << 10));
    assert_null(arena_alloc(memory, 600 << 10));
    assert_true(arena_exhausted(memory));
    assert_false(arena_outgrew_budget(memory));
    assert_null(arena_alloc(holder, 600 << 10));
    assert_true(arena_outgrew_budget(holder));
    arena_destroy(holder);
    arena_destroy(memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(things_are_released_with_the_arena_latest_first),
        cmocka_unit_test(a_budget_that_others_hold_is_not_outgrown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
