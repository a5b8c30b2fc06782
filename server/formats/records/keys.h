/* The keys that a table's records have had so far, as a tree: a key whose objects are entered has a set of its own. */
#ifndef FORMATS_RECORDS_KEYS_H
#define FORMATS_RECORDS_KEYS_H

#include "base/names.h"
#include "formats/records/cell_store.h"

/* The limits hold for the keys of the records, and again for all nested keys, whose bytes are those of their paths. */
enum { MAX_KEYS = 100000, MAX_KEY_BYTES = 4 << 20 };

typedef struct {
    size_t count, bytes;
} key_budget;

enum { LONGEST_LEAD = 32 };

/* The key that last came at some place in an object, and is likely to again. */
typedef struct {
    uint32_t key;
    /* The bytes that led from the opening brace, or the value before, to its value, such as `, "arm": `. */
    uint32_t lead_length; /* 0 if they are not known */
    char lead[LONGEST_LEAD];
} likely_key;

typedef struct {
    likely_key follower;
    size_t slot;
    struct key_set *inner; /* NULL until one of its objects is entered */
    uint64_t seen;         /* the visit to a record that last had it */
    uint32_t length;
    bool entered; /* whether the keys of its objects are wanted */
} record_key;

typedef struct key_set {
    name_set names;
    record_key *keys; /* key i has name i. Adding one moves the others */
    size_t capacity;
    likely_key opener;
    size_t slot;      /* of the column that these objects are in, or NO_SLOT */
    const char *path; /* of that column, and a dot; NULL for the records themselves */
    size_t path_length;
    bool has_deferred_error; /* see cell_store; its keys are no longer read */
} key_set;

typedef struct {
    key_set top;
    key_budget spent[2]; /* at the top, and below */
    arena *memory;
} key_tree;

void keys_start(key_tree *tree, arena *memory);

/* The number of the key with that name, or NO_NAME. `likely` is tried first. */
size_t keys_find(const key_set *set, size_t likely, const char *name, size_t length);

/* Whether the limits leave room for one more key of that length in the set. */
bool keys_have_room(const key_tree *tree, const key_set *set, size_t length);
/* Refuses a table for which they do not. */
bool refuse_key_count(problem *fault, const char *pointer, const key_set *set);

/* Adds a key that is new to the set, and offers it to the store as a column that starts in `row`. False after the store
 * refused, or when memory ran out. */
bool keys_add(key_tree *tree, key_set *set, const char *name, size_t length, uint64_t row, cell_store *store);

/* The set for the objects of a key that is `entered`. NULL when out of memory. */
key_set *keys_inner(key_tree *tree, const key_set *set, record_key *key);

/* For a change of store: gives each key the choice that `choices` has at its slot so far. */
void keys_rebind(key_tree *tree, const column_choice *choices);

#endif
