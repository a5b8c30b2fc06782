#include "formats/records/keys.h"

#include <string.h>

void keys_start(key_tree *tree, arena *memory) { *tree = (key_tree){.top.slot = NO_SLOT, .memory = memory}; }

static bool is_nested(const key_set *set) { return set->path != NULL; }

size_t keys_find(const key_set *set, size_t likely, const char *name, size_t length) {
    if (likely < set->names.count && set->keys[likely].length == length &&
        memcmp(set->names.names[likely], name, length) == 0)
        return likely;
    return names_find(&set->names, name, length);
}

bool keys_have_room(const key_tree *tree, const key_set *set, size_t length) {
    key_budget spent = tree->spent[is_nested(set)];
    return spent.count < MAX_KEYS && spent.bytes + set->path_length + length <= MAX_KEY_BYTES;
}

bool refuse_key_count(problem *fault, const char *pointer, const key_set *set) {
    return refuse(fault, PROBLEM_TOO_LARGE, pointer,
                  "a table may have %d different %s, of %d bytes (4 MiB) in all; a key names a column, so send what "
                  "differs from row to row as a value",
                  MAX_KEYS, is_nested(set) ? "nested keys" : "keys", MAX_KEY_BYTES);
}

static void spend(key_tree *tree, const key_set *set, size_t length) {
    key_budget *spent = &tree->spent[is_nested(set)];
    spent->count++;
    spent->bytes += set->path_length + length;
}

/* The path of a key, and a dot after it. */
static const char *path_to(arena *memory, const key_set *set, const char *name, size_t length) {
    char *path = arena_alloc(memory, set->path_length + length + 1);
    if (!path) return NULL;
    if (is_nested(set)) memcpy(path, set->path, set->path_length);
    memcpy(path + set->path_length, name, length);
    path[set->path_length + length] = '.';
    return path;
}

bool keys_add(key_tree *tree, key_set *set, const char *name, size_t length, uint64_t row, cell_store *store) {
    arena *memory = tree->memory;
    size_t number = set->names.count;
    record_key *keys = arena_reserve(memory, set->keys, &set->capacity, number + 1, sizeof *keys);
    if (!keys) return false;
    set->keys = keys;
    keys[number] = (record_key){.slot = NO_SLOT, .length = (uint32_t)length};
    if (names_add(&set->names, memory, name, length) == NO_NAME) return false;
    spend(tree, set, length);

    column_offer column = {.name = is_nested(set) ? path_to(memory, set, name, length) : name,
                           .length = set->path_length + length,
                           .first_row = row,
                           .nested = is_nested(set),
                           .unnamed = set->path_length + length == 0};
    column_choice choice = {.slot = NO_SLOT};
    if (!column.name || !store->offer(store, &column, set->slot, &choice)) return false;
    keys[number].slot = choice.slot;
    keys[number].entered = choice.enter;
    return true;
}

key_set *keys_inner(key_tree *tree, const key_set *set, record_key *key) {
    if (key->inner) return key->inner;
    const char *path = path_to(tree->memory, set, set->names.names[key - set->keys], key->length);
    key->inner = path ? arena_alloc(tree->memory, sizeof *key->inner) : NULL;
    if (key->inner)
        *key->inner = (key_set){.slot = key->slot, .path = path, .path_length = set->path_length + key->length + 1};
    return key->inner;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_NESTING
static void rebind(key_tree *tree, key_set *set, const column_choice *choices) {
    for (size_t i = 0; i < set->names.count; i++) {
        record_key *key = &set->keys[i];
        column_choice choice = choices[key->slot];
        spend(tree, set, key->length);
        key->slot = choice.slot;
        key->entered = choice.enter;
        if (!choice.enter) key->inner = NULL;
        if (key->inner) rebind(tree, key->inner, choices);
    }
}

void keys_rebind(key_tree *tree, const column_choice *choices) {
    memset(tree->spent, 0, sizeof tree->spent);
    rebind(tree, &tree->top, choices);
}
