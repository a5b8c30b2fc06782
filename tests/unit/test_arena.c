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

TEST(an_older_arena_evicts_the_youngest_paused_ones_that_it_must) {
    memory_budget budget = {.limit = 2 << 20};
    arena *by_age[4];
    int released[COUNT_OF(by_age)] = {0};
    for (size_t i = 0; i < COUNT_OF(by_age); i++) {
        by_age[i] = arena_create(&budget);
        assert_non_null(arena_alloc(by_age[i], 400 << 10));
        assert_true(arena_on_destroy(by_age[i], note_release, &released[i]) && arena_pause(by_age[i]));
    }
    assert_true(arena_resume(by_age[1]));
    assert_non_null(arena_alloc(by_age[1], 600 << 10));
    assert_true(released[3] && !released[2]);
    assert_false(arena_resume(by_age[3]));
    assert_true(arena_keep(by_age[2]));
    assert_null(arena_alloc(by_age[1], 400 << 10)); /* one is older, and the other no longer paused */
    assert_false(released[0] || released[2]);
    for (size_t i = 0; i < COUNT_OF(by_age); i++) arena_destroy(by_age[i]);
    assert_int_equal(budget.used, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(things_are_released_with_the_arena_latest_first),
        cmocka_unit_test(a_budget_that_others_hold_is_not_outgrown),
        cmocka_unit_test(an_older_arena_evicts_the_youngest_paused_ones_that_it_must),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
