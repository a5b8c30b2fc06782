/* Where the readers of JSON put the cells that they find: into blocks for a sink, or into a table that is held. */
#ifndef FORMATS_RECORDS_CELL_STORE_H
#define FORMATS_RECORDS_CELL_STORE_H

#include "formats/rows/rows.h"

/* Rows are a sequence of these: the cells that a row has, in any order, and then its end. */
typedef struct {
    size_t slot; /* or END_OF_ROW */
    union {
        cell value;        /* its text needs no room after it, and lasts for the call of `put` */
        uint64_t position; /* of the row that ends */
    };
} placed_cell;

#define END_OF_ROW SIZE_MAX

/* The calls give false after refusing the request, or when memory ran out. */
typedef struct cell_store {
    /* `parent` is the slot of the column whose objects have this key, or NO_SLOT. */
    bool (*offer)(struct cell_store *self, const column_offer *column, size_t parent, column_choice *choice);
    bool (*put)(struct cell_store *self, const placed_cell *cells, size_t count);
    /* Takes a refusal that stands only if the keys of the objects in that slot turn out to be wanted. */
    bool (*defer_error)(struct cell_store *self, size_t slot, const problem *refusal);
} cell_store;

static inline bool store_cell(cell_store *store, size_t slot, cell value) {
    return slot == NO_SLOT || store->put(store, &(placed_cell){.slot = slot, .value = value}, 1);
}

static inline bool store_end_of_row(cell_store *store, uint64_t position) {
    return store->put(store, &(placed_cell){.slot = END_OF_ROW, .position = position}, 1);
}

/* Records a refusal that was made ready earlier. */
static inline bool refuse_as_prepared(problem *fault, const problem *refusal) {
    if (fault->code == PROBLEM_NONE) *fault = *refusal;
    return false;
}

#endif
